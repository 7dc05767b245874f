"""The lines by which each test runner and compiler says how it did, found wherever the terminal broke them."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

#: "more" says that the run goes on, and nothing of how it will end.
Verdict = Literal["ok", "failed", "more"]
#: A "whole" run has one summary. Others come in parts: a "first", any "part" and a "last", all optional.
#: An "echo" repeats a failure, and means nothing alone.
Place = Literal["whole", "first", "part", "last", "echo"]


class Form(NamedTuple):
    runner: str
    place: Place
    hint: str  # in every match, so that most screens need no pattern compiled or run
    pattern: str  # see `_compiled`. Counts are read from the group `line`, if there is one
    verdict: Verdict | Callable[[re.Match[str]], Verdict] | None = None  # None: the counts decide
    adds: str = ""  # the count that each match adds one to


class Mark(NamedTuple):
    form: Form
    verdict: Verdict
    counts: dict[str, int]
    line: str
    row: int
    last_row: int


_KEYS = {
    **dict.fromkeys(("passed", "passing", "pass"), "passed"),
    **dict.fromkeys(("failed", "failing", "failures", "fail", "cancelled", "unexpectedsuccesses"), "failed"),
    **dict.fromkeys(("errors", "error", "previouserror", "remaining"), "errors"),
    **dict.fromkeys(("skipped", "ignored", "pending"), "skipped"),
    "warning": "warnings",
}
_WORDS = "|".join(_KEYS)


def _squeezed(text: str | None) -> str:
    return "".join((text or "").split())


def _counts(runner: str, text: str) -> dict[str, int]:
    text = _squeezed(text).replace("expectedfailures", "")
    if runner in ("unittest", "node"):
        pairs = re.findall(rf"({_WORDS})=?(\d{{1,9}})", text)
    else:
        pairs = [(word, number) for number, word in re.findall(rf"(\d{{1,9}})({_WORDS})", text)]
    counts: Counter[str] = Counter()
    for word, number in pairs:
        counts[_KEYS[word]] += int(number)
    if runner == "unittest" and (ran := re.match(r"Ran(\d+)", text)):
        # One test can fail in several subtests.
        counts["passed"] = max(0, int(ran[1]) - sum(int(number) for number in re.findall(r"=(\d+)", text)))
    return counts


def _jest(match: re.Match[str]) -> Verdict:
    suites = _squeezed(match["suites"])
    if "of" in suites and "skipped" not in suites:  # the live tally: "1 of 5 total"
        return "more"
    if "failed" in _squeezed(match[0]):
        return "failed"
    return "ok" if suites else "more"  # a suite that could not load shows in the first line only


def _vitest(match: re.Match[str]) -> Verdict:
    files = _squeezed(match["files"])
    numbers = [int(number) for number in re.findall(r"\d{1,9}", files)]
    if files.endswith(")") and sum(numbers[:-1]) < numbers[-1]:  # the live tally
        return "more"
    if re.search("failed|[0-9]error", _squeezed(match[0])):
        return "failed"
    return "ok" if files else "more"


_N = r"\d{1,9}"
_TIME = r"\d{1,9}(?:\.\d{1,9})?"
_PATH = r"[^\s:\"'`]{0,250}"
_PYTEST_COUNT = rf"{_N} (?:subtests )?(?:x?passed|x?failed|skipped|deselected|warnings?|errors?|rerun)"
_PYTEST_RULE = r"(?!={1,20} \d+\n)[=]+ "  # not the end of a wrapped "assert x == 3"
_PYTEST_END = rf"in {_TIME}(?:s| seconds)(?: \(.{{7,20}}?\))?"
_PYTEST_TALLY = rf"{_PYTEST_COUNT}(?:, {_PYTEST_COUNT}){{0,12}}"
_VITEST_TALLY = rf"(?:{_N} .{{4,70}}?(?:\({_N}\)|…)|no tests)"
_DUE_TO = rf"due to {_N} previous error"
_GO_PACKAGE = r"\S{1,200}?"

FORMS = (
    # Without its opening rule, "12 passed in 1s ===" may be the end of a line that began with a failure.
    Form("pytest", "whole", "=", rf"{_PYTEST_RULE}(?P<line>{_PYTEST_TALLY} {_PYTEST_END})(?: =|$)"),
    Form("pytest", "whole", "in", rf"(?=\d){_PYTEST_TALLY} {_PYTEST_END}$(?!\n=+$)"),
    Form("pytest", "whole", "…", rf"(?:[=]+ )?{_N} failed(?:,| in)[^\n]*…$"),
    Form("pytest", "whole", "ran", rf"(?:[=]+ )?(?P<line>no tests ran {_PYTEST_END})(?: =|$)", "failed"),
    Form("unittest", "whole", "Ran", rf"Ran {_N} tests? in {_TIME}s[\n]?OK(?: \(.{{9,80}}?\))?$", "ok"),
    Form(
        "unittest",
        "whole",
        "Ran",
        rf"Ran {_N} tests? in {_TIME}s[\n]?(?:FAILED \(.{{8,120}}?(?:\)|…)|NO TESTS RAN)",
        "failed",
    ),
    Form(
        "jest",
        "whole",
        "Tests:",
        rf"(?:Test Suites: (?P<suites>\d.{{5,80}}?))?(?P<line>Tests: +{_N} (?:.{{5,80}}?)??(?:total|…))$",
        _jest,
    ),
    Form(
        "vitest",
        "whole",
        "Tests",
        rf"(?:Test Files +(?P<files>{_VITEST_TALLY}))?"
        rf"(?P<line>Tests +{_VITEST_TALLY}(?:Type Errors +(?:no errors|{_N} failed))?(?:Errors +{_N} errors?)?)$",
        _vitest,
    ),
    Form("mocha", "whole", "passing", rf"{_N} passing \({_N}(?:ms|s|m|h)\)(?:{_N} pending)?(?:{_N} failing)?$"),
    Form(
        "node",
        "whole",
        "cancelled",
        rf"[#ℹ] pass {_N}[\n][#ℹ] fail {_N}[\n][#ℹ] cancelled {_N}[\n][#ℹ] skipped {_N}$",
    ),
    Form("go", "part", "ok", rf"ok +{_GO_PACKAGE} +(?:{_N}\.\d{{3}}s|\(cached\))(?:$| +(?:coverage:|\[no ))", "ok"),
    Form("go", "part", "FAIL", rf"FAIL +{_GO_PACKAGE} +(?:{_N}\.\d{{3}}s|\[(?:build|setup) failed\])$", "failed"),
    Form("go", "part", "FAIL:", rf"--- FAIL: {_GO_PACKAGE} \({_TIME}s\)$", "failed", "failed"),
    Form("go", "part", "PASS:", rf"--- PASS: {_GO_PACKAGE} \({_TIME}s\)$", "more", "passed"),
    Form("go", "part", "=RUN", r"=== RUN +\S", "more"),
    Form("go", "part", ".go:", rf"# [\w./-]+(?: \[\S{{1,200}}?\])?[\n]{_PATH}\.go:{_N}:{_N}: ", "failed"),
    Form("go", "echo", "FAIL", r"FAIL$", "failed"),
    Form("cargo", "first", "Finished", r"Finished `?(?:test|bench)`? (?:profile )?\[", "more"),
    Form("cargo", "first", "Finished", r"Finished `?[\w-]+`? (?:profile )?\[(?:un)?optimized", "ok"),
    Form("cargo", "part", "Running", r"Running (?:unittests )?\S{1,200}?\.rs \(", "more"),
    Form("cargo", "part", "Doc-tests", r"Doc-tests \S", "more"),
    Form("cargo", "part", "result:", rf"test result: ok\. {_N} passed(?:; 0 failed; {_N} ignored)?", "ok"),
    Form(
        "cargo", "part", "result:", rf"test result: FAILED\. {_N} p(?:assed; {_N} failed(?:; {_N} ignored)?)?", "failed"
    ),
    Form("cargo", "part", "error", rf"error: (?:(?:doc)?test failed, to rerun|{_N} targets? failed:)", "failed"),
    Form("cargo", "part", "error[", r"error\[E\d{4}\]: ", "failed"),
    Form(
        "cargo",
        "part",
        "error",
        rf"error: (?:could not compile `(?:.{{1,120}}? {_DUE_TO})?|aborting {_DUE_TO})",
        "failed",
    ),
    Form("tsc", "part", "error", rf"(?:{_PATH}(?:\({_N},{_N}\):|:{_N}:{_N} -) )?error TS{_N}: ", "failed", "errors"),
    Form("mypy", "whole", "Found", rf"Found {_N} errors? in {_N} files? \((?:checked|errors prevented)"),
    Form("mypy", "whole", "Success:", rf"Success: no issues found in {_N} source files?$", "ok"),
    Form(
        "tsc",
        "last",
        "Found",
        rf"(?:\[?[\d:]{{7,8}}(?:[ \u202f][AP]M)?(?:\]| -) )?Found {_N} errors?(?:\. Watching for file"
        rf"| in (?:the same file, starting|{_N} files\.$|\S{{1,200}}?:{_N}$))",
    ),
    Form("ruff", "whole", "Found", rf"Found {_N} errors? \({_N} fixed, (?P<line>{_N} remaining)\)\.$"),
    Form("ruff", "whole", "Found", rf"Found {_N} errors?\.$"),
    Form("ruff", "whole", "passed!", r"All checks passed!$", "ok"),
    Form("eslint", "whole", "✖", rf"✖ {_N} problems? \({_N} errors?, {_N} warnings?\)$"),
    # Only these suffixes, as `rg --vimgrep` prints the same shape for any line of source that begins "error: ".
    Form(
        "gcc",
        "part",
        "error",
        rf"{_PATH}\.(?:c|cc|cpp|cxx|C|h|hh|hpp|hxx|tcc|inl|inc|m|mm|cu|S):{_N}:{_N}: (?:fatal )?error: ",
        "failed",
        "errors",
    ),
    Form(
        "gcc",
        "part",
        "error",
        r"(?:collect2|cc1|cc1plus|gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?): (?:fatal )?error: ",
        "failed",
    ),
    Form("gcc", "part", "generated.", rf"(?:{_N} warnings? and )?[1-9]\d{{0,8}} errors? generated\.$", "failed"),
    Form(
        "make",
        "part",
        "***",
        rf"(?:g?make(?:\[{_N}\])?|\w{{0,20}}akefile:{_N}): \*\*\* "
        rf"(?:\[.{{1,300}}?\] Error {_N}$(?!\n\(ign)|No rule to make|No targets|missing separator|\[[^\n]*…$)",
        "failed",
    ),
)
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
    return form.runner not in ("go", "make", "gcc") and form.verdict != "more"
