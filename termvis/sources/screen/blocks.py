"""The shapes in a screen's text: blocks, sections, boxes, panels and lists of choices.

A block is a head row with the rows that are indented under it, or that carry its border on.
"""

import re
from functools import cached_property
from typing import NamedTuple

from termvis.hosts.tables import compiled

#: How many rows may stand below a dialog's box, such as hints.
ROWS_BELOW_BOX = 3
_BORDER = r" *[│┃║]"
_BOX_BOTTOM = r" *[╰└┗╚][─━═]+[╯┘┛╝]$"
_RULE = r"[─━═]{8,}$"
#: Indented, blank, or a dashed line, which divides a block without ending it.
_CONTINUES = r" |$|[╌╍┄┅┈┉]+$"
_LAST_HEAD = rf"(?s:.*)^(?!{_CONTINUES})(.*)"


class Part(NamedTuple):
    """Some rows of a text."""

    start: int  # the first row's number
    rows: list[str]

    @property
    def text(self) -> str:
        return "\n".join([*self.rows, ""])


class Body(NamedTuple):
    """The rows of a block after its head."""

    text: str
    row: int
    end: int  # an offset in the whole text
    had_border: bool


class Block:
    """A head, which may take several rows, and what stands under it as far as the offset `limit`."""

    def __init__(self, head: re.Match[str], row: int, limit: int) -> None:
        self.head, self.row, self.limit = head, row, limit

    @cached_property
    def body(self) -> Body:
        text, first = self.head.string, self.head.start()
        last = max(first, self.head.end() - 1)
        start = text.find("\n", last) + 1 or len(text)
        border = compiled(_BORDER).match(text, text.rfind("\n", 0, last) + 1)
        if border:
            rows = _rows_from(text, start, self.limit, f"{border[0]}.*")
            is_box = text[border.end() : start - 1].endswith(border[0][-1])
            inside = "\n".join([*_inside(rows.split("\n")[:-1], both_sides=is_box), ""])
        else:
            head_rows = text[text.rfind("\n", 0, first) + 1 : start]
            indent = len(head_rows) - len(head_rows.lstrip(" "))
            inside = rows = _rows_from(text, start, self.limit, f" {{{indent + 1}}}.*|")
        return Body(inside, self.row + text.count("\n", first, start), start + len(rows), bool(border))


class _Menu(NamedTuple):
    choices: Part | None = None
    selected: Part | None = None
    before: Part | None = None


class Blocks:
    """What stands at the bottom of a text. Each shape is found when it is first asked for, from the last row up."""

    def __init__(self, text: str, selection_mark: str) -> None:
        self._text, self._mark = text, selection_mark

    @cached_property
    def all(self) -> Part:
        return Part(0, self._text.split("\n")[:-1])

    @property
    def last_block(self) -> Part:
        """If its head has scrolled off, what is left of it."""
        return _last_block(self._text, 0)

    @property
    def last_head(self) -> Part | None:
        head = compiled(_LAST_HEAD).match(self._text)
        return head and Part(self._text.count("\n", 0, head.start(1)), [head[1]])

    @cached_property
    def section(self) -> Part | None:
        """From the first horizontal rule that has no head below it. If there is no head or rule at all, everything."""
        rows = self.all.rows
        top = _run_start(rows, len(rows), f"{_CONTINUES}|{_RULE}")
        start = next((row for row in range(top, len(rows)) if compiled(_RULE).match(rows[row])), None)
        return Part(start, rows[start:]) if start is not None else None if top else self.all

    @cached_property
    def box(self) -> Part | None:
        rows = self.all.rows
        last_rows = reversed(range(len(rows))[-ROWS_BELOW_BOX - 1 :])
        bottom = next((row for row in last_rows if compiled(_BOX_BOTTOM).match(rows[row])), None)
        return None if bottom is None else self._bordered(bottom, both_sides=True)

    @cached_property
    def panel(self) -> Part | None:
        return self._bordered(len(self.all.rows), both_sides=False)

    @property
    def choices(self) -> Part | None:
        return self._menu.choices

    @property
    def selected(self) -> Part | None:
        return self._menu.selected

    @property
    def before_choices(self) -> Part | None:
        return self._menu.before

    @cached_property
    def _menu(self) -> _Menu:
        menu = _menu(self.all, self._mark)
        frame = None if any(menu) else self.box or self.panel
        return _menu(frame, self._mark) if frame else menu

    def _bordered(self, end: int, both_sides: bool) -> Part | None:
        start = _run_start(self.all.rows, end, _BORDER)
        return Part(start, _inside(self.all.rows[start:end], both_sides)) if start < end else None


def headed_by(pattern: str, text: str) -> list[Block]:
    """A block for each match. It ends at the next match at the latest, so that no row is read twice."""
    blocks: list[Block] = []
    row = counted_to = 0
    for head in compiled(pattern).finditer(text):
        row, counted_to = row + text.count("\n", counted_to, head.start()), head.start()
        if blocks:
            blocks[-1].limit = head.start()
        blocks.append(Block(head, row, len(text)))
    return blocks


def _menu(part: Part, mark: str) -> _Menu:
    """The numbered rows at the bottom, back to number 1, and the last row that has the mark."""
    choices: list[str] = []
    first, selected = 0, None
    for index in reversed(range(len(part.rows))):
        row = part.rows[index]
        marked = compiled(mark).match(row)
        if not (marked or compiled(_CONTINUES).match(row) or (choices and compiled(_RULE).match(row))):
            break
        words = row[marked.end() if marked else 0 :].lstrip()
        if marked and not selected:
            selected = Part(part.start + index, [words])
        if compiled(r"\d+\. ").match(words) and not (choices and choices[-1].startswith("1. ")):
            first = index
            choices.append(words)
    if not choices:
        return _Menu(selected=selected)
    before = _last_block(Part(0, part.rows[: _run_start(part.rows, first, "$")]).text, part.start)
    return _Menu(Part(part.start + first, choices[::-1]), selected, before)


def _last_block(text: str, first_row: int) -> Part:
    head = compiled(_LAST_HEAD).match(text)
    start = head.start(1) if head else 0
    return Part(first_row + text.count("\n", 0, start), text[start:].split("\n")[:-1])


def _run_start(rows: list[str], end: int, pattern: str) -> int:
    """Where the run of rows begins that fit the pattern and stop just above row `end`."""
    fits = compiled(pattern).match
    while end and fits(rows[end - 1]):
        end -= 1
    return end


def _inside(rows: list[str], both_sides: bool) -> list[str]:
    rows = [row.lstrip(" ") for row in rows]
    return [row[1:].removesuffix(row[0]).rstrip() if both_sides else row[1:] for row in rows]


def _rows_from(text: str, start: int, limit: int, row: str) -> str:
    """The run of such rows that begins at this offset."""
    run = compiled(f"(?:(?:{row})\n)*").match(text, start, limit)
    return run[0] if run else ""
