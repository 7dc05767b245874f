"""The summaries that test runners and compilers print, one for each run."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from termvis.checks import culprits
from termvis.checks.marks import Mark, marks
from termvis.checks.selection import Kind
from termvis.checks.tools import runner_kind
from termvis.data.text import without_escapes


class Summary(NamedTuple):
    runner: str
    ok: bool
    counts: dict[str, int]  # passed, failed, errors, skipped, warnings
    culprit: str  # the first test or error that it names
    line: str  # what the run is known by while it grows and scrolls
    row: int  # its summary's, or its latest part's: the run shows for as long as this row does
    source: str  # the output that it sums up
    ends_with_make: bool  # with its complaint
    kind: Kind = "tests"
    is_in_parts: bool = False  # no one row sums up the run
    failing: tuple[str, ...] = ()  # the ids of the tests that it names
    stopped_early: bool = False


#: Of longer output, only this many characters at each end are read.
ENDS = 128 * 1024
#: make's complaint follows the summary that caused it within this many rows.
_TRAILING_ROWS = 8

#: These runners also build. What shows that they ran tests:
_BUILD_TOO = {
    "cargo": r"^(?:test result:|Summary \[|error: \w*test failed)",
    "go": r"^(?:ok|FAIL|--- |\?)",
    "maven": r"Tests run:",
    "gradle": r"tests? completed|^> Task \S*:test\w*(?<!Classes)(?: FAILED| UP-TO-DATE)?$",
    "dotnet": r"Passed: |^Test summary",
}

_PROMPT = (
    r"(?!❯ .*(?::\d+:\d+$|\(\d+ test)|# (?:Subtest:|tests \d|suites \d))"  # vitest's and node's own rows
    r"(?:\(\S{1,40}\) )?(?:[$#%❯➜λ›»](?: |$)|[╰└]─|\S{0,80} ?[❯➜λ] "
    r"|(?:\[?[\w.-]{1,40}@[\w.-]{1,60}|[~/]|\w{0,4}sh-\d)[^'\"‘`<]{0,120}?[$#%>](?: |$)|[\w.-]{1,40}[$%] )"
)


def find_all(output: str, running: bool = False) -> list[Summary]:
    """The runs on a screen, in order.

    Nothing marks the end of a good `go test` or `cargo test`. If the caller knows that the last command is
    still `running`, such a run is held back.
    """
    rows = _rows(output)
    found = []
    for start, run, end in _runs(rows):
        first, last = run[0], run[-1]
        if first.form.runner == "make" and start == 0 and first.row < _TRAILING_ROWS < len(rows) - last.row:
            continue  # the rest of its run has scrolled away
        summary = _summary(rows, start, run, end)
        unfinished = running and last.form.place in ("first", "part") and not _after_prompt(rows, last.row, len(rows))
        if summary and not (summary.ok and unfinished):
            found.append(summary)
    return found


def in_output(output: str) -> list[Summary]:
    """The runs in one finished command's output."""
    if len(output) > 2 * ENDS:
        head, tail = output[:ENDS].rpartition("\n")[0], output[-ENDS:].partition("\n")[2]
        output = f"{head}\n\n{tail}"
    rows = _rows(_without_go_json(output) if '"Action":"' in output else output)
    return [summary for start, run, end in _runs(rows) if (summary := _summary(rows, start, run, end))]


def without_summary(output: str, runner: str) -> Summary | None:
    """A run of tests whose summary `head`, `tail` or `grep` has cut off, but which still names a failing test."""
    source = "\n".join(_rows(output[-ENDS:]))
    for one in [runner] if runner else culprits.NAMED_UNMISTAKABLY:
        if failing := culprits.failing(one, source)[0]:
            culprit = culprits.culprit(one, source)
            return Summary(one, False, {}, culprit, "", 0, source, False, failing=failing, stopped_early=True)
    return None


def overall(output: str) -> Summary | None:
    """The verdict on one command's output: its first failure, or else its last run."""
    found = in_output(output)
    return next((summary for summary in found if not summary.ok), found[-1] if found else None)


def _without_go_json(output: str) -> str:
    """`go test -json` as the text that it stands for, one package after another."""
    import json

    packages: dict[str, list[str]] = {}
    for row in output.split("\n"):
        if text := re.search(r'"Output":("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")', row):
            package = re.search(r'"Package":"([^"]*)"', row)
            packages.setdefault(package[1] if package else "", []).append(json.loads(text[1]))
        elif '"Action":"' not in row:
            packages.setdefault("", []).append(f"{row}\n")
    return "".join(text for texts in packages.values() for text in texts)


def _rows(output: str) -> list[str]:
    if "\x1b" in output:
        output = without_escapes(output)
    # What follows a carriage return has overwritten a progress bar.
    return [row.rstrip().rpartition("\r")[2].lstrip() for row in output.split("\n")]


def _after_prompt(rows: list[str], start: int, end: int) -> int:
    """The row after the last shell prompt in this range, or 0."""
    return next((row + 1 for row in reversed(range(start, end)) if re.match(_PROMPT, rows[row])), 0)


def _runs(rows: list[str]) -> list[tuple[int, list[Mark], int]]:
    """The row at which each run's output starts, its marks, and the row of the next run's first."""
    runs: list[tuple[int, list[Mark]]] = []
    end = 0
    for mark in marks(rows):
        prompt = _after_prompt(rows, end, mark.row)
        if runs and not prompt and _continues(runs[-1][1], mark):
            runs[-1][1].append(mark)
        else:
            runs.append((prompt or end, [mark]))
        end = mark.last_row + 1
    ends = [*(run[0].row for _, run in runs[1:]), len(rows)]
    return [(start, run, end) for (start, run), end in zip(runs, ends, strict=False)]


def _continues(run: list[Mark], mark: Mark) -> bool:
    last = run[-1]
    if mark.form.runner == "make":
        return last.verdict == "failed"
    if mark.form.place == "gate" or all(one.form.place == "gate" for one in run[:1] + run[-1:]):
        return all(one.form.place == "gate" or runner_kind(one.form.runner) == "tests" for one in (last, mark))
    if mark.form.place in ("whole", "first") or last.form.place in ("whole", "last"):
        return False
    return mark.form.runner == run[0].form.runner or last.form.runner == "make"  # make -j and -k go on


def _summary(rows: list[str], start: int, run: list[Mark], end: int) -> Summary | None:
    """None while the run has not failed and has more to say."""
    first, last = next((mark for mark in run if mark.form.place != "gate"), run[0]), run[-1]
    ok = all(mark.verdict != "failed" for mark in run)
    if (ok and last.verdict == "more") or all(mark.form.place == "echo" for mark in run):
        return None
    runner = first.form.runner
    totals: Counter[str] = Counter()
    for mark in [mark for mark in run if mark.form.place == "last"] or run:
        totals.update(mark.counts)
    counts = {key: count for key, count in totals.items() if count or key == "passed"}
    if first.form.place == "whole":
        line, row = first.line, first.row
    else:
        # No one row lasts from such a run's first part until its last has scrolled away.
        line, row = f"{'build' if runner in ('gcc', 'make') else runner} {'ok' if ok else 'failed'}", last.row
    source = "\n".join(rows[start : last.last_row + 1])
    if runner == "go" and ok and not counts and all("[no" in mark.line for mark in run):
        counts = {"passed": 0}
    is_build = runner in _BUILD_TOO and not re.search(_BUILD_TOO[runner], source, re.MULTILINE)
    kind = "build" if is_build else runner_kind(runner)
    # A row of mocha's that says "passing" is a part too: the failures are in the next.
    is_in_parts = first.form.place != "whole" or runner == "mocha"
    summary = Summary(runner, ok, counts, "", line, row, source, last.form.runner == "make", kind, is_in_parts)
    return summary if ok else _with_failures(summary, run, rows[last.last_row + 1 : end])


def _with_failures(summary: Summary, run: list[Mark], below: list[str]) -> Summary:
    runner, source = summary.runner, summary.source
    text = source
    if runner in culprits.LISTS_BELOW:
        text = "\n".join([source, *takewhile(lambda row: not re.match(_PROMPT, row), below)])
    failing, end = culprits.failing(runner, text)
    source = text[: max(end, len(source))]
    gate = next((mark.line for mark in run if mark.form.place == "gate"), "")
    only_gate = all(mark.verdict != "failed" or mark.form.place == "gate" or mark.form.runner == "make" for mark in run)
    culprit = gate if gate and only_gate else culprits.culprit(runner, source)
    stopped_early = culprits.stopped_early(runner, source)
    return summary._replace(culprit=culprit, source=source, failing=failing, stopped_early=stopped_early)
