"""A row, cut into the pieces that stand apart in it. Each may be a choice."""

from functools import lru_cache
from typing import NamedTuple

from termvis.hosts.tables import compiled
from termvis.sources.screen.general.words import BORDERS, BULLETS, POINTERS

_WORD = rf"[^\s{BORDERS}]+"
_KEY = r"\d{1,2}[.):]|[\[(]\w{1,2}[\])]|[a-zA-Z]\)|\d(?= +[A-Z])"
_CELL = (
    rf"(?:(?P<mark>[{POINTERS}{BULLETS}]|\([•●*]\)) {{0,3}})?(?:(?P<key>{_KEY}) {{1,3}})?"
    r"(?:[\[(<][ x✓]?[\])]? ?|[✓✔✗✘✕] )?"
    rf"(?P<label>(?![·|/]\s){_WORD}(?: (?![·|/{POINTERS}○●]\s|\[){_WORD})*)"
)


class Cell(NamedTuple):
    row: int
    start: int  # of its label, in the row
    mark: str
    mark_at: int
    key: str  # that picks it: `1.` or `[y]`
    label: str

    def says(self, *patterns: str) -> bool:
        return any(compiled(pattern).match(self.label) for pattern in patterns)

    @property
    def number(self) -> int | None:
        digits = self.key.strip("[]().:")
        return int(digits) if digits.isdecimal() else None


@lru_cache(maxsize=256)  # from one look to the next, most rows stay as they are
def cells(row: int, line: str) -> tuple[Cell, ...]:
    return tuple(
        Cell(row, one.start("label"), one["mark"] or "", one.start(), one["key"] or "", one["label"].rstrip("]> "))
        for one in compiled(_CELL).finditer(line.replace("\xa0", " "))
        if any(map(str.isalnum, one["label"]))
    )


def bare(line: str) -> str:
    """Without the borders at its sides."""
    return line.strip(f" \xa0{BORDERS}")
