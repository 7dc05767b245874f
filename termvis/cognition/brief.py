"""What a model is told about a moment: redacted excerpts and outlines of commands, never a screen or a prompt."""

import time
from collections.abc import Iterable, Sequence

from termvis.cognition.occasions import Occasion
from termvis.data.text import excerpt
from termvis.data.wire import Json
from termvis.memory import Hit
from termvis.memory.commands import outline
from termvis.memory.happenings import ABOUT_A_COMMAND
from termvis.soul_bios.context import HostContext
from termvis.soul_bios.frame import Fact
from termvis.soul_bios.perception import own_name
from termvis.soul_bios.signals import SignalEvent

_KEYS = ("command", "runner", "passed", "failed", "errors", "exitCode", "text", "file", "seconds")


def brief(
    occasion: Occasion,
    host: HostContext,
    recent: Iterable[SignalEvent],
    memories: Sequence[Hit],
    seen_before: Fact | None,
    now: float,
) -> Json:
    known = {"hazard": occasion.hazard, "failuresBefore": occasion.failures_before}
    return {
        "occasion": occasion.reason,
        "now": _when(now),
        "host": {"name": excerpt(host.name), "state": host.state.value, "sandbox": host.sandbox},
        "event": told(occasion.signal) | {key: value for key, value in known.items() if value},
        "seenBefore": seen_before and seen_before.values,
        "lately": [told(signal) for signal in recent if signal.id != occasion.signal.id],
        "memories": [{"id": hit.id, "when": _when(hit.created_at), "text": excerpt(hit.text, 300)} for hit in memories],
    }


def told(signal: SignalEvent) -> Json:
    """What a client sends as the text of a `user.` signal is what the user typed."""
    payload = {} if signal.kind.startswith("user.") else signal.payload
    values = {key: payload[key] for key in _KEYS if isinstance(payload.get(key), str | int | float)}
    commands = ("command", "text") if own_name(signal.kind) in ABOUT_A_COMMAND else ("command",)
    return {"kind": excerpt(signal.kind)} | {
        key: (outline if key in commands else excerpt)(value) if isinstance(value, str) else value
        for key, value in values.items()
    }


def _when(instant: float) -> str:
    return time.strftime("%A %F %H:%M", time.localtime(instant))
