"""The parts of a View, and sending one to a viewer, but only if a person could tell it from the last."""

from dataclasses import fields
from functools import lru_cache
from typing import Any, NamedTuple

from termvis.data import wire
from termvis.data.text import excerpt
from termvis.render.view import Evidence, Other, View
from termvis.session.assessment import Assessment
from termvis.sidecar.souls.soul import Soul, Viewer
from termvis.soul_bios.context import HostContext

#: A rail lists no more of the other hosts than these, however many there are.
MOST_OTHERS = 8

_BESIDE_THE_FRAME = [field.name for field in fields(View) if field.name not in ("frame", "visible")]
label = lru_cache(256)(excerpt)


class Hosts(NamedTuple):
    """The most urgent hosts of a server, and how many it has in all."""

    first: tuple[Other, ...] = ()
    total: int = 0

    def without(self, pane: str | None) -> tuple[tuple[Other, ...], int]:
        """Those that this pane's rail lists, and how many more there are."""
        listed = tuple(one for one in self.first if one.pane != pane)[:MOST_OTHERS]
        return listed, max(0, self.total - 1 - len(listed))


class Elsewhere(NamedTuple):
    """What the hub has said of the remotes."""

    marks: tuple[str, ...] = ()  # of their hosts, and of each that is out of reach
    twins: tuple[str, ...] = ()  # our panes that show one of those hosts
    waiting: tuple[wire.Json, ...] = ()  # the rows of those that want the user


def project(soul: Soul) -> str:
    return label(soul.project)


def evidence(assessed: Assessment) -> Evidence:
    return Evidence(assessed.counts, assessed.times, {str(flag): words for flag, words in assessed.flags.items()})


def other(soul: Soul, pane: str, place: str, is_unseen: bool) -> Other:
    """Only what its row shows, so that each command of a busy host does not repaint every other rail."""
    host, assessed = soul.engine.host, soul.assessment
    standing = HostContext(
        name=host.name,
        state=host.state,
        detail=host.detail if host.state.needs_user else "",
        verdict=host.verdict,
        reason=host.reason,
        subjects=host.subjects,
        flags=host.flags if host.verdict else (),
    )
    branch = assessed.review.branch or ""
    return Other(pane, label(place, 40), standing, project(soul), branch, assessed.counts, is_unseen)


def send(viewer: Viewer, view: View) -> None:
    if (gist := _gist(view, viewer.frames_only)) != viewer.shown:
        viewer.shown = gist
        news = ("soul.frame", wire.encode(view.frame)) if viewer.frames_only else ("view", wire.encode(view))
        viewer.peer.notify(*news)


def knows_it_is_hidden(viewer: Viewer) -> bool:
    return viewer.shown[:1] == (False,)


def _gist(view: View, frames_only: bool) -> tuple[Any, ...]:
    frame, mood = view.frame, view.frame.mood
    feeling = [round(value, 2) for value in (mood.valence, mood.arousal, mood.dominance, frame.presence.attention)]
    content = frame.host, frame.expression, frame.signals, frame.facts, frame.says
    rest = [] if frames_only else [getattr(view, name) for name in _BESIDE_THE_FRAME]
    return view.visible, feeling, mood.tags, frame.presence.mode, content, rest
