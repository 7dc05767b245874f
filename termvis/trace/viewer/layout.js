// The screen comes first: a panel is open only if the screen stays readable beside it, or if the user opens it.

/** The least size of a cell for which a panel stays open. */
const READABLE_CELL = [7, 13];
const [MOST_COLS, MOST_ROWS] = ["cols", "rows"].map((side) => frames.reduce((most, { buffer }) => Math.max(most, buffer[side]), 1));
const PANELS = ["list", "side", "lanes"];
/** What the user has chosen; null leaves it to the window's size. A reload keeps it. */
const layout = { list: null, side: null, lanes: null, cellWidth: null, ...history.state?.layout };

const isOpen = (panel) => !document.body.classList.contains(`no-${panel}`);
const setOpen = (panel, open) => document.body.classList.toggle(`no-${panel}`, !open);

/** Each is tried in turn, the most useful first, and stays open if the screen still fits. */
function arrange() {
  const { scrollLeft, scrollTop } = byId("stage");
  const fits = (axis) => roomOnStage()[axis] >= [MOST_COLS, MOST_ROWS][axis] * READABLE_CELL[axis];
  document.body.classList.add("measuring");
  for (const panel of [...PANELS, "about"]) setOpen(panel, layout[panel] ?? false);
  for (const [panel, axis] of [["side", 0], ["list", 0], ["about", 1], ["lanes", 1]]) {
    if (layout[panel] != null) continue;
    setOpen(panel, true);
    setOpen(panel, fits(axis));
  }
  document.body.classList.remove("measuring");
  byId("stage").scrollTo(scrollLeft, scrollTop);
  for (const panel of PANELS) byId(`fold-${panel}`).ariaPressed = isOpen(panel);
}

function changeLayout(changes) {
  Object.assign(layout, changes);
  arrange();
  saveAddress();
  repaint();
}

const togglePanel = (panel) => changeLayout({ [panel]: !isOpen(panel) });
const unfold = (panel) => isOpen(panel) || changeLayout({ [panel]: true });

function toggleAllPanels() {
  const open = !PANELS.some(isOpen);
  changeLayout(Object.fromEntries(PANELS.map((panel) => [panel, open])));
}

let drawnCellWidth = FIT_LEAST;

const zoom = (by) => changeLayout({ cellWidth: clamp(Math.round(layout.cellWidth ?? drawnCellWidth) + by, CELL_LEAST, CELL_MOST) });
const zoomToFit = () => changeLayout({ cellWidth: null });

function showSize(cellWidth) {
  drawnCellWidth = cellWidth;
  byId("fit").textContent = layout.cellWidth ? `${Math.round(cellWidth / 0.6)}px` : "Fit"; // a monospace letter is 0.6 em wide
}

/** Whether there was anything to scroll. `by` is a count of lines, or of pages if `inPages`. */
function scrollPanel(panel, axis, by, inPages) {
  const [size, full, edge] = axis ? [panel.clientHeight, panel.scrollHeight, "top"] : [panel.clientWidth, panel.scrollWidth, "left"];
  if (full <= size) return false;
  panel.scrollBy({ [edge]: clamp(by * (inPages ? size * 0.9 : 40), -full, full) });
  return true;
}
