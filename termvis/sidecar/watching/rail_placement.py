"""Keeping each rail beside its host, at its size, through whatever the user does to the window."""

import asyncio
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from termvis.config import remembered
from termvis.config.rail_size import WIDEST_RAIL, Placement
from termvis.errors import TermvisError
from termvis.panes import options
from termvis.panes.rail import layout, preferences, swaps
from termvis.panes.rail.geometry import STRIP_ROWS, Pair
from termvis.panes.survey import Box, Pane, Survey
from termvis.panes.tmux import Command, Tmux, unhooked
from termvis.sidecar.souls.registry import Souls
from termvis.sidecar.souls.soul import Soul

#: To act on a window that is still changing would shift the user's own splits.
SETTLE_S = 0.35
#: Or a rail would get the keys that are typed into its host, and stay behind when it ends.
_TURNED_OFF = ("synchronize-panes", "remain-on-exit")

log = logging.getLogger(__name__)


class _Seen(NamedTuple):
    host_window: str
    window_size: tuple[int, int]
    boxes: dict[str, Box]  # of the rail's window, by pane, in tmux's order
    configured: Placement
    resizes: str  # see options.RESIZES

    def of(self, pair: Pair) -> "_Seen":
        """Without what concerns other panes and windows."""
        boxes = {key: box for key, box in self.boxes.items() if key in (pair.host.id, pair.rail.id)}
        return self._replace(boxes=boxes, resizes="")


@dataclass
class _Kept:
    settled: _Seen
    latest: _Seen
    strip_rows: int
    changed_at: float = inf  # since it was settled
    was_resized: bool = False


class RailPlacement:
    def __init__(self, tmux: Tmux, souls: Souls, clock: Callable[[], float]) -> None:
        self._tmux, self._souls, self._clock = tmux, souls, clock
        self._kept: dict[str, _Kept] = {}
        self._met: set[str] = set()  # also rails that cannot be measured yet
        self.due = inf  # when it needs another survey

    async def keep(self, survey: Survey) -> list[Command]:
        """After each survey. Returns commands to run."""
        met, self._met = self._met, {rail.id for rail in survey.rails.values()}
        self._kept = {rail: kept for rail, kept in self._kept.items() if rail in self._met}
        commands: list[Command] = [
            ["set-option", "-p", "-t", rail, name, "off"] for rail in self._met - met for name in _TURNED_OFF
        ]
        ready, self.due = list[Pair](), inf
        for host_id, rail in survey.rails.items():
            host, soul = survey.panes.get(host_id), self._souls.by_id.get(host_id)
            if not (host and soul) or rail.dead or rail.zoomed or host.zoomed:  # any resize would end a zoom
                if (kept := self._kept.get(rail.id)) and rail.window_size != kept.latest.window_size:
                    kept.was_resized, kept.changed_at = True, self._clock()
                continue
            pair = Pair(survey, host, self._placement(host, soul))
            kept = await self._follow(survey, pair, soul)
            if self._clock() < kept.changed_at + SETTLE_S:  # or nothing has changed
                self.due = min(self.due, kept.changed_at + SETTLE_S)
            else:
                ready.append(pair)
        moves, mended = list[layout.Move](), set[str]()
        for pair in ready:
            if pair.rail.window not in mended and _has_lost_its_cell(pair, self._kept[pair.rail.id]):
                mended.add(pair.rail.window)
                await self._undo_swaps(survey, pair)
        for pair in (pair for pair in ready if pair.rail.window not in mended):
            kept = self._kept[pair.rail.id]
            if _must_move(pair, kept) and pair.has_place:
                moves.append(layout.Move(pair.host.id, _heir(pair, kept), pair.placement))
            elif _is_disturbed(pair, kept) and (refit := pair.refit(kept.strip_rows)):
                commands += unhooked(pair.rail.id, *refit)
            self._kept[pair.rail.id] = _Kept(kept.latest, kept.latest, kept.strip_rows)
        if moves:
            await _attempt(lambda: layout.move_rails(self._tmux, moves))
        return commands

    async def _undo_swaps(self, survey: Survey, pair: Pair) -> None:
        """Gives the rails of its window their cells back. Those whose hosts have then moved follow them."""
        kept = self._kept[pair.rail.id]
        before, now = list(kept.settled.boxes), list(kept.latest.boxes)
        hosts = {rail.id: host for host, rail in survey.rails.items() if rail.id in now}
        wanted = swaps.intended(before, now, hosts)
        heirs = dict(zip(before, wanted, strict=True))
        active = next(pane for pane in now if survey.panes[pane].active)
        focus = active if active not in hosts else hosts[active] if hosts[active] in now else pair.host.id
        moves = [
            layout.Move(host, heirs[host], self._placement(survey.panes[host], soul))
            for host in hosts.values()
            if heirs.get(host, host) != host and (soul := self._souls.by_id.get(host))
        ]
        first = unhooked(focus, *swaps.commands(now, wanted, focus))
        await _attempt(lambda: layout.move_rails(self._tmux, moves, *first))
        boxes = dict(zip(wanted, kept.latest.boxes.values(), strict=True))
        for rail in hosts.keys() & self._kept.keys():
            other = self._kept[rail]
            other.settled = other.latest = other.latest._replace(boxes=boxes)

    def _placement(self, host: Pane, soul: Soul) -> Placement:
        return preferences.placement(host, soul.values, self._souls.remembered)

    async def _follow(self, survey: Survey, pair: Pair, soul: Soul) -> _Kept:
        host, rail = pair.host, pair.rail
        boxes = {pane.id: pane.box for pane in survey.panes.values() if pane.window == rail.window}
        configured = preferences.configured(host, soul.values)
        seen = _Seen(host.window, rail.window_size, boxes, configured, rail.options[options.RESIZES])
        if (kept := self._kept.get(rail.id)) is None:
            is_new = not host.options[options.STATE]  # as against one that an earlier sidecar has looked after
            rows = rail.height if pair.side == "below" and not is_new else STRIP_ROWS
            kept = self._kept[rail.id] = _Kept(seen, seen, rows)
            if is_new and (pair.has_wrong_shape or pair.refit(rows)):  # a client attached while we were starting
                kept.was_resized, kept.changed_at = True, self._clock()
        before, kept.latest = kept.latest, seen
        if seen.of(pair) == before.of(pair):
            kept.settled = seen if kept.changed_at == inf else kept.settled
            return kept
        kept.changed_at = self._clock()
        may_have_been = seen.resizes != before.resizes and seen.boxes.keys() == before.boxes.keys()
        kept.was_resized |= seen.window_size != before.window_size or may_have_been
        if not kept.was_resized and _has_border_moved(pair, before, seen):
            if not pair.is_column and rail.height != pair.wanted_height(kept.strip_rows):
                kept.strip_rows = rail.height
            elif pair.is_column and _is_a_chosen_width(pair):
                self._souls.remembered |= (dragged := preferences.drag(host, soul.values, rail.width))
                await _attempt(lambda: remembered.remember(**dragged))
        return kept


async def _attempt(work: Callable[[], None]) -> None:
    try:
        await asyncio.to_thread(work)
    except TermvisError as error:
        log.warning("%s", error)


def _must_move(pair: Pair, kept: _Kept) -> bool:
    """A rail that the user has taken to another window stays there."""
    before, now = kept.settled, kept.latest
    if now.host_window not in (before.host_window, pair.rail.window) or now.configured != before.configured:
        return True
    if _was_swapped(pair, kept) and not _changed_sides(pair, kept):
        is_home = pair.neighbour is pair.host and pair.side in (pair.placement.side, "below")
        return not is_home or pair.has_wrong_shape
    return _is_disturbed(pair, kept) and pair.has_wrong_shape


def _has_lost_its_cell(pair: Pair, kept: _Kept) -> bool:
    """To another pane of its window."""
    return _was_swapped(pair, kept) and pair.rail.id in _moved(kept) and not _changed_sides(pair, kept)


def _changed_sides(pair: Pair, kept: _Kept) -> bool:
    """With its own host, and nothing else has moved."""
    return _moved(kept) == {pair.host.id, pair.rail.id} and pair.is_column and pair.neighbours == [pair.host]


def _is_disturbed(pair: Pair, kept: _Kept) -> bool:
    """tmux shares out a change of the window's size among all panes, and gives a closed pane's room to any."""
    before, now, rail = kept.settled.boxes, kept.latest.boxes, pair.rail.id
    return kept.was_resized or (before.keys() != now.keys() and before[rail] != now[rail]) or _was_swapped(pair, kept)


def _was_swapped(pair: Pair, kept: _Kept) -> bool:
    """By swap-pane or rotate-window, which leave the layout as it is."""
    before, now = kept.settled.boxes, kept.latest.boxes
    if before.keys() != now.keys() or pair.host.id not in now:
        return False
    is_same_layout = kept.was_resized or list(before.values()) == list(now.values())
    return is_same_layout and bool(_moved(kept) & {pair.host.id, pair.rail.id})


def _moved(kept: _Kept) -> set[str]:
    """The panes that are in another cell, of a window that still has the same panes."""
    return {pane for pane, other in zip(kept.settled.boxes, kept.latest.boxes, strict=True) if pane != other}


def _heir(pair: Pair, kept: _Kept) -> str:
    """The pane that now stands where the host stood; "" if none does."""
    stood = kept.settled.boxes.get(pair.host.id)
    return next((pane for pane, box in kept.latest.boxes.items() if box == stood and pane != pair.rail.id), "")


def _has_border_moved(pair: Pair, before: _Seen, now: _Seen) -> bool:
    """The one between the rail and its neighbour, and no other of theirs."""
    if pair.side is None or before.boxes.keys() != now.boxes.keys():
        return False
    first, second = (pair.rail, pair.neighbour) if pair.side == "left" else (pair.neighbour, pair.rail)
    first_was, was = before.boxes[first.id], before.boxes[second.id]
    right, down = first.width - first_was.width, first.height - first_was.height
    shifted = Box(was.left + right, was.top + down, was.width - right, was.height - down)
    return bool(right or down) and (first.left, first.top) == (first_was.left, first_was.top) and second.box == shifted


def _is_a_chosen_width(pair: Pair) -> bool:
    """As against our own doing, or a preset layout's, which makes a rail as wide as its host or gives it the rest."""
    host, width = pair.host, pair.rail.width
    main = host.options[options.MAIN_WIDTH]  # what the main-vertical layout gives the first pane
    main_width = str((host.window_size[0] - 1) * int(main[:-1]) // 100) if re.fullmatch(r"\d+%", main) else main
    is_preset = abs(host.width - width) <= 2 or (host.left, str(host.width)) == (0, main_width)
    return width != pair.wanted_width and width <= WIDEST_RAIL and not is_preset
