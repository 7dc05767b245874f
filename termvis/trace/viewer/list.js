// The list of frames. Only the lines in sight are in the document.

const LINE_PX = 24;
let lines = [], drawnLines = [], lineOfFrame = new Map();

function fillList(shown) {
  lines = shown.flatMap((index) => (waitBefore(index) >= IDLE_MS ? [{ idle: waitBefore(index) }, { index }] : [{ index }]));
  lineOfFrame = new Map(lines.map((line, at) => [line.index, at]));
  byId("items").style.height = `${lines.length * LINE_PX}px`;
}

function revealInList(index) {
  if (!lineOfFrame.has(index)) return;
  const list = byId("list"), top = lineOfFrame.get(index) * LINE_PX, margin = Math.min(3 * LINE_PX, list.clientHeight / 3);
  list.scrollTop = clamp(list.scrollTop, top + LINE_PX + margin - list.clientHeight, top - margin);
}

/** A line that stays in sight keeps its node, or a click during play or scrolling would be lost. */
function drawList(selected, { pinned, matches }) {
  const list = byId("list"), first = Math.floor(list.scrollTop / LINE_PX);
  const inSight = lines.slice(first, first + list.clientHeight / LINE_PX + 2);
  for (const line of drawnLines.filter((one) => !inSight.includes(one))) {
    line.node.remove();
    line.node = null;
  }
  drawnLines = inSight;
  inSight.forEach((line, at) => {
    const { idle, index } = line;
    if (!line.node) {
      line.node = idle ? element("div", { className: "gap" }, `idle ${duration(idle)}`) : frameItem(index);
      line.node.style.top = `${(first + at) * LINE_PX}px`;
      byId("items").insertBefore(line.node, byId("items").children[at] ?? null);
    }
    if (idle) return;
    line.node.ariaSelected = index === selected;
    line.node.classList.toggle("pinned", index === pinned);
    line.node.classList.toggle("match", holds(matches, index));
  });
  list.setAttribute("aria-activedescendant", `frame-${selected}`);
}

function frameItem(index) {
  const frame = frames[index];
  const last = isDuplicate(frame) ? `= ${frame.duplicate_of}` : byteSize(frame.bytes_in_since_last);
  const texts = [frame.seq, elapsed(times[index]), last];
  const className = isDuplicate(frame) ? "item duplicate" : "item";
  const node = element("div", { className, id: `frame-${index}`, role: "option" }, ...texts.map((text) => element("span", {}, text)));
  node.dataset.index = index;
  return node;
}
