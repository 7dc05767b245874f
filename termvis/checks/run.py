"""One finished command, understood: is it a check, and how did it do?"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from termvis.checks.selection import CHECKS, Kind, Selection

_COUNTS = ("passed", "failed", "errors", "skipped")
#: Elsewhere an error may come on top of a test that has been counted.
_ERRORS_ARE_TESTS = ("unittest", "maven", "phpunit", "minitest")
#: The pipe hides the exit status, but a compiler or a linter that fails says so.
_SHOWS_ALL_IT_SAYS = r"[^|>;]*2>&1 *\| *(?:head|tail)(?: +-n)?(?: +-?[1-9]\d*)? *"
#: No run names more failing tests than this.
MOST_NAMES = 50


@dataclass(frozen=True)
class Run:
    command: str = ""
    kind: Kind = "other"
    ok: bool | None = None  # None: not known
    runner: str = ""  # whose summary was seen
    counts: dict[str, int] = field(default_factory=dict)
    culprit: str = ""  # the first failure, and its reason
    failing: tuple[str, ...] = ()
    exit_code: int | None = None
    is_partial: bool = False  # a narrowed selection of the tests ran, or none did
    check_is_last: bool = False  # no step that may write comes after the check
    may_write: bool = False
    selection: Selection = ()  # of a run that failed, only what failed
    stopped_early: bool = False  # some of its selection may not have run
    parts: tuple[Run, ...] = ()  # one for each check, if the line has several

    @property
    def is_check(self) -> bool:
        return self.kind not in ("lookup", "other")

    @property
    def is_awaited_check(self) -> bool:
        """A check in watch mode never ends, so nobody waits for its outcome."""
        return self.is_check and not re.search(r"(?:--|:|\s)watch(?:All)?\b(?!=false)|\btsc\b.* -w\b", self.command)

    @property
    def checks(self) -> tuple[Run, ...]:
        """Each check of the line, with an outcome of its own."""
        return self.parts or (self,)

    @property
    def name(self) -> str:
        """Such as "pytest" or "npm run build"."""
        if not self.selection:
            return self.runner or self.kind
        tool, script = self.selection[0].tool, self.selection[0].script
        if tool == "npm" and script not in ("", "test"):
            tool = "npm run"
        return (tool if script in tool else f"{tool} {script}") or self.runner or self.kind

    @property
    def total(self) -> int | None:
        """How many tests it met, if its summary counts those that passed."""
        if not self.counts.keys() & {"passed", "skipped"} and (self.runner == "go" or "failed" not in self.counts):
            return None
        errors = self.counts.get("errors", 0) if self.runner in _ERRORS_ARE_TESTS else 0
        return errors + sum(self.counts.get(key, 0) for key in ("passed", "failed", "skipped"))

    @property
    def ran_none(self) -> bool:
        return self.kind == "tests" and self.ok is True and self.total is not None and not self.counts.get("passed")

    @property
    def names_every_failure(self) -> bool:
        counted = self.counts.get("failed", 0) + self.counts.get("errors", 0)
        return len(self.failing) >= counted and bool(self.failing or self.counts.get("passed"))

    def payload(self) -> dict[str, object]:
        """For a signal. Its text is raw: the caller removes secrets, in the list `failing` too."""
        start = self.selection[0].start if self.is_check and self.selection else ""
        fields: dict[str, object] = {
            "command": self.command,
            "check": self.kind if self.is_check else "",
            "runner": self.runner if self.ok is not None else "",
            "exitCode": self.exit_code,
            "text": self.culprit,
            "failing": list(self.failing) if self.failing != named_by(self.culprit, self.kind) else [],
            "folder": start,
        }
        counts = {key: self.counts[key] for key in _COUNTS if key in self.counts and self.ok is not None}
        return {key: value for key, value in fields.items() if value} | counts


def read(
    command: str,
    *,
    status: str = "finished",
    exit_code: int | None = None,
    output: str = "",
    folder: str = "",
    named: Sequence[str] = (),
    is_whole: bool = False,
) -> Run:
    """`status` is what the host said: "passed", "failed", or "finished" if it did not.

    `folder` is where the command began, if known, and `named` has the commands that the user calls tests.
    `is_whole` says that `output` is all that it printed.
    """
    from termvis.checks.reading import understand

    said = {"passed": True, "failed": False}.get(status)
    ok = False if exit_code else True if exit_code == 0 and said is None else said
    run = understand(command, ok, exit_code, output, folder, named)
    is_silent = is_whole and ok and not output.strip() and re.fullmatch(_SHOWS_ALL_IT_SAYS, command)
    return replace(run, ok=True) if is_silent and run.ok is None and run.kind in ("types", "lint", "build") else run


def from_payload(payload: Mapping[str, object], ok: bool, is_check: bool = False) -> Run:
    """The run that a signal tells of. A value of the wrong type counts as missing."""
    from termvis.checks.reading import told

    command, runner, culprit, folder, check = (
        value if isinstance(value := payload.get(key), str) else ""
        for key in ("command", "runner", "text", "folder", "check")
    )
    numbers = {key: value for key in (*_COUNTS, "exitCode") if type(value := payload.get(key)) is int}
    exit_code = numbers.pop("exitCode", None)
    kind: Kind = next((kind for kind in CHECKS if kind == check), "other")
    listed = payload.get("failing")
    names = tuple(name for name in listed[:MOST_NAMES] if isinstance(name, str)) if isinstance(listed, list) else ()
    claim = Run(command, kind, ok, runner, numbers, "" if ok else culprit, () if ok else names, exit_code)
    return told(claim, folder, is_check)


def named_by(culprit: str, kind: Kind) -> tuple[str, ...]:
    """The test that a culprit names."""
    name = culprit.partition(" - ")[0]
    is_error = any(sign in name for sign in ("***", "error:", "error[", ".go:", "error TS", "overage ", "Failed to "))
    return (name,) if name and kind == "tests" and not is_error else ()
