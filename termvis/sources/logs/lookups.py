"""The small files beside a log."""

import re
from collections.abc import Iterator

from termvis.hosts.log_rules import Lookup
from termvis.sources.logs import files

_CHUNK = 1 << 16
#: Of a file that has grown larger than this, only the end is searched.
_SEARCHED = 1 << 20


class Search:
    """The last match in a file, which may be appended to, or written again in place."""

    def __init__(self, lookup: Lookup, session: str = "") -> None:
        self._pattern = re.compile(lookup.pattern.replace("{session}", re.escape(session)), re.MULTILINE)
        self._stamp: tuple[int, int, float] | None = None
        self.match: re.Match[str] | None = None

    def update(self, path: str) -> Iterator[None]:
        """A file that is caught empty leaves the last good match."""
        stamp, earlier = files.stamp(path), self._stamp
        self._stamp = stamp
        if stamp is None or stamp == earlier:
            return
        size = stamp[1]
        searched = earlier[1] if earlier and earlier[0] == stamp[0] and earlier[1] < size else 0
        # From the end, in pieces that overlap, as far as the first that has a match.
        for end in range(size, max(searched, size - _SEARCHED), -_CHUNK // 2):
            text = files.piece(path, max(0, end - _CHUNK), min(end, _CHUNK)).decode(errors="replace")
            if found := list(self._pattern.finditer(text if end == size else text.rpartition("\n")[0])):
                self.match = found[-1]
                return
            yield
