"""Every host on the server, in the order in which they deserve the user."""

import heapq
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict
from math import inf

from termvis.data.review import Review
from termvis.data.text import excerpt
from termvis.data.wire import Json, iso
from termvis.sidecar.souls import views
from termvis.sidecar.watching.watch import Watch
from termvis.soul_bios.context import State
from termvis.soul_bios.standing import OUT_OF_REACH, Standing, marked_standing, standing, wants_user

_ORDER = list(Standing)
_MARKS = [*(stands.value for stands in Standing), OUT_OF_REACH]


def in_order(watches: Iterable[Watch]) -> list[Watch]:
    """Those that have needed the user longest, then unseen results, the worst first, then the rest."""

    def rank(watch: Watch) -> tuple[int, float]:
        stands = shown_standing(watch)
        return (
            (_ORDER.index(stands), watch.soul.engine.host.since or 0.0) if stands and _wants_user(watch) else (99, inf)
        )

    return sorted(watches, key=rank)


def shown_standing(watch: Watch) -> Standing | None:
    return marked_standing(watch.soul.engine.host, watch.unseen.has_result)


def row(watch: Watch, now: float) -> Json:
    host, pane, assessment, frame = (
        watch.soul.engine.host,
        watch.pane,
        watch.soul.assessment,
        watch.soul.engine.tick(now),
    )
    hazards = (fact.values.get("hazard") for fact in frame.facts if fact.kind == "hazard")
    return {
        "pane": pane.id,
        "window": excerpt(pane.place),
        "windowName": excerpt(pane.window_name),
        "project": views.project(watch.soul),
        "path": None if watch.soul.place else watch.soul.folder,
        "host": watch.process.profile.name,
        "profileIsStale": watch.observer.screen.looks_stale,
        "name": host.name,
        "state": host.state.value,
        "since": iso(host.since or now),
        "seconds": round(max(0.0, now - (host.since or now)), 1),
        "detail": host.detail,
        "unseen": watch.unseen.has_result,
        "mood": frame.mood.tags[0],
        "calls": watch.soul.engine.voice.calls,
        "tokens": watch.soul.engine.voice.tokens,
        "mark": stands.value if (stands := shown_standing(watch)) else "",
        "verdict": host.verdict,
        "reason": host.reason,
        "subjects": host.subjects,
        "flags": host.flags,
        "failing": assessment.failing,
        "lost": host.lost,
        "isFinishing": host.is_finishing,
        "wantsYou": _wants_user(watch),
        "counts": assessment.counts,
        "hazard": next(hazards, None) if host.state is State.APPROVAL else None,
        "flagDetails": assessment.flags,
        **_review(assessment.review),
    }


def made_of(watch: Watch) -> tuple[object, ...]:
    """While this stays the same, so does the row, but for `seconds` and `mood`. It is cheap to make and to compare."""
    soul, pane, voice = watch.soul, watch.pane, watch.soul.engine.voice
    where = pane.id, pane.place, pane.window_name, soul.folder
    return where, soul.engine.host, soul.assessment, watch.unseen.has_result, voice.calls, voice.tokens


def _review(review: Review) -> Json:
    """With null for all that is not known."""
    changes, plan, context, limit = review.changes, review.plan, review.context, review.limit
    resets_at = limit and limit.resets_at and iso(limit.resets_at).partition(".")[0] + "Z"
    return {
        "task": review.task,
        "reply": review.reply,
        "claim": review.claim,
        "branch": review.branch,
        "changes": changes and {"files": changes.files, "added": changes.added, "removed": changes.removed},
        "fileLines": changes.lines if changes else (),
        "plan": plan and asdict(plan),
        "context": context and asdict(context),
        "limit": limit and {"usedPercent": limit.used_percent, "resetsAt": resets_at},
    }


def for_rails(watches: Collection[Watch]) -> views.Hosts:
    """The first few: those that want the user, then the rest by how they stand. No rail hears of a change below."""

    def rank(watch: Watch) -> tuple[bool, int, float]:
        host, is_wanting = watch.soul.engine.host, _wants_user(watch)
        return not is_wanting, _ORDER.index(standing(host)), (host.since or 0.0) if is_wanting else 0.0

    first = heapq.nsmallest(views.MOST_OTHERS + 1, watches, key=rank) if len(watches) > 1 else []
    listed = (views.other(one.soul, one.pane.id, one.pane.place, one.unseen.has_result) for one in first)
    return views.Hosts(tuple(listed), len(watches))


def tab_segment(watches: Iterable[Watch]) -> str:
    shown = set(map(shown_standing, watches))
    return next((stands.value for stands in Standing if stands in shown), "")


def status_segment(watches: Iterable[Watch], elsewhere: views.Elsewhere) -> str:
    shown = (shown_standing(watch) for watch in watches if watch.pane.id not in elsewhere.twins)
    marks = [*(stands.value for stands in shown if stands), *elsewhere.marks]
    return " ".join(f"{mark}{marks.count(mark)}" for mark in _MARKS if mark in marks)


def wanting(watches: Iterable[Watch]) -> list[str]:
    return [watch.pane.id for watch in in_order(watches) if _wants_user(watch)]


class Tour:
    """One jump after another visits each host that wants the user, though none of them has been answered."""

    def __init__(self) -> None:
        self._visited: list[str] = []

    def next(self, wanting: list[str], is_looked_at: Callable[[str], bool], has_client: bool) -> str | None:
        if self._visited and has_client and not is_looked_at(self._visited[-1]):
            self._visited = []  # the user has gone elsewhere since
        elsewhere = [one for one in wanting if not is_looked_at(one)] or wanting
        if not (fresh := [one for one in elsewhere if one not in self._visited]):
            fresh, self._visited = elsewhere, []
        self._visited += [*filter(is_looked_at, wanting), *fresh[:1]]
        return next(iter(fresh), None)


def _wants_user(watch: Watch) -> bool:
    return wants_user(shown_standing(watch), watch.unseen.has_result)
