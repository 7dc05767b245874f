"""The rows in which a runner says how it did, found wherever the terminal broke them."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from termvis.checks.runners import FORMS, Form, Verdict, squeezed


class Mark(NamedTuple):
    form: Form
    verdict: Verdict
    counts: dict[str, int]
    line: str
    row: int
    last_row: int


_KEYS = {
    word: key
    for key, words in (
        ("passed", "passed passing pass succeeded flaky"),
        ("failed", "failed failing failures failure fail cancelled unexpectedsuccesses testsfailed timedout"),
        ("errors", "errors error previouserror remaining"),
        ("skipped", "skipped skips skip ignored pending todo xfailed expectedfailures incomplete"),
        ("warnings", "warning"),
        ("deselected", "deselected"),
    )
    for word in words.split()
}
_WORDS = "|".join(_KEYS)
_WORD_FIRST = ("unittest", "node", "maven", "phpunit", "dotnet")
#: These give the number of tests, and not of those that passed.
_TOTALS = {
    "unittest": r"ran(\d+)",
    "rspec": r"(\d+)example",
    "minitest": r"(\d+)runs",
    "maven": r"testsrun:(\d+)",
    "phpunit": r"(?:tests:|ok\()(\d+)",
    "gradle": r"(\d+)tests?completed",
    "ctest": r"outof(\d+)",
}


def _counts(runner: str, text: str) -> dict[str, int]:
    text = squeezed(text).lower()
    if runner in _WORD_FIRST:
        pairs = re.findall(rf"({_WORDS})[=:]?(\d{{1,9}})", text)
    else:
        pairs = [(word, number) for number, word in re.findall(rf"(\d{{1,9}})({_WORDS})", text)]
    counts: Counter[str] = Counter()
    for word, number in pairs:
        counts[_KEYS[word]] += int(number)
    if runner in _TOTALS and (total := re.search(_TOTALS[runner], text)):
        # One test can fail in several subtests.
        counts["passed"] = max(0, int(total[1]) - counts["failed"] - counts["errors"] - counts["skipped"])
    return {"passed": 0} if text.startswith("notestsfound") else counts


_HINTS = {form.hint for form in FORMS}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """The pattern, from the start of a stripped row, with a line break allowed before any character.

    A space also matches a break, and " +" any gap. A [class] repeats within one row.
    """

    def loosen(token: re.Match[str]) -> str:
        if token["syntax"]:
            return token[0]
        if token["set"]:
            return rf"\n?{token[0]}"
        return {" ": r"(?: |(?=\n))", " +": r"(?:[ \t]++|(?=\n))"}.get(token[0], rf"(?:\n?{token[0]})")

    tokens = r"(?P<syntax>\(\?[=!](?:\\.|[^)])*\)|\(\?P<\w+>|\(\?:|\{[\d,]+\}|[()|?*+$])|(?P<set>\[[^]]+\])| \+|\\.|."
    # A row of digits alone is not the start of the number below it.
    return re.compile(rf"\n(?!\d*\n){re.sub(tokens, loosen, pattern)}", re.MULTILINE)


def marks(rows: list[str]) -> list[Mark]:
    """In order, from stripped rows. Where two forms match the same rows, the first wins."""
    flat = "".join(rows).replace(" ", "")
    hints = {hint for hint in _HINTS if hint in flat}
    text = "\n" + "\n".join(rows)
    matches = [
        (match, form) for form in FORMS if form.hint in hints for match in _compiled(form.pattern).finditer(text)
    ]
    found: list[Mark] = []
    row = position = end = 0
    for match, form in sorted(matches, key=lambda pair: pair[0].start()):
        if match.start() < end:
            continue
        row += text.count("\n", position, match.start())
        position, end = match.span()
        line = match.groupdict().get("line") or match[0]
        counts = {form.adds: 1} if form.adds else _counts(form.runner, line) if _has_counts(form) else {}
        verdict = form.verdict(match) if callable(form.verdict) else form.verdict
        verdict = verdict or ("failed" if counts.get("failed") or counts.get("errors") else "ok")
        found.append(Mark(form, verdict, counts, " ".join(line.split()), row, row + match[0].count("\n") - 1))
    return found


def _has_counts(form: Form) -> bool:
    """Digits in a package's or a target's name count nothing, and clang's total repeats its errors."""
    return form.runner not in ("go", "make", "gcc", "coverage") and form.verdict != "more"
