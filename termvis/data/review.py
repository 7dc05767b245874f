"""What there is to review of a host's work. None means that it is not known.

It holds words of the user's and the host's, so it is only ever shown: it goes into no signal, frame, file or model.
"""

from dataclasses import dataclass

from termvis.data.wire import Instant, Record


@dataclass(frozen=True)
class Changes(Record):
    """In the latest turn, committed or not."""

    files: tuple[str, ...]
    added: int | None = None
    removed: int | None = None
    lines: tuple[tuple[int, int], ...] = ()  # added and removed, for each file


@dataclass(frozen=True)
class PlanProgress(Record):
    done: int
    total: int
    current: str | None = None


@dataclass(frozen=True)
class ContextUse(Record):
    tokens: int
    window: int | None = None


@dataclass(frozen=True)
class LimitUse(Record):
    used_percent: int | None = None
    resets_at: Instant | None = None


@dataclass(frozen=True)
class Review(Record):
    task: str | None = None
    reply: str | None = None  # its last sentence or question
    branch: str | None = None
    changes: Changes | None = None
    plan: PlanProgress | None = None
    context: ContextUse | None = None
    limit: LimitUse | None = None
    claim: str | None = None  # the sentence of the reply that the evidence contradicts
