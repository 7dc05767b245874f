"""From the records of one log to Reports, by a profile's rules. It does no I/O."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Any, Literal, NamedTuple

from termvis.hosts.log_rules import LogFormat, RecordRule
from termvis.hosts.tables import compiled
from termvis.session import report
from termvis.session.report import News, Report, Source
from termvis.sources.logs import fields
from termvis.sources.logs.commands import Commands, absolute, both_ends, remember
from termvis.sources.logs.fields import Fields

LOG = Source("log", 3, is_exact=True)
#: A tentative record stands once this has passed.
TENTATIVE_S = 0.15
MAX_PLAN_STEPS = 200

_OF_SUBAGENTS = ("command", "edit", "subagent", "subagent_session")
_REQUIRED = ("command", "path")
_STEP_STATUS: dict[str, Literal["pending", "active", "done"]] = {
    "in_progress": "active", "completed": "done", "done": "done",
}  # fmt: skip
_DROPPED_STEPS = ("cancelled", "deleted")


class Unread(NamedTuple):
    """In place of a record that is too long, or is not JSON."""

    start: str


Record = dict[str, Any] | Unread


class Reader:
    def __init__(
        self,
        log: LogFormat,
        folder: str = "",
        is_subagent: bool = False,
        read_output: Callable[[str], str] = lambda path: "",
    ) -> None:
        """`read_output` gives the output that a host has put in a file of its own."""
        self._log, self._start_folder, self.is_subagent = log, folder, is_subagent
        self.session = self.folder = ""  # as the log says
        self.subagents: dict[str, None] = {}
        self.is_fork = self.is_answering = False
        self.at = 0.0  # of the latest record that had a time
        self.gap: tuple[float, str] | None = None  # when it last could not read what may matter, and why
        self.commands = Commands(read_output)
        self._told: dict[str, object] = {}
        self._tasks: dict[str, tuple[str, str]] = {}
        self._tentative: Report | None = None
        self._resets_at: float | None = None
        self._is_compacting = False

    @property
    def due(self) -> float:
        return self._tentative.at + TENTATIVE_S if self._tentative else inf

    def read(self, record: Record) -> list[Report]:
        if isinstance(record, Unread):
            if not (self._log.bulk and compiled(self._log.bulk).search(record.start)):
                self.miss("a record was too long to read, or was not JSON")
            return []
        is_subagent = self.is_subagent or bool(fields.values(record, self._log.by_subagent))
        reports: list[Report] = []
        for item in fields.values(record, self._log.items) or [None]:
            whole, kinds = record | {"item": item}, set[str]()
            self.at = next(filter(None, map(fields.as_time, fields.values(whole, self._log.time))), self.at)
            reports += self.settle(self.at)
            for rule in self._log.records:
                is_wanted = rule.kind not in kinds and (rule.kind in _OF_SUBAGENTS or not is_subagent)
                if is_wanted and fields.fits(whole, rule.match):
                    kinds.add(rule.kind)
                    reports += self._apply(rule, Fields(whole, rule.fields))
        return reports

    def settle(self, now: float) -> list[Report]:
        """The tentative Report, if nothing has taken it back in time."""
        if self._tentative is None or now < self.due:
            return []
        settled, self._tentative = self._tentative, None
        return [self._noted(settled)]

    def miss(self, why: str) -> None:
        self.gap = self.at, why

    def _apply(self, rule: RecordRule, found: Fields) -> list[Report]:
        if lacking := next(filter(found.lacks, _REQUIRED), ""):
            if rule.status != "noted":
                self.miss(f"a record fits the rule {rule.name!r} but has no {lacking}, so its format may have changed")
            return []
        name, folder = found.last("id"), self.folder or self._start_folder
        if rule.kind == "command":
            told = self.commands.take(rule, found, self.at, folder)
            reports = [Report(LOG, at, command, call) for at, call, command in told]
        elif rule.kind == "edit":
            paths = dict.fromkeys(absolute(path, folder) for path in found.texts("path"))
            edits = (Report(LOG, self.at, report.Edit(path), name and f"{name} {path}") for path in paths)
            reports = [edit for edit in edits if not edit.id or self._is_new(edit.id, True)]
        else:
            reports = [Report(LOG, self.at, news) for news in self._news(rule, found, name)]
        if not reports or isinstance(reports[0].news, report.Context):
            return reports
        earlier = self.settle(inf)
        if rule.tentative:
            self._tentative = reports.pop()
        return earlier + [self._noted(one) for one in reports]

    def _news(self, rule: RecordRule, found: Fields, name: str) -> Iterator[News]:
        text = both_ends(found.text("text"))
        match rule.kind:
            case "session":
                self.session = name
            case "subagent_session":
                self.is_subagent = True
            case "past":
                self.is_fork = True
            case "subagent" if name:
                remember(self.subagents, name, None)
            case "hides":
                self.miss("the host used a tool that may run commands which its log does not show")
            case "compaction":
                self._is_compacting = True
            case "not_prompt" | "not_turn_end" if self._tentative:
                if isinstance(self._tentative.news, report.Prompt) == (rule.kind == "not_prompt"):
                    self._tentative = None
            case "prompt" if not name or self._is_new(name, True):
                self._is_compacting = False
                yield report.Prompt(text)
            case "reply" if text.strip() and not self._is_compacting and (not name or self._is_new(name, hash(text))):
                yield report.Reply(text)
            case "turn_end":
                yield report.TurnEnd()
            case "error":
                yield report.Error(text)
            case "interrupt":
                self.commands.interrupt(self.at)
                yield report.Interruption()
            case "limit":
                yield report.Limit(resets_at=next(iter(found.times("resets")), self._resets_at))
            case "plan" if len(found.all("text")) == len(found.all("status")) > 0:
                yield plan(zip(found.texts("text"), found.texts("status"), strict=True))
            case "task" if text or name in self._tasks:
                self._note_task(name, text, found.last("status"))
                yield plan(self._tasks.values())
            case _ if (detail := self._detail(rule, found, text)) and self._is_new(rule.kind, detail):
                yield detail

    def _detail(self, rule: RecordRule, found: Fields, text: str) -> News | None:
        match rule.kind:
            case "folder":
                self.folder = absolute(found.last("path"), self._start_folder)
                return report.Folder(self.folder)
            case "title" if text:
                return report.Title(text)
            case "context" if (tokens := int(sum(found.numbers("tokens")))) > 0:
                return report.Context(tokens, next((int(size) for size in found.numbers("window") if size >= 1), None))
            case "quota" if percents := found.numbers("percent"):
                resets = found.times("resets")
                fullest = percents.index(max(percents))
                quota = report.Quota(percents[fullest], resets[fullest] if len(resets) == len(percents) else None)
                self._resets_at = quota.resets_at if percents[fullest] >= 100 else None
                return quota
        return None

    def _note_task(self, name: str, text: str, status: str) -> None:
        if text and name not in self._tasks and all(done == "completed" for _, done in self._tasks.values()):
            self._tasks.clear()  # a new plan
        remember(self._tasks, name, (text or self._tasks[name][0], status))

    def _noted(self, told: Report) -> Report:
        match told.news:
            case report.Prompt():
                self.is_answering = True
                self.commands.forget_ended_jobs()
            case report.TurnEnd() | report.Error() | report.Interruption() | report.Command(status="stopped"):
                self.is_answering = False
        return told

    def _is_new(self, key: str, value: object) -> bool:
        """Some hosts write a record again whenever any of it changes."""
        is_new = self._told.pop(key, None) != value
        remember(self._told, key, value)
        return is_new


def plan(steps: Iterable[tuple[str, str]]) -> report.Plan:
    kept = [(text[:400], _STEP_STATUS.get(status, "pending")) for text, status in steps if status not in _DROPPED_STEPS]
    return report.Plan(tuple(kept[:MAX_PLAN_STEPS]))
