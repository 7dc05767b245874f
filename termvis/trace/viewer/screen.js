// A frame, drawn on an exact grid of cells or from its PNG. Both count what differs from a base frame.

const [MASK_WIDTH, MASK_HEIGHT] = trace.maskSize;
const shapes = new Map(Object.entries(trace.shapes));
const styles = trace.styles.map(([front, back, bold, italic, underline, strike, overline, hidden]) => (
  { front, back, underline, strike, overline, hidden, face: `${italic ? "italic " : ""}${bold ? "bold " : ""}` }
));
const PAPER = styles[0].back, FOUND = ink("found");
const WRITTEN = { front: "#ffd9e0", back: "#8f1d38" }, ERASED = { front: "#ff7b96", back: "#4d1628" };
const FRAME_PX = 17; // the padding round the canvas
const NO_ROW = { glyphs: "", runs: [], text: "" };
const screen = byId("screen");
byId("terminal").style.background = PAPER;

function sizeScreen(width, height, scale) {
  if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
  Object.assign(screen.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  return screen.getContext("2d", { alpha: false });
}

function scaleToFit(width, height) {
  const stage = byId("stage");
  return Math.min((stage.offsetWidth - FRAME_PX) / width, (stage.offsetHeight - FRAME_PX) / height);
}

/** Where each line of a mask's pixels falls in a cell. The middle three stay equal, as they hold a box's strokes. */
function maskEdges(maskSize, size, stroke) {
  const middle = maskSize >> 1, centre = Math.ceil((size - stroke) / 2);
  return Array.from({ length: maskSize + 1 }, (_, at) => Math.round(
    at < middle - 1 ? ((centre - stroke) * at) / (middle - 1)
      : at <= middle + 2 ? centre + (at - middle) * stroke
        : size - ((size - centre - 2 * stroke) * (maskSize - at)) / (maskSize - middle - 2),
  ));
}

/** Cells are a whole number of the device's pixels, so that neighbours meet. */
function gridFor(cols, rows) {
  const width = Math.floor(clamp(scaleToFit(cols, rows * 2), 5, 12) * devicePixelRatio), height = width * 2;
  const stroke = Math.max(1, Math.round(width / MASK_WIDTH));
  const pen = sizeScreen(cols * width, rows * height, 1 / devicePixelRatio);
  pen.font = `100px ${MONO}`;
  const font = `${(100 * width) / pen.measureText("M").width}px ${MONO}`;
  const xs = maskEdges(MASK_WIDTH, width, stroke), ys = maskEdges(MASK_HEIGHT, height, stroke);
  return { pen, width, height, stroke, font, xs, ys };
}

function drawGlyph({ pen, width, height, stroke, xs, ys }, glyph, span, left, top) {
  const shape = shapes.get(glyph);
  if (!shape) return pen.fillText(glyph, left + (span * width) / 2, top + Math.round(height * 0.78), (span + 0.2) * width);
  for (const [x0, y0, x1, y1, alpha] of shape) {
    pen.globalAlpha = alpha / 255;
    pen.fillRect(left + xs[x0], top + ys[y0], Math.max(stroke, xs[x1] - xs[x0]), Math.max(stroke, ys[y1] - ys[y0]));
  }
  pen.globalAlpha = 1;
}

const cellAt = ({ glyphs, styles: ids }, x) => ({ glyph: glyphs[x] ?? " ", style: styles[ids[x] ?? 0], wide: glyphs[x + 1] === "" });

/** A changed cell is red. Erased characters show as ghosts, unless they would run into new ones. */
function markChanges(cells, old, now) {
  const changed = [];
  for (let x = 0; x < cells.length; x++) {
    const was = cellAt(old, x), { glyph, style } = cellAt(now, x);
    if (glyph !== was.glyph || style !== was.style || (glyph === "" && changed.at(-1) === x - 1)) changed.push(x);
  }
  const onlyErased = changed.every((x) => cells[x].glyph === " ");
  for (const x of changed) {
    const cell = onlyErased ? cellAt(old, x) : cells[x];
    cells[x] = { ...cell, style: { ...cell.style, ...(cells[x].glyph === " " ? ERASED : WRITTEN) } };
  }
  return changed.length;
}

function markMatches(cells, row, pattern) {
  const columns = cellsOf(row).glyphs.flatMap((glyph, x) => Array(glyph.length).fill(x));
  for (const { 0: match, index } of row.text.matchAll(pattern)) {
    for (const x of columns.slice(index, index + match.length)) {
      for (const cell of cells.slice(x, x + 1 + cells[x].wide)) cell.style = { ...cell.style, front: PAPER, back: FOUND };
    }
  }
}

function drawRow(grid, cells, top) {
  const { pen, width, height, stroke } = grid;
  let colour, face;
  const use = (next) => colour !== next && (pen.fillStyle = colour = next);
  cells.forEach(({ style }, x) => {
    if (style.back === PAPER) return;
    use(style.back);
    pen.fillRect(x * width, top, width, height);
  });
  cells.forEach(({ glyph, style, wide }, x) => {
    if (style.hidden) return;
    const rule = (y) => pen.fillRect(x * width, top + y, width, stroke);
    use(style.front);
    if (face !== style.face) pen.font = (face = style.face) + grid.font;
    if (glyph !== " " && glyph) drawGlyph(grid, glyph, 1 + wide, x * width, top);
    if (style.underline) rule(height - 2 * stroke);
    if (style.strike) rule(height / 2);
    if (style.overline) rule(0);
  });
}

/** A row as text whose characters lie over their cells. */
function selectable(row, cellPx) {
  const { glyphs } = cellsOf(row), nodes = [""];
  glyphs.forEach((glyph, x) => {
    if (glyph < "\x7f" || (glyph >= "─" && glyph <= "▟")) return (nodes[nodes.length - 1] += glyph);
    nodes.push(element("span", {}, glyph), "");
    nodes.at(-2).style.width = `${cellPx * (glyphs[x + 1] === "" ? 2 : 1)}px`;
  });
  return [...nodes, "\n"];
}

let textTimer;

async function drawScreen(index, base, pattern) {
  const moment = await momentAt(index), old = base === null ? null : await momentAt(base);
  const { cursor } = frames[index].buffer;
  const cols = Math.max(moment.cols, old?.cols ?? 0), rows = Math.max(moment.rows.length, old?.rows.length ?? 0);
  const grid = gridFor(cols, rows), { pen, width, height, stroke } = grid;
  pen.fillStyle = PAPER;
  pen.fillRect(0, 0, screen.width, screen.height);
  pen.textAlign = "center";
  let changed = 0;
  for (let y = 0; y < rows; y++) {
    const row = moment.rows[y] ?? NO_ROW, now = cellsOf(row), was = old && cellsOf(old.rows[y] ?? NO_ROW);
    const cells = Array.from({ length: Math.max(now.glyphs.length, was?.glyphs.length ?? 0) }, (_, x) => cellAt(now, x));
    if (pattern) markMatches(cells, row, pattern);
    if (was) changed += markChanges(cells, was, now);
    drawRow(grid, cells, y * height);
  }
  pen.strokeStyle = ink(moment.cursorShown ? "accent" : "border");
  pen.lineWidth = stroke;
  pen.strokeRect(cursor.col * width + stroke / 2, cursor.row * height + stroke / 2, width - stroke, height - stroke);
  clearTimeout(textTimer);
  textTimer = setTimeout(() => {
    const text = byId("text"), size = parseFloat(grid.font) / devicePixelRatio, cellPx = width / devicePixelRatio;
    text.style.font = `${size}px/${2 * cellPx}px ${MONO}`;
    text.replaceChildren();
    for (const row of moment.rows) text.append(...selectable(row, cellPx));
  }, 60);
  return changed;
}

async function pictureAt(index) {
  const { png } = await momentAt(indexOfSeq.get(frames[index].duplicate_of) ?? index);
  return png ? createImageBitmap(fromBase64(png)).catch(() => null) : null;
}

async function drawPicture(index, base) {
  const picture = await pictureAt(index), old = base === null ? null : await pictureAt(base);
  const width = Math.max(picture?.width ?? 400, old?.width ?? 0), height = Math.max(picture?.height ?? 80, old?.height ?? 0);
  const pen = sizeScreen(width, height, Math.min(1, scaleToFit(width, height)));
  const draw = (image) => {
    pen.fillStyle = PAPER;
    pen.fillRect(0, 0, width, height);
    if (image) pen.drawImage(image, 0, 0);
    image?.close();
    return image && old && pen.getImageData(0, 0, width, height);
  };
  const before = draw(old), after = draw(picture);
  if (!picture) {
    Object.assign(pen, { fillStyle: ink("muted"), font: `13px ${MONO}`, textAlign: "center" });
    pen.fillText("This frame's PNG is missing or damaged.", width / 2, height / 2);
  }
  if (!after) return null;
  const pixels = new Uint32Array(after.data.buffer), oldPixels = new Uint32Array(before.data.buffer);
  const [red] = new Uint32Array(Uint8Array.of(255, 48, 80, 255).buffer);
  let changed = 0;
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] === oldPixels[at]) continue;
    pixels[at] = red;
    changed++;
  }
  pen.putImageData(after, 0, 0);
  return changed;
}
