"""What the exit status of a whole line says of one step in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from termvis.checks.lookups import never_fails
from termvis.checks.steps import Step


def _later(steps: Sequence[Step], index: int) -> Iterator[tuple[str, Step, bool]]:
    """Each later step, its operator, and whether that operator acts on the status of step `index`."""
    level = len(steps[index].call.command.groups) + 1
    previous = steps[index].call.command
    for step in steps[index + 1 :]:
        command = step.call.command
        if command.is_substitution:
            continue
        depth = sum(
            1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(previous.groups, command.groups, strict=False))
        )
        # In `a && b | c` the pipe belongs to b alone, and in `a && (b; c)` so does the semicolon.
        acts = depth < level or (depth == level and command.before != "|")
        if acts and command.before != "|":
            level = depth
        yield command.before, step, acts
        previous = command


def _has_set(steps: Sequence[Step], index: int, option: str) -> bool:
    return any(
        step.program == "set" and any(word == option or (word[0] == "-" and option in word) for word in words if word)
        for step in steps[:index]
        for words in [step.call.argv[1:]]
    )


def carries_failure(steps: Sequence[Step], index: int) -> bool:
    """Whether the line would have failed if this step had."""
    command = steps[index].call.command
    if command.is_substitution or "&" in (command.after, steps[-1].call.command.after):
        return False
    if {"!", "if", "while", "until"} & set(command.keywords):
        return False
    carriers = {"&&", *["|"][: _has_set(steps, index, "pipefail")], *[";"][: _has_set(steps, index, "e")]}
    for operator, step, acts in _later(steps, index):
        if step.program == "exit" and acts and operator != "&&":
            status = "".join(step.call.argv[1:])
            if "PIPESTATUS" in status or status in ("", "$?") or (operator == "||" and status != "0"):
                return True
        if acts and operator not in carriers:
            return False
    return True


def passed_with_line(steps: Sequence[Step], index: int) -> bool:
    """Whether a line that succeeded must have run this step, and seen it succeed."""
    before = (step.call.command for step in steps[: index + 1] if step.program not in ("exit", "true", ":"))
    is_optional = False
    for command in before:
        is_optional = command.before == "||" or (is_optional and command.before != ";" and bool(command.groups))
    return not is_optional and not steps[-1].target.cut and carries_failure(steps, index)


def may_have_failed_line(steps: Sequence[Step], index: int) -> bool:
    """Whether a failing status may be this step's. Behind `| tail` it is, as the shell must have `pipefail` on."""
    if never_fails(steps[index].call) or steps[index].call.command.is_substitution:
        return False
    return carries_failure(steps, index) or all(
        operator in ("&&", "|") or step.program == "exit" for operator, step, acts in _later(steps, index) if acts
    )


def is_filtered(steps: Sequence[Step], index: int) -> bool:
    """Whether a pipe may have dropped the end of this step's output, or picked rows from it."""
    piped = (step for operator, step, acts in _later(steps, index) if acts and operator == "|")
    return any(not re.match(r"(?:tee|cat|tail(?!\D*[1-4]$))\b", " ".join(step.call.argv)) for step in piped)


def echoed_status(steps: Sequence[Step], output: str) -> bool | None:
    """The status of the line before a last `; echo $?` or `|| echo failed`, from what that printed."""
    last = steps[-1].call
    text, row = " ".join(last.argv[1:]), output[-400:].rstrip().rpartition("\n")[2].strip()
    if len(steps) < 2 or last.argv[:1] != ["echo"] or len(text) > 200:
        return None
    if last.command.before == ";" and text.count("$?") == 1:
        printed = re.fullmatch(r"(\d+)".join(map(re.escape, text.split("$?"))), row)
        return printed[1] == "0" if printed else None
    if last.command.before == "||" and row:
        previous = steps[-2].call
        if row == text:
            return False
        if previous.command.before == "&&" and previous.argv[:1] == ["echo"] and row == " ".join(previous.argv[1:]):
            return True
    return None
