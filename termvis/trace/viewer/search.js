// Finding frames: by their bytes, by their screens, and as the cause of a mood.

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Letter case counts once the query has a capital or a control byte. A bad /regex/ throws SyntaxError. */
function patternOf(query, alternative) {
  const regex = /^\/(.+)\/$/.exec(query);
  const source = regex ? regex[1].replace(/\\(.)/g, (pair, letter) => (letter === "e" ? "\\x1b" : pair))
    : `${literal(alternative)}|${literal(query)}`;
  return new RegExp(source, /[\p{Lu}\p{Cc}]/u.test(alternative) ? "g" : "gi");
}

const MATCH_KINDS = { bytes: "in bytes", screen: "on screen", appears: "appears", vanishes: "vanishes" };

/** For each kind of match, the frames that have it; null once `isStale`. */
async function findFrames(pattern, isStale) {
  const found = { bytes: [], screen: [], appears: [], vanishes: [] }, counts = new WeakMap();
  let before = 0;
  for (let index = 0; index < frames.length; index++) {
    const moment = await momentAt(index);
    if (isStale()) return null;
    if (moment.bytes.search(pattern) >= 0) found.bytes.push(index);
    let count = 0;
    for (const row of moment.rows ?? []) {
      if (!counts.has(row)) counts.set(row, row.text.match(pattern)?.length ?? 0);
      count += counts.get(row);
    }
    if (count) found.screen.push(index);
    if (count !== before) found[count > before ? "appears" : "vanishes"].push(index);
    before = count;
  }
  return found;
}

// A signal waits for the screen to settle, and a frame is stamped a debounce after its bytes.
const SIGNAL_LAG_MS = 700, FRAME_LAG_MS = 50;
const rulesOf = (row, signal) => row.rules.filter((rule) => rule.split("/")[0] === `mood:${signal.kind}`);
const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
const wordsAt = async (index) => wordsOf(index < 0 ? "" : (await momentAt(index)).rows.map((row) => row.text).join(" "));

/**
 * Of the frames just before a row of the soul, the one that first showed most words of its signals' payloads, or else
 * changed most words: the last one is usually only a spinner's turn.
 */
async function causeOf(row, before) {
  const moving = row.signals.filter((signal) => rulesOf(row, signal).length);
  const signals = moving.length ? moving : row.signals;
  const ts = signals.at(-1)?.ts ?? row.ts;
  let cause = Math.max(0, lastUpTo(times, ts));
  if (!trace.hasCast || (!signals.length && row.state === before?.state)) return cause;
  const evidence = wordsOf(signals.flatMap((signal) => Object.entries(signal.payload).flat()).join(" "));
  const first = lastUpTo(times, ts - SIGNAL_LAG_MS) + 1;
  let best = 0, old = await wordsAt(first - 1);
  for (let index = first; times[index] <= ts + FRAME_LAG_MS; index++) {
    const words = await wordsAt(index);
    const come = [...words].filter((word) => !old.has(word)), gone = [...old].filter((word) => !words.has(word));
    const score = come.filter((word) => evidence.has(word)).length * 25 + Math.min(49, come.length + gone.length);
    if (score > best) [best, cause] = [score, index];
    old = words;
  }
  return cause;
}
