"""The live menu on a screen: a list of choices, one of which is drawn as selected. A quoted one is drawn all alike."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from termvis.data.screen import Screen
from termvis.data.style import Style
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import words
from termvis.sources.screen.general.cells import Cell, bare, cells
from termvis.sources.screen.general.input_box import input_row, last_written

#: The most rows from one choice to the next, with a description between them.
ROWS_APART = 6
#: How many written rows may hold its question above it, its keys below it, and an input box and a footer below that.
ROWS_ABOVE, ROWS_TO_KEYS, ROWS_BELOW = 12, 4, 12


class Menu(NamedTuple):
    choices: list[Cell]
    above: list[str]  # the written rows, without borders
    below: list[str]

    @property
    def text(self) -> str:
        return "".join(f"{choice.label}\n" for choice in self.choices)

    @property
    def question(self) -> str:
        return next((row for row in reversed(self.above) if compiled(words.QUESTION).search(row)), "")

    @property
    def names_keys(self) -> bool:
        return any(map(compiled(words.MENU_KEYS).search, self.below[:ROWS_TO_KEYS]))

    @property
    def asks_leave(self) -> bool:
        return bool(self.question) or any(map(compiled(words.ASKS_LEAVE).search, self.above))

    @property
    def is_yes_or_no(self) -> bool:
        if self.question and self.offers(words.OWN_ANSWER) and not self.offers(words.LEAVE):
            return False
        if not (self.offers(words.YES, words.GO_ON) and self.offers(words.NO, words.TURN_BACK)):
            return self.offers(words.YES) and self.asks_leave and not self.offers(words.OWN_ANSWER)
        return self.offers(words.YES, words.NO) or bool(self.question)

    @property
    def needs_an_answer(self) -> bool:
        """Whoever has opened it."""
        is_asked = bool(self.question) or any(map(compiled(words.NEEDS_YOU).search, self.above))
        return is_asked and (self.is_yes_or_no or self.offers(words.OWN_ANSWER))

    @property
    def is_for_choosing(self) -> bool:
        """As against rows that only happen to line up."""
        return self.names_keys or self.offers(words.OWN_ANSWER) or self.choices[0].number is not None

    def offers(self, *patterns: str) -> bool:
        return any(choice.says(*patterns) for choice in self.choices)


def live_menu(screen: Screen) -> Menu | None:
    """The lowest, but a yes or no before any other."""
    rows = [cells(row, line) if line else () for row, line in enumerate(screen.lines)]
    found, tried = None, set[Cell]()
    for choices in _lists(screen, rows, tried):
        tried.update(choices)
        menu = _with_surroundings(screen, choices) if len(choices) > 1 else None
        if not menu or not (menu.is_yes_or_no or (not found and menu.is_for_choosing)):
            continue
        if _is_answered_at_cursor(screen, menu) or (_is_in_front(screen, menu) and _has_selection(screen, menu)):
            if menu.is_yes_or_no:
                return menu
            found = menu
    return found


def menu_keys(screen: Screen) -> str | None:
    """The row at the bottom that says how to pick, also where a filter has left nothing to pick from."""
    return next(filter(compiled(words.MENU_KEYS).search, list(filter(bare, screen.lines))[-ROWS_TO_KEYS:]), None)


def _lists(screen: Screen, rows: list[tuple[Cell, ...]], tried: set[Cell]) -> Iterator[list[Cell]]:
    may_be_unmarked = menu_keys(screen) and input_row(screen) is None
    for row in filter(None, reversed(rows)):
        buttons = [cell for cell in row if cell.says(words.YES, words.GO_ON, words.NO, words.TURN_BACK)]
        if len(buttons) > 1:
            yield list(row[row.index(buttons[0]) : row.index(buttons[-1]) + 1])
        for cell in row:
            if cell in tried or _is_a_heading(cell):
                continue
            if cell.key or cell.mark or cell in buttons or (may_be_unmarked and _is_highlighted(screen, cell)):
                yield [*reversed(list(_run(screen, rows, cell, -1))), cell, *_run(screen, rows, cell, 1)]


def _run(screen: Screen, rows: list[tuple[Cell, ...]], last: Cell, step: int) -> Iterator[Cell]:
    """The further choices above or below one: the next numbers, or else the rows that line up with it."""
    row = last.row + step
    while 0 <= row < len(rows) and abs(row - last.row) <= ROWS_APART:
        near = [cell for cell in rows[row] if abs(cell.start - last.start) <= 2 and bool(cell.key) == bool(last.key)]
        if last.number is not None:
            found = [cell for cell in near if cell.number == last.number + step]
        elif not rows[row] and _is_framed(screen, last) and screen.lines[row] and row == last.row + step:
            found = []  # a frame holds its choices together across a gap
        elif not rows[row] or rows[row][-1].start < last.start - 2:
            return
        else:
            found = [cell for cell in near if cell.start == last.start or last.start == cell.mark_at]
            found = found or [cell for cell in near if cell.start == last.mark_at and not cell.mark]
        if found and not _is_a_heading(found[0]):
            yield (last := found[0])
        row += step


def _is_highlighted(screen: Screen, cell: Cell) -> bool:
    styles = screen.styles(cell.row)
    return styles[cell.start].reverse or styles[cell.start].bg != styles[0].bg


def _is_a_heading(cell: Cell) -> bool:
    return not cell.key and cell.label.endswith(("?", "？", ":"))


def _with_surroundings(screen: Screen, choices: list[Cell]) -> Menu:
    first, last = choices[0], choices[-1]
    rest_of_row = screen.lines[last.row][last.start + len(last.label) :]
    above = [row for row in map(bare, screen.lines[: first.row]) if any(map(str.isalnum, row))]
    below = [row for row in map(bare, (rest_of_row, *screen.lines[last.row + 1 :])) if row]
    return Menu(choices, above[-ROWS_ABOVE:], below)


def _is_answered_at_cursor(screen: Screen, menu: Menu) -> bool:
    """A plain list, under which the program waits for a number."""
    last, line = menu.choices[-1], screen.lines[screen.cursor_y]
    is_under = screen.cursor_shown and 0 < screen.cursor_y - last.row < ROWS_TO_KEYS and screen.cursor_x >= len(line)
    return bool(is_under and last.key and compiled(words.ASKS_FOR_A_NUMBER).search(line))


def _is_in_front(screen: Screen, menu: Menu) -> bool:
    """Not left behind by a program that has gone on, no file with line numbers, and no list that is being filtered."""
    last = menu.choices[-1]
    is_listing = all(compiled(r"\W{0,8}\d+ ").match(screen.lines[one.row], 0, one.mark_at) for one in menu.choices)
    if is_listing or compiled(words.FILTER_COUNT).search("\n".join(screen.lines)):
        return False
    if screen.cursor_shown and not screen.alternate and screen.cursor_y >= max(last.row + 1, last_written(screen)):
        line, written = screen.lines[screen.cursor_y], [row for row in menu.below if any(map(str.isalpha, row))]
        if compiled(words.SHELL_PROMPT).match(line) or (not line and len(written) > 2 * menu.names_keys + 1):
            return False
    return len(menu.below) <= ROWS_BELOW or _is_framed(screen, last)


def _is_framed(screen: Screen, choice: Cell) -> bool:
    return any(border in screen.lines[choice.row][: choice.start] for border in words.BORDERS)


def _has_selection(screen: Screen, menu: Menu) -> bool:
    choices = menu.choices
    marks = Counter(choice.mark for choice in choices)
    marked = [choice for choice in choices if choice.mark and marks[choice.mark] == 1]
    # The second letter, since the first may be underlined as a key, or lie under a drawn cursor.
    styles = [screen.styles(one.row)[one.start + (len(one.label) > 1)] for one in choices]
    if marked and len(marked) < len(choices) + (len(choices) == 2):
        one = marked[0]
        if _stands_out(styles[choices.index(one)], styles):
            return True
        is_mark_styled = screen.styles(one.row)[one.mark_at] not in styles
        is_last = one.mark in words.POINTERS and len(menu.below) <= 2  # as it is drawn with no colours
        if menu.names_keys and (is_mark_styled or is_last):
            return True
    # An editor or a pager highlights text too, but shows its cursor and draws no frame.
    if screen.cursor_shown and not menu.names_keys and not _is_framed(screen, choices[0]):
        return False
    grounds = [(style.bg, style.reverse) for style in styles]
    if 1 in Counter(grounds).values() and len(set(grounds)) > 1:
        return True
    is_a_row = choices[0].row == choices[-1].row
    return len(set(styles)) > 1 and (
        menu.names_keys or (is_a_row and menu.asks_leave and len(menu.below) <= ROWS_TO_KEYS)
    )


def _stands_out(style: Style, styles: list[Style]) -> bool:
    """A description under the selected choice may share its style."""
    return styles.count(style) <= max(1, len(styles) // 2)
