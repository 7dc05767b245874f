// The trace's data, and small things that every part uses. The scripts share one module's scope.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const pageStyle = getComputedStyle(document.documentElement);
const ink = (name) => pageStyle.getPropertyValue(`--${name}`);
const MONO = ink("mono");

/** Children that are strings become text nodes, so nothing recorded is ever parsed as markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function define(list, pairs) {
  list.replaceChildren(...pairs.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]));
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60e3) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3600e3 ? `${(ms / 60e3).toFixed(1)} min` : `${(ms / 3600e3).toFixed(1)} h`;
}

function byteSize(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The index of the last of the ascending values that is at most `value`, or -1. */
function lastUpTo(values, value) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const holds = (values, value) => values[lastUpTo(values, value)] === value;
/** The neighbour of `from` among ascending indices, if there is one. */
const beside = (indices, from, way) => indices[way > 0 ? lastUpTo(indices, from) + 1 : lastUpTo(indices, from - 1)];

function fromBase64(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Blob([bytes]);
}

const unpack = (id) =>
  new Response(fromBase64(byId(id).textContent).stream().pipeThrough(new DecompressionStream("gzip"))).json();

const trace = await unpack("trace");
const frames = trace.frames;
const everyFrame = frames.map((_, index) => index);
const indexOfSeq = new Map(frames.map((frame, index) => [frame.seq, index]));
const isDuplicate = (frame) => frame.duplicate_of != null;
// A clock that was set back must not fold the timeline.
const times = [];
for (const frame of frames) times.push(Math.max(frame.ts, times.at(-1) ?? 0));

/** The one way in which the page gives a time: from the first frame, as 0:06.03. */
function elapsed(ts) {
  const hundredths = Math.round(Math.max(0, ts - times[0]) / 10), minutes = Math.floor(hundredths / 6000);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return minutes < 60 ? `${minutes}:${seconds}` : `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${seconds}`;
}

const IDLE_MS = 1000;
const waitBefore = (index) => (index ? times[index] - times[index - 1] : 0);

const KEPT_CHUNKS = 12;
const chunks = new Map();

async function unpackChunk(chunk) {
  const moments = await unpack(`chunk-${chunk}`), rows = [];
  for (const moment of moments) {
    for (const [glyphs, runs] of moment.fresh ?? []) {
      rows.push({ glyphs, runs, text: typeof glyphs === "string" ? glyphs : glyphs.join("") });
    }
    moment.rows = moment.rows?.map((id) => rows[id]);
  }
  return moments;
}

/** What a frame showed: its bytes, and either rows of cells or a PNG. */
async function momentAt(index) {
  const chunk = lastUpTo(trace.chunks, index);
  const moments = chunks.get(chunk) ?? unpackChunk(chunk);
  chunks.delete(chunk);
  chunks.set(chunk, moments);
  if (chunks.size > KEPT_CHUNKS) chunks.delete(chunks.keys().next().value);
  return (await moments)[index - trace.chunks[chunk]];
}

/** A glyph and a style for each column. The right half of a wide character is "". */
function cellsOf(row) {
  if (!row.cells) {
    row.cells = { glyphs: Array.from(row.glyphs), styles: [] };
    for (let run = 0; run < row.runs.length; run += 2) {
      for (let count = row.runs[run + 1]; count--; ) row.cells.styles.push(row.runs[run]);
    }
  }
  return row.cells;
}
