"""Failures that come back, and what happened before they passed."""

import os
from collections import deque
from dataclasses import dataclass, field, replace

from termvis.memory import admission, records
from termvis.memory.database import Database
from termvis.memory.fingerprint import answers, fingerprint, is_named, is_similar, subject
from termvis.memory.happenings import Happening, story
from termvis.memory.records import Failure, Recollection, Record
from termvis.soul_bios.frame import Fact

FILES_NAMED = 4


@dataclass
class Streak:
    """One failure in one session, from its first run until it passes."""

    earlier: list[Record]  # what was remembered of it before this streak
    files: deque[str] = field(default_factory=lambda: deque(maxlen=FILES_NAMED))

    def edited(self, file: str) -> None:
        if (name := os.path.basename(file)) in self.files:
            self.files.remove(name)
        self.files.append(name)


Streaks = dict[str, Streak]  # by record


def note_failure(database: Database, streaks: Streaks, seen: Happening, now: float) -> tuple[str, Streak]:
    """The id of its record, and the streak that it begins or goes on with."""
    failure = Failure(seen.command, seen.runner, seen.text, fingerprint(seen.command, seen.runner, seen.text))
    named = is_named(seen.text)
    if not (same := _same(database, failure)):
        importance = 0.8 if named else 0.5 if seen.is_check else 0.2
        record = records.new(story(failure), "quarantine", now, importance, ("failure",))
        record = replace(record, failure=failure, confidence=0.9 if named else 0.4, source_signal_id=seen.signal_id)
        return admission.admit(database, record, now).id, Streak([])
    record, failure = max(same, key=lambda pair: (pair[0].id in streaks, pair[1].passed, pair[0].happened_at))
    streak = streaks.get(record.id)
    if streak is None or not failure.failing:
        streak = Streak([one for one, _ in same if named and not records.has_faded(one, now)])
        failure = replace(failure, times=failure.times + 1, failing=True)
        # A stray command that often fails must not grow into the strongest memory.
        record = replace(records.strengthened(record, now) if named else record, condensed=False)
    # The next success is compared with the command that failed last.
    _update(database, record, replace(failure, command=seen.command), now)
    return record.id, streak


def recollection(streak: Streak, now: float) -> Recollection | None:
    """One failure has several records where work trees had a memory each."""
    earlier = sorted(streak.earlier, key=lambda record: record.happened_at, reverse=True)
    if not (known := [record.failure for record in earlier if record.failure]):
        return None
    values: dict[str, str | int | float] = {
        "secondsAgo": max(0, round(now - earlier[0].happened_at)),
        "times": sum(failure.times for failure in known),
        "passed": int(any(failure.passed for failure in known)),
        "changed": next((failure.changed for failure in known if failure.changed), ""),
    }
    return Recollection(Fact("seenBefore", now, values), tuple(record.id for record in earlier))


def answered(database: Database, seen: Happening) -> list[tuple[Record, Failure]]:
    return [
        (record, failure)
        for record in database.failing()
        if (failure := record.failure) and answers(seen.command, seen.runner, failure)
    ]


def note_success(database: Database, streaks: Streaks, seen: Happening, now: float) -> list[str]:
    """The ids of the records that it fixes."""
    fixed = answered(database, seen)
    for record, failure in fixed:
        # Only a session that saw it fail knows what was edited since. With no edit, the last known fix stands.
        streak = streaks.get(record.id)
        changed = ", ".join(streak.files) if streak and streak.files else failure.changed
        importance = record.importance if failure.passed else min(1.0, record.importance + 0.1)
        failure = replace(failure, failing=False, passed=True, changed=changed)
        if records.has_faded(record, now) and not streak:  # a pass alone is no reason to bring it back
            database.put(replace(record, text=story(failure), failure=failure))
        else:
            _update(database, replace(record, importance=importance, condensed=False), failure, now)
    return [record.id for record, _ in fixed]


def _update(database: Database, record: Record, failure: Failure, now: float) -> None:
    happened_at = now if failure.failing else record.happened_at
    record = replace(record, last_accessed=max(now, record.last_accessed), neglected=False)
    database.put(replace(record, text=story(failure), failure=failure, happened_at=happened_at))


def _same(database: Database, failure: Failure) -> list[tuple[Record, Failure]]:
    """Faded ones too: the clock may be wrong, and a second record would stand in front of the known fix."""
    known = [(record, record.failure) for record in database.about(subject(failure)) if record.failure]
    same = [pair for pair in known if pair[1].fingerprint == failure.fingerprint]
    return same or [pair for pair in known if is_similar(failure, pair[1])]
