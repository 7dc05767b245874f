"""How a command, its exit status and its output become a Run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from termvis.checks import exits
from termvis.checks.run import MOST_NAMES, Run, named_by
from termvis.checks.selection import CHECKS, Kind
from termvis.checks.steps import Step, steps
from termvis.checks.tools import TOOLS, runner_kind

if TYPE_CHECKING:
    from termvis.checks.summaries import Summary

#: Of a line with more checks or other programs than this, the rest are not judged.
_MOST_STEPS = 24
#: How shells, wrappers and runners say that nothing was checked.
_NEVER_RAN = (
    r"(?:command not found|: not found$|No such file or directory$|Missing script:|Command \"[\w:-]+\" not found"
    r"|Failed to spawn:|could not determine executable|Could not read package\.json|could not find `Cargo\.toml`"
    r"|python[\d.]*: No module named|no such (?:sub)?command|does not contain recipe|No targets specified"
    r"|No rule to make target [`'][^'\n]{1,80}'\. +Stop|^ERROR: (?:file or directory )?not found|^ERROR: usage:"
    r"|unrecognized arguments:|unexpected argument '|^No tests? (?:files )?found|No test files found|can't cd to"
    r"|no tests ran in|No test matches"
    r"|No tests found for given|^=* ?\d+ (?:deselected|warnings?)(?:, \d+ warnings?)? in"
    r"|NO TESTS RAN|directory not found$"
    r"|go\.mod file not found|does not contain main module|did not match any packages|[Cc]an(?:no|')t read file"
    r"|No files matching the pattern|no POM in this directory|no test target named|no test specified)"
)


def understand(
    command: str, ok: bool | None, exit_code: int | None, output: str, folder: str, named: Sequence[str]
) -> Run:
    line = steps(command, folder, named)
    summaries: list[Summary] = []
    if output and any(step.kind in CHECKS or step.may_hide_check for step in line):
        from termvis.checks.summaries import in_output, without_summary

        summaries = in_output(output)
        tests = [index for index, step in enumerate(line) if step.kind == "tests"]
        if not summaries and len(tests) == 1 and not (ok and exits.passed_with_line(line, tests[0])):
            summaries = list(filter(None, [without_summary(output, line[tests[0]].target.runner)]))
    found = [_as_run(summary, folder) for summary in summaries]
    judged, status = line, ok
    if (echoed := exits.echoed_status(line, output)) is not None:
        judged, status = line[:-1], echoed
    checks = _checks(judged, found, status, {one.runner for one in summaries if one.is_in_parts})
    has_evidence = any(one.culprit or one.total or one.counts.get("errors") for one in found if one.runner != "make")
    if not has_evidence and not all(check.ok for check in checks) and _never_ran(output, exit_code):
        return replace(_whole(command, line, [], ok, exit_code), culprit=found[0].culprit if found else "")
    return _whole(command, line, checks, ok, exit_code)


def _as_run(summary: Summary, folder: str) -> Run:
    failing = tuple(name.removeprefix(f"{folder}/") if folder else name for name in summary.failing)
    run = Run("", summary.kind, summary.ok, summary.runner, summary.counts, summary.culprit, failing)
    return replace(run, stopped_early=summary.stopped_early)


def _never_ran(output: str, exit_code: int | None) -> bool:
    # A check that did run prints more than this, and may quote such words from the code that it tests.
    is_short = len(output) < 1500
    return exit_code in (126, 127) or (is_short and bool(re.search(_NEVER_RAN, output.replace("\r", ""), re.MULTILINE)))


def told(claim: Run, folder: str, is_check: bool) -> Run:
    """A run of which only the result is known, as a signal gives it."""
    line = steps(claim.command, folder)
    found = []
    is_meant = is_check or claim.is_check
    if claim.runner or (is_meant and not any(step.kind in CHECKS for step in line)) or (claim.counts and is_meant):
        kind = claim.kind if claim.is_check else runner_kind(claim.runner) if claim.runner else "tests"
        found = [replace(claim, kind=kind)]
    never_ran = not found and not is_meant and not claim.ok and claim.exit_code in (126, 127)
    status = claim.ok and not claim.exit_code
    checks = [] if never_ran else _checks(line, found, status, set(), "other" if claim.ok else claim.kind)
    checks = [
        replace(check, culprit=claim.culprit, failing=claim.failing or named_by(claim.culprit, check.kind))
        if check.ok is False and check.runner
        else check
        for check in checks
    ]
    run = _whole(claim.command, line, checks, claim.ok, claim.exit_code)
    return replace(run, culprit=claim.culprit)


def _checks(
    line: list[Step], found: list[Run], ok: bool | None, in_parts: set[str], failed_kind: Kind = "other"
) -> list[Run]:
    """The checks of a line, each with its outcome. `found` has what the summaries said."""
    indexes = [index for index, step in enumerate(line) if step.kind != "lookup"]
    indexes = sorted(sorted(indexes, key=lambda index: line[index].kind == "other")[:_MOST_STEPS])
    by_step = _share_out(line, indexes, found)
    checks = [index for index in indexes if line[index].kind in CHECKS or by_step[index]]
    blamed = _blamed(line, checks, by_step, failed_kind) if ok is False else {}
    parts: list[Run] = []
    for index in checks:
        step, own = line[index], by_step[index]
        if index in blamed:
            status = blamed[index]
        elif (ok and exits.passed_with_line(line, index)) or _let_next_run(line, index, checks, by_step):
            status = True
        else:
            # A summary of some other kind, or of one package among many, is not the end of the step.
            is_whole = any(_is_own(step, one) for one in own)
            is_hidden = exits.is_filtered(line, index) and any(one.runner in in_parts for one in own)
            status = True if is_whole and not is_hidden else None
        is_last = not any(later.may_write for later in line[index + 1 :] if not _is_log_of(later))
        parts += [_part(step, one, is_last) for one in _with_status(step, own, status)]
    return parts


def _is_own(step: Step, found: Run) -> bool:
    """Whether this summary is what the step was run for."""
    return found.kind == step.kind or found.runner == step.target.runner or step.kind not in ("tests", "build")


def _is_log_of(step: Step) -> bool:
    return step.kind == "lookup" and step.call.command.before == "|"


def _share_out(line: list[Step], indexes: list[int], found: list[Run]) -> dict[int, list[Run]]:
    """Which step printed each summary. Those of one step and one runner are added up."""
    by_step: dict[int, list[Run]] = {index: [] for index in indexes}
    at = 0
    for one in found:
        later = [index for index in indexes if index >= at]
        same = [index for index in later if line[index].target.runner == one.runner]
        scripts = [index for index in later if line[index].may_hide_check]
        # A tool may print its compiler's errors, or a summary that is not the expected one.
        tools = [index for index in later if line[index].kind == one.kind or one.kind == "build"]
        choices = same or [index for index in scripts if line[index].kind == one.kind]
        choices = choices or [index for index in scripts if line[index].kind in CHECKS]
        choices = choices or [index for index in tools if line[index].kind in CHECKS] or scripts[-1:]
        if not choices:
            continue
        fitting = [index for index in choices if line[index].kind == one.kind or not one.ok] or choices
        at = next((index for index in fitting if not by_step[index]), fitting[-1])
        own = by_step[at]
        twin = next((place for place, other in enumerate(own) if other.runner == one.runner), None)
        if twin is None:
            own.append(one)
        else:
            own[twin] = _added(own[twin], one)
    return by_step


def _added(one: Run, other: Run) -> Run:
    counts = Counter(one.counts)
    counts.update(other.counts)
    return replace(
        other if one.ok else one,
        counts=dict(counts),
        failing=tuple(dict.fromkeys(one.failing + other.failing)),
        stopped_early=one.stopped_early or other.stopped_early,
    )


def _blamed(
    line: list[Step], checks: list[int], by_step: dict[int, list[Run]], failed_kind: Kind
) -> dict[int, bool | None]:
    """Of a line that failed: the checks that failed it (False), or may have (None)."""
    suspects = [index for index in checks if exits.may_have_failed_line(line, index)]
    if any(not one.ok for index in suspects for one in by_step[index]):
        return {}
    last_heard = max((index for index in checks if by_step[index]), default=0)
    suspects = [index for index in suspects if index >= last_heard]
    suspects = [index for index in suspects if line[index].kind == failed_kind] or suspects
    first = suspects[0] if suspects else checks[-1] if checks else 0
    others = [index for index in range(first + 1, len(line)) if index not in checks][-_MOST_STEPS:]
    if not suspects or (failed_kind == "other" and any(exits.may_have_failed_line(line, index) for index in others)):
        return dict.fromkeys(suspects or checks[-1:])
    return dict.fromkeys([index for index in suspects if not by_step[index]] or suspects, False)


def _let_next_run(line: list[Step], index: int, checks: list[int], by_step: dict[int, list[Run]]) -> bool:
    """In `tsc && pytest`, a summary from pytest shows that tsc passed."""
    heard = next((later for later in checks if later > index and by_step[later]), None)
    return heard is not None and exits.passed_with_line(line[: heard + 1], index)


def _with_status(step: Step, own: list[Run], status: bool | None) -> list[Run]:
    """A failing summary outranks a good status, and a failing status outranks a passing summary."""
    if step.kind == "other" and status is False and all(one.ok and one.kind == "build" for one in own):
        return []  # the program was built, and then failed
    if not own:
        return [Run(kind=step.kind, ok=status)]
    if len(own) > 1 and own[-1].runner == "make" and not own[-1].ok:
        own, status = own[:-1], False
    if not all(one.ok for one in own):
        return own
    # What a script does after its linter has passed is a part of its own.
    went_on = status is False and step.target.tool not in TOOLS and own[-1].kind != "tests"
    if step.kind in CHECKS and (went_on or not any(_is_own(step, one) for one in own)):
        return [*own, Run(kind=step.kind, ok=status)]
    return [*own[:-1], replace(own[-1], ok=status)]


def _part(step: Step, found: Run, is_last: bool) -> Run:
    is_own = step.target.tool in TOOLS or (found.runner == "make" and step.kind in CHECKS)
    kind = step.kind if is_own else found.kind
    target = step.target if step.target.runner else step.target._replace(runner=found.runner)
    return replace(
        found,
        kind=kind,
        failing=found.failing[:MOST_NAMES],
        is_partial=kind == "tests" and (target.is_narrowed or replace(found, kind=kind).ran_none),
        check_is_last=is_last and not target.cut,
        selection=(target,),
        stopped_early=found.ok is False and (found.stopped_early or step.stops_early),
    )


def _whole(command: str, line: list[Step], parts: list[Run], ok: bool | None, exit_code: int | None) -> Run:
    may_write = any(step.may_write for step in line)
    if not parts:
        others = tuple(step.target for step in line if step.kind == "other")[:_MOST_STEPS]
        kind: Kind = "other" if may_write or any(step.kind != "lookup" for step in line) else "lookup"
        is_sure = len(others) == 1 and exits.passed_with_line(line, [step.kind for step in line].index("other"))
        return Run(command, kind, ok, exit_code=exit_code, may_write=may_write, selection=others if is_sure else ())
    parts = [replace(part, command=command, exit_code=exit_code, may_write=may_write) for part in parts]
    if len(parts) == 1:
        return parts[0]
    failed = [part for part in parts if part.ok is False]
    chosen = failed or [part for part in parts if part.ok is None] or parts
    lead = min(chosen, key=lambda part: (CHECKS.index(part.kind), part.is_partial))
    return replace(
        lead,
        failing=tuple(dict.fromkeys(name for part in failed for name in part.failing))[:MOST_NAMES],
        selection=tuple(dict.fromkeys(part.selection[0] for part in (lead, *(failed or parts)))),
        parts=tuple(parts),
    )
