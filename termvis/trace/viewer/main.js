// What is chosen, and how it is painted.

const view = {
  chosen: 0, pinned: null, diff: false, before: false, speed: 1, complaint: "",
  shown: everyFrame, pattern: null, found: null, kind: null, matches: [],
};
let isPainting = false, isOutdated = false, playing = null, revealed = "";
/** A key that is held, or a drag, makes one entry for Back and not one for each frame. */
let isRepeating = false;

const baseOf = ({ diff, pinned, chosen }) => (diff ? (pinned ?? Math.max(0, chosen - 1)) : null);
/** The frame on the screen. All that the page says is about this one. */
const seenOf = (state) => (state.before ? baseOf(state) : state.chosen);

/** At most once for each frame of the display, however fast the choice moves. */
async function repaint() {
  isOutdated = true;
  if (isPainting) return;
  isPainting = true;
  try {
    while (isOutdated) {
      isOutdated = false;
      await paint({ ...view });
      await new Promise(requestAnimationFrame);
    }
  } finally {
    isPainting = false;
  }
}

async function paint(state) {
  const { chosen, diff, before, pattern } = state, base = baseOf(state), seen = seenOf(state), other = before ? chosen : base;
  const moment = await momentAt(seen), removal = await removalAt(seen, pattern);
  showStatus(state, removal);
  const drawn = await (trace.hasCast ? drawScreen : drawPicture)(seen, other, { pattern, removal, cellWidth: layout.cellWidth });
  if (diff) showChanges(drawn.changed, base, chosen, seen, other);
  // Only for something new, so that the user can scroll away from it.
  const subject = [chosen, base, pattern, drawn.cellWidth, roomOnStage()].join();
  if (subject !== revealed) revealOnStage(drawn.sought);
  revealed = subject;
  showSize(drawn.cellWidth);
  revealInList(seen);
  drawList(seen, state);
  byId("title").textContent = moment.title ?? "";
  byId("playhead").style.left = `${placeOfFrame(seen) * 100}%`;
  byId("timeline").ariaValueNow = frames[seen].seq;
  showFacts(seen, jump);
  showBytes(moment, pattern, removal);
  if (soul.length) showSoul(seen, jump);
}

function showStatus({ diff, before, pinned, complaint }, removal) {
  const notice = [complaint, ...trace.notices].filter(Boolean).join(" ");
  Object.assign(byId("notice"), { textContent: notice, hidden: !notice });
  byId("removal").replaceChildren(...(removal ? describeRemoval(removal) : []));
  byId("comparing").hidden = !diff;
  byId("diff").ariaPressed = diff;
  byId("before").ariaPressed = before;
  byId("pin").ariaPressed = pinned !== null;
  document.body.classList.toggle("is-before", before);
}

function change(changes) {
  Object.assign(view, changes);
  if (playing === null) saveAddress();
  repaint();
}

/** A step, which Back passes over. */
function choose(index) {
  if (index === undefined) return;
  pause();
  change({ chosen: index, before: false, complaint: "" });
}

function jump(index) {
  if (index !== undefined && index !== view.chosen && !isRepeating) leaveForBack({ chosen: index, before: false });
  choose(index);
}

const nearestShown = (index) => view.shown[Math.max(0, lastUpTo(view.shown, index))] ?? view.chosen;
const step = (way) => choose(beside(view.shown, view.chosen, way));
const leap = (by) => choose(view.shown[clamp(lastUpTo(view.shown, view.chosen) + by, 0, view.shown.length - 1)]);
const toggleDiff = () => change({ diff: !view.diff, pinned: null, before: false });
const toggleBefore = () => change({ diff: true, before: !view.before });

function togglePin() {
  const seen = seenOf(view);
  change({ pinned: view.pinned === seen ? null : seen, diff: true, before: false });
}

/** A cause is told in the side panel, so that opens. */
function explain(index) {
  if (index === undefined) return;
  jump(index);
  unfold("side");
}

function stepSoul(rows, way) {
  explain(beside(rows.map((row) => row.frame).filter((index) => holds(view.shown, index)), view.chosen, way));
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  Object.assign(byId("play"), { ariaPressed: false, textContent: "Play" });
}

/** Play follows the timeline's axis, so idle gaps are cut short. */
function togglePlay() {
  if (playing !== null) return choose(view.chosen);
  if (!view.shown.length) return;
  let offset = offsets[view.chosen >= view.shown.at(-1) ? view.shown[0] : view.chosen], last = performance.now();
  const advance = () => {
    const now = performance.now();
    offset += (now - last) * view.speed;
    last = now;
    const index = view.shown[lastUpTo(view.shown, lastUpTo(offsets, offset))] ?? view.chosen;
    if (index >= view.shown.at(-1)) return choose(index);
    playing = requestAnimationFrame(advance);
    if (index !== view.chosen) change({ chosen: index, before: false, complaint: "" });
  };
  Object.assign(byId("play"), { ariaPressed: true, textContent: "Pause" });
  advance();
}
