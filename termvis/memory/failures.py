"""Failures that come back, and what happened before they passed."""

import os
from collections import deque
from dataclasses import dataclass, field, replace

from termvis.memory import admission, records
from termvis.memory.fingerprint import answers, fingerprint, is_named, is_similar
from termvis.memory.happenings import Happening, story
from termvis.memory.records import Failure, Recollection, Record
from termvis.memory.store import Store
from termvis.soul_bios.frame import Fact

FILES_NAMED = 4


@dataclass
class Streak:
    """One failure in one session, from its first run until it passes."""

    earlier: Record | None  # as it was before this streak
    files: deque[str] = field(default_factory=lambda: deque(maxlen=FILES_NAMED))

    def edited(self, file: str) -> None:
        if (name := os.path.basename(file)) in self.files:
            self.files.remove(name)
        self.files.append(name)


Streaks = dict[str, Streak]  # by record


def note_failure(store: Store, streaks: Streaks, seen: Happening, now: float) -> Recollection | None:
    failure = Failure(seen.command, seen.runner, seen.text, fingerprint(seen.command, seen.runner, seen.text))
    named = is_named(seen.text)
    record = _same(store, failure, now)
    if record is None or record.failure is None:
        importance = 0.8 if named else 0.5 if seen.is_check else 0.2
        record = records.new(story(failure), "quarantine", now, importance, ("failure",))
        record = replace(record, failure=failure, confidence=0.9 if named else 0.4, source_signal_id=seen.signal_id)
        streaks[admission.admit(store, record, now).id] = Streak(None)
    else:
        failure = record.failure
        if record.id not in streaks or not failure.failing:
            streaks[record.id] = Streak(record)
            failure = replace(failure, times=failure.times + 1, failing=True)
            # A `grep` that often finds nothing must not grow into the strongest memory.
            record = replace(records.strengthened(record, now) if named else record, condensed=False)
        # The next success is compared with the command that failed last.
        _update(store, record, replace(failure, command=seen.command), now)
    for key in streaks.keys() - store.records.keys():
        del streaks[key]
    earlier = streaks[record.id].earlier
    if not named or earlier is None or earlier.failure is None:
        return None
    values: dict[str, str | int | float] = {
        "secondsAgo": max(0, round(now - earlier.happened_at)),
        "times": earlier.failure.times,
        "passed": int(earlier.failure.passed),
        "changed": earlier.failure.changed,
    }
    return Recollection(Fact("seenBefore", now, values), (record.id,))


def answered(store: Store, seen: Happening, now: float) -> list[tuple[Record, Failure]]:
    return [
        (record, failure)
        for record in store.records.values()
        if (failure := record.failure) and failure.failing
        if answers(seen.command, seen.runner, failure) and not records.has_faded(record, now)
    ]


def note_success(store: Store, streaks: Streaks, seen: Happening, now: float) -> None:
    for record, failure in answered(store, seen, now):
        # Only a session that saw it fail knows what was edited since. With no edit, the last known fix stands.
        streak = streaks.pop(record.id, None)
        changed = ", ".join(streak.files) if streak and streak.files else failure.changed
        importance = record.importance if failure.passed else min(1.0, record.importance + 0.1)
        failure = replace(failure, failing=False, passed=True, changed=changed)
        _update(store, replace(record, importance=importance, condensed=False), failure, now)


def _update(store: Store, record: Record, failure: Failure, now: float) -> None:
    happened_at = now if failure.failing else record.happened_at
    record = replace(records.aged(record, now), last_accessed=max(now, record.last_accessed), neglected=False)
    store.put(replace(record, text=story(failure), failure=failure, happened_at=happened_at))


def _same(store: Store, failure: Failure, now: float) -> Record | None:
    known = [(one, one.failure) for one in store.records.values() if one.failure and not records.has_faded(one, now)]
    same = [record for record, other in known if other.fingerprint == failure.fingerprint]
    same = same or [record for record, other in known if is_similar(failure, other)]
    return max(same, key=lambda record: record.happened_at, default=None)
