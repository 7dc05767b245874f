"""Whether files that were written have other contents than before, and by how many lines."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from termvis.sources.work_tree import contents, line_diff
from termvis.sources.work_tree.contents import ABSENT, UNKNOWN, Budget, Version
from termvis.sources.work_tree.private_index import PrivateIndex
from termvis.sources.work_tree.snapshot import Difference

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Change(NamedTuple):
    difference: Difference
    before: Version
    after: Version
    added: int = 0
    removed: int = 0

    @property
    def is_real(self) -> bool:
        """Where either side could not be read, it must be taken to be."""
        return not self.after.id or self.after.id != self.before.id


def compare(differences: Iterable[Difference], known: Mapping[bytes, Change]) -> dict[bytes, Change]:
    """What is `known` from an earlier look is not read again, and keeps its time."""
    changes, budget = dict[bytes, Change](), Budget()
    in_git: dict[PrivateIndex, list[Change]] = {}
    for one in differences:
        old = known.get(one.path)
        is_known = old and (old.difference.stamp, old.difference.before) == (one.stamp, one.before)
        if old and is_known and not (one.stamp and old.after.packed and not budget.may_keep(one.stamp.size)):
            changes[one.path] = old
            continue
        is_repository = one.stamp and one.path.endswith(b"/")
        after = UNKNOWN if is_repository else contents.read(one.path, one.stamp, one.git_index.algorithm, budget)
        changes[one.path] = change = Change(one, one.before, after)
        if change.is_real and one.before.is_in_git:
            in_git.setdefault(one.git_index, []).append(change)
        elif change.is_real:
            changes[one.path] = _counted(change)
    for index, some in in_git.items():
        changes |= {change.difference.path: _counted(change) for change in _from_git(index, some, budget)}
    return changes


def _from_git(index: PrivateIndex, changes: list[Change], budget: Budget) -> Iterable[Change]:
    """git may store a file in another form than the work tree has. We undo the two commonest, and run no filter."""
    blobs = dict(index.blobs(dict.fromkeys(change.before.id for change in changes), Budget().may_keep))
    start = len(index.repository.root.rstrip(b"/")) + 1
    has_crlf = [one.difference.path[start:] for one in changes if b"\r\n" in (one.after.text or b"")]
    sizes = index.sizes(has_crlf) if has_crlf else {}
    for change in changes:
        path, stamp, blob = change.difference.path, change.difference.stamp, blobs.get(change.before.id)
        if blob is None:
            yield change
        elif blob.startswith(_LFS_POINTER) and stamp and not (change.after.text or b"").startswith(_LFS_POINTER):
            is_same = change.after.id and budget.may_hash(stamp.size) and contents.lfs_pointer(path, stamp.size) in blob
            yield change._replace(before=change.after if is_same else UNKNOWN)
        else:
            if sizes.get(path[start:]) == len(blob) + blob.count(b"\n"):
                blob = blob.replace(b"\n", b"\r\n")
            yield change._replace(before=contents.of_text(blob, index.algorithm))


def _counted(change: Change) -> Change:
    if change.before is ABSENT or change.after is ABSENT:
        return change._replace(added=change.after.lines, removed=change.before.lines)
    old, new = change.before.text, change.after.text
    if old is None or new is None:
        return change
    found = line_diff.replacements(line_diff.lines(old), line_diff.lines(new))
    return change._replace(added=sum(len(one.new) for one in found), removed=sum(len(one.old) for one in found))
