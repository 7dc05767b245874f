"""A tmux pane's present screen, as output that would draw it."""

from typing import NamedTuple

from termvis.panes.survey import row_format, rows
from termvis.panes.tmux import Command, TmuxError

_FIELDS = """pane_width pane_height cursor_x cursor_y cursor_flag wrap_flag insert_flag origin_flag scroll_region_upper
    scroll_region_lower alternate_on alternate_saved_x alternate_saved_y pane_title"""
#: capture-pane marks line drawing with SO and SI, so that set must be in G1.
_RESET = "\x1b[?1049l\x1b[?6l\x1b[4l\x1b[r\x1b(B\x1b)0"
_PLAIN, _CLEAR = "\x1b[m\x0f", "\x1b[H\x1b[2J"


class Snapshot(NamedTuple):
    size: tuple[int, int]
    output: bytes


def commands(pane: str) -> list[Command]:
    """To be run in one call, between whose commands tmux reads no output."""
    parts = {"normal": ["-eNaq"], "shown": ["-eN"], "pending": ["-P"]}
    asked: list[Command] = []
    for name, flags in parts.items():
        asked += [["display-message", "-p", row_format(name, [])], ["capture-pane", "-p", *flags, "-t", pane]]
    return [*asked, ["display-message", "-p", "-t", pane, row_format("modes", _FIELDS.split())]]


def parse(answer: str) -> Snapshot:
    try:
        normal, shown, pending = (rows(answer, name)[0][0][1:-1] for name in ("normal", "shown", "pending"))
        *numbers, title, _ = rows(answer, "modes")[0]
    except IndexError:
        raise TmuxError("the pane has closed") from None
    cols, height, x, y, cursor, wraps, inserts, origin, top, bottom, alternate, saved_x, saved_y = (
        int(number or 0) for number in numbers
    )
    lines, output = shown.split("\n"), _RESET + _PLAIN + _CLEAR
    if alternate:  # the screen behind it keeps its old size, so its lines may be too long
        behind = _drawn(normal.split("\n")[-height:])
        output += f"\x1b[?7l{behind}{_move(min(saved_x, cols), min(saved_y, height))}\x1b[?1049h{_CLEAR}"
    output += f"\x1b[?7h{_drawn(lines)}\x1b[{top + 1};{bottom + 1}r"
    if x >= cols and not origin:  # a wrap is pending, and only writing the last cell can bring that about
        output += _drawn(lines[: y + 1])
    else:
        output += "\x1b[?6h" * origin + _move(x, y - top * origin)
    output += "\x1b[?7l" * (not wraps) + "\x1b[4h" * inserts + f"\x1b[?25{'lh'[cursor]}\x1b]2;{title}\x07"
    return Snapshot((cols, height), (output + pending).encode())


def _drawn(lines: list[str]) -> str:
    return "".join(_move(0, y) + line for y, line in enumerate(lines)) + _PLAIN


def _move(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"
