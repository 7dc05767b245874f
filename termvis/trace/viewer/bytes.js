// A program's output, made readable.

const TOKEN = new RegExp([
  /\x1b\[[0-?]*[ -/]*[@-~]/, /\x1b[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?/, /\x1b[ -/]*[0-~]/, /\r\n/, /[\p{Cc}\p{Cf}]/u,
].map((part) => part.source).join("|"), "gu");
const SHORT_ESCAPES = { "\x1b": "e", "\r": "r", "\n": "n", "\t": "t", "\b": "b", "\x07": "a" };
const MOVES = {
  A: "up", B: "down", C: "right", D: "left", E: "to a later line", F: "to an earlier line", G: "to a column",
  H: "to row;column", f: "to row;column", d: "to a row", s: "saved", u: "restored", 7: "saved", 8: "restored",
};
const ERASURES = {
  J: "erase below", "0J": "erase below", "1J": "erase above", "2J": "erase screen", "3J": "erase history",
  K: "erase right", "0K": "erase right", "1K": "erase left", "2K": "erase line",
};
const EDITS = {
  X: "erase cells", P: "delete cells", "@": "insert cells", L: "insert lines", M: "delete lines",
  S: "scroll up", T: "scroll down",
};
const MODES = {
  1: "application cursor keys", 7: "wrapping", 25: "cursor", 47: "alternate screen", 1047: "alternate screen",
  1049: "alternate screen", 1000: "mouse", 1002: "mouse", 1003: "mouse", 1006: "mouse", 1004: "focus events",
  2004: "bracketed paste", 2026: "synchronized update",
};
const PAGE = 16000, GLIMPSE = 600; // characters

function readable(text) {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (char) => {
    const hex = char.codePointAt(0).toString(16).padStart(2, "0");
    return `\\${SHORT_ESCAPES[char] ?? (char < "\x80" ? `x${hex}` : `u{${hex}}`)}`;
  });
}

/** Python counts characters, where JavaScript counts units of UTF-16. */
function unitsBefore(text, characters) {
  let units = 0;
  for (let count = 0; count < characters; count++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
  return units;
}

function unescaped(text) {
  return text.replace(/\\(?:x([\da-fA-F]{2})|u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|(0[0-7]{2})|([erntba]))/g,
    (_, byte, point, unit, octal, letter) => letter
      ? Object.keys(SHORT_ESCAPES).find((char) => SHORT_ESCAPES[char] === letter)
      : String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(byte ?? point ?? unit, 16)));
}

/** A control sequence's class and meaning. */
function meaning(token) {
  if (token[0] !== "\x1b") return ["control", ""];
  const final = token.at(-1);
  if (token === "\x1bc") return ["erase", "reset"];
  if (/^.[78]$/.test(token)) return ["move", `cursor ${MOVES[final]}`];
  if (token[1] === "]") return ["mode", { "0;": "title", "2;": "title", "8;": "link" }[token.slice(2, 4)] ?? ""];
  if (/^.\[\?.*[hl]$/.test(token)) {
    return ["mode", `${MODES[parseInt(token.slice(3))] ?? "mode"} ${final === "h" ? "on" : "off"}`];
  }
  if (!/^.\[[\d;:]*.$/.test(token)) return ["mode", ""];
  if (final === "m") return ["style", "colour and style"];
  if (final === "r") return ["mode", "scrolling region"];
  const edit = ERASURES[token.slice(2)] ?? EDITS[final];
  if (edit) return ["erase", edit];
  return MOVES[final] ? ["move", `cursor ${MOVES[final]}`] : ["mode", ""];
}

function byteNodes(text, pattern) {
  const marked = new Uint8Array(text.length), nodes = [];
  for (const match of pattern ? text.matchAll(pattern) : []) marked.fill(1, match.index, match.index + match[0].length);
  const pieces = (start, end) => {
    const found = [];
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && marked[to] === marked[from]) to++;
      const piece = readable(text.slice(from, to));
      found.push(marked[from] ? element("mark", {}, piece) : piece);
    }
    return found;
  };
  let at = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const [className, title] = meaning(token);
    nodes.push(...pieces(at, index));
    if (className === "move" && /[Hf]$/.test(token) && index && text[index - 1] !== "\n") nodes.push(element("br"));
    at = index + token.length;
    nodes.push(element("span", { className, title }, ...pieces(index, at)));
    if (token.endsWith("\n") && !/[\r\n]/.test(text[at] ?? "")) nodes.push(element("br"));
  }
  return [...nodes, ...pieces(at, text.length)];
}

/** A stretch of a frame's bytes, with its resizes in their places, and a box round what `removal` names. */
function pageNodes({ bytes, resizes = [] }, start, end, pattern, removal) {
  const culprit = (...nodes) => element("span", { className: "culprit", title: removal.how }, ...nodes);
  const inserts = resizes.map(([offset, size]) => {
    const at = unitsBefore(bytes, offset), node = element("span", { className: "resize" }, `resize to ${size.replace("x", "×")}`);
    return { from: at, to: at, node: removal?.start === at && removal.end === at ? culprit(node) : node };
  });
  if (removal && removal.start < removal.end && removal.end > start) {
    const from = Math.max(start, removal.start), to = Math.min(end, removal.end);
    inserts.push({ from, to, node: culprit(...byteNodes(bytes.slice(from, to), null)) });
  }
  const inside = inserts.filter(({ from }) => from >= start && from < end).sort((one, other) => one.from - other.from);
  let at = start;
  const nodes = inside.flatMap(({ from, to, node }) => {
    const before = byteNodes(bytes.slice(at, from), pattern);
    at = to;
    return [...before, node];
  });
  return [...nodes, ...byteNodes(bytes.slice(at, end), pattern)];
}

let restOfBytes;

/** While frames fly by, only a glimpse is laid out. */
function showBytes(moment, pattern, removal) {
  const panel = byId("bytes"), { length } = moment.bytes;
  const showPage = (start) => {
    const turn = (to, label) => element("button", { onclick: () => showPage(to) }, label);
    const end = start + PAGE;
    panel.replaceChildren(...pageNodes(moment, start, end, pattern, removal));
    if (start) panel.prepend(turn(start - PAGE, `${counted(start, "character")} before`));
    if (end < length) panel.append(turn(end, `${counted(length - end, "character")} more`));
    panel.scrollTop = 0;
    const sought = panel.querySelector(".culprit") ?? panel.querySelector("mark");
    if (sought) panel.scrollTop = sought.offsetTop - panel.clientHeight / 3;
    sought?.scrollIntoView({ block: "nearest" });
  };
  clearTimeout(restOfBytes);
  panel.replaceChildren(...pageNodes(moment, 0, GLIMPSE, pattern, removal));
  restOfBytes = setTimeout(() => {
    const first = removal?.start ?? Math.max(0, pattern ? moment.bytes.search(pattern) : 0);
    showPage(Math.floor(first / PAGE) * PAGE);
  }, 90);
}
