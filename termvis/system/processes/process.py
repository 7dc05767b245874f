"""What both systems tell of a process."""

from typing import NamedTuple


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    foreground_group: int  # of its terminal; 0 or less if it has none, or that is not known
    is_stopped: bool
