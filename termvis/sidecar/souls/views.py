"""Sending a View to a viewer, but only if a person could tell it from the last one."""

from typing import Any

from termvis.data import wire
from termvis.render.view import View
from termvis.sidecar.souls.soul import Viewer


def send(viewer: Viewer, view: View) -> None:
    if (gist := _gist(view)) != viewer.shown:
        viewer.shown = gist
        news = ("soul.frame", wire.encode(view.frame)) if viewer.frames_only else ("view", wire.encode(view))
        viewer.peer.notify(*news)


def knows_it_is_hidden(viewer: Viewer) -> bool:
    return viewer.shown[:1] == (False,)


def _gist(view: View) -> tuple[Any, ...]:
    frame, mood = view.frame, view.frame.mood
    feeling = [round(value, 2) for value in (mood.valence, mood.arousal, mood.dominance, frame.presence.attention)]
    content = frame.host, frame.expression, frame.signals, frame.facts, frame.says
    return (
        view.visible,
        view.model,
        view.problem,
        view.settings,
        view.others,
        view.muted,
        view.recording,
        view.review,
        feeling,
        mood.tags,
        frame.presence.mode,
        content,
    )
