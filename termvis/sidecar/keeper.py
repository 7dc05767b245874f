"""Keeping each rail beside its host, at its width."""

import asyncio
import logging
from typing import NamedTuple

from termvis.config import remembered
from termvis.config.placement import Placement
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
    pair_width: int  # of host and rail together
    rail_width: int
    configured: Placement


class RailKeeper:
    def __init__(self, tmux: Tmux, souls: Souls) -> None:
        self._tmux, self._souls = tmux, souls
        self._seen: dict[str, _Seen] = {}

    async def keep(self, survey: Survey) -> list[Command]:
        """After each survey. Returns commands to run."""
        before, self._seen, commands = self._seen, {}, list[Command]()
        for host_id, rail in survey.rails.items():
            host, soul = survey.panes.get(host_id), self._souls.by_id.get(host_id)
            if rail.id not in before:
                # Or it would get the keys that are typed into the host, and stay behind when it ends.
                off = ("synchronize-panes", "remain-on-exit")
                commands += [["set-option", "-p", "-t", rail.id, name, "off"] for name in off]
            if host and soul and not rail.dead:
                try:
                    commands += await self._keep(survey, host, rail, soul, before.get(rail.id))
                except TermvisError as error:
                    log.warning("%s", error)
        return commands

    async def _keep(self, survey: Survey, host: Pane, rail: Pane, soul: Soul, last: _Seen | None) -> list[Command]:
        count = sum(pane.window == rail.window for pane in survey.panes.values())
        configured = placing.configured(host, soul.values)
        now = _Seen(host.window, rail.window_size, count, host.width + 1 + rail.width, rail.width, configured)
        self._seen[rail.id] = last if last and (rail.zoomed or host.zoomed) else now  # any resize would end a zoom
        if last is None or self._seen[rail.id] == last:
            return []
        placement = placing.placement(host, soul.values, self._souls.remembered)
        if host.window not in (last.host_window, rail.window) or configured != last.configured:
            await asyncio.to_thread(layout.move_rail, self._tmux, host.id, placement)
        elif host.window == rail.window and rail.left == host.left and now.window_size != last.window_size:
            return layout.strip_resize(host, rail)
        elif host.window != rail.window or not layout.are_side_by_side(host, rail) or now.panes != last.panes:
            return []
        elif now.window_size != last.window_size:
            width = layout.rail_width(now.pair_width, placement._replace(min_host_cols=20, reader=False))
            width = layout.rail_width(now.pair_width, placement) or (width and min(width, placement.min_rail_width))
            if width and width != rail.width:
                self._seen[rail.id] = now._replace(rail_width=width)
                return [layout.resize(host, rail, width)]
        elif now.pair_width == last.pair_width and now.rail_width != last.rail_width:
            self._souls.remembered |= (dragged := placing.drag(host, soul.values, rail.width))
            await asyncio.to_thread(lambda: remembered.remember(**dragged))
        return []
