// The page's address holds what is on show, as `#109&pin=46&find=Error`: for links, Back and a reload.

/** Browsers refuse a stream of changes to the address. */
const ADDRESS_PAUSE_MS = 300;
let addressTimer = null, isAddressOutdated = false;

function addressOf({ chosen, pinned, diff, before, kind }) {
  const query = byId("find").value;
  const fields = {
    pin: pinned !== null && `${frames[pinned].seq}`, diff: diff && pinned === null, before,
    find: query, match: query && kind, filter: byId("filter").value,
  };
  const parts = Object.entries(fields).filter(([, value]) => value)
    .map(([key, value]) => (value === true ? key : `${key}=${encodeURIComponent(value.toWellFormed())}`));
  return `#${[frames[chosen].seq, ...parts].join("&")}`;
}

function writeAddress() {
  isAddressOutdated = false;
  history.replaceState({ layout }, "", addressOf(view));
}

function saveAddress() {
  isAddressOutdated = true;
  if (addressTimer !== null) return;
  writeAddress();
  addressTimer = setTimeout(() => {
    addressTimer = null;
    if (isAddressOutdated) saveAddress();
  }, ADDRESS_PAUSE_MS);
}

/** Call it before a jump, and Back returns to what is on show now. */
function leaveForBack(next) {
  writeAddress();
  history.pushState({ layout }, "", addressOf({ ...view, ...next }));
}

/** What the address asks for. A frame that the trace lacks gives the nearest one, and a complaint. */
function readAddress() {
  isAddressOutdated = false;
  const [frame, ...rest] = location.hash.slice(1).split("&"), fields = new URLSearchParams(rest.join("&")), complaints = [];
  const seqs = frames.map(({ seq }) => seq);
  const indexOf = (text) => {
    const seq = /^\d+$/.test(text) ? Number(text) : -1;
    if (!indexOfSeq.has(seq)) complaints.push(`There is no frame ${text.slice(0, 20)}: this trace has ${seqs[0]} to ${seqs.at(-1)}.`);
    return indexOfSeq.get(seq) ?? Math.max(0, lastUpTo(seqs, seq));
  };
  const chosen = frame ? indexOf(frame) : 0, pinned = fields.has("pin") ? indexOf(fields.get("pin")) : null;
  const before = fields.has("before"), kind = Object.keys(MATCH_KINDS).find((one) => one === fields.get("match")) ?? null;
  return {
    state: { chosen, pinned, before, kind, diff: before || pinned !== null || fields.has("diff"), complaint: complaints.join(" ") },
    texts: { find: fields.get("find") ?? "", filter: fields.get("filter") ?? "" },
  };
}
