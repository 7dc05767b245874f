"""Which log is this host's, where its process or a hook says so."""

from collections.abc import Generator
from math import inf

from termvis.session.report import Hint, Prompt
from termvis.sources.logs.conversation import FILE_TIME_SLACK_S, Conversation
from termvis.sources.logs.lookups import Search
from termvis.sources.logs.process import HostProcesses
from termvis.sources.logs.store import Store
from termvis.system import processes

_BY_HOOK = "a hook has named it"


class CertainTie:
    def __init__(self, store: Store, host: HostProcesses) -> None:
        self._store, self._host = store, host
        self._pid_file, self._pid, self._search = "", 0, store.log.pid_file and Search(store.log.pid_file)
        self._named: tuple[Hint, str | None] = Hint(), None
        self._hint: Hint | None = None
        self._is_outdated = False
        self._open: dict[str, Conversation] = {}
        self.named_at = inf  # since when the session has been known, which may be long before its log is written
        self.how = ""  # "" while nothing is certain

    @property
    def watched(self) -> set[str]:
        return {self._pid_file} - {""}

    def find(self, hint: Hint | None, since: float, now: float) -> Generator[None, None, str | None]:
        """The log's key. With `how` set, None means that the host has not begun to write it."""
        if session := (yield from self._session_of_process(now)):
            self.how, hint = "its process names the session", Hint(session)
        elif key := (yield from self._held_open(since, now)):
            self.how = "its process holds it open"
            return key
        else:
            if hint and hint != self._hint:
                self._hint, self._is_outdated = hint, False
            hint = None if self._is_outdated else self._hint
            self.how = _BY_HOOK if hint else ""
        self.named_at = now if hint and hint != self._named[0] else self.named_at
        if hint and (hint != self._named[0] or not self._named[1]):
            self._named = hint, self._store.of_session(hint.session_id, hint.log_path)
        return self._named[1] if hint else None

    def doubt_hook(self) -> None:
        """Not every hook names the session, so the user may have left the one that was last named."""
        self._is_outdated |= self.how == _BY_HOOK

    def _session_of_process(self, now: float) -> Generator[None, None, str]:
        if not (lookup := self._store.log.pid_file) or not self._search:
            return ""
        for pid in () if self._pid_file else self._host.pids:
            # Such a file outlives a process that is killed, and its pid is used again.
            started_at = now - processes.age(pid) - FILE_TIME_SLACK_S
            paths = self._store.matching(lookup.file, pid=str(pid))
            changed_at, path = max(((self._store.changed_at(path), path) for path in paths), default=(0.0, ""))
            if path and changed_at >= started_at:
                self._pid, self._pid_file = pid, path
                break
        if self._pid_file:
            yield from self._search.update(self._pid_file)
        said = self._search.match.groupdict() if self._search.match else {}
        start = processes.start_ticks(self._pid) if said.get("start") else ""
        return "" if start and start != said["start"] else said.get("session") or ""

    def _held_open(self, since: float, now: float) -> Generator[None, None, str | None]:
        """It keeps earlier logs open too, and its subagents'. The current one has had the latest prompt."""
        if not self._store.log.holds_log_open:
            return None
        held = (list(filter(self._store.holds, processes.open_files(pid))) for pid in self._host.pids)
        keys = next(filter(None, held), list(self._open))  # a host that has ended holds nothing
        if len(keys) == 1 and not self._open.keys() - keys:
            self._open.setdefault(keys[0], Conversation(self._store, keys[0], since, self._host.folder))
            return keys[0]
        self._open = {key: self._open.get(key) or Conversation(self._store, key, since, "") for key in keys}
        for one in self._open.values():
            if not one.reader.is_subagent:
                yield from one.read(now)
                one.held = [report for report in one.take(len(one.held)) if isinstance(report.news, Prompt)][-1:]
        ranked = [
            (one.held[-1].at if one.held else 0.0, self._store.changed_at(key), key)
            for key, one in self._open.items()
            if not one.reader.is_subagent
        ]
        return max(ranked)[2] if ranked else None
