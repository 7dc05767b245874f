"""Where a rail stands beside its host, and what brings it back to size. Scroll bars and titles make gaps uneven."""

from typing import Literal

from termvis.config.rail_size import Placement
from termvis.panes.survey import Pane, Survey
from termvis.panes.tmux import Command

STRIP_ROWS = 5
MIN_HOST_ROWS = 10
#: Where there is no room for a strip either, a rail that is already open leaves its host this much.
_SQUEEZED_HOST_COLS = 20

Where = Literal["left", "right", "below"]


def rail_width(cols: int, placement: Placement) -> int | None:
    """For a host that now has `cols` columns; None where the rail has to be a strip under it."""
    quarter = max(placement.min_rail_width, min(placement.max_rail_width, cols // 4))
    width = min(placement.preferred_width or quarter, cols - 1 - placement.min_host_cols)
    return width if width >= placement.min_rail_width and not placement.reader else None


def has_room_for_strip(host: Pane) -> bool:
    return host.height > MIN_HOST_ROWS + STRIP_ROWS


def side_of(host: Pane, rail: Pane) -> Where | None:
    """Other panes may stand between the two."""
    if host.window != rail.window or host.floating or rail.floating:
        return None
    if host.top < rail.top + rail.height and rail.top < host.top + host.height:
        return "right" if rail.left > host.left else "left"
    is_under = host.left < rail.left + rail.width and rail.left < host.left + host.width and rail.top > host.top
    return "below" if is_under else None


class Pair:
    """A host and its rail."""

    def __init__(self, survey: Survey, host: Pane, placement: Placement) -> None:
        self.host, self.rail, self.placement = host, survey.rails[host.id], placement
        self.side = side_of(host, self.rail)
        facing = [pane for pane in survey.panes.values() if self.side and side_of(pane, self.rail) == self.side]
        #: The pane with which the rail shares its inner border: the host, unless that has been split.
        self.neighbour = min(facing, key=self._distance, default=host)
        first, last = sorted((host, self.rail), key=lambda pane: pane.left)
        self.span = last.left + last.width - first.left if self.is_column else host.width

    @property
    def is_column(self) -> bool:
        return self.side in ("left", "right")

    @property
    def has_place(self) -> bool:
        """Whether the rail could be opened anew."""
        return not self.host.floating and bool(rail_width(self.span, self.placement) or has_room_for_strip(self.host))

    @property
    def has_wrong_shape(self) -> bool:
        """It is a column where only a strip fits, or the reverse, and nothing else shares the host's room."""
        is_whole = self.neighbour is self.host and (not self.is_column or self.host.height == self.rail.height)
        return self.side is not None and is_whole and self.is_column != bool(rail_width(self.span, self.placement))

    @property
    def wanted_width(self) -> int | None:
        squeezed = rail_width(self.span, self.placement._replace(min_host_cols=_SQUEEZED_HOST_COLS, reader=False))
        return rail_width(self.span, self.placement) or (squeezed and min(squeezed, self.placement.min_rail_width))

    def refit(self, strip_rows: int) -> list[Command]:
        """resize-pane moves a pane's right or lower border, so it goes to whichever has the other there."""
        if self.side == "below":
            surplus = self.rail.height - strip_rows
            return _shift(self.neighbour, "UD", surplus) if self.neighbour.height + surplus >= MIN_HOST_ROWS else []
        surplus = self.rail.width - (self.wanted_width or self.rail.width) if self.side else 0
        return _shift(self.rail, "LR", -surplus) if self.side == "left" else _shift(self.neighbour, "LR", surplus)

    def _distance(self, pane: Pane) -> tuple[int, bool]:
        edges = {"left": pane.left, "right": -pane.left - pane.width, "below": -pane.top - pane.height}
        return edges[self.side or "left"], pane is not self.host


def _shift(pane: Pane, directions: str, cells: int) -> list[Command]:
    return [["resize-pane", "-t", pane.id, f"-{directions[cells > 0]}", str(abs(cells))]] if cells else []
