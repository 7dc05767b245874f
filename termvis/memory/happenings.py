"""From a signal to the words that are kept of it."""

import re
from typing import NamedTuple

from termvis.checks.run import Run
from termvis.data.text import excerpt
from termvis.memory.fingerprint import fingerprint
from termvis.memory.records import Failure
from termvis.memory.reduction import Reducer
from termvis.soul_bios.perception import Percept
from termvis.soul_bios.signals import Kind

#: The text of these says what the host wants to do, so it is treated as a command.
ABOUT_A_COMMAND = (Kind.APPROVAL_PENDING, Kind.TOOL_START, Kind.USER_DENY)


class Happening(NamedTuple):
    """A signal's payload may hold anything. These are short, printable and free of secrets."""

    kind: str
    signal_id: str
    command: str
    text: str
    file: str
    hazard: str


def happening(percept: Percept, reducer: Reducer) -> Happening:
    command, text, file = (_text(percept.signal.payload.get(key)) for key in ("command", "text", "file"))
    if percept.kind == Kind.USER_SUBMIT:
        text = ""  # a prompt may be a password
    text = reducer.command(text) if percept.kind in ABOUT_A_COMMAND else excerpt(reducer.text(text))
    kind, signal_id = excerpt(percept.kind), excerpt(percept.signal.id)
    return Happening(kind, signal_id, reducer.command(command), text, excerpt(reducer.text(file)), percept.hazard)


def _text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        value = " ".join(value)
    return value if isinstance(value, str) else ""


def failure_of(run: Run, reducer: Reducer) -> Failure:
    command, runner, culprit = reducer.command(run.command), excerpt(run.runner), excerpt(reducer.text(run.culprit))
    return Failure(command, runner, culprit, fingerprint(command, runner, culprit), check=reducer.check(run))


def working_line(seen: Happening) -> str:
    return f"[{seen.kind}] {': '.join(filter(None, (seen.command, seen.file, seen.text)))}".rstrip()


def episode(seen: Happening, asked: str) -> tuple[str, float] | None:
    """The text and importance of what is worth keeping, failures aside. `asked` is the last dialog's subject."""
    if seen.kind == Kind.HOST_ERROR and seen.text:
        return f"The host reported an error: {seen.text}", 0.5
    if seen.kind == Kind.USER_DENY and (subject := seen.command or asked):
        return f"The user denied: {subject}", 0.7
    if seen.kind == Kind.APPROVAL_PENDING and seen.hazard:
        hazard = re.sub("(?=[A-Z])", " ", seen.hazard).lower()
        return f"Approval was asked for a risky command ({hazard}): {seen.command or seen.text}", 0.6
    return None


def story(failure: Failure) -> str:
    text = f"{failure.command or failure.runner or 'A tool'} failed"
    text += f": {failure.culprit}" if failure.culprit else ""
    if failure.passed:
        text += "; it once passed" if failure.failing else "; it passed"
        text += f" after {failure.changed} changed" if failure.changed else " later"
    return text
