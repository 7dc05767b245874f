// The lanes along the bottom. Their axis is time, with each idle gap cut short.

const TONES = new Map(Object.entries({
  working: "pulse", approval: "warn", question: "warn", starting: "dream", exited: "error", idle: "muted",
  guarded: "warn", delighted: "success", focused: "pulse", curious: "accent", tired: "error", sleepy: "muted",
}));
const toneOf = (word) => ink(TONES.get(word) ?? "dream");
const soul = trace.soul, soulTimes = soul.map((row) => row.ts);
const changesOf = (field) => soul.flatMap((row, at) => (row[field] === soul[at - 1]?.[field] ? [] : [at]));
const moodChanges = changesOf("mood");
const LANES = soul.length ? { frames: 44, state: 24, mood: 24, pulse: 30 } : { frames: 44 };
const laneTop = {};
let lanesHeight = 0;
for (const [name, height] of Object.entries(LANES)) {
  laneTop[name] = lanesHeight;
  lanesHeight += height;
  byId("lane-names").appendChild(element("div", {}, name)).style.height = `${height}px`;
}

const knots = [...times, Math.max(times.at(-1) + 100, (soulTimes.at(-1) ?? 0) + IDLE_MS)];
const offsets = [0];
for (let at = 1; at < knots.length; at++) offsets.push(offsets[at - 1] + clamp(knots[at] - knots[at - 1], 16, IDLE_MS));
const placeOfFrame = (index) => offsets[index] / offsets.at(-1);
const frameAtPlace = (share) => clamp(lastUpTo(offsets, share * offsets.at(-1)), 0, frames.length - 1);

function placeOfTime(ts) {
  const at = clamp(lastUpTo(knots, ts), 0, frames.length - 1);
  const share = clamp((ts - knots[at]) / (knots[at + 1] - knots[at] || 1), 0, 1);
  return placeOfFrame(at) + share * (placeOfFrame(at + 1) - placeOfFrame(at));
}

/** Each change, with where its stretch starts and ends. */
const stretches = (changes) => changes.map((at, order) => [
  at, placeOfTime(soulTimes[at]), placeOfTime(soulTimes[changes[order + 1]] ?? Infinity),
]);

function drawTimeline(shown, matches) {
  const canvas = byId("timeline"), pen = canvas.getContext("2d"), width = byId("lanes").clientWidth;
  canvas.style.height = `${lanesHeight + 20}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = (lanesHeight + 20) * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${MONO}`;
  pen.textBaseline = "middle";
  drawFrames(pen, width, new Set(shown), matches);
  if (soul.length) drawSoul(pen, width);
  pen.fillStyle = ink("muted");
  for (let x = 0, last = -1; x < width - 70; x += 150) {
    const index = frameAtPlace(x / width), left = Math.round(placeOfFrame(index) * width);
    if (last >= 0 && left - last < 80) continue;
    pen.fillRect((last = left), lanesHeight + 4, 1, 12);
    pen.fillText(timeOfDay(times[index]).slice(0, 8), left + 5, lanesHeight + 11);
  }
}

function drawFrames(pen, width, shown, matches) {
  const floor = LANES.frames - 8, x = (index) => placeOfFrame(index) * width;
  const span = (index) => x(index + 1) - x(index);
  const weight = (frame) => Math.log2(2 + frame.bytes_in_since_last);
  const heaviest = frames.reduce((most, frame) => Math.max(most, weight(frame)), 1);
  const [unique, duplicate, idle] = [ink("accent"), ink("border"), ink("dream")];
  frames.forEach((frame, index) => {
    const height = Math.max(3, (weight(frame) / heaviest) * floor), bar = clamp(Math.floor(span(index) - 1), 1, 5);
    const wait = waitBefore(index + 1 < frames.length ? index + 1 : 0);
    if (wait >= IDLE_MS) {
      const left = x(index) + bar + 1, room = Math.max(1, span(index) - bar - 2), label = duration(wait).replace(" ", "");
      pen.fillStyle = idle;
      pen.globalAlpha = 0.12;
      pen.fillRect(left, 0, room, floor);
      pen.globalAlpha = 1;
      const spare = room - pen.measureText(label).width;
      if (spare > 2) pen.fillText(label, left + spare / 2, floor / 2);
    }
    pen.globalAlpha = shown.has(index) ? 1 : 0.15;
    pen.fillStyle = isDuplicate(frame) ? duplicate : unique;
    pen.fillRect(Math.round(x(index)), floor - height, bar, height);
  });
  pen.globalAlpha = 1;
  pen.fillStyle = ink("found");
  for (const index of matches) pen.fillRect(Math.floor(x(index)), floor + 2, Math.max(3, Math.ceil(span(index)) + 1), 3);
}

function drawSoul(pen, width) {
  for (const [at, start, end] of stretches(changesOf("state"))) {
    const { state } = soul[at], room = (end - start) * width;
    pen.fillStyle = toneOf(state);
    pen.globalAlpha = TONES.get(state) === "warn" ? 1 : 0.18;
    pen.fillRect(start * width, laneTop.state + 2, Math.max(1, room - 1), 20);
    if (pen.globalAlpha === 1) pen.fillStyle = ink("ground");
    pen.globalAlpha = 1;
    if (pen.measureText(state).width < room - 7) pen.fillText(state, start * width + 5, laneTop.state + 13);
  }
  const rates = soul.map((row) => row.bpm).sort((one, other) => one - other), low = rates[0], range = rates.at(-1) - low;
  const y = (row) => laneTop.pulse + 24 - ((row.bpm - low) / Math.max(10, range)) * 20;
  pen.beginPath();
  for (const row of soul) pen.lineTo(placeOfTime(row.ts) * width, y(row));
  pen.lineTo(width, y(soul.at(-1)));
  pen.strokeStyle = pen.fillStyle = ink("pulse");
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(width, lanesHeight);
  pen.lineTo(placeOfTime(soulTimes[0]) * width, lanesHeight);
  pen.globalAlpha = 0.1;
  pen.fill();
  pen.globalAlpha = 1;
}

function layMoods(onChoice) {
  byId("moods").style.top = `${laneTop.mood + 2}px`;
  for (const [at, start, end] of stretches(moodChanges)) {
    const { mood, ts } = soul[at];
    const title = `${mood} from ${timeOfDay(ts).slice(0, 8)}: go to the cause`;
    const button = element("button", { title, onclick: () => onChoice(at) }, mood);
    Object.assign(button.style, { left: `${start * 100}%`, width: `calc(${(end - start) * 100}% - 1px)` });
    button.style.setProperty("--tone", toneOf(mood));
    byId("moods").append(button);
  }
}
