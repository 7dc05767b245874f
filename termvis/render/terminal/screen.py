"""Lines as escape sequences: whole, or only what differs from the last picture."""

from collections.abc import Sequence
from functools import lru_cache

from termvis.render.terminal.cells import BLANK, PLAIN, Line, Style, blank
from termvis.render.terminal.finish import Finish

_CLEAR = "\x1b[m\x1b[2J"
#: Moving the cursor costs about as many bytes as writing this many cells again.
_SHORT_GAP = 4
_UNPAINTED = ("\0", PLAIN)


class Screen:
    """What the terminal shows now."""

    def __init__(self, finish: Finish) -> None:
        self._finish = finish
        self._shown: Sequence[Line] = ()

    def forget(self) -> None:
        self._shown = ()

    def show(self, lines: Sequence[Line]) -> str:
        """`lines` fill the terminal, so another shape means that it was resized."""
        shown, self._shown, start = self._shown, lines, ""
        if not lines:
            return ""
        if len(shown) != len(lines) or len(shown[0]) != len(lines[0]):
            cleared = (_UNPAINTED,) * len(lines[0]) if self._finish.ground else blank(len(lines[0]))
            shown, start = [cleared] * len(lines), _CLEAR
        pairs = enumerate(zip(shown, lines, strict=True), 1)
        return start + "".join([_changes(row, old, new, self._finish) for row, (old, new) in pairs if old is not new])


def printed(line: Line) -> str:
    end = len(line)
    while end and line[end - 1] == BLANK:
        end -= 1
    text, style = _written(line[:end], PLAIN)
    return text + _switch(style, PLAIN)


# An animation goes round the same few changes.
@lru_cache(maxsize=96)
def _changes(row: int, old: Line, new: Line, finish: Finish) -> str:
    runs: list[list[int]] = []
    for column in [column for column, cell in enumerate(new) if cell != old[column]]:
        if runs and column - runs[-1][1] <= _SHORT_GAP:
            runs[-1][1] = column + 1
        else:
            runs.append([column, column + 1])
    output, style = "", PLAIN
    for start, end in runs:
        text, style = _written(finish(new[start:end]), style)
        output += f"\x1b[{row};{start + 1}H{text}"
    return output + _switch(style, PLAIN)


def _written(line: Line, style: Style) -> tuple[str, Style]:
    parts = []
    for text, wanted in line:
        if wanted != style:
            parts.append(_switch(style, wanted))
            style = wanted
        parts.append(text)
    return "".join(parts), style


def _switch(old: Style, new: Style) -> str:
    if old == new:
        return ""
    if new == PLAIN:
        return "\x1b[m"
    if old[2] != new[2]:
        codes = ["0", *filter(None, new)]
    else:
        codes = [new[part] or default for part, default in enumerate(("39", "49")) if new[part] != old[part]]
    return f"\x1b[{';'.join(codes)}m"
