"""What failed, by the output of a run: the first failure with its reason, and the id of every failing test.

An id is `FILE::NAME` where the runner tells the file (for Go, the package), and otherwise the name alone.
"""

import re
from collections.abc import Iterator

_JS_ERROR = r"^\w*Error\b.*"
_PLAYWRIGHT = r"(?:\[(?P<project>[^]\n]+)\] › )?(?P<file>[^\s:]+):\d+:\d+ › (?P<name>[^\n─]*[^\s─])"
#: The row that names the first failure, and the row after it that says why.
_CULPRITS = {
    "pytest": (r"^(?:FAILED|ERROR) (?!collecting|at )(\S.*)|^(\S+::\S+) FAILED\b(?![\s\S]*^FAILED )", ""),
    "unittest": (r"^(?:FAIL|ERROR): (.+)", r"^[\w.]+(?:Error|Exception)\b.*"),
    "jest": (r"^● (?!Console$)(.+)", r"^.+"),
    "vitest": (r"^FAIL +(.+)", _JS_ERROR),
    "mocha": (r"^1\) (.+)", ""),
    "node": (r"^(?:✖|not ok \d+ -) (.+)", _JS_ERROR),
    "playwright": (r"^(?:1\) )?((?:\[[^]\n]+\] › )?[^\s:]+:\d+:\d+ › [^\n─]+)", _JS_ERROR),
    "bun": (r"^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$", ""),
    "deno": (r"^(.+) => \S+:\d+:\d+$", r"(?<=^error: ).+"),
    "go": (r"^(?:--- FAIL: (\S+)|(\S+\.go:\d+:\d+: .+))", r"^\S+_test\.go:\d+: .+"),
    "cargo": (r"^(?:thread '(.{1,200}?)'.{0,12} panicked at.*|(error(?:\[E\d+\])?: .+))", r"(?<=\A\n)(?!--> ).+"),
    "rspec": (r"^Failures:\n+1\) (.+)|^rspec \S+ # (.+)", r"^(?:expected\b|\S+Error:).*"),
    "minitest": (r"^(?:1\) )?(?:Failure|Error):\n(\S+#[^\s:]+).*", r"^.+"),
    "phpunit": (r"^1\) (\S+::.+)", r"^.+"),
    "maven": (r"^\[ERROR\] (?:(?:Failures|Errors):\n\[ERROR\] +(.+)|(\S+:\[\d+,\d+\] .+)|(Failed to execute.+))", ""),
    "gradle": (
        r"^(?:(?=.* > )([^\s>].*) FAILED$|(\S+:\d+: error: .+|e: .+))|^\* What went wrong:\n(.+)",
        r"^[\w.]+ at \S+$",
    ),
    "dotnet": (r"^Failed (\S.*) \[[^]\n]+\]$|^(\S+: error [A-Z]+\d+: [^[\n]+)", r"(?<=Error Message:\n).+"),
    "ctest": (r"^\d+/\d+ Test +#\d+: (\S+) \.*\*\*\*", ""),
    "tsc": (r"^(.*error TS\d.*)", ""),
    "gcc": (r"^(.*(?:: error|: fatal error|undefined reference to).*)", ""),
    "make": (r"^(.*\*\*\* .+|error: [Rr]ecipe .+)", ""),
    "mypy": (r"^(\S+: error: .+)", ""),
    "pyright": (r"^(\S+ - error: .+)", ""),
    "ruff": (r"^((?:\S+:\d+:\d+: )?[A-Z]{1,5}\d{3,4} .+)", ""),
    "eslint": (r"^(\d+:\d+ +error .+)", ""),
}
_PYTEST = r"(?P<file>[^\s:]+\.\w+)(?:::(?P<name>[^\s\[]+(?:\[.{0,300}?\])?))?"
#: The rows that name a failing test. The first pattern that finds any is used.
_TESTS = {
    "pytest": (
        rf"^(?:FAILED|ERROR) {_PYTEST}(?: - |$)",
        rf"^{_PYTEST} (?:FAILED|ERROR)\b",
        r"^_{3,} (?:ERROR at \w+ of )?(?P<name>[Tt]est.{1,300}?) _{3,}$",
    ),
    "unittest": (r"^(?:FAIL|ERROR): (?P<name>\S+) \((?P<group>[\w.]+)\)",),
    "jest": (r"^● (?!Console$)(?P<name>.+)",),
    "vitest": (r"^FAIL +(?:\|\S+\| )?(?P<file>\S+)(?: > (?P<name>.+)| \[ .+)$",),
    "mocha": (r"^\d+\) (?P<name>(?:.+\n){0,8}?.+):$",),
    "node": (
        r"^test at (?P<file>\S+?):\d+:\d+\n✖ (?P<name>.+?)(?: \([\d.]+ms\))?$",
        r"^not ok \d+ - (?P<name>.+)\n(?:(?:---|duration_ms.*|type.*)\n){0,4}"
        r"(?:location: '(?P<file>[^'\n]+?):\d+:\d+'\n)?+(?!failureType: 'subtestsFailed)",
        r"^✖ (?P<name>.+) \([\d.]+ms\)$",
    ),
    "playwright": (rf"^{_PLAYWRIGHT}",),
    "bun": (r"^(?:\(fail\)|✗) (?P<name>.+?)(?: \[[\d.]+m?s\])?$",),
    "deno": (r"^(?P<name>.+) => (?P<file>\S+?):\d+:\d+$",),
    "go": (r"^--- FAIL: (?P<name>\S+)",),
    "cargo": (
        r"^FAIL \[[ \d.]+s\] (?:\([ \d/]+\) )?\S+ (?P<name>\S+)$",
        r"^test (?P<name>.+) \.\.\. FAILED$",
        r"^---- (?P<name>.+) stdout ----$",
        r"^(?P<name>[\w:]+)(?=(?:\n[\w:]+){0,50}\n\ntest result: FAILED)(?<!:)",
    ),
    "rspec": (r"^rspec '?(?P<file>[^\s:\[]+)\S* # (?P<name>.+)",),
    "minitest": (r"^(?:\d+\) )?(?:Failure|Error):\n(?P<name>\S+#[^\s:]+)(?: \[(?P<file>[^\s:]+):\d+\])?",),
    "phpunit": (r"^\d+\) (?P<name>[\w\\]+::\w+(?: with data set (?:#\d+|\"[^\"\n]*\"))?)",),
    "maven": (r"^\[ERROR\] {3}(?:[a-z]\w*\.)*+(?P<name>\w[\w$>]*\.\w+)",),
    "gradle": (r"^(?=.* > )(?P<name>[^\s>].*) FAILED$",),
    "dotnet": (r"^Failed (?P<name>\S.*) \[[^]\n]+\]$",),
    "ctest": (
        r"^\d+ - (?P<name>\S+) \((?!Disabled|Skipped)\w[^)\n]*\)",
        r"^\d+/\d+ Test +#\d+: (?P<name>\S+) \.*\*\*\*F",
    ),
}
#: The rows that give the file of the tests below them, or for Go the package of those above.
_FILES = {
    "jest": r"^FAIL (?:\S+ )??(\S+\.\w+)(?: \(.*\))?$",
    "bun": r"^(\S+[._](?:test|spec)\.\w+):$",
    "go": r"^FAIL[ \t]+(\S+)",
}
#: These name their failures below their summary.
LISTS_BELOW = ("mocha", "node", "rspec", "ctest", "cargo")
#: These name a failing test in a way that shows the runner, also behind a script.
NAMED_UNMISTAKABLY = ("pytest", "unittest", "vitest", "node", "rspec", "phpunit", "deno")
#: Signs that some of the selection never ran.
_STOPPED = {
    "pytest": r"^!{3,}",
    "go": r"^panic: |\[(?:build|setup) failed\]",
    "cargo": r"^error: (?:test failed|could not compile)|^Cancelling",
    "maven": r"SKIPPED$|COMPILATION ERROR",
    "jest": r"^● Test suite failed to run",
    "vitest": r"Failed Suites",
    "playwright": r"^\d+ (?:did not run|interrupted)",
}
_LONGEST_ID = 300


def culprit(runner: str, source: str) -> str:
    what, why = _CULPRITS.get(runner, ("", ""))
    if not (what and (named := re.search(what, source, re.MULTILINE))):
        return ""
    below = source[named.end() : named.end() + 2000].partition("\n=== RUN")[0]
    reason = re.search(why, below, re.MULTILINE) if why else None
    name = next(group for group in named.groups() if group)
    return " ".join((f"{name} - {reason[0]}" if reason else name).split())


def stopped_early(runner: str, source: str) -> bool:
    return runner in _STOPPED and bool(re.search(_STOPPED[runner], source, re.MULTILINE))


def failing(runner: str, source: str) -> tuple[tuple[str, ...], int]:
    """The ids, and where in `source` the last of them ends."""
    start = max(0, source.find(" failing\n")) if runner == "mocha" else 0  # above, they are listed without their suites
    for pattern in _TESTS.get(runner, ()):
        matches = list(re.compile(pattern, re.MULTILINE).finditer(source, start))
        if matches:
            ids = (_id(runner, match, file)[:_LONGEST_ID] for match, file in _with_files(runner, source, matches))
            return tuple(dict.fromkeys(one for one in ids if one and "…" not in one)), matches[-1].end()
    return (), 0


def _with_files(runner: str, source: str, matches: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], str]]:
    headings = list(re.finditer(_FILES[runner], source, re.MULTILINE)) if runner in _FILES else []
    passed = 0
    for match in matches:
        while passed < len(headings) and headings[passed].start() < match.start():
            passed += 1
        index = passed if runner == "go" else passed - 1
        yield match, match.groupdict().get("file") or (headings[index][1] if 0 <= index < len(headings) else "")


def _id(runner: str, match: re.Match[str], file: str) -> str:
    found = match.groupdict()
    name = (found["name"] or "").replace("\n", " ")
    if runner == "jest" and name == "Test suite failed to run":
        name = ""
    if group := found.get("group"):  # before Python 3.11, without the test's own name
        name = group if group.endswith(f".{name}") else f"{group}.{name}"
    if project := found.get("project"):
        name += f" [{project}]"
    return "::".join(part for part in (file.removeprefix("./"), name) if part)
