// The facts of the frame on show.

function showFacts(index, choose) {
  const frame = frames[index], { cols, rows, cursor } = frame.buffer;
  const original = indexOfSeq.get(frame.duplicate_of);
  const same = element("button", { className: "link", onclick: () => choose(original) }, `same as ${frame.duplicate_of}`);
  byId("frame").textContent = `Frame ${frame.seq}`;
  byId("clock").textContent = elapsed(times[index]);
  define(byId("facts"), [
    ["bytes", `+${number(frame.bytes_in_since_last)}${index ? ` after ${duration(waitBefore(index))}` : ""}`],
    ["cursor", `row ${cursor.row}, col ${cursor.col}`],
    ["screen", element("span", {}, `${cols}×${rows}, `, original === undefined ? "new" : same)],
  ]);
  byId("row").textContent = JSON.stringify(frame, null, 1);
}

/** The count of a diff, and the key to its two reds. `seen` is on the screen, and `other` is what it is held against. */
function showChanges(changed, base, chosen, seen, other) {
  const count = changed === null ? "no picture to compare" : `${counted(changed, trace.hasCast ? "cell" : "pixel")} changed`;
  byId("changes").textContent = `${count}, ${frames[base].seq} → ${frames[chosen].seq}`;
  byId("key").hidden = !trace.hasCast;
  byId("written").textContent = `${seen === chosen ? "new" : "was"} in ${frames[seen].seq}`;
  byId("erased").textContent = `only in ${frames[other].seq}`;
}

let copiedTimer;

async function copyBytes(index) {
  const { bytes } = await momentAt(index), button = byId("copy");
  // A page that is served over plain HTTP has no clipboard, and a browser may refuse it anywhere.
  const isCopied = await navigator.clipboard?.writeText(readable(bytes)).then(() => true, () => false);
  if (!isCopied) getSelection().selectAllChildren(byId("bytes"));
  button.textContent = isCopied ? "Copied" : "Refused; copy the selection";
  button.className = isCopied ? "done" : "failed";
  clearTimeout(copiedTimer);
  copiedTimer = setTimeout(() => Object.assign(button, { textContent: "Copy", className: "" }), 2500);
}

function introduce() {
  const unique = frames.filter((frame) => !isDuplicate(frame)).length;
  const bytes = frames.reduce((sum, frame) => sum + frame.bytes_in_since_last, 0);
  // A cast with no timestamp starts in 1970.
  const date = times[0] > 366 * 86400e3 && new Date(times[0]).toLocaleString("sv", { dateStyle: "short", timeStyle: "medium" });
  document.title = `${trace.name} · termvis`;
  byId("name").textContent = trace.name;
  byId("summary").title = byId("summary").textContent = [
    `${counted(frames.length, "frame")}, ${number(unique)} unique`, duration(times.at(-1) - times[0]), byteSize(bytes),
    date, readable(trace.command),
  ].filter(Boolean).join(" · ");
  Object.assign(byId("timeline"), { ariaValueMin: frames[0].seq, ariaValueMax: frames.at(-1).seq });
  if (!trace.hasCast) byId("bytes-heading").textContent = "Start of the bytes";
  byId("soul").hidden = !soul.length;
}
