"""How records enter a layer, move on and leave."""

import re
from dataclasses import replace

from termvis.memory.database import Database
from termvis.memory.fingerprint import steady
from termvis.memory.records import DAY, LIMITS, QUARANTINE_S, Record, has_faded, strengthened

DUPLICATE = 0.92
CONTRADICTION = 0.7
CONFLICT_WINDOW_S = 30 * DAY
_NEGATION = r"(?i)\b(?:not|no|never|cannot|without)\b|n['’]t\b|[不没沒未无無]|ない|ません|なかった"


def admit(database: Database, record: Record, now: float) -> Record:
    """The record as it is kept, which for a semantic duplicate is the earlier one in the newer words."""
    if record.layer == "semantic":
        twin, opposites = _conflicts(database, record, now)
        if twin:
            database.put(twin := replace(strengthened(twin, now), text=record.text, happened_at=now))
            return twin
        for other in opposites:  # the newer word stands
            confidence, conflicts = max(0.0, other.confidence - 0.2), (*other.conflicts[-7:], record.id)
            database.put(replace(other, confidence=confidence, conflicts=conflicts))
        record = replace(record, conflicts=tuple(other.id for other in opposites[:8]))
    if (excess := database.count(record.layer) + 1 - LIMITS[record.layer]) > 0:
        if record.layer == "quarantine":  # a busy ten minutes must not cost a failure
            for oldest in sorted(database.records("quarantine"), key=_age)[:excess]:
                _promote(database, oldest, now)
        else:  # one for one, so that a layer which a merge has overfilled keeps its size
            database.remove(database.weakest(record.layer, now))
    database.put(record)
    return record


def due(database: Database, now: float) -> list[Record]:
    # A record from the future was made before the clock was set back, and would otherwise wait until then.
    return database.made_outside("quarantine", now - QUARANTINE_S, now + QUARANTINE_S)


def promote_due(database: Database, now: float) -> None:
    """Each is judged as of the moment it was due, so it does not matter how late this runs."""
    for record in sorted(due(database, now), key=_age):
        _promote(database, record, record.created_at + QUARANTINE_S)


def _promote(database: Database, record: Record, now: float) -> None:
    record = replace(record, layer="episodic")
    # Failures are told apart by fingerprint: the texts of two different ones can be almost the same.
    twin, opposites = (None, []) if record.failure else _conflicts(database, record, now)
    if twin:
        database.put(replace(strengthened(twin, now), happened_at=max(twin.happened_at, record.happened_at)))
    if twin or opposites:
        database.remove(record.id)
    else:
        admit(database, record, now)


def _conflicts(database: Database, record: Record, now: float) -> tuple[Record | None, list[Record]]:
    """Its duplicate, and the records that it contradicts."""
    twin, opposites = None, []
    for key, cosine in sorted(database.alike(record.text, CONTRADICTION).items(), key=lambda item: item[1]):
        other = database.get(key)
        if other is None or key == record.id or other.layer != record.layer or other.failure:
            continue
        if has_faded(other, now) or now - other.happened_at > CONFLICT_WINDOW_S:
            continue
        if record.source_signal_id is not None:
            # What was seen to happen contradicts nothing, and `rm -r a` is no duplicate of `rm -r b`.
            twin = other if steady(other.text) == steady(record.text) else twin
        elif bool(re.search(_NEGATION, other.text)) != bool(re.search(_NEGATION, record.text)):
            opposites.append(other)
        elif cosine >= DUPLICATE:
            twin = other
    return twin, opposites


def _age(record: Record) -> tuple[float, str]:
    return record.created_at, record.text
