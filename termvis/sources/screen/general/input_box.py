"""The row in which the user types to an agent."""

from termvis.data.screen import Screen
from termvis.hosts.tables import compiled
from termvis.sources.screen.general import words
from termvis.sources.screen.general.cells import bare

#: A footer, or a list of completions, may stand below it.
ROWS_BELOW = 12


def last_written(screen: Screen) -> int:
    return next((row for row in reversed(range(len(screen.lines))) if screen.lines[row]), 0)


def input_row(screen: Screen) -> int | None:
    """The cursor's, if more is drawn below it. Else the last with a prompt by a border, or between two rules."""
    lines, last = screen.lines, last_written(screen)
    if screen.cursor_shown and screen.cursor_x > 0 and (screen.cursor_y < last or _is_at_a_sign(screen)):
        return screen.cursor_y
    bordered = [
        row
        for row in [row for row in range(last, 0, -1) if lines[row] or row == screen.cursor_y][:ROWS_BELOW]
        if any(map(compiled(words.HORIZONTAL).search, lines[row - 1 : row + 2 : 2])) or _has_border(lines[row])
    ]
    is_prompt = compiled(rf"{words.PROMPT}(?!\s+\d\. )(?:\s|$)").match
    prompted = next((row for row in bordered if is_prompt(bare(lines[row]))), None)
    between_rules = (
        row
        for row in range(last - 1, max(0, last - ROWS_BELOW), -1)
        if all(map(compiled(rf" ?\W?{words.HORIZONTAL}").match, lines[row - 1 : row + 2 : 2]))
    )
    return next(between_rules, None) if prompted is None else prompted


def _has_border(line: str) -> bool:
    return line.strip() != bare(line)


def is_at_prompt(screen: Screen) -> bool:
    is_prompt = compiled(rf"{words.PROMPT}(?: |$)|{words.NAMED_PROMPT}").search(screen.lines[screen.cursor_y][:12])
    return screen.cursor_shown and screen.cursor_x > 0 and bool(is_prompt or _is_at_a_sign(screen))


def _is_at_a_sign(screen: Screen) -> bool:
    """The cursor stands behind one glyph or emoji, or at a placeholder's start.

    tmux drops an emoji that is new to it, which moves the placeholder up to two cells to the left of the cursor.
    """
    line, x = screen.lines[screen.cursor_y], screen.cursor_x
    is_before_words = len(line[:x].strip()) <= 2 and line[x : x + 1].isalpha()
    return x <= 4 and (is_before_words or bool(compiled(r" ?[^\w\x00-\x7f⠀-⣿]{1,2}(?: |$)").match(line)))


def is_printing(screen: Screen) -> bool:
    """As a plain program does, line after line, with the cursor at the end."""
    return not screen.alternate and screen.cursor_y >= last_written(screen) and input_row(screen) is None
