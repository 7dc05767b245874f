"""Takes a tape's text apart: into lines, and a line into names, quoted texts, times and patterns."""

import re
from collections.abc import Iterator

from termvis.errors import TermvisError
from termvis.trace.tapes.keys import is_key

#: All but the keys, each with how it is written.
COMMANDS = {
    "type": 'Type "text", with all of the text in quotes',
    "sleep": "Sleep 500ms",
    "expect": 'Expect "text", or Expect "text" timeout=10s',
    "wait": "Wait, or Wait+Screen@10s /pattern/",
    "screenshot": "Screenshot, or Screenshot FILE.png",
    "hide": "Hide",
    "show": "Show",
    "copy": 'Copy "text"',
    "paste": "Paste",
    "env": 'Env NAME "value"',
    "require": "Require PROGRAM",
    "source": "Source FILE.tape",
    "output": "Output NAME.rec",
    "set": "Set KEY VALUE",
    "scrollup": "ScrollUp 5",
    "scrolldown": "ScrollDown 5",
}

#: A theme is the one thing that may run over several lines.
_JSON = r'\{(?:"[^"\n]*"|[\s\w:,.#-])*+\}'
_LINE = re.compile(rf"(?im)^(?:[^\S\n]*+set[^\S\n]+theme\s+{_JSON})?.*")

_OTHER_QUOTES = r"'[^']*'|`[^`]*`"
#: In VHS a backslash is a character like any other, and often the last of a text: Type "curl \" Enter.
_PLAIN = rf'"[^"]*"|{_OTHER_QUOTES}'
_ESCAPING = rf'"(?:[^"\\]|\\.)*+"|{_OTHER_QUOTES}'
_BARE = r"""[^\s"'`#“”„‘’][^\s"'`]*+"""
_END = r"(?![^\s#])"

_MODIFIER = r"(?:ctrl|control|alt|shift)\s*\+\s*"
_NAME = rf"""(?:{_MODIFIER})++(?:".?"|'.?'|\w+|\S)|\w+(?:\s*\+\s*\w+)*+"""
_TIME = rf"[0-9.]+\s*(?:ms|s|m){_END}|[^\s\"'`/#]+"


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number."""
    number = 1
    for line in _LINE.finditer(re.sub(r"\r\n?", "\n", text)):
        yield number, line[0]
        number += 1 + line[0].count("\n")


def is_command(name: str) -> bool:
    return name.lower() in COMMANDS or "+" in name or is_key(name)


class Scanner:
    """Reads a line from left to right. A method that does not find its kind of thing returns None, and stays put."""

    def __init__(self, line: str) -> None:
        if "\0" in line:
            raise TermvisError("this is not UTF-8 text; save it as UTF-8")
        self._line, self._at = line, 0
        self.has_escapes = _has_escapes(line)

    @property
    def rest(self) -> str:
        return self.peek(".{0,200}") or ""

    def is_done(self) -> bool:
        return self.peek(r"#|\Z") is not None

    def is_at_quote(self) -> bool:
        return bool(self.peek("[\"'`]"))

    def peek(self, pattern: str) -> str | None:
        at, found = self._at, self.take(pattern)
        self._at = at
        return found

    def take(self, pattern: str) -> str | None:
        if not (found := re.compile(rf"(?i)\s*+({pattern})").match(self._line, self._at)):
            return None
        self._at = found.end()
        return found[1]

    def name(self) -> str | None:
        """Of a command, with no spaces or quotes: `Enter`, `Wait+Screen`, `Alt+.`."""
        name = self.take(_NAME)
        return name and re.sub(r"""\s|(["'])(.)\1$""", r"\2", name)

    def is_at_command(self) -> bool:
        """Whether a command has ended here: the line is over, or the next command begins."""
        at, name = self._at, self.name()
        is_whole = self.peek(rf"(?<=\s)|{_END}|[@\"'`]") is not None  # `end.png` is no End
        self._at = at
        return self.is_done() or (is_whole and is_command(name or ""))

    def quoted(self) -> str | None:
        if (text := self.take(_ESCAPING if self.has_escapes else _PLAIN)) is not None:
            return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if self.has_escapes and text[0] == '"' else text[1:-1]
        if self.is_at_quote():
            raise TermvisError("a quote is not closed on its line")
        if self.peek("[“”„‘’]"):
            raise TermvisError('the quotes are curly; use straight ones (")')
        return None

    def word(self) -> str | None:
        """Quoted or not."""
        text = self.quoted()
        return self.take(_BARE) if text is None else text

    def time(self) -> str | None:
        return self.quoted() or self.take(_TIME)

    def pattern(self) -> str | None:
        """What stands between two slashes."""
        found = self.take(r"/(?:[^/\\]|\\.)*+/")
        return found and found[1:-1]

    def theme(self) -> str | None:
        return self.take(_JSON)


def _has_escapes(line: str) -> bool:
    r"""Whether `\"` stands for a quote. It does where the line makes sense only that way."""
    if '\\"' not in line:
        return False
    plain, escaping = _words(line, _PLAIN), _words(line, _ESCAPING)
    if plain and escaping and plain != escaping:
        raise TermvisError('\\" could be a quote or the end of the text; put the text in `backticks`')
    return bool(escaping) and not plain


def _words(line: str, quoted: str) -> list[str]:
    """None at all, unless each quote is closed and spaces part the words."""
    word = rf"{quoted}|{_BARE}"
    whole = re.fullmatch(rf"((?:\s*+(?:{word})(?!\S))*+)\s*+(?:#.*)?", line)
    return re.findall(word, whole[1]) if whole else []
