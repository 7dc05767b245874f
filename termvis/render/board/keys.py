"""What the board's keys and the mouse do. Whatever reaches beyond the screen is returned as an order."""

import re
from typing import Literal

from termvis.data.text import printable
from termvis.render.board.board import Board

Order = Literal["jump", "click", "diff", "close"]

#: A report of the mouse, another escape sequence, or one character.
_KEY = r"\x1b\[<(\d{1,4});\d{1,5};(\d{1,5})([Mm])|\x1b(?:\[[0-?]*[@-~]|O.)|[\s\S]"
_PAGE, _ALL = 10, 10**6
_ARROWS = {
    "\x1b[A": -1, "\x1bOA": -1, "\x10": -1, "\x1b[B": 1, "\x1bOB": 1, "\x0e": 1, "\x1b[5~": -_PAGE, "\x1b[6~": _PAGE,
    "\x1b[H": -_ALL, "\x1b[1~": -_ALL, "\x1b[F": _ALL, "\x1b[4~": _ALL,
}  # fmt: skip
_LETTERS = {"k": -1, "j": 1, "g": -_ALL, "G": _ALL}
_LEFT_BUTTON, _WHEEL = "0", {"64": -1, "65": 1}
_ESCAPE, _ERASE, _ERASE_ALL = "\x1b", ("\x7f", "\b"), "\x15"
_LONGEST_FILTER = 200


def press(board: Board, typed: str) -> Order | None:
    """Keys that follow an order are dropped."""
    for found in re.finditer(_KEY, typed):
        board.problem = ""
        if order := _mouse(board, found[1], int(found[2]) - 1, found[3] == "m") if found[1] else _key(board, found[0]):
            return order if order == "close" or board.selection.selected else None
    return None


def _mouse(board: Board, button: str, row: int, is_release: bool) -> Order | None:
    """A click ends at its release, which would otherwise go to the host's pane."""
    board.selection.move(_WHEEL.get(button, 0))
    if button != _LEFT_BUTTON or row not in board.panes:
        return None
    if not is_release:
        board.selection.select(board.panes[row])
    return "click" if is_release else None


def _key(board: Board, key: str) -> Order | None:
    selection = board.selection
    if key in ("\r", "\n"):
        board.is_typing = False
        return "jump"
    if key in _ARROWS:
        selection.move(_ARROWS[key])
    elif key == _ESCAPE and (board.is_typing or selection.filter):
        board.is_typing = False
        selection.set_filter("")
    elif board.is_typing:
        _type(board, key)
    elif key in _LETTERS:
        selection.move(_LETTERS[key])
    elif key == "/":
        board.is_typing = True
    elif key in ("d", "q", _ESCAPE):
        return "diff" if key == "d" else "close"
    return None


def _type(board: Board, key: str) -> None:
    words = board.selection.filter
    if key == "\t" or (key in _ERASE and not words):
        board.is_typing = False
    elif key in (*_ERASE, _ERASE_ALL):
        board.selection.set_filter("" if key == _ERASE_ALL else words[:-1])
    elif len(words) < _LONGEST_FILTER and (key == " " or printable(key) == key):
        board.selection.set_filter(words + key)
