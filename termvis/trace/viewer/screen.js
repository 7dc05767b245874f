// A frame, drawn on an exact grid of cells or from its PNG. Both count what differs from a base frame.

const [MASK_WIDTH, MASK_HEIGHT] = trace.maskSize;
const shapes = new Map(Object.entries(trace.shapes));
const FRAME_PX = 8; // the padding round the canvas
/** A cell's width in pixels. Fitting keeps between the first two, and the user between the last two. */
const FIT_LEAST = 6, FIT_MOST = 12, CELL_LEAST = 4, CELL_MOST = 24;
/** A cell is twice as tall as it is wide, or down to this if that lets it be wider. */
const LEAST_TALLNESS = 1.8;
const screen = byId("screen");
byId("terminal").style.background = PAPER;

function sizeScreen(width, height, scale) {
  if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
  Object.assign(screen.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  return screen.getContext("2d", { alpha: false });
}

const roomOnStage = () => [byId("stage").offsetWidth - FRAME_PX, byId("stage").offsetHeight - FRAME_PX];

/** In the device's pixels, and whole, so that neighbours meet. `chosen` is the user's width, or null to fit. */
function cellSize(cols, rows, chosen) {
  const [across, down] = roomOnStage().map((room, axis) => Math.floor((room * devicePixelRatio) / [cols, rows][axis]));
  if (chosen) return [1, 2].map((tallness) => Math.round(chosen * devicePixelRatio) * tallness);
  const fitting = Math.min(across, down / LEAST_TALLNESS);
  const width = Math.floor(clamp(fitting, FIT_LEAST * devicePixelRatio, FIT_MOST * devicePixelRatio));
  return [width, down < width * LEAST_TALLNESS ? 2 * width : Math.min(down, 2 * width)];
}

/** Scrolls the stage, if none of these boxes of the canvas is in sight, to the first. */
function revealOnStage(boxes) {
  const stage = byId("stage"), sight = stage.getBoundingClientRect(), canvas = screen.getBoundingClientRect();
  const scale = canvas.width / screen.width;
  const places = boxes.map(([x, y, width, height]) => (
    [canvas.left - sight.left + x * scale, canvas.top - sight.top + y * scale, width * scale, height * scale]
  ));
  const isAcross = ([x, , width]) => x >= 0 && x + width <= stage.clientWidth;
  const isDown = ([, y, , height]) => y >= 0 && y + height <= stage.clientHeight;
  if (!places.length || places.some((place) => isAcross(place) && isDown(place))) return;
  const [x, y, width, height] = places[0];
  if (!isAcross(places[0])) stage.scrollLeft += x - Math.max(0, (stage.clientWidth - width) / 2);
  if (!isDown(places[0])) stage.scrollTop += y - (stage.clientHeight - height) / 2;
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

function gridFor(cols, rows, chosenWidth) {
  const [width, height] = cellSize(cols, rows, chosenWidth);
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
    if (style.strike) rule(height >> 1);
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

/** Returns how many cells differ from `base`, a cell's width, and the boxes of what the user may be looking for. */
async function drawScreen(index, base, { pattern, removal, cellWidth }) {
  const moment = await momentAt(index), old = base === null ? null : await momentAt(base);
  const { cursor } = frames[index].buffer;
  const cols = Math.max(moment.cols, old?.cols ?? 0), rows = Math.max(moment.rows.length, old?.rows.length ?? 0);
  const grid = gridFor(cols, rows, cellWidth), { pen, width, height, stroke } = grid;
  const boxOf = ({ y, from, to }) => [from * width, y * height, (to - from) * width, height];
  pen.fillStyle = PAPER;
  pen.fillRect(0, 0, screen.width, screen.height);
  pen.textAlign = "center";
  const changes = [], matches = [];
  for (let y = 0; y < rows; y++) {
    const row = moment.rows[y] ?? NO_ROW, now = cellsOf(row), was = old && cellsOf(old.rows[y] ?? NO_ROW);
    const cells = Array.from({ length: Math.max(now.glyphs.length, was?.glyphs.length ?? 0) }, (_, x) => cellAt(now, x));
    if (was) changes.push(...markChanges(cells, was, now).map((x) => ({ y, from: x, to: x + 1 })));
    if (pattern) matches.push(...markMatches(cells, row, pattern).map((span) => ({ y, ...span })));
    drawRow(grid, cells, y * height);
  }
  const outline = ([x, y, across, down], colour, dashes) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: stroke });
    pen.setLineDash(dashes);
    pen.strokeRect(x + stroke / 2, y + stroke / 2, across - stroke, down - stroke);
  };
  outline(boxOf({ y: cursor.row, from: cursor.col, to: cursor.col + 1 }), ink(moment.cursorShown ? "accent" : "border"), []);
  if (removal) outline(boxOf(removal.place), FOUND, [3 * stroke, 2 * stroke]);
  clearTimeout(textTimer);
  textTimer = setTimeout(() => {
    const text = byId("text"), size = parseFloat(grid.font) / devicePixelRatio, cellPx = width / devicePixelRatio;
    text.style.font = `${size}px/${height / devicePixelRatio}px ${MONO}`;
    text.replaceChildren();
    for (const row of moment.rows) text.append(...selectable(row, cellPx));
  }, 60);
  const sought = removal ? [removal.place] : matches.length ? matches : changes;
  return { changed: changes.length, cellWidth: width / devicePixelRatio, sought: sought.map(boxOf) };
}

async function pictureAt(index) {
  const { png } = await momentAt(indexOfSeq.get(frames[index].duplicate_of) ?? index);
  return png ? createImageBitmap(fromBase64(png)).catch(() => null) : null;
}

async function drawPicture(index, base, { cellWidth }) {
  const picture = await pictureAt(index), old = base === null ? null : await pictureAt(base);
  const width = Math.max(picture?.width ?? 400, old?.width ?? 0), height = Math.max(picture?.height ?? 80, old?.height ?? 0);
  const [across, down] = roomOnStage();
  const scale = cellWidth ? cellWidth / MASK_WIDTH : clamp(Math.min(across / width, down / height), FIT_LEAST / MASK_WIDTH, 1);
  const pen = sizeScreen(width, height, scale), drawn = { changed: null, cellWidth: scale * MASK_WIDTH, sought: [] };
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
  if (!after) return drawn;
  const pixels = new Uint32Array(after.data.buffer), oldPixels = new Uint32Array(before.data.buffer);
  const [red] = new Uint32Array(Uint8Array.of(255, 48, 80, 255).buffer);
  let changed = 0;
  for (let at = 0; at < pixels.length; at++) {
    if (pixels[at] === oldPixels[at]) continue;
    pixels[at] = red;
    changed++;
  }
  pen.putImageData(after, 0, 0);
  return { ...drawn, changed };
}
