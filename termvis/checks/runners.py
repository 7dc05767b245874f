"""The lines by which each test runner and compiler says how it did."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

#: "more" says that the run goes on, and nothing of how it will end.
Verdict = Literal["ok", "failed", "more"]
#: A "whole" run has one summary. Others come in parts: a "first", any "part" and a "last", all optional.
#: An "echo" repeats a failure, and means nothing alone. A "gate" fails the run before or after it.
Place = Literal["whole", "first", "part", "last", "echo", "gate"]


class Form(NamedTuple):
    runner: str
    place: Place
    hint: str  # in every match, so that most screens need no pattern compiled or run
    pattern: str  # see `marks._compiled`. Counts are read from the group `line`, if there is one
    verdict: Verdict | Callable[[re.Match[str]], Verdict] | None = None  # None: the counts decide
    adds: str = ""  # the count that each match adds one to


def squeezed(text: str | None) -> str:
    return "".join((text or "").split())


def _jest(match: re.Match[str]) -> Verdict:
    suites = squeezed(match["suites"])
    if "of" in suites and "skipped" not in suites:  # the live tally: "1 of 5 total"
        return "more"
    if "failed" in squeezed(match[0]):
        return "failed"
    return "ok" if suites else "more"  # a suite that could not load shows in the first line only


def _vitest(match: re.Match[str]) -> Verdict:
    files = squeezed(match["files"])
    numbers = [int(number) for number in re.findall(r"\d{1,9}", files)]
    if files.endswith(")") and sum(numbers[:-1]) < numbers[-1]:  # the live tally
        return "more"
    if re.search("failed|[0-9]error", squeezed(match[0])):
        return "failed"
    return "ok" if files else "more"


def _goes_on(match: re.Match[str]) -> Verdict:
    return "failed" if re.search("(?:Failures|Errors):[1-9]", squeezed(match[0])) else "more"


def _pytest(match: re.Match[str]) -> Verdict:
    """A tally of only warnings and deselected tests is a run of no tests, which fails."""
    tally = squeezed(match[0])
    return (
        "ok"
        if re.search("passed|skipped|xfailed", tally) and not re.search(r"\d(?:subtests)?(?:failed|error)", tally)
        else "failed"
    )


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
_MAVEN = r"\[(?:INFO|WARNING|ERROR)\]"
_NEXTEST_TALLY = rf"{_N} passed.{{0,80}}?{_N} skipped"
_GATE = (
    r"(?:FAIL Required test coverage of|(?:ERROR: )?Coverage failure: |ERROR: Coverage for \w"
    r"|Jest: (?:Coverage for \w|[^\n]*coverage threshold for))[^\n]*"
)

FORMS = (
    # Without its opening rule, "12 passed in 1s ===" may be the end of a line that began with a failure.
    Form("pytest", "whole", "=", rf"{_PYTEST_RULE}(?P<line>{_PYTEST_TALLY} {_PYTEST_END})(?: =|$)", _pytest),
    Form("pytest", "whole", "in", rf"(?=\d){_PYTEST_TALLY} {_PYTEST_END}$(?!\n=+$)", _pytest),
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
    Form("jest", "whole", "found,", r"No tests found, exiting with code 0$", "ok"),
    Form("bun", "whole", "fail", rf"{_N} pass(?:{_N} (?:skip|todo|filtered out)){{0,3}}{_N} fail(?:{_N} errors?)?$"),
    Form("deno", "whole", "passed", rf"(?:ok|FAILED) \| {_N} passed.{{9,120}}?\(\w{{1,9}}s\)$"),
    Form("playwright", "part", "›", rf"{_N} failed(?=\n.*›)", "failed"),
    Form("playwright", "part", "flaky", rf"{_N} flaky(?:[\n][^\n›]*›[^\n]*){{1,50}}", lambda _: "more"),
    Form("playwright", "part", "›", rf"(?:\[[\w -]+\] › )?{_PATH}:{_N}:{_N} › ", "failed"),
    Form(
        "playwright", "part", "passed(", rf"(?:{_N} skipped)?(?:{_N} did not run)?{_N} passed \({_TIME}(?:ms|s|m|h)\)$"
    ),
    Form(
        "rspec", "whole", "example", rf"{_N} examples?, {_N} failures?(?:, {_N} pending)?(?:, {_N} errors? occurred|$)"
    ),
    Form("minitest", "whole", "runs,", rf"{_N} runs, {_N} assertions, {_N} failures, {_N} errors, {_N} skips$"),
    Form("phpunit", "whole", "OK(", rf"OK \({_N} tests?, {_N} assertions?\)$"),
    Form("phpunit", "whole", "Assertions:", rf"Tests: {_N}, Assertions: {_N}.{{0,160}}?\.$"),
    Form("ctest", "whole", "%tests", rf"{_N}% tests passed(?:, {_N} tests? failed)? out of {_N}$"),
    Form(
        "maven",
        "part",
        "Testsrun:",
        rf"{_MAVEN} Tests run: {_N}, Failures: {_N}, Errors: {_N}, Skipped: {_N}$(?!\n,)",
        _goes_on,
    ),
    Form("maven", "part", "BUILD", rf"{_MAVEN} BUILD SUCCESS$", "ok"),
    Form("maven", "part", "]", rf"{_MAVEN} (?:BUILD FAILURE$|Failed to execute goal)", "failed"),
    Form("gradle", "part", "completed,", rf"{_N} tests? completed, {_N} failed(?:, {_N} skipped)?$"),
    Form("gradle", "part", "BUILD", r"BUILD SUCCESSFUL in \d", "ok"),
    Form("gradle", "part", "BUILD", r"BUILD FAILED in \d", "failed"),
    Form("dotnet", "part", "!-Failed", rf"(?:Passed|Failed)! +- Failed: +{_N}, Passed: +{_N}, Skipped: +{_N},"),
    Form("dotnet", "last", "summary:", rf"Test summary: total: {_N}, failed: {_N}, succeeded: {_N}, skipped: {_N}"),
    Form("dotnet", "part", "error", rf"{_PATH}\({_N},{_N}\): error (?:CS|FS|BC){_N}: ", "failed"),
    Form("dotnet", "part", "Build", r"Build (?:FAILED\.$|failed with \d)", "failed"),
    Form("dotnet", "part", "Build", r"Build succeeded\.$", "ok"),
    Form("pyright", "whole", "information", rf"{_N} errors?, {_N} warnings?, {_N} informations?$"),
    Form("coverage", "gate", "overage", _GATE, "failed"),
    Form("go", "part", "ok", rf"ok +{_GO_PACKAGE} +(?:{_N}\.\d{{3}}s|\(cached\))(?:$| +(?:coverage:|\[no ))", "ok"),
    Form("go", "part", "FAIL", rf"FAIL +{_GO_PACKAGE} +(?:{_N}\.\d{{3}}s|\[(?:build|setup) failed\])$", "failed"),
    Form("go", "part", "FAIL:", rf"--- FAIL: {_GO_PACKAGE} \({_TIME}s\)$", "failed", "failed"),
    Form("go", "part", "PASS:", rf"--- PASS: {_GO_PACKAGE} \({_TIME}s\)$", "more", "passed"),
    Form("go", "part", "SKIP:", rf"--- SKIP: {_GO_PACKAGE} \({_TIME}s\)$", "more", "skipped"),
    Form("go", "part", "files]", rf"\? +{_GO_PACKAGE} +\[no test files\]$", "ok"),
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
    Form("cargo", "last", "run:", rf"Summary \[[ ]*{_TIME}s\] {_N}(?:/{_N})? tests? run: (?P<line>{_NEXTEST_TALLY})$"),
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
    Form("make", "part", "ecipe", r"error: [Rr]ecipe `.{1,80}?` failed", "failed"),
    Form("make", "part", "ELIFECYCLE", r"ELIFECYCLE[\s]+(?:Command|Test) failed", "failed"),
    Form("make", "part", "Command", r"error Command failed with exit code \d", "failed"),
    Form("make", "part", "Lifecycle", r"npm (?:error|ERR!) Lifecycle script ", "failed"),
)
