// How the soul stood at each frame, and why. `causes.py` has given each of its rows a frame.

const TONES = new Map(Object.entries({
  working: "pulse", approval: "warn", question: "warn", starting: "dream", exited: "muted", idle: "muted",
  guarded: "warn", delighted: "success", focused: "pulse", curious: "accent", tired: "error", sleepy: "muted",
}));
const STANDING_TONES = { bad: "error", limited: "warn", unchecked: "warn", good: "success", neutral: "muted" };
const SIGNAL_LOOKS = new Map(Object.entries({
  "tool.failure": ["✗", "error"], "host.error": ["✗", "error"], "host.flag": ["!", "warn"],
  "approval.pending": ["▲", "warn"], "question.pending": ["▲", "warn"], "user.interrupt": ["■", "warn"],
  "user.deny": ["■", "warn"], "tool.success": ["●", "pulse"], "file.edit": ["±", "dream"], "user.submit": ["›", "accent"],
}));
/** Of several marks in one place, the one whose tone is first here shows. */
const URGENCY = ["error", "warn", "success", "pulse", "dream", "accent", "muted"];

const soul = trace.soul.map((row, at) => ({ ...row, before: trace.soul[at - 1], order: at }));
const caused = soul.filter((row) => row.isCaused), causedFrames = caused.map((row) => row.frame);
const soulTimes = soul.map((row) => row.ts);
const isNewMood = (row) => row.mood !== row.before?.mood;
const isNewVerdict = (row) => row.verdict && row.verdict !== row.before?.verdict;
const signalled = soul.filter((row) => row.signals.length || isNewVerdict(row));

/** Each of these gives words or a mark, and a tone. */
const moodLook = ({ mood }) => [mood, TONES.get(mood) ?? "dream"];
const stateLook = ({ state }) => [state, TONES.get(state) ?? "dream"];
const verdictLook = (row) => [`${row.mark} ${row.verdict}`, STANDING_TONES[row.standing]];
const standingLook = (row) => (row.verdict && TONES.get(row.state) !== "warn" ? verdictLook(row) : stateLook(row));

function signalLook(row, { kind }) {
  const isVerdict = row.verdict && ["turn.complete", "host.verdict"].includes(kind);
  return isVerdict ? [row.mark, STANDING_TONES[row.standing]] : (SIGNAL_LOOKS.get(kind) ?? ["•", "muted"]);
}

function markLook(row) {
  const looks = row.signals.map((signal) => signalLook(row, signal));
  if (isNewVerdict(row)) looks.unshift([row.mark, STANDING_TONES[row.standing]]);
  return looks.sort((one, other) => URGENCY.indexOf(one[1]) - URGENCY.indexOf(other[1]))[0];
}

function toned(tag, [text, tone], properties = {}) {
  const node = element(tag, properties, text);
  node.style.setProperty("--tone", ink(tone));
  node.classList.add("toned");
  return node;
}

/** The row in force once the soul had taken this frame in. */
function soulAt(index) {
  return soul[Math.max(caused[lastUpTo(causedFrames, index)]?.order ?? -1, lastUpTo(soulTimes, times[index]))];
}

function signalNodes(row) {
  return row.signals.map((signal) => {
    const fields = Object.entries(signal.payload).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    const rules = row.rules.filter((rule) => rule.split("/")[0] === `mood:${signal.kind}`);
    const note = fields.length ? [element("small", {}, readable(fields.join(" ")))] : [];
    const title = rules.length ? `Rules: ${rules.join(", ")}` : "";
    return element("div", { title }, toned("span", signalLook(row, signal)), ` ${signal.kind}`, ...note);
  });
}

/** What happened at a row of the soul. `heading` says when. */
function causeNode(row, heading) {
  const { before } = row, node = toned("div", ["", moodLook(row)[1]], { className: "cause" });
  node.append(heading, ...signalNodes(row));
  if (!row.signals.length) {
    const reason = !before ? "The watch began." : row.state !== before.state ? `The host became ${row.state}.`
      : row.isCaused ? `The verdict became ${row.verdict ?? "open"}.` : "No signal: the mood faded.";
    node.append(element("div", {}, reason));
  }
  if (before && isNewMood(row)) node.append(element("b", {}, `${before.mood} → ${row.mood}`));
  return node;
}

/** All that happened while this frame showed; and first, if the frame caused none of it, the last thing before. */
function causeNodes(index, choose) {
  const current = soulAt(index), own = soul.filter((row) => row.frame === index && (row.isCaused || isNewMood(row)));
  const nodes = own.map((row) => {
    const wait = row.at - times[index];
    return causeNode(row, element("small", {}, wait < 1 ? "at this frame" : `${duration(wait)} after this frame`));
  });
  if (own.some((row) => row.isCaused)) return nodes;
  const last = soul.findLast((row) => row.order <= current.order && (row.isCaused || isNewMood(row)));
  if (own.includes(last)) return nodes;
  const link = element("button", { className: "link", onclick: () => choose(last.frame) }, `frame ${frames[last.frame].seq}`);
  return [causeNode(last, element("small", {}, "since ", link)), ...nodes];
}

function showSoul(index, choose) {
  const row = soulAt(index);
  byId("standing").replaceChildren(...(row ? [toned("span", standingLook(row)), toned("span", moodLook(row))] : []));
  byId("why").replaceChildren(...(row ? causeNodes(index, choose) : []));
  if (!row) return define(byId("feelings"), [["state", "not watched yet"]]);
  const flags = row.flags.map((flag) => `, ${flag}`).join("");
  const affect = `v ${row.valence < 0 ? "" : "+"}${row.valence.toFixed(2)} a ${row.arousal.toFixed(2)} d ${row.dominance.toFixed(2)}`;
  define(byId("feelings"), [
    ["state", toned("span", stateLook(row))],
    ...(row.verdict ? [["verdict", element("span", {}, toned("span", verdictLook(row)), flags)]] : []),
    ["mood", element("span", {}, toned("span", moodLook(row)), `, ${Math.round(row.bpm)} bpm`)],
    ["affect", element("span", { title: "valence, arousal, dominance" }, affect)],
  ]);
}
