"""Where a rail stands beside its host, and what brings it back to size. Scroll bars and titles make gaps uneven."""

from typing import Literal

from termvis.config.rail_size import Placement
from termvis.panes.survey import Pane, Survey
from termvis.panes.tmux import Command

STRIP_ROWS = 5
MIN_HOST_ROWS = 10

Where = Literal["left", "right", "below"]


def rail_width(cols: int, placement: Placement) -> int | None:
    """For a host that now has `cols` columns; None where the rail has to be a strip under it."""
    quarter = max(placement.min_rail_width, min(placement.max_rail_width, cols // 4))
    width = min(placement.preferred_width or quarter, cols - 1 - placement.min_host_cols)
    return width if width >= placement.min_rail_width and not placement.reader else None


def has_room_for_strip(host: Pane) -> bool:
    return host.height > MIN_HOST_ROWS + STRIP_ROWS


def has_room_for_rail(host: Pane, cols: int, placement: Placement) -> bool:
    return not host.floating and bool(rail_width(cols, placement) or has_room_for_strip(host))


def side_of(host: Pane, rail: Pane) -> Where | None:
    """Other panes may stand between the two."""
    if host.window != rail.window or host.floating or rail.floating:
        return None
    if host.top < rail.top + rail.height and rail.top < host.top + host.height:
        return "right" if rail.left > host.left else "left"
    is_under = host.left < rail.left + rail.width and rail.left < host.left + host.width and rail.top > host.top
    return "below" if is_under else None


class Pair:
    """A host and its rail. Whenever there is too little room for all, it is the rail that gives way."""

    def __init__(self, survey: Survey, host: Pane, placement: Placement) -> None:
        self.host, self.rail, self.placement = host, survey.rails[host.id], placement
        self.side = side_of(host, self.rail)
        others = (pane for pane in survey.panes.values() if pane is not self.rail)
        facing = [pane for pane in others if self.side and side_of(pane, self.rail) == self.side]
        nearest = min(map(self._edge, facing), default=0)
        #: The panes at the rail's inner border, which lose what it gains: the host, unless that has been split.
        self.neighbours = [pane for pane in facing if self._edge(pane) == nearest] or [host]
        self.neighbour = host if host in self.neighbours else self.neighbours[0]
        first, last = sorted((host, self.rail), key=lambda pane: pane.left)
        self.span = last.left + last.width - first.left if self.is_column else host.width

    @property
    def is_column(self) -> bool:
        return self.side in ("left", "right")

    @property
    def has_place(self) -> bool:
        """Whether the rail could be opened anew."""
        room = self.span if self.neighbour is self.host else self.host.width
        return has_room_for_rail(self.host, room, self.placement)

    @property
    def has_wrong_shape(self) -> bool:
        """It is a column that crowds the user's panes, or a strip where a column would fit beside the host."""
        if not self.is_column:
            return self.side == "below" and self.neighbour is self.host and bool(rail_width(self.span, self.placement))
        is_host_narrow = self.neighbour is not self.host and self.host.width < self.placement.min_host_cols
        is_rail_narrow = self.wanted_width < self.placement.min_rail_width
        return is_host_narrow or is_rail_narrow or self.placement.reader

    @property
    def wanted_width(self) -> int:
        """Of a column. Its neighbours keep the columns that a host needs, and one that has fewer loses none."""
        least, rail = self.placement.min_host_cols, self.rail.width
        spare = min(pane.width for pane in self.neighbours) - least
        usual = rail_width(self.span, self.placement)
        if usual is None:
            return max(1, min(self.placement.min_rail_width - 1, rail + spare))
        return min(usual, rail + max(0, spare))

    def wanted_height(self, strip_rows: int) -> int:
        """Of a strip."""
        spare = min(pane.height for pane in self.neighbours) - MIN_HOST_ROWS
        return max(1, min(strip_rows, self.rail.height + spare))

    def refit(self, strip_rows: int) -> list[Command]:
        """resize-pane moves a pane's right or lower border, so it goes to whichever has the other there."""
        if self.side == "below":
            return _shift(self.neighbour, "UD", self.rail.height - self.wanted_height(strip_rows))
        surplus = self.rail.width - self.wanted_width if self.side else 0
        return _shift(self.rail, "LR", -surplus) if self.side == "left" else _shift(self.neighbour, "LR", surplus)

    def _edge(self, pane: Pane) -> int:
        """Lower for a pane that is nearer to the rail."""
        edges = {"left": pane.left, "right": -pane.left - pane.width, "below": -pane.top - pane.height}
        return edges[self.side or "left"]


def _shift(pane: Pane, directions: str, cells: int) -> list[Command]:
    return [["resize-pane", "-t", pane.id, f"-{directions[cells > 0]}", str(abs(cells))]] if cells else []
