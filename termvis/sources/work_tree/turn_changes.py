"""What has changed in one turn, and since its end. Its methods block."""

import heapq
import os
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from termvis.sources.work_tree.comparison import Change, compare
from termvis.sources.work_tree.contents import Budget, stamp_of
from termvis.sources.work_tree.repository import Repository
from termvis.sources.work_tree.snapshot import Difference, Snapshot, folder_changed_at

MAX_FILES = 1000


class Written(NamedTuple):
    change: Change
    untouched_at: float  # when it was last seen as the turn found it
    has_differed: bool  # at some look


class TurnChanges:
    """A turn is noticed late, so its own snapshot may hold its first edits. The one before it undoes those."""

    def __init__(self, repository: Repository, now: float, before: "TurnChanges | None" = None) -> None:
        self.repository, self.looked_at = repository, now
        self.written: dict[bytes, Written] = {}
        self.is_cut = False
        self._early: list[Difference] = []
        self._later: dict[bytes, Change] = {}
        if before and not before.written and before.snapshot.still_holds():
            self.snapshot: Snapshot = before.snapshot
        else:
            self.snapshot = Snapshot(repository, now, before.snapshot if before else None, Budget())
            self._early = _newest(before._since_look()) if before else []

    def guess_start(self, since: float) -> None:
        """There was no snapshot before the turn, so what was written lately is held against the index."""
        self._early = _newest(self.snapshot.recent(since))

    def look(self, since: float, now: float) -> None:
        """`since` is the earliest that the turn can have begun."""
        found = {one.path: one for one in _newest(map(self._timed, self.snapshot.differences()))}
        early = [one for one in self._early if one.at >= since]
        for one in early:
            found[one.path] = found.get(one.path, _as_now(one))._replace(before=one.before)
        self.is_cut = len(found) > MAX_FILES or not self.snapshot.is_whole
        for path, old in self.written.items():  # such as a file that was made and then deleted
            if old.has_differed and path not in found and old.change.difference.at >= since:
                found[path] = _as_now(old.change.difference)
        self.is_cut |= len(found) > MAX_FILES
        changes = compare(_newest(found.values()), {path: old.change for path, old in self.written.items()})
        first_seen, late = self.looked_at, {one.path for one in early}
        written = {}
        for path, change in changes.items():
            old = self.written.get(path) or Written(change, since if path in late else first_seen, False)
            written[path] = Written(change, old.untouched_at, old.has_differed or change.is_real)
        self.written, self.looked_at, self._later = written, now, {}

    def look_later(self) -> None:
        self._later = compare(_newest(self._since_look()), self._later)

    @property
    def later(self) -> list[Change]:
        """What had changed, at `look_later`, since the last `look`."""
        return [change for change in self._later.values() if change.is_real]

    def _timed(self, one: Difference) -> Difference:
        """A file that is older than the last look, and was not there then, has come with its folder."""
        old = self.written.get(one.path)
        if (
            self.is_cut
            or not one.stamp
            or one.at >= self.looked_at
            or (old and old.change.difference.stamp == one.stamp)
        ):
            return one
        return one._replace(at=max(one.at, self.snapshot.moved_at(one.path)))

    def _since_look(self) -> Iterator[Difference]:
        unseen = dict(self.written)
        for one in map(self._timed, self.snapshot.differences()):
            if not (old := unseen.pop(one.path, None)):
                if not self.is_cut or one.at >= self.looked_at:
                    yield one
            elif one.stamp != old.change.difference.stamp:
                yield one._replace(before=old.change.after)
        for old in unseen.values():
            if (one := self._timed(_as_now(old.change.difference))) != old.change.difference:
                yield one._replace(before=old.change.after)


def _as_now(old: Difference) -> Difference:
    is_repository = old.path.endswith(b"/") and os.path.isdir(old.path)
    if is_repository or (stamp := stamp_of(old.path)) == old.stamp:
        return old
    return old._replace(stamp=stamp, at=stamp.ctime_ns / 1e9 if stamp else folder_changed_at(old.path))


def _newest(differences: Iterable[Difference]) -> list[Difference]:
    """One more than the limit, so that it shows when there are too many."""
    return heapq.nlargest(MAX_FILES + 1, differences, key=attrgetter("at"))
