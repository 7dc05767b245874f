// What is chosen, and the keys and clicks that change it.

const everyFrame = frames.map((_, index) => index);
const view = {
  chosen: 0, pinned: null, diff: false, before: false, explained: null, speed: 1,
  shown: everyFrame, pattern: null, found: null, kind: "bytes", matches: [],
};
let isPainting = false, isOutdated = false, playing = null;

/** At most once for each frame of the display, however fast the choice moves. */
async function repaint() {
  isOutdated = true;
  if (isPainting) return;
  isPainting = true;
  try {
    while (isOutdated) {
      isOutdated = false;
      await paint({ ...view });
      await new Promise(requestAnimationFrame);
    }
  } finally {
    isPainting = false;
  }
}

async function paint({ chosen, pinned, diff, before, explained, pattern }) {
  const base = diff ? (pinned ?? Math.max(0, chosen - 1)) : null;
  const moment = await momentAt(chosen);
  const [seen, other] = diff && before ? [base, chosen] : [chosen, base];
  const changed = await (trace.hasCast ? drawScreen : drawPicture)(seen, other, pattern);
  revealInList(chosen);
  drawList(view);
  const unit = trace.hasCast ? "cell" : "pixel";
  const verdict = changed === null ? "no picture to compare" : `${counted(changed, unit)} changed`;
  byId("changes").textContent = diff ? `${verdict}, ${frames[base].seq} → ${frames[chosen].seq}` : "";
  byId("title").textContent = moment.title ?? "";
  byId("diff").ariaPressed = diff;
  Object.assign(byId("before"), { hidden: !diff, ariaPressed: before });
  byId("pin").ariaPressed = pinned !== null;
  byId("playhead").style.left = `${placeOfFrame(chosen) * 100}%`;
  byId("timeline").ariaValueNow = frames[chosen].seq;
  showFacts(chosen, choose);
  showBytes(moment.bytes, pattern);
  if (soul.length) showSoul(chosen, explained);
}

function change(changes) {
  Object.assign(view, changes);
  repaint();
}

let addressTimer;

function choose(index, explained = null) {
  if (index === undefined) return;
  pause();
  change({ chosen: index, explained });
  // Browsers refuse a stream of changes to the address.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${frames[view.chosen].seq}`), 300);
}

/** The neighbour of `from` among ascending indices, if there is one. */
const beside = (indices, from, way) => indices[way > 0 ? lastUpTo(indices, from) + 1 : lastUpTo(indices, from - 1)];
const step = (way) => choose(beside(view.shown, view.chosen, way));
const leap = (by) => choose(view.shown[clamp(lastUpTo(view.shown, view.chosen) + by, 0, view.shown.length - 1)]);
const toggleDiff = () => change({ diff: !view.diff, pinned: null, before: false });
const toggleBefore = () => change({ diff: true, before: !view.before });
const togglePin = () => change(view.pinned === view.chosen ? { pinned: null } : { pinned: view.chosen, diff: true });

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  Object.assign(byId("play"), { ariaPressed: false, textContent: "Play" });
}

/** Play follows the timeline's axis, so idle gaps are cut short. */
function togglePlay() {
  if (playing !== null) return choose(view.chosen);
  let offset = offsets[view.chosen === view.shown.at(-1) ? view.shown[0] : view.chosen], last = performance.now();
  const advance = () => {
    const now = performance.now();
    offset += (now - last) * view.speed;
    last = now;
    const index = view.shown[lastUpTo(view.shown, lastUpTo(offsets, offset))] ?? view.chosen;
    if (index >= (view.shown.at(-1) ?? 0)) return choose(index);
    if (index !== view.chosen) change({ chosen: index, explained: null });
    playing = requestAnimationFrame(advance);
  };
  Object.assign(byId("play"), { ariaPressed: true, textContent: "Pause" });
  advance();
}

async function explain(at) {
  choose(await causeOf(soul[at], soul[at - 1]), at);
}

function stepMood(way) {
  const from = view.explained ?? lastUpTo(soulTimes, times[view.chosen]) + (way < 0 ? 1 : 0);
  const at = beside(moodChanges, from, way);
  if (at !== undefined) explain(at);
}

/** The pattern in a field; null if it is empty or not yet a whole regex. */
function patternIn(input, alternative) {
  input.ariaInvalid = false;
  try {
    return input.value ? patternOf(input.value, alternative(input.value)) : null;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    input.ariaInvalid = true;
    return null;
  }
}

let searching;

async function find() {
  const pattern = patternIn(byId("find"), unescaped);
  change({ pattern, found: null });
  showMatches();
  const found = pattern && (await findFrames(pattern, () => view.pattern !== pattern));
  if (!found) return;
  view.found = found;
  view.kind = ["appears", "bytes"].find((kind) => found[kind].length) ?? "bytes";
  showMatches();
}

function showMatches() {
  const { found, pattern } = view;
  const buttons = Object.entries(found ? MATCH_KINDS : {}).filter(([kind]) => trace.hasCast || kind === "bytes");
  byId("found").hidden = !pattern;
  byId("found").replaceChildren(found ? "" : "Searching…", ...buttons.map(([kind, label]) => {
    const onclick = () => { useKind(kind); stepMatch(1); };
    const properties = { name: kind, disabled: !found[kind].length, onclick };
    return element("button", properties, `${label} ${number(found[kind].length)}`);
  }));
  useKind(view.kind);
}

function useKind(kind) {
  for (const button of byId("found").children) button.ariaPressed = button.name === kind;
  change({ kind, matches: view.found?.[kind] ?? [] });
  drawTimeline(view.shown, view.matches);
}

async function stepMatch(way) {
  await searching;
  choose(beside(view.matches, view.chosen, way) ?? view.matches.at(way > 0 ? 0 : -1));
}

let rowTexts;

function filter() {
  const pattern = patternIn(byId("filter"), (query) => query.replace(/":\s+/g, '":'));
  rowTexts ??= frames.map((frame) => JSON.stringify(frame));
  view.shown = pattern ? everyFrame.filter((index) => rowTexts[index].search(pattern) >= 0) : everyFrame;
  byId("filtered").textContent = pattern ? `${number(view.shown.length)} of ${counted(frames.length, "frame")}` : "";
  fillList(view.shown);
  drawTimeline(view.shown, view.matches);
  choose(nearestShown(view.chosen));
}

const nearestShown = (index) => view.shown[Math.max(0, lastUpTo(view.shown, index))] ?? view.chosen;

function focusField(id) {
  byId(id).focus();
  byId(id).select();
}

const KEYS = [
  ["Next frame", () => step(1), "j", "ArrowRight", "ArrowDown"],
  ["Previous frame", () => step(-1), "k", "ArrowLeft", "ArrowUp"],
  ["25 frames on", () => leap(25), "PageDown"],
  ["25 frames back", () => leap(-25), "PageUp"],
  ["First frame", () => choose(view.shown[0]), "Home", "g"],
  ["Last frame", () => choose(view.shown.at(-1)), "End", "G"],
  ["Play or pause", togglePlay, " "],
  ["Diff: what changed since the frame before", toggleDiff, "d"],
  ["The other frame of the diff", toggleBefore, "b"],
  ["Pin this frame, and diff others against it", togglePin, "p"],
  ["Find in bytes and on screen", () => focusField("find"), "/"],
  ["Next match", () => stepMatch(1), "n"],
  ["Previous match", () => stepMatch(-1), "N"],
  ["Filter the rows", () => focusField("filter"), "f"],
  ["Cause of the next change of mood", () => stepMood(1), "m"],
  ["Cause of the previous one", () => stepMood(-1), "M"],
  ["Leave a field, or the diff", () => change({ diff: false, pinned: null, before: false }), "Escape"],
  ["This help", () => byId("help").showModal(), "?"],
];
const KEY_NAMES = { ArrowRight: "→", ArrowDown: "↓", ArrowLeft: "←", ArrowUp: "↑", " ": "Space" };

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("help").open) return;
  if (target.matches("input")) {
    if (key === "Enter" && target.id === "find") stepMatch(event.shiftKey ? -1 : 1);
    if (key === "Enter" || key === "Escape") byId("list").focus();
    return;
  }
  const isTargetsOwn = key === " " ? target.matches("button, summary") : target.id === "bytes" && /Up|Down/.test(key);
  const action = KEYS.find((entry) => entry.includes(key, 2))?.[1];
  if (isTargetsOwn || !action) return;
  event.preventDefault();
  action();
}

function point(event, index) {
  if (event.shiftKey) change({ pinned: index, diff: true });
  else choose(index);
}

function scrub(event) {
  if (event.buttons !== 1) return;
  event.target.setPointerCapture(event.pointerId);
  point(event, nearestShown(frameAtPlace(event.offsetX / event.target.clientWidth)));
}

function introduce() {
  const unique = frames.filter((frame) => !isDuplicate(frame)).length;
  const bytes = frames.reduce((sum, frame) => sum + frame.bytes_in_since_last, 0);
  document.title = `${trace.name} · termvis`;
  byId("name").textContent = trace.name;
  byId("summary").textContent = [
    `${counted(frames.length, "frame")}, ${number(unique)} unique`, duration(times.at(-1) - times[0]), byteSize(bytes),
    readable(trace.command),
  ].filter(Boolean).join(" · ");
  Object.assign(byId("notice"), { textContent: trace.notice, hidden: !trace.notice });
  Object.assign(byId("timeline"), { ariaValueMin: frames[0].seq, ariaValueMax: frames.at(-1).seq });
  if (!trace.hasCast) byId("bytes-heading").textContent = "Start of the bytes";
  byId("soul").hidden = !soul.length;
  define(byId("keys"), KEYS.map(([label, , ...keys]) => [
    element("span", {}, ...keys.map((key) => element("kbd", {}, KEY_NAMES[key] ?? key))), label,
  ]));
}

const followAddress = () => change({ chosen: indexOfSeq.get(Number(location.hash.slice(1))) ?? 0, explained: null });

addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
// After a click, Space should play, and not press the same button again.
addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("play").onclick = togglePlay;
byId("speed").onclick = ({ target }) => (target.textContent = `${(view.speed = view.speed < 4 ? view.speed * 2 : 0.25)}×`);
byId("diff").onclick = toggleDiff;
byId("before").onclick = toggleBefore;
byId("pin").onclick = togglePin;
byId("show-help").onclick = () => byId("help").showModal();
byId("copy").onclick = async () => navigator.clipboard.writeText(readable((await momentAt(view.chosen)).bytes));
byId("find").oninput = () => (searching = find());
byId("filter").oninput = filter;
byId("timeline").onpointerdown = byId("timeline").onpointermove = scrub;
byId("list").onscroll = () => drawList(view);
byId("list").onclick = (event) => {
  const item = event.target.closest(".item");
  if (item) point(event, Number(item.dataset.index));
};
introduce();
layMoods(explain);
fillList(view.shown);
followAddress();
new ResizeObserver(() => drawTimeline(view.shown, view.matches)).observe(byId("lane-names").parentNode);
new ResizeObserver(repaint).observe(byId("stage"));
