"""The last step before cells are written: a ground under them, and ASCII for a terminal that has nothing else."""

import sys
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from termvis.render.terminal.cells import PLAIN, Line

_STAND_INS = {
    "-": "─–−", "=": "━═", "|": "│┃║▌", "+": "╭╮╰╯┏┓┗┛╔╗╚╝✓±", "*": "●◆♥•", "o": "◌○◇◷▄", "@": "◉◈", ">": "►›»",
    "!": "▲", "#": "■█", "x": "✗", "/": "⊘", ".": "·▂", "~": "…", '"': "“”▀", "'": "‘’", "_": "▁", ":": "▃", "^": "▅▇",
}  # fmt: skip
_ASCII = {glyph: stand_in for stand_in, glyphs in _STAND_INS.items() for glyph in glyphs}
#: What Python puts in LC_CTYPE when it finds the C locale (PEP 538). It then also turns on its UTF-8 mode.
_COERCED = ("C.UTF-8", "C.utf8", "UTF-8")


class Finish(NamedTuple):
    ground: str = ""
    """The SGR parameters of the background that cells get if they have none."""
    ascii_only: bool = False
    bare: bool = False
    """Not even bold."""

    def __call__(self, line: Line) -> Line:
        if self.bare:
            line = tuple((text, PLAIN) for text, _ in line)
        elif self.ground:
            line = tuple((text, (fore, back or self.ground, rest)) for text, (fore, back, rest) in line)
        return tuple((_ascii(text), style) for text, style in line) if self.ascii_only else line


def is_ascii_only(environ: Mapping[str, str]) -> bool:
    """Only where that is said outright: with no locale at all, as in most containers, terminals still speak UTF-8."""
    ctype = environ.get("LC_CTYPE", "")
    if sys.flags.utf8_mode and ctype in _COERCED and "PYTHONUTF8" not in environ:
        ctype = ""
    locale = (environ.get("LC_ALL") or ctype or environ.get("LANG", "")).lower().replace("-", "")
    is_legacy = locale in ("c", "posix") or ("." in locale and ".utf8" not in locale)
    return is_legacy or environ.get("TERM") in ("dumb", "linux")


def _ascii(text: str) -> str:
    """One character for each cell, also for the second half of a wide one."""
    first = _ASCII.get(text) or unicodedata.normalize("NFKD", text)[:1] or " "
    return first if first.isascii() else "?"
