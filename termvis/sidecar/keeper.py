"""Keeping each rail beside its host, at its width."""

import asyncio
import logging
from collections.abc import Callable
from typing import NamedTuple

from termvis.config import remembered
from termvis.config.placement import WIDEST_RAIL, Placement
from termvis.errors import TermvisError
from termvis.panes import layout, placing
from termvis.panes.survey import Pane, Survey
from termvis.panes.tmux import Command, Tmux
from termvis.sidecar.souls import Soul, Souls

log = logging.getLogger(__name__)


class _Seen(NamedTuple):
    host_window: str
    window_size: tuple[int, int]
    panes: int
    side: layout.Where | None
    span: int  # the columns of host and rail together
    rail_corner: tuple[int, int]
    rail_width: int
    configured: Placement


class RailKeeper:
    def __init__(self, tmux: Tmux, souls: Souls) -> None:
        self._tmux, self._souls = tmux, souls
        self._seen: dict[str, _Seen] = {}

    async def keep(self, survey: Survey) -> list[Command]:
        """After each survey. Returns commands to run."""
        before, self._seen, commands, moves = self._seen, {}, list[Command](), list[layout.Move]()
        for host_id, rail in survey.rails.items():
            host, soul, last = survey.panes.get(host_id), self._souls.by_id.get(host_id), before.get(rail.id)
            if last is None:
                # Or it would get the keys that are typed into the host, and stay behind when it ends.
                off = ("synchronize-panes", "remain-on-exit")
                commands += [["set-option", "-p", "-t", rail.id, name, "off"] for name in off]
            if not (host and soul) or rail.dead:
                continue
            # Any resize would end a zoom.
            now = self._seen[rail.id] = last if last and (rail.zoomed or host.zoomed) else _see(survey, host, soul)
            if last is None or now == last:
                continue
            placement = placing.placement(host, soul.values, self._souls.remembered)
            if _must_move(host, rail, last, now, placement):
                moves.append(layout.Move(host.id, _pane_beside(survey, rail, last.side), placement))
            elif now.panes == last.panes and now.window_size != last.window_size:
                commands += self._refit(host, rail, placement)
            elif _was_dragged(host, last, now):
                await self._remember(placing.drag(host, soul.values, rail.width))
        if moves:
            await self._attempt(lambda: layout.move_rails(self._tmux, moves))
        return commands

    def _refit(self, host: Pane, rail: Pane, placement: Placement) -> list[Command]:
        """tmux shares out a change of the window's size among all panes."""
        now = self._seen[rail.id]
        if now.side in (None, "below"):
            return layout.strip_resize(host, rail) if now.side else []
        squeezed = layout.rail_width(now.span, placement._replace(min_host_cols=20, reader=False))
        width = layout.rail_width(now.span, placement) or (squeezed and min(squeezed, placement.min_rail_width))
        if not width or width == rail.width:
            return []
        self._seen[rail.id] = now._replace(rail_width=width)
        return [layout.resize(host, rail, width)]

    async def _remember(self, dragged: dict[str, object]) -> None:
        self._souls.remembered |= dragged
        await self._attempt(lambda: remembered.remember(**dragged))

    async def _attempt(self, work: Callable[[], None]) -> None:
        try:
            await asyncio.to_thread(work)
        except TermvisError as error:
            log.warning("%s", error)


def _see(survey: Survey, host: Pane, soul: Soul) -> _Seen:
    rail = survey.rails[host.id]
    side, count = layout.side_of(host, rail), sum(pane.window == rail.window for pane in survey.panes.values())
    span = host.width + 1 + rail.width if side in ("left", "right") else host.width
    configured = placing.configured(host, soul.values)
    return _Seen(host.window, rail.window_size, count, side, span, (rail.left, rail.top), rail.width, configured)


def _pane_beside(survey: Survey, rail: Pane, side: layout.Where | None) -> str:
    """The one that has the rail on this side; "" if there is none."""
    return next((pane.id for pane in survey.panes.values() if side and layout.side_of(pane, rail) == side), "")


def _must_move(host: Pane, rail: Pane, last: _Seen, now: _Seen, placement: Placement) -> bool:
    """A rail that the user has put somewhere themselves stays there."""
    if host.window not in (last.host_window, rail.window) or now.configured != last.configured:
        return True
    if now.panes != last.panes or last.side is None:
        return False
    if now.window_size == last.window_size:  # the host may have been swapped away
        return now.side != last.side and (now.rail_corner, now.rail_width) == (last.rail_corner, last.rail_width)
    had_room, has_room = (layout.rail_width(seen.span, placement) is not None for seen in (last, now))
    if now.side == "below":
        return has_room and not had_room
    return now.side is not None and not has_room and layout.has_room_for_strip(host)


def _was_dragged(host: Pane, last: _Seen, now: _Seen) -> bool:
    """As against one of tmux's preset layouts, which makes a rail as wide as its host, or wider than it can fill."""
    if now.side not in ("left", "right") or (now.panes, now.side, now.span) != (last.panes, last.side, last.span):
        return False
    return last.rail_width != now.rail_width <= min(WIDEST_RAIL, host.width - 3)
