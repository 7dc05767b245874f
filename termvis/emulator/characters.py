"""How many cells a character takes, and which characters share a cell."""

from functools import lru_cache

from wcwidth import wcwidth

JOINER = "\u200d"
EMOJI_SELECTOR = "\ufe0f"
MAX_CELL_BYTES = 32  # as in tmux 3.6


@lru_cache(maxsize=4096)
def width(char: str) -> int:
    """Negative for a control character."""
    if _is_flag_half(char):
        return 1
    return 2 if _is_skin_tone(char) else wcwidth(char)


def widens(cell: str, char: str) -> bool:
    """Whether `char` joins `cell` to make one wide emoji."""
    if _is_flag_half(char):
        return len(cell) == 1 and _is_flag_half(cell)
    return char == EMOJI_SELECTOR or (_is_skin_tone(char) and len(cell) == 1 and cell >= "\U0001f300")


def joins(cell: str, char: str) -> bool:
    return width(char) == 0 or cell.endswith(JOINER) or widens(cell, char)


def _is_flag_half(char: str) -> bool:
    return "\U0001f1e6" <= char <= "\U0001f1ff"


def _is_skin_tone(char: str) -> bool:
    return "\U0001f3fb" <= char <= "\U0001f3ff"
