"""The commands of one log, from their starts to their ends."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any
from urllib.parse import unquote

from termvis.hosts.log_rules import RecordRule
from termvis.session.report import Command, CommandStatus
from termvis.sources.logs.fields import Fields

#: Of a long output, this much of each end is kept. Summaries stand there.
ENDS = 32_000
_REMEMBERED = 256


@dataclass
class _Call:
    id: str
    command: Command
    job: str = ""  # the host's name for it in the background
    is_told: bool = False
    is_missed: bool = False
    ended_at: float | None = None


class Commands:
    def __init__(self, read_output: Callable[[str], str]) -> None:
        self._read_output = read_output
        self._calls: dict[str, _Call] = {}
        self._interrupted_at = -inf

    def take_unended(self) -> bool:
        """Whether one has begun in the foreground since the last call, and not ended."""
        calls = [call for call in self._calls.values() if call.is_told and call.command.status == "running"]
        is_any = any(not call.is_missed for call in calls)
        for call in calls:
            call.is_missed = True
        return is_any

    def take(self, rule: RecordRule, fields: Fields, at: float, folder: str) -> Iterator[tuple[float, str, Command]]:
        """What a record adds, with its time and the call's id. The results of other tools are passed over."""
        name, job, text = fields.last("id"), fields.last("job"), fields.last("command")
        began = min([*fields.times("began"), at])
        call = self._calls.get(name) or self._of_job(job if rule.status != "running" else "")
        if call is None:
            # Codex lets an interrupted command run on, and logs its end much later. To the user it was stopped.
            if not text or (began < self._interrupted_at and rule.status != "stopped"):
                return
            call = _Call(name, Command(text, "running", folder=absolute(fields.last("folder"), folder)), job)
            remember(self._calls, name, call)
        elif text and call.command.status == "background":
            call.command = replace(call.command, text=text, folder=absolute(fields.last("folder"), folder))
        if rule.status == "noted":
            return
        if not call.is_told and rule.status != "stopped":
            call.is_told = True
            yield began, call.id, call.command
        if (call.ended_at is not None and not (call.job and call.job == job)) or rule.status == "running":
            return
        output = self._read_output(path) if (path := fields.last("output_file")) else ""
        more = output or fields.text("output")
        output = both_ends("\n".join(filter(None, [call.command.output, more])))
        if rule.status == "background":
            was, call.job, call.command = call.command, job, replace(call.command, status="background", output=output)
            yield from [(at, call.id, call.command)] * (was.status != "background")
            return
        exit_code = next(map(int, fields.numbers("exit")[-1:]), None)
        status: CommandStatus = rule.status if exit_code is None else "failed" if exit_code else "passed"
        # Copilot gives the output of a background command only after its status.
        call.job = call.job if call.command.status == "background" and not more else ""
        call.ended_at, call.command = call.ended_at or at, replace(call.command, status=status, output="")
        yield call.ended_at, call.id, replace(call.command, output=output, exit_code=exit_code)

    def interrupt(self, at: float) -> None:
        self._interrupted_at = at
        for call in self._calls.values():
            if call.command.status == "running":
                call.ended_at, call.job, call.command = at, "", replace(call.command, status="stopped")

    def forget_ended_jobs(self) -> None:
        for call in self._calls.values():
            call.job = call.job if call.ended_at is None else ""

    def _of_job(self, job: str) -> _Call | None:
        return next((call for call in reversed(self._calls.values()) if call.job == job), None) if job else None


def both_ends(text: str) -> str:
    return text if len(text) <= 2 * ENDS else f"{text[:ENDS]}\n{text[-ENDS:]}"


def absolute(path: str, folder: str) -> str:
    path = unquote(path.removeprefix("file://")) if path.startswith("file://") else path
    return os.path.normpath(os.path.join(folder, path)) if path else folder


def remember(known: dict[str, Any], key: str, value: object) -> None:
    """The oldest makes room, unless it runs on in the background."""
    known[key] = value
    if len(known) > _REMEMBERED:
        done = (name for name, one in known.items() if not (isinstance(one, _Call) and one.job))
        del known[next(done, next(iter(known)))]
