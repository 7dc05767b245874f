// What took a match off the screen. `removals.py` has noted which sequence removed which cells.

/** In words, from the sequence; `isWholeRow` if the row has left the screen, and was not just changed. */
function howRemoved(sequence, isWholeRow) {
  if (!sequence) return "a resize";
  if (/^\x1b\[\?(\d+;)*(47|1047|1049)(;\d+)*[hl]$/.test(sequence)) {
    return `${sequence.endsWith("h") ? "entering" : "leaving"} the alternate screen`;
  }
  if (/^([\n\v\f]|\x1b[DEM])$/.test(sequence)) return "scrolling";
  if (sequence[0] !== "\x1b") return isWholeRow ? "scrolling, as text wrapped" : "overwriting";
  return meaning(sequence)[1] || "a sequence";
}

/** Null unless this frame has fewer matches than the one before. `start` and `end` are places in its bytes. */
async function removalAt(index, pattern) {
  if (!trace.hasCast || !pattern || !index) return null;
  const moments = [await momentAt(index - 1), await momentAt(index)];
  const [before, after] = moments.map(({ rows }) => (
    rows.flatMap((row, y) => matchesIn(row, pattern).map((span) => ({ y, ...span, text: row.text })))
  ));
  if (after.length >= before.length) return null;
  const { bytes, removals } = moments[1];
  const hit = before.flatMap((place) => {
    const cells = ((1n << BigInt(place.to - place.from)) - 1n) << BigInt(place.from);
    const removal = removals.find(([, , y, columns]) => y === place.y && (!columns || BigInt(`0x${columns}`) & cells));
    // A match that was drawn again, in its place or on a row that reads the same, is the less likely to be missed.
    const isBack = after.some(({ y, from, text }) => text === place.text || (y === place.y && from === place.from));
    return removal ? [{ place, removal, isBack }] : [];
  });
  if (!hit.length) return null;
  const { place, removal } = hit.find(({ isBack }) => !isBack) ?? hit[0];
  const [start, end] = removal.slice(0, 2).map((offset) => unitsBefore(bytes, offset)), sequence = bytes.slice(start, end);
  return { place, start, end, sequence, how: howRemoved(sequence, !removal[3]) };
}

function describeRemoval({ how, sequence }) {
  const shown = readable(sequence.length > 24 ? `${sequence.slice(0, 24)}…` : sequence);
  return ["removed by ", element("b", {}, how), ...(sequence ? [" ", element("code", {}, shown)] : [])];
}
