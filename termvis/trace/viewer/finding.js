// The two fields: Find, and the filter. Find keeps to the frames that the filter shows.

/** The pattern in a field; null if it is empty or not yet a whole regex. */
function patternIn(input, alternative) {
  input.ariaInvalid = false;
  try {
    return input.value ? patternOf(input.value, alternative(input.value)) : null;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    input.ariaInvalid = true;
    return null;
  }
}

let searching;

/** `kind` is the kind of match to go through, or null for the most likely one. */
function find(kind) {
  const pattern = patternIn(byId("find"), unescaped), waiting = element("span", {}, "Searching…");
  Object.assign(view, { pattern, found: null, kind, matches: [] });
  byId("found").hidden = !pattern;
  byId("found").replaceChildren(waiting);
  drawTimeline(view);
  const goesOn = (share) => {
    const text = `Searching… ${Math.floor(share * 100)}%`;
    if (text !== waiting.textContent) waiting.textContent = text;
    return view.pattern === pattern;
  };
  searching = pattern && findFrames(pattern, goesOn).then((found) => {
    if (!found) return;
    view.found = found;
    showMatches();
  });
}

function showMatches() {
  if (!view.found) return;
  const matchesOf = (kind) => view.found[kind].filter((index) => holds(view.shown, index));
  const used = view.kind ?? ["appears", "bytes", "screen"].find((kind) => matchesOf(kind).length) ?? "bytes";
  const kinds = Object.keys(MATCH_KINDS).filter((kind) => trace.hasCast || kind === "bytes");
  const hadFocus = byId("found").contains(document.activeElement);
  byId("found").replaceChildren(...kinds.map((kind) => {
    const { length } = matchesOf(kind), all = view.found[kind].length;
    const properties = { name: kind, disabled: !length, ariaPressed: kind === used, onclick: () => useKind(kind) };
    return element("button", properties, `${MATCH_KINDS[kind]} ${number(length)}${length < all ? ` of ${number(all)}` : ""}`);
  }));
  if (hadFocus) byId("found").children[used].focus();
  view.matches = matchesOf(used);
  drawTimeline(view);
  repaint();
}

function useKind(kind) {
  change({ kind });
  showMatches();
  stepMatch(1);
}

/** The next kind that has a match. */
function cycleKind() {
  const buttons = [...byId("found").querySelectorAll("button:enabled")];
  buttons[(buttons.findIndex((button) => button.ariaPressed === "true") + 1) % buttons.length]?.click();
}

async function stepMatch(way) {
  await searching;
  revealed = "";
  jump(beside(view.matches, view.chosen, way) ?? view.matches.at(way > 0 ? 0 : -1));
}

let rowTexts;

function filter() {
  const pattern = patternIn(byId("filter"), (query) => query.replace(/":\s+/g, '":'));
  if (pattern) rowTexts ??= frames.map((frame) => JSON.stringify(frame));
  view.shown = pattern ? everyFrame.filter((index) => rowTexts[index].search(pattern) >= 0) : everyFrame;
  byId("filtering").hidden = !pattern;
  byId("filtered").textContent = pattern ? `${number(view.shown.length)} of ${counted(frames.length, "frame")}` : "";
  fillList(view.shown);
  drawTimeline(view);
  showMatches();
}

function onInput(id) {
  if (id === "find") {
    find(null);
    change({});
  } else {
    filter();
    choose(nearestShown(view.chosen));
  }
}

function clearField(id) {
  byId(id).value = "";
  onInput(id);
}

function focusField(id) {
  if (id === "filter") unfold("list");
  byId(id).focus();
  byId(id).select();
}
