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
    """How many of `rows` each part gets. A part wishes for one row with each of its ranks.

    Gaps between some sections only would look like a mistake, so either all of them get their air, or none does.
    """
    queue = sorted((rank, part) for part, ranks in enumerate(wishes) for rank in ranks)
    has_air = sum(rank <= Rank.AIR for rank, _ in queue) <= rows
    granted = [part for rank, part in queue if has_air or rank is not Rank.AIR][:rows]
    return [granted.count(part) for part in range(len(wishes))]
