"""The other hosts in a work tree as a source: each tells the rest of its edits, and of a switch of the branch."""

import asyncio
import os
from typing import ClassVar

from termvis.data import shell
from termvis.session.happening import Happening
from termvis.session.report import Edit, Neighbour, Report, Source
from termvis.sources.source import LiveSource, Subject

NEIGHBOUR = Source("neighbour", rank=0, is_exact=False)


class NeighbourSource(LiveSource):
    name = "what the other hosts do"
    _by_root: ClassVar[dict[str, set["NeighbourSource"]]] = {}
    _root = ""
    _told: frozenset[int] = frozenset()

    def follow(self, subject: Subject) -> None:
        session = subject.session
        folder = session.folder or subject.folder
        if (root := session.details.root or folder) != self._root:
            self.close()
            self._root = root
            self._by_root.setdefault(root, set()).add(self)
        happenings = [step.happening for step in session.turn.steps] if session.turn else []
        done = {one.number: one for one in happenings if one.ended_run or isinstance(one.news, Edit)}
        fresh, self._told = done.keys() - self._told, frozenset(done)
        for other in self._by_root[root] - {self}:
            paths = (self._path(done[number], folder) for number in fresh)
            news = [Neighbour(subject.profile.name, path, root) for path in paths if path is not None]
            if reports := [Report(NEIGHBOUR, self._clock(), one) for one in news]:
                asyncio.get_running_loop().call_soon(other._deliver, reports)

    def close(self) -> None:
        self._by_root.get(self._root, set()).discard(self)
        if not self._by_root.get(self._root):
            self._by_root.pop(self._root, None)

    def _path(self, happening: Happening, folder: str) -> str | None:
        """From the root of the work tree; "" for a command that may have switched the branch."""
        if isinstance(happening.news, Edit):
            return os.path.relpath(os.path.join(folder, happening.news.path), self._root)
        return "" if happening.run and _switches_branch(happening.run.command) else None


def _switches_branch(command: str) -> bool:
    lines = ([word.value for word in simple.words] for simple in shell.split(command))
    return any(words[:1] in (["git"], ["gh"]) and {"checkout", "switch"} & set(words) for words in lines)
