"""One session's log, with those of its subagents, followed from a moment on."""

import os
from collections.abc import Generator, Iterator
from math import inf

from termvis.hosts.log_rules import Lookup
from termvis.session.report import Command, Context, Edit, Folder, Plan, Prompt, Quota, Report, Title
from termvis.sources.logs import fields, files
from termvis.sources.logs.lookups import Search
from termvis.sources.logs.reader import LOG, Reader, plan
from termvis.sources.logs.store import Cursor, Store

#: How far from its end a log is opened, in bytes. The next is tried while that is not far enough.
LOOK_BACK = (1 << 18, 1 << 21, 1 << 24)
#: What waits to be delivered is dropped when its text has grown past this.
MAX_HELD = 1 << 22
#: A file's time comes from a coarser clock than a record's.
FILE_TIME_SLACK_S = 1.0
_STANDING = (Title, Context, Quota, Folder)


class Conversation:
    """Its methods that read are generators, and yield wherever the caller may pause."""

    def __init__(self, store: Store, key: str, since: float, folder: str) -> None:
        self.key, self.since, self._store, self._folder = key, since, store, folder
        self.held: list[Report] = []  # news, in order
        self.standing: dict[type, Report] = {}  # the latest title and figures from before that
        self.past_at = inf  # of the earliest work that is not news
        self.latest_past_at = -inf
        self.earlier_prompt_at = -inf  # of the last prompt that is not news
        self.reaches_back = False  # as far as `since`
        self.reader = self._new_reader()
        self._cursor: Cursor | None = None
        self._subagents: dict[str, tuple[Cursor, Reader]] = {}
        self._found: set[str] = set()
        self._gap, self._held_size = "", 0
        self._searches: dict[Lookup, Search] = {}
        self._title, self._plan = "", Plan(())
        self._plan_stamp: object = None

    @property
    def watched(self) -> set[str]:
        return {self._store.watched(key) for key in (self.key, *self._subagents)}

    @property
    def session(self) -> str:
        """Its id; or else the end of the file's name, which is the id or the start of it."""
        return self.reader.session or os.path.splitext(self.key)[0].rpartition("-")[2]

    def project_folder(self) -> Generator[None, None, str]:
        """Empty if it is not known."""
        return self.reader.folder or (yield from self._look_up(self._store.log.folder))

    def read(self, now: float) -> Iterator[None]:
        if self._cursor:
            yield from self._read(self._cursor, self.reader)
        else:
            yield from self._open()
        self._add(self.reader.settle(now))

    def read_beside(self, now: float) -> Iterator[None]:
        """Its subagents, and the title and plan that other files hold."""
        count = len(self.held)
        yield from self._find_subagents()
        for cursor, reader in list(self._subagents.values()):
            yield from self._read(cursor, reader)
        if len(self.held) > count:
            self.held.sort(key=lambda report: report.at)
        log = self._store.log
        if (title := (yield from self._look_up(log.title))) != self._title:
            self._title, self.standing[Title] = title, Report(LOG, now, Title(title))
        if log.plan and (path := self._beside(log.plan)):
            self._read_plan(path, log.plan.query)

    def skip_to(self, index: int) -> None:
        """What is held before that place is history after all."""
        skipped, self.held = self.held[:index], self.held[index:]
        self.since = self.held[0].at if self.held else self.since
        self._held_size = sum(map(_size, self.held))
        for report in skipped:
            self._pass_over(report)

    def take(self, count: int) -> list[Report]:
        taken, self.held = [*self.standing.values(), *self.held[:count]], self.held[count:]
        self.standing, self._held_size = {}, sum(map(_size, self.held))
        return taken

    def take_gap(self) -> str:
        """Why something that may matter was lost since the last call."""
        gap, self._gap = self._gap, ""
        return gap

    def _open(self) -> Iterator[None]:
        is_quiet = self._store.changed_at(self.key) < self.since - FILE_TIME_SLACK_S
        for back in LOOK_BACK:
            cursor, self.reader = self._store.cursor(self.key, back), self._new_reader()
            self.held, self._gap, self._held_size, self.past_at = [], "", 0, inf
            self.reaches_back = cursor.is_from_start or is_quiet
            if not cursor.is_from_start:
                for report in self.reader.read(cursor.first()):
                    self._pass_over(report)
                self.past_at, self.reader.at, self.reader.gap = self.reader.at, 0.0, None
            yield from self._read(cursor, self.reader)
            if self.reaches_back and (Context in self.standing or cursor.is_from_start or back > LOOK_BACK[0]):
                break
        self._cursor, self.past_at = cursor, -inf if self.reader.is_fork else self.past_at

    def _read(self, cursor: Cursor, reader: Reader) -> Iterator[None]:
        for record in cursor.records():
            if record is not None:
                self._add(reader.read(record))
                self.reaches_back |= reader is self.reader and 0 < reader.at < self.since
                if reader.gap and (self._cursor or reader.gap[0] >= self.since):
                    self._gap = reader.gap[1]
                reader.gap = None
            yield

    def _add(self, reports: list[Report]) -> None:
        for report in reports:
            if report.at < self.since:
                self._pass_over(report)
                continue
            self.held.append(report)
            self._held_size += _size(report)
            if self._held_size > MAX_HELD:
                dropped, self.held = self.held, [one for one in self.held if isinstance(one.news, Prompt)][-8:]
                for one in dropped:
                    self._pass_over(one)
                self._held_size, self._gap = 0, "more was written at once than is kept"

    def _pass_over(self, report: Report) -> None:
        if isinstance(report.news, _STANDING):
            self.standing[type(report.news)] = report
        elif isinstance(report.news, Command | Edit):
            self.past_at, self.latest_past_at = min(self.past_at, report.at), max(self.latest_past_at, report.at)
        elif isinstance(report.news, Prompt):
            self.earlier_prompt_at = report.at

    def _find_subagents(self) -> Iterator[None]:
        readers = [self.reader, *(reader for _, reader in self._subagents.values())]
        for name in ["", *(name for reader in readers for name in reader.subagents if name not in self._found)]:
            for key in self._store.of_subagent(self.key, self.session, name):
                self._found |= {name} - {""}
                if key not in self._subagents and self._store.changed_at(key) >= self.since - FILE_TIME_SLACK_S:
                    self._subagents[key] = self._store.cursor(key, LOOK_BACK[1]), self._new_reader(is_subagent=True)
                yield

    def _beside(self, lookup: Lookup) -> str:
        return next(self._store.matching(lookup.file, self.key, session=self.session), "")

    def _look_up(self, lookup: Lookup | None) -> Generator[None, None, str]:
        if lookup is None:
            return ""
        if lookup not in self._searches:
            self._searches[lookup] = Search(lookup, self.session)
        yield from (search := self._searches[lookup]).update(self._beside(lookup))
        return fields.group(search.match) if search.match else ""

    def _read_plan(self, path: str, query: str) -> None:
        from termvis.sources.logs.database import rows_of_copy

        stamp = files.stamp(path)
        if stamp and stamp != self._plan_stamp and (rows := rows_of_copy(path, query)) is not None:
            self._plan_stamp, earlier, self._plan = stamp, self._plan, plan(rows)
            self._add([Report(LOG, stamp[2], self._plan)] if self._plan != earlier else [])

    def _new_reader(self, is_subagent: bool = False) -> Reader:
        folder = self.reader.folder if is_subagent else ""
        return Reader(self._store.log, folder or self._folder, is_subagent, files.read_output)


def _size(report: Report) -> int:
    return 200 + len(getattr(report.news, "text", "")) + len(getattr(report.news, "output", ""))
