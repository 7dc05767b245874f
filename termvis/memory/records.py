"""A record, and how it strengthens and fades."""

import os
from dataclasses import dataclass, replace
from math import exp
from typing import Literal, NamedTuple

from termvis.checks.selection import Kind
from termvis.data import wire
from termvis.soul_bios.frame import Fact

Layer = Literal["quarantine", "episodic", "semantic", "reflective"]

DAY = 86400.0
WORKING_LIMIT = 20
LIMITS: dict[Layer, int] = {"quarantine": 32, "episodic": 1000, "semantic": 200, "reflective": 64}
TEXT_LIMIT = 2000
QUARANTINE_S = 600.0
FADED = 0.05
NEGLECT_S = 30 * DAY
FULL_STRENGTH = 60.0
_FIRST_STRENGTH: dict[Layer, float] = {"quarantine": 15.0, "episodic": 15.0, "semantic": 30.0, "reflective": 30.0}


@dataclass(frozen=True, slots=True)
class Check(wire.Record):
    """What ran when a failure was last seen. See `checks.run.Run`."""

    kind: Kind
    test: str
    counts: dict[str, int]
    stopped_early: bool
    selection: list[list[str | list[str]]]


@dataclass(frozen=True, slots=True)
class Failure(wire.Record):
    """One failure, however often it came back."""

    command: str
    runner: str
    culprit: str
    fingerprint: str
    times: int = 1  # streaks, not runs
    failing: bool = True
    passed: bool = False  # ever
    changed: str = ""
    check: Check | None = None


@dataclass(frozen=True, slots=True)
class Record(wire.Record):
    id: str
    layer: Layer
    text: str
    created_at: float
    happened_at: float  # most lately
    last_accessed: float
    importance: float
    strength: float
    confidence: float = 0.7
    access_count: int = 0
    tags: tuple[str, ...] = ()
    neglected: bool = False  # its importance is already lowered for lying untouched
    condensed: bool = False
    conflicts: tuple[str, ...] = ()  # the records that contradict it
    source_signal_id: str | None = None
    failure: Failure | None = None


class Hit(NamedTuple):
    id: str
    text: str
    score: float
    layer: Layer
    created_at: float


class Recollection(NamedTuple):
    fact: Fact
    refs: tuple[str, ...]


def new(text: str, layer: Layer, now: float, importance: float, tags: tuple[str, ...]) -> Record:
    importance = min(1.0, max(0.01, importance))
    return Record(os.urandom(8).hex(), layer, text, now, now, now, importance, _FIRST_STRENGTH[layer], tags=tags)


def retention(record: Record, now: float) -> float:
    """Never stored, so that a clock that is wrong for a while does no lasting harm."""
    unused, importance = max(0.0, now - record.last_accessed), record.importance
    if unused >= NEGLECT_S and record.access_count < 2 and not record.neglected:
        importance = max(0.01, importance - 0.02)
    return exp(-unused / (record.strength * importance * DAY))


def has_faded(record: Record, now: float) -> bool:
    return record.layer != "reflective" and retention(record, now) < FADED


def strengthened(record: Record, now: float) -> Record:
    return replace(
        record,
        last_accessed=max(now, record.last_accessed),
        access_count=record.access_count + 1,
        importance=min(1.0, record.importance + 0.05),
        strength=record.strength + (FULL_STRENGTH - record.strength) / 5,
        neglected=False,
    )


def exported(record: Record) -> wire.Json:
    """For other programs: times are in epoch milliseconds."""
    data = wire.encode(record)
    return data | {key: round(data[key] * 1000) for key in ("createdAt", "happenedAt", "lastAccessed")}
