// Finding frames, by their bytes and by their screens.

/** Characters that look alike on a screen. Any of a group finds them all. */
const LOOKALIKES = [" \u00a0\u2002\u2003\u2007\u2009\u202f", "'‘’ʼ′", '"“”„″', "-‐‑‒–—−"];
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Matches text as it looks: also with other quotes, dashes, ellipses or accents, and with other gaps between words. */
function loosely(text) {
  return text.normalize().replace(/((?<=\S) +(?=\S))|(\.\.\.|…)|[^]/gu, (piece, gap, dots) => {
    const group = LOOKALIKES.find((one) => one.includes(piece[0])), parts = piece.normalize("NFD");
    if (group) return gap ? `[${group}]+` : `[${group}]`;
    if (dots) return "(?:\\.\\.\\.|…)";
    return parts === piece ? literal(piece) : `(?:${piece}|${literal(parts)})`;
  });
}

/** Letter case counts once the query has a capital or a control byte. A bad /regex/ throws SyntaxError. */
function patternOf(query, alternative) {
  const regex = /^\/(.+)\/$/.exec(query);
  const source = regex ? regex[1].replace(/\\(.)/g, (pair, letter) => (letter === "e" ? "\\x1b" : pair))
    : `${literal(alternative)}|${loosely(query)}`;
  return new RegExp(source, /[\p{Lu}\p{Cc}]/u.test(alternative) ? "g" : "gi");
}

const MATCH_KINDS = { bytes: "in bytes", screen: "on screen", appears: "appears", vanishes: "vanishes" };

/** For each kind of match, the frames that have it; null once `goesOn`, which is told the share done, says no. */
async function findFrames(pattern, goesOn) {
  const found = { bytes: [], screen: [], appears: [], vanishes: [] }, counts = new WeakMap();
  let before = 0;
  for (let index = 0; index < frames.length; index++) {
    const moment = await momentAt(index);
    if (!goesOn(index / frames.length)) return null;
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
