// How cells look, and the marks that the diff and Find put on them.

const styles = trace.styles.map(([front, back, bold, italic, underline, strike, overline, hidden]) => (
  { front, back, underline, strike, overline, hidden, face: `${italic ? "italic " : ""}${bold ? "bold " : ""}` }
));
const PAPER = styles[0].back, FOUND = ink("found");
const WRITTEN = { front: ink("written"), back: ink("written-ground") };
const ERASED = { front: ink("erased"), back: ink("erased-ground") };
const NO_ROW = { glyphs: "", runs: [], text: "" };

const cellAt = ({ glyphs, styles: ids }, x) => ({ glyph: glyphs[x] ?? " ", style: styles[ids[x] ?? 0], wide: glyphs[x + 1] === "" });
const isBlank = ({ glyph, style }) => Boolean(style.hidden) || /^[\s\u2800]$/.test(glyph);

/** All that can be seen of a cell. The colour and face of a space cannot, unless a line runs through it. */
function lookOf(cell) {
  const { front, back, face, underline, strike, overline, hidden } = cell.style;
  const lines = !hidden && (underline || strike || overline) ? [front, !underline, strike, overline] : [];
  return [back, ...lines, ...(isBlank(cell) ? [] : [cell.glyph, front, face])].join();
}

/** Returns the changed columns. Erased characters show as ghosts, unless they would run into new ones. */
function markChanges(cells, old, now) {
  const changed = [];
  for (let x = 0; x < cells.length; x++) {
    const was = cellAt(old, x), cell = cellAt(now, x);
    const differs = (cell.glyph !== was.glyph || cell.style !== was.style) && lookOf(cell) !== lookOf(was);
    if (differs || (cell.glyph === "" && changed.at(-1) === x - 1)) changed.push(x);
  }
  const onlyErased = changed.every((x) => isBlank(cells[x]));
  for (const x of changed) {
    const was = cellAt(old, x), isErased = isBlank(cells[x]) && !isBlank(was), cell = onlyErased ? was : cells[x];
    cells[x] = { ...cell, style: { ...cell.style, ...(isErased ? ERASED : WRITTEN) } };
  }
  return changed;
}

/** The columns that each match covers: `from` the first, `to` the one after the last. */
function matchesIn(row, pattern) {
  const found = [...row.text.matchAll(pattern)].filter(([text]) => text), { glyphs } = cellsOf(row);
  const columns = found.length ? glyphs.flatMap((glyph, x) => Array(glyph.length).fill(x)) : [];
  return found.map(({ 0: text, index }) => {
    const last = columns[index + text.length - 1];
    return { from: columns[index], to: last + (glyphs[last + 1] === "" ? 2 : 1) };
  });
}

function markMatches(cells, row, pattern) {
  const matches = matchesIn(row, pattern);
  for (const { from, to } of matches) {
    for (const cell of cells.slice(from, to)) cell.style = { ...cell.style, front: PAPER, back: FOUND };
  }
  return matches;
}
