"""What matters most. The column, the strip and `minimal` keep rows in this order, and the reader speaks in it."""

from collections.abc import Sequence
from enum import IntEnum, auto


class Rank(IntEnum):
    """The first stays longest when room is short."""

    STATE = auto()
    REASON = auto()  # the dialog, the failing test, or why this verdict
    PROBLEM = auto()
    SAYS = auto()
    NEEDING = auto()  # another host that needs the user
    FLAG = auto()
    HEADER = auto()
    MORE_REASON = auto()
    MORE_SAYS = auto()
    PULSE = auto()
    FIGURES = auto()
    TASK = auto()
    CHANGES = auto()
    PLAN = auto()
    LATEST = auto()  # happening
    UNSEEN = auto()  # another host's result
    USAGE = auto()
    FILES = auto()
    MORE_FLAG = auto()
    OTHERS = auto()
    RECENT = auto()  # happenings
    MORE_FIGURES = auto()
    KEYS = auto()
    HEADING = auto()
    AIR = auto()
    MORE_FILES = auto()
    REST = auto()


def share(wishes: Sequence[Sequence[Rank]], rows: int) -> list[int]:
    """How many of `rows` each part gets. A part wishes for one row with each of its ranks."""
    granted = [part for _, part in sorted((rank, part) for part, ranks in enumerate(wishes) for rank in ranks)][:rows]
    return [granted.count(part) for part in range(len(wishes))]
