"""A row of a list of hosts, as `status --json` prints it, back as a HostContext."""

from typing import Any

from termvis.soul_bios.context import Flag, HostContext, State, Verdict


def listed_host(row: dict[str, Any], **more: Any) -> HostContext:
    """What says how it stands. `more` has any further fields."""
    return HostContext(
        name=row["name"],
        state=State(row["state"]),
        detail=row["detail"],
        verdict=row["verdict"] and Verdict(row["verdict"]),
        reason=row["reason"],
        subjects=tuple(row["subjects"]),
        flags=tuple(map(Flag, row["flags"])),
        failing=tuple(row["failing"] or ()),
        **more,
    )
