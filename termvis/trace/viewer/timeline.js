// The lanes along the bottom. Their axis is time, with each idle gap cut short.

const knots = [...times, Math.max(times.at(-1) + 100, (soul.at(-1)?.at ?? 0) + IDLE_MS)];
const offsets = [0];
for (let at = 1; at < knots.length; at++) offsets.push(offsets[at - 1] + clamp(knots[at] - knots[at - 1], 16, IDLE_MS));
// The last verdict needs room for its name.
if (soul.length) offsets[frames.length] += offsets[frames.length] * 0.04;
const placeOfFrame = (index) => offsets[index] / offsets.at(-1);
const frameAtPlace = (share) => clamp(lastUpTo(offsets, share * offsets.at(-1)), 0, frames.length - 1);

function placeOfRow({ frame, at }) {
  const share = clamp((at - knots[frame]) / (knots[frame + 1] - knots[frame] || 1), 0, 1);
  return placeOfFrame(frame) + share * (placeOfFrame(frame + 1) - placeOfFrame(frame));
}

/** The canvas of a lane, cleared and scaled; null while the lane is folded away. */
function laneCanvas(id) {
  const canvas = byId(id), { clientWidth: width, clientHeight: height } = canvas, pen = canvas.getContext("2d");
  if (!width) return null;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen: Object.assign(pen, { font: `11px ${MONO}`, textBaseline: "middle" }), width, height };
}

function drawTimeline({ shown, matches }) {
  const [bars, valence, pulse, axis] = ["timeline", "valence", "pulse", "axis"].map(laneCanvas);
  if (bars) drawFrames(bars, shown, matches);
  if (valence) drawValence(valence);
  if (pulse) drawPulse(pulse);
  if (axis) drawAxis(axis);
}

function drawAxis({ pen, width, height }) {
  pen.fillStyle = ink("muted");
  for (let x = 0, last = -1; x < width - 70; x += 150) {
    const index = frameAtPlace(x / width), left = Math.round(placeOfFrame(index) * width);
    if (last >= 0 && left - last < 90) continue;
    pen.fillRect((last = left), 2, 1, height - 4);
    pen.fillText(elapsed(times[index]), left + 5, height / 2 + 1);
  }
}

function drawFrames({ pen, width, height }, shown, matches) {
  const floor = height - 4, x = (index) => placeOfFrame(index) * width;
  const span = (index) => x(index + 1) - x(index);
  const weight = (frame) => Math.log2(2 + frame.bytes_in_since_last);
  const heaviest = frames.reduce((most, frame) => Math.max(most, weight(frame)), 1);
  const [unique, duplicate, idle] = [ink("accent"), ink("border"), ink("dream")];
  frames.forEach((frame, index) => {
    const tall = Math.max(3, (weight(frame) / heaviest) * floor), bar = clamp(Math.floor(span(index) - 1), 1, 5);
    const wait = waitBefore(index + 1 < frames.length ? index + 1 : 0);
    if (wait >= IDLE_MS) {
      const left = x(index) + bar + 1, room = Math.max(1, span(index) - bar - 2), label = duration(wait).replace(" ", "");
      pen.fillStyle = idle;
      pen.globalAlpha = 0.12;
      pen.fillRect(left, 0, room, floor);
      pen.globalAlpha = 1;
      const spare = room - pen.measureText(label).width;
      if (spare > 2) pen.fillText(label, left + spare / 2, floor / 2 + 1);
    }
    pen.globalAlpha = holds(shown, index) ? 1 : 0.15;
    pen.fillStyle = isDuplicate(frame) ? duplicate : unique;
    pen.fillRect(Math.round(x(index)), floor - tall, bar, tall);
  });
  pen.globalAlpha = 1;
  pen.fillStyle = ink("found");
  for (const index of matches) pen.fillRect(Math.floor(x(index)), floor + 1, Math.max(3, Math.ceil(span(index)) + 1), 3);
}

/** A value holds until the next row, so its line goes in steps. It is shaded down or up to `base`. */
function drawSteps({ pen, width }, y, base, colour) {
  pen.beginPath();
  for (const row of soul) {
    pen.lineTo(placeOfRow(row) * width, y(row.before ?? row));
    pen.lineTo(placeOfRow(row) * width, y(row));
  }
  pen.lineTo(width, y(soul.at(-1)));
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.5, lineJoin: "round" });
  pen.stroke();
  pen.lineTo(width, base);
  pen.lineTo(placeOfRow(soul[0]) * width, base);
  pen.globalAlpha = 0.16;
  pen.fill();
  pen.globalAlpha = 1;
}

/** Above the middle it is pleased, and below it is not. */
function drawValence(lane) {
  const { pen, width, height } = lane, middle = height / 2;
  const most = soul.reduce((so, row) => Math.max(so, Math.abs(row.valence)), 0.3), colour = pen.createLinearGradient(0, 0, 0, height);
  for (const [at, tone] of [[0.36, "success"], [0.46, "muted"], [0.53, "muted"], [0.58, "error"]]) colour.addColorStop(at, ink(tone));
  pen.fillStyle = ink("line");
  pen.fillRect(0, middle, width, 1);
  drawSteps(lane, (row) => middle - (row.valence / most) * (middle - 2), middle, colour);
}

function drawPulse(lane) {
  const rates = soul.map((row) => row.bpm).sort((one, other) => one - other), range = Math.max(10, rates.at(-1) - rates[0]);
  drawSteps(lane, (row) => lane.height - 3 - ((row.bpm - rates[0]) / range) * (lane.height - 5), lane.height, ink("pulse"));
}

/** The keys reach these too, so Tab passes them by. */
function laneButton(lane, row, look, label, choose) {
  const title = `${label}, at frame ${frames[row.frame].seq}`;
  const button = toned("button", look, { title, ariaLabel: title, tabIndex: -1, onclick: () => choose(row.frame) });
  button.style.left = `${placeOfRow(row) * 100}%`;
  return byId(lane).appendChild(button);
}

function layStretches(lane, lookOfRow, choose) {
  const changes = soul.filter((row) => !row.before || lookOfRow(row)[0] !== lookOfRow(row.before)[0]);
  changes.forEach((row, order) => {
    const look = lookOfRow(row), end = changes[order + 1] ? placeOfRow(changes[order + 1]) : 1;
    laneButton(lane, row, look, look[0], choose).style.width = `calc(${(end - placeOfRow(row)) * 100}% - 1px)`;
  });
}

function laySoul(choose) {
  byId("lanes").classList.toggle("soulless", !soul.length);
  layStretches("states", standingLook, choose);
  layStretches("moods", moodLook, choose);
  for (const row of signalled) {
    const look = markLook(row), names = [...row.signals.map(({ kind }) => kind), ...(isNewVerdict(row) ? [row.verdict] : [])];
    const button = laneButton("signals", row, look, names.join(", "), choose);
    button.style.zIndex = URGENCY.length - URGENCY.indexOf(look[1]);
    button.classList.toggle("loud", ["error", "warn", "success"].includes(look[1]));
  }
}
