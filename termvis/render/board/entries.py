"""The rows of `host.subscribe` as the board's entries, in the board's order."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from termvis.data.review import Changes, ContextUse, LimitUse, PlanProgress, Review
from termvis.data.wire import Json
from termvis.soul_bios.context import Flag, HostContext, State, Verdict
from termvis.soul_bios.listed_host import listed_host
from termvis.soul_bios.standing import Standing, standing

_ORDER = list(Standing)


class Old(NamedTuple):
    """Of a host whose server is out of reach. It has no state and no verdict."""

    problem: str  # empty while the first try goes on
    state: State | None  # when last heard of; None in the row that stands for a whole server
    verdict: Verdict | None  # never good news


class Entry(NamedTuple):
    pane: str  # as `-t` takes it: %3, or box:%3 on another server
    place: str  # session and window: work:2
    project: str
    host: HostContext
    review: Review
    wants_user: bool  # it waits for them, or has a result that they have not seen
    counts: Mapping[str, int]  # of the pass
    hazard: str | None  # of the command that waits for approval
    flag_details: Mapping[str, str]
    server: str = ""  # empty where there is only one
    is_here: bool = True
    old: Old | None = None

    @property
    def standing(self) -> Standing:
        return standing(self.host)

    @property
    def is_contradicted(self) -> bool:
        return self.standing is Standing.BAD and Flag.CONTRADICTED in self.host.flags

    def age(self, now: float) -> float:
        return now - (self.host.since or now)


def from_rows(rows: Iterable[Json]) -> list[Entry]:
    """Those that want the user, in the order of `jump`; then the rest by how they stand, and the old ones last."""
    return sorted(map(_entry, rows), key=lambda one: (bool(one.old), not one.wants_user, _ORDER.index(one.standing)))


def _entry(row: Json) -> Entry:
    old = _old(row) if row.get("isOld") else None
    shown = row | {"state": State.IDLE} if old else row
    host = listed_host(shown, since=_instant(row["since"]), lost=tuple(row["lost"]))
    return Entry(
        row.get("target") or row["pane"], row["window"], row["project"] or row.get("server", ""), host, _review(row),
        row["wantsYou"], row["counts"], row["hazard"], row["flagDetails"], row.get("server", ""),
        row.get("isHere", True), old,
    )  # fmt: skip


def _old(row: Json) -> Old:
    state = State(row["lastState"]) if row["pane"] else None
    return Old(row["detail"], state, row["lastVerdict"] and Verdict(row["lastVerdict"]))


def _review(row: Json) -> Review:
    changes, plan, context, limit = row["changes"], row["plan"], row["context"], row["limit"]
    lines = tuple(map(tuple, row["fileLines"]))
    return Review(
        task=row["task"],
        reply=row["reply"],
        claim=row["claim"],
        branch=row["branch"],
        changes=changes and Changes(tuple(changes["files"]), changes["added"], changes["removed"], lines),
        plan=plan and PlanProgress(**plan),
        context=context and ContextUse(**context),
        limit=limit and LimitUse(limit["usedPercent"], limit["resetsAt"] and _instant(limit["resetsAt"])),
    )


def _instant(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()
