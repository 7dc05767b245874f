"""Every host on the server, in the order in which they deserve the user."""

import os
from collections.abc import Iterable
from math import inf

from termvis.data.text import excerpt
from termvis.data.wire import Json, iso
from termvis.panes.survey import Survey
from termvis.render.view import Other
from termvis.sidecar.watching.watch import Watch
from termvis.soul_bios.context import State

#: For status lines: needs you, has a result that you have not seen, is working.
NEEDS, UNSEEN, WORKING = "▲", "✓", "►"


def in_order(watches: Iterable[Watch]) -> list[Watch]:
    """Those that have needed the user longest, then unseen results, oldest first, then the rest."""

    def rank(watch: Watch) -> tuple[int, float]:
        host = watch.observer.context
        urgency = 0 if host.state.needs_user else 1 if watch.unseen else 2
        return urgency, (host.since or 0.0) if urgency < 2 else inf

    return sorted(watches, key=rank)


def row(watch: Watch, now: float) -> Json:
    host, pane = watch.observer.context, watch.pane
    return {
        "pane": pane.id,
        "window": excerpt(pane.place),
        "windowName": excerpt(pane.window_name),
        "project": excerpt(os.path.basename(watch.soul.folder) or "/"),
        "path": watch.soul.folder,
        "host": watch.observer.profile.name,
        "name": host.name,
        "state": host.state.value,
        "since": iso(host.since or now),
        "seconds": round(max(0.0, now - (host.since or now)), 1),
        "detail": host.detail,
        "unseen": watch.unseen,
        "mood": watch.soul.engine.tick(now).mood.tags[0],
        "calls": watch.soul.engine.voice.calls,
        "tokens": watch.soul.engine.voice.tokens,
    }


def needing(watches: Iterable[Watch]) -> tuple[Other, ...]:
    waiting = in_order(watch for watch in watches if watch.observer.context.state.needs_user)
    return tuple(Other(one.pane.id, excerpt(one.pane.place, 40), one.observer.context) for one in waiting)


def tab_segment(watches: Iterable[Watch]) -> str:
    marks = set(map(_mark, watches))
    return next((mark for mark in (NEEDS, UNSEEN, WORKING) if mark in marks), "")


def status_segment(watches: Iterable[Watch]) -> str:
    marks = list(map(_mark, watches))
    return " ".join(f"{mark}{marks.count(mark)}" for mark in (NEEDS, UNSEEN, WORKING) if mark in marks)


class Tour:
    """One jump after another visits each host that wants the user, though none of them has been answered."""

    def __init__(self) -> None:
        self._visited: list[str] = []

    def next(self, watches: Iterable[Watch], survey: Survey) -> Watch | None:
        wanting = [watch for watch in in_order(watches) if _mark(watch) in (NEEDS, UNSEEN)]
        if self._visited and survey.clients and not survey.is_looked_at(self._visited[-1]):
            self._visited = []  # the user has gone elsewhere since
        elsewhere = [watch for watch in wanting if not survey.is_looked_at(watch.pane.id)] or wanting
        if not (fresh := [watch for watch in elsewhere if watch.pane.id not in self._visited]):
            fresh, self._visited = elsewhere, []
        self._visited += [watch.pane.id for watch in wanting if survey.is_looked_at(watch.pane.id)]
        self._visited += [watch.pane.id for watch in fresh[:1]]
        return next(iter(fresh), None)


def _mark(watch: Watch) -> str:
    state = watch.observer.context.state
    return NEEDS if state.needs_user else WORKING if state is State.WORKING else UNSEEN if watch.unseen else ""
