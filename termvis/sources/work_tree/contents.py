"""What is known of one file's contents. They are kept in RAM only, and within a budget."""

import hashlib
import os
import stat
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from termvis.sources.work_tree.repository import open_regular

MAX_TEXT_BYTES = 1 << 20
#: git takes a file for binary if it has a NUL this early.
_BINARY_PROBE = 8000
_CHUNK = 1 << 16


class Stamp(NamedTuple):
    """It changes whenever the contents do. Unlike the mtime, the ctime cannot be set."""

    ctime_ns: int
    mtime_ns: int
    inode: int
    size: int


class Version(NamedTuple):
    id: bytes = b""  # as git would name the blob; empty if the file was not read
    packed: bytes | None = None  # the text, if it is kept
    lines: int = 0
    is_binary: bool = False
    is_in_git: bool = False  # only the id is known so far, and git has the rest

    @property
    def text(self) -> bytes | None:
        return None if self.packed is None else zlib.decompress(self.packed)


UNKNOWN = Version()
ABSENT = Version(b"absent", zlib.compress(b""))


@dataclass
class Budget:
    """For one look at the tree."""

    hashed: int = 64 << 20
    kept: int = 4 << 20  # before it is packed
    repositories: int = 32  # within the host's own

    def may_enter(self) -> bool:
        self.repositories -= 1
        return self.repositories >= 0

    def may_hash(self, size: int) -> bool:
        fits = size <= self.hashed
        self.hashed -= size * fits
        return fits

    def may_keep(self, size: int) -> bool:
        fits = size <= min(self.kept, MAX_TEXT_BYTES)
        self.kept -= size * fits
        return fits


def stamp_of(path: bytes) -> Stamp | None:
    """None where there is no file or link."""
    try:
        found = os.lstat(path)
    except OSError:  # it has gone, or its folder has become a file, a loop of links or closed to us
        return None
    if stat.S_ISDIR(found.st_mode):
        return None
    return tuple.__new__(Stamp, (found.st_ctime_ns, found.st_mtime_ns, found.st_ino, found.st_size))  # twice as quick


def read(path: bytes, stamp: Stamp | None, algorithm: str, budget: Budget) -> Version:
    """A link's contents are its target's name. Nothing is read through a link, which could lead out of the tree."""
    if stamp is None or os.path.realpath(folder := os.path.dirname(path)) != folder:
        return ABSENT
    if not budget.may_hash(stamp.size):
        return UNKNOWN
    try:
        if os.path.islink(path):
            return of_text(os.readlink(path), algorithm)
        if not (file := open_regular(path, os.O_NOFOLLOW)):
            return UNKNOWN
        with file:
            chunks = (file.read(_CHUNK) for _ in range(0, stamp.size, _CHUNK))
            return _version(chunks, stamp.size, algorithm, budget)
    except OSError:  # closed to us, or replaced just now
        return UNKNOWN


def of_text(text: bytes, algorithm: str) -> Version:
    return _version([text], len(text), algorithm, Budget())


def lfs_pointer(path: bytes, size: int) -> bytes:
    """The lines by which Git LFS would stand in for this file."""
    digest = hashlib.sha256()
    if file := open_regular(path, os.O_NOFOLLOW):
        with file:
            for _ in range(0, size, _CHUNK):
                digest.update(file.read(_CHUNK))
    return f"\noid sha256:{digest.hexdigest()}\nsize {size}\n".encode()


def _version(chunks: Iterable[bytes], size: int, algorithm: str, budget: Budget) -> Version:
    digest, lines, kept, last = hashlib.new(algorithm, b"blob %d\0" % size), 0, [], b""
    is_binary, is_kept = False, size == 0
    for chunk in chunks:
        if not last:
            is_binary = b"\0" in chunk[:_BINARY_PROBE]
            is_kept = not is_binary and budget.may_keep(size)
        digest.update(chunk)
        lines += 0 if is_binary else chunk.count(b"\n")
        kept += [chunk] * is_kept
        last = chunk[-1:] or last
    lines += not is_binary and last not in (b"", b"\n")
    return Version(digest.hexdigest().encode(), zlib.compress(b"".join(kept), 1) if is_kept else None, lines, is_binary)
