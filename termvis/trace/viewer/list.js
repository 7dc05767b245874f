// The list of frames. Only the lines in sight are in the document.

const LINE_PX = 24;
let lines = [], lineOfFrame = new Map();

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

function drawList(selected, { pinned, matches }) {
  const list = byId("list"), first = Math.floor(list.scrollTop / LINE_PX);
  const nodes = lines.slice(first, first + list.clientHeight / LINE_PX + 2).map(({ idle, index }, at) => {
    const node = idle ? element("div", { className: "gap" }, `idle ${duration(idle)}`) : frameItem(index);
    if (!idle) {
      node.ariaSelected = index === selected;
      node.classList.toggle("pinned", index === pinned);
      node.classList.toggle("match", holds(matches, index));
    }
    node.style.top = `${(first + at) * LINE_PX}px`;
    return node;
  });
  byId("items").replaceChildren(...nodes);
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
