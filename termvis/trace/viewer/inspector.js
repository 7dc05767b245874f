// The facts of the chosen frame, and how the soul felt then.

function showFacts(index, choose) {
  const frame = frames[index], { cols, rows, cursor } = frame.buffer;
  const original = indexOfSeq.get(frame.duplicate_of);
  const same = element("button", { onclick: () => choose(original) }, `same as ${frame.duplicate_of}`);
  byId("frame").textContent = `Frame ${frame.seq}`;
  byId("clock").textContent = timeOfDay(frame.ts);
  define(byId("facts"), [
    ["bytes", `+${number(frame.bytes_in_since_last)}${index ? ` after ${duration(waitBefore(index))}` : ""}`],
    ["cursor", `row ${cursor.row}, col ${cursor.col}`],
    ["screen", element("span", {}, `${cols}×${rows}, `, original === undefined ? "new" : same)],
  ]);
  byId("row").textContent = JSON.stringify(frame, null, 1);
}

function toned(word) {
  const node = element("span", {}, word);
  node.style.color = toneOf(word);
  return node;
}

/** `explained` is a change of mood whose cause is on the screen; it comes a little after that frame. */
function showSoul(index, explained) {
  const at = explained ?? lastUpTo(soulTimes, times[index]), row = soul[at], why = byId("why");
  why.replaceChildren();
  if (!row) return define(byId("feelings"), [["state", "not watched yet"]]);
  const signed = `${row.valence < 0 ? "" : "+"}${row.valence.toFixed(2)}`;
  define(byId("feelings"), [
    ["state", toned(row.state)],
    ["mood", toned(row.mood)],
    ["affect", element("span", { title: "valence, arousal, dominance" },
      `v ${signed} · a ${row.arousal.toFixed(2)} · d ${row.dominance.toFixed(2)}`)],
    ["pulse", `${Math.round(row.bpm)} bpm`],
  ]);
  if (explained === null) return;
  const before = soul[at - 1];
  why.style.setProperty("--tone", toneOf(row.mood));
  why.append(element("b", {}, before ? `${before.mood} → ${row.mood}` : row.mood), ` at ${timeOfDay(row.ts).slice(0, 8)}`);
  for (const signal of row.signals) {
    const fields = Object.entries(signal.payload).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    const notes = [readable(fields.join(" ")), ...rulesOf(row, signal).map((rule) => `rule ${rule}`)];
    why.append(element("div", {}, signal.kind, ...notes.map((note) => element("small", {}, note))));
  }
  if (!row.signals.length && before) {
    why.append(element("div", {}, row.state === before.state ? "No signal: the mood faded." : `The host became ${row.state}.`));
  }
}
