// Keys, clicks and links; and the start of the page.

/** One thing at a time, in the order in which they usually came. */
function leaveOne() {
  const field = ["find", "filter"].find((id) => byId(id).value);
  if (view.diff) toggleDiff();
  else if (field) clearField(field);
}

const first = () => jump(view.shown[0]), last = () => jump(view.shown.at(-1));
const moodChanges = soul.filter(isNewMood);

/** For each heading of the help: what a key does, the action, and the keys. */
const KEYS = {
  Frames: [
    ["Next", () => step(1), "j", "ArrowRight"],
    ["Previous", () => step(-1), "k", "ArrowLeft"],
    ["25 on", () => leap(25), "J"],
    ["25 back", () => leap(-25), "K"],
    ["First", first, "g"],
    ["Last", last, "G"],
    ["Play or pause", togglePlay, " "],
    ["Next signal or verdict", () => stepSoul(signalled, 1), "s"],
    ["Previous one", () => stepSoul(signalled, -1), "S"],
    ["Next change of mood", () => stepSoul(moodChanges, 1), "m"],
    ["Previous one", () => stepSoul(moodChanges, -1), "M"],
  ],
  "Find and compare": [
    ["Find text or bytes", () => focusField("find"), "/"],
    ["Next match", () => stepMatch(1), "n"],
    ["Previous match", () => stepMatch(-1), "N"],
    ["Next kind of match", cycleKind, "v"],
    ["Filter the frames", () => focusField("filter"), "f"],
    ["Diff with the frame before", toggleDiff, "d"],
    ["Show the other frame", toggleBefore, "b"],
    ["Pin a frame to diff with", togglePin, "p"],
    ["Copy the bytes", () => { unfold("side"); copyBytes(seenOf(view)); }, "c"],
    ["Leave the diff, Find or the filter", leaveOne, "Escape"],
  ],
  Window: [
    ["Larger text", () => zoom(1), "+", "="],
    ["Smaller text", () => zoom(-1), "-"],
    ["Fit the window", zoomToFit, "0"],
    ["Scroll left", () => scrollPanel(byId("stage"), 0, -1), "h"],
    ["Scroll right", () => scrollPanel(byId("stage"), 0, 1), "l"],
    ["The list", () => togglePanel("list"), "["],
    ["The side panel", () => togglePanel("side"), "]"],
    ["The lanes", () => togglePanel("lanes"), "t"],
    ["All three", toggleAllPanels, "z"],
    ["This help", () => byId("help").showModal(), "?"],
  ],
};
const KEY_NAMES = { ArrowRight: "→", ArrowLeft: "←", " ": "Space", Escape: "Esc" };
/** How far each scrolls, whether in pages, and what it does where there is nothing to scroll. */
const SCROLL_KEYS = new Map(Object.entries({
  ArrowDown: [1, false, () => step(1)], ArrowUp: [-1, false, () => step(-1)],
  PageDown: [1, true, () => leap(25)], PageUp: [-1, true, () => leap(-25)],
  End: [Infinity, true, last], Home: [-Infinity, true, first],
}));

function scrollOrMove({ key, target }) {
  const [by, inPages, move] = SCROLL_KEYS.get(key);
  const panels = target.closest("#list, #timeline") ? [] : [target.closest("#bytes, #why"), target.closest("aside"), byId("stage")];
  if (!panels.some((panel) => panel && scrollPanel(panel, 1, by, inPages))) move();
}

function onKeyInField(event) {
  const { key, target } = event;
  if (key !== "Enter" && key !== "Escape") return;
  event.preventDefault();
  if (key === "Escape") clearField(target.id);
  else if (target.id === "find") stepMatch(event.shiftKey ? -1 : 1);
  byId("stage").focus();
}

function onKey(event) {
  const { key, target } = event;
  // On many keyboards [ and ] need AltGr or Option.
  const isChord = event.metaKey || ((event.ctrlKey || event.altKey) && !(event.altKey && "[]".includes(key)));
  if (isChord || event.isComposing || byId("help").open) return;
  if (target.matches("input")) return onKeyInField(event);
  const action = SCROLL_KEYS.has(key) ? scrollOrMove : Object.values(KEYS).flat().find((entry) => entry.includes(key, 2))?.[1];
  if (!action || (key === " " && target.matches("button, summary"))) return;
  event.preventDefault();
  isRepeating = event.repeat;
  action(event);
}

function point(event, index) {
  if (event.shiftKey) change({ pinned: index, diff: true });
  else jump(index);
}

function scrub(event) {
  if (event.buttons !== 1 || (event.type === "pointermove" && !event.target.hasPointerCapture(event.pointerId))) return;
  event.target.setPointerCapture(event.pointerId);
  isRepeating = event.type === "pointermove";
  point(event, nearestShown(frameAtPlace(event.offsetX / event.target.clientWidth)));
}

function followAddress() {
  const { state, texts } = readAddress(), isNewQuery = texts.find !== byId("find").value || !view.found;
  pause();
  Object.assign(view, state);
  for (const [id, text] of Object.entries(texts)) byId(id).value = text;
  if (isNewQuery) find(state.kind);
  filter();
  repaint();
}

const CLICKS = {
  previous: () => step(-1), next: () => step(1), play: togglePlay, diff: toggleDiff, before: toggleBefore, pin: togglePin,
  speed: ({ target }) => (target.textContent = `${(view.speed = view.speed < 4 ? view.speed * 2 : 0.25)}×`),
  smaller: () => zoom(-1), larger: () => zoom(1), fit: zoomToFit,
  copy: () => copyBytes(seenOf(view)), unfilter: () => clearField("filter"), "show-help": () => byId("help").showModal(),
  ...Object.fromEntries(PANELS.map((panel) => [`fold-${panel}`, () => togglePanel(panel)])),
  list: (event) => {
    const item = event.target.closest(".item");
    if (item) point(event, Number(item.dataset.index));
  },
};

for (const [id, action] of Object.entries(CLICKS)) byId(id).onclick = action;
for (const id of ["find", "filter"]) byId(id).oninput = () => onInput(id);
for (const canvas of byId("lanes").querySelectorAll("canvas")) canvas.onpointerdown = canvas.onpointermove = scrub;
for (const type of ["keyup", "pointerup"]) addEventListener(type, () => (isRepeating = false));
byId("list").onscroll = () => drawList(seenOf(view), view);
addEventListener("keydown", onKey);
addEventListener("popstate", followAddress); // also for a link within the page, even to the address that it has
addEventListener("resize", () => { arrange(); repaint(); });
// After a click, Space should play, and not press the same button again.
addEventListener("click", ({ detail }) => detail && document.activeElement.closest("button")?.blur());

byId("keys").append(...Object.entries(KEYS).map(([heading, entries]) => {
  const list = element("dl", {});
  define(list, entries.map(([label, , ...keys]) => [
    element("span", {}, ...keys.map((key) => element("kbd", {}, KEY_NAMES[key] ?? key))), label,
  ]));
  return element("div", {}, element("h3", {}, heading), list);
}));
introduce();
laySoul(explain);
arrange();
followAddress();
new ResizeObserver(() => drawTimeline(view)).observe(byId("lanes"));
new ResizeObserver(repaint).observe(byId("stage"), { box: "border-box" });
