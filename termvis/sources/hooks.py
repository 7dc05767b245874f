"""What a hook's payload says, and whether it is really about the pane that it names."""

import json
from collections.abc import Collection
from typing import Any

from termvis.hosts.profile import Profile
from termvis.hosts.recognise import recognise
from termvis.hosts.tables import compiled
from termvis.sources.screen.transcript import Entry
from termvis.system.processes import Processes

#: Of a long output, this much of each end is read. Summaries and exit codes stand there.
_ENDS = 32_000


def entry(profile: Profile, payload: object) -> Entry | None:
    """By the first rule that fits."""
    for rule in profile.hooks:
        if all(compiled(pattern).search(_field(payload, path)) for path, pattern in rule.match.items()):
            parts: dict[str, str] = {name: _fields(payload, paths) for name, paths in (rule.fields or {}).items()}
            stated = compiled(rule.exit_pattern).search(parts.get("output", "")) if rule.exit_pattern else None
            if stated and stated.lastindex:
                parts["exit"] = stated[1] or ""
            return Entry.of(rule.kind, rule.status, parts)
    return None


def is_from_pane(sender: int, pane: int, other_panes: Collection[int], profile: Profile, processes: Processes) -> bool:
    """$TMUX_PANE is inherited, so it can be wrong. The panes are given by their processes."""
    ancestry = list(processes.ancestry(sender))
    if any(pid in other_panes for pid in ancestry):
        return False
    if pane not in ancestry:
        return profile.shared_daemon is None
    chain = [processes.arguments(pid) for pid in ancestry[: ancestry.index(pane) + 1]]
    if profile.shared_daemon and any(compiled(profile.shared_daemon).search(" ".join(one[:4])) for one in chain):
        return False
    # A host that one of the pane's own tools started: the host's processes come twice, with others between.
    is_host = "".join("h" if recognise(arguments, [profile]) else " " for arguments in chain)
    return len(is_host.split()) <= 1


def _fields(payload: object, paths: str) -> str:
    return "\n".join(_field(payload, path) for path in paths.split())


def _field(payload: Any, path: str) -> str:
    for key in path.split("."):
        payload = payload.get(key) if isinstance(payload, dict) else None
    text = "" if payload is None else payload if isinstance(payload, str) else json.dumps(payload)
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"
