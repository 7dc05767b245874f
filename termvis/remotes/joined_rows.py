"""The rows of the joined list: what they are called, how they are ordered, and what is left of one that is old."""

from collections.abc import Iterable

from termvis.data.wire import Json
from termvis.soul_bios.context import HostContext, Verdict
from termvis.soul_bios.listed_host import listed_host
from termvis.soul_bios.standing import Standing, marked_standing, wants_user

#: The `state` of a row whose server cannot be reached, or has not answered yet.
UNREACHABLE, CONNECTING = "unreachable", "connecting"
_MARKS = [one.value for one in Standing]
GOOD_NEWS = (Verdict.PASSED, Verdict.ANSWERED)

#: A server's id and a pane's.
Key = tuple[str, str]


def key(row: Json) -> Key:
    return row["serverId"], row["pane"]


def label(row: Json) -> str:
    """As `-t` takes it."""
    return f"{row['server']}:{row['pane']}" if row["pane"] else str(row["server"])


def context(row: Json) -> HostContext:
    return listed_host(row, is_finishing=row["isFinishing"])


def with_mark(row: Json) -> Json:
    """By our own rules, and not by the other side's word."""
    stands = marked_standing(context(row), row["unseen"])
    return row | {"mark": stands.value if stands else "", "wantsYou": wants_user(stands, row["unseen"])}


def as_old(row: Json, problem: str) -> Json:
    """It has no state and no verdict. Only bad news is kept, under other keys. With no `problem`, it is connecting."""
    if row.get("isOld"):
        return row
    last = {"lastState": row["state"], "lastVerdict": None if row["verdict"] in GOOD_NEWS else row["verdict"]}
    unknown = dict.fromkeys(("verdict", "reason", "reply", "claim", "hazard", "plan", "failing", "changes"))
    nothing = {"subjects": [], "flags": [], "fileLines": [], "counts": {}, "flagDetails": {}, "mark": "", "mood": ""}
    state = {"state": UNREACHABLE if problem else CONNECTING, "detail": problem, "isOld": True}
    return row | last | unknown | nothing | state | dict.fromkeys(("unseen", "wantsYou", "isFinishing"), False)


def in_order(rows: Iterable[Json]) -> list[Json]:
    """As on one server, with the old ones last."""
    return sorted(
        rows, key=lambda row: (_MARKS.index(row["mark"]), row["since"]) if row["wantsYou"] else (99 + row["isOld"], "")
    )
