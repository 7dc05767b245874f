"""How many cells a character takes, and which characters share a cell."""

import unicodedata
from functools import lru_cache

JOINER = "\u200d"
EMOJI_SELECTOR = "\ufe0f"
MAX_CELL_BYTES = 32  # as in tmux 3.6


@lru_cache(maxsize=4096)
def width(char: str) -> int:
    """Negative for a control character."""
    # wcwidth takes 4 MB, which a rail does not have. So Python's own tables answer wherever they can.
    kind = unicodedata.category(char)
    if kind[0] == "M" or char == JOINER:
        return 0
    if (kind[0] in "LNPS" or kind == "Zs") and not _is_part_of_hangul(char):
        return 2 if unicodedata.east_asian_width(char) in "WF" else 1
    from wcwidth import wcwidth

    return wcwidth(char)


def text_width(text: str) -> int:
    total, cell, cell_width = 0, "", 0
    for char in text:
        if not (cell and joins(cell, char)):
            total, cell, cell_width = total + cell_width, char, max(0, width(char))
        else:
            cell, cell_width = cell[-MAX_CELL_BYTES:] + char, 2 if widens(cell, char) else cell_width
    return total + cell_width


def widens(cell: str, char: str) -> bool:
    """Whether `char` joins `cell` to make one wide emoji."""
    if _is_flag_half(char):
        return len(cell) == 1 and _is_flag_half(cell)
    return char == EMOJI_SELECTOR or (_is_skin_tone(char) and len(cell) == 1 and cell >= "\U0001f300")


def joins(cell: str, char: str) -> bool:
    return width(char) == 0 or cell.endswith(JOINER) or widens(cell, char)


def _is_part_of_hangul(char: str) -> bool:
    """The letters that a syllable is built of, and the fillers that stand in for them."""
    return "\u1160" <= char <= "\u11ff" or "\ud7b0" <= char <= "\ud7ff" or char in "\u3164\uffa0"


def _is_flag_half(char: str) -> bool:
    return "\U0001f1e6" <= char <= "\U0001f1ff"


def _is_skin_tone(char: str) -> bool:
    return "\U0001f3fb" <= char <= "\U0001f3ff"
