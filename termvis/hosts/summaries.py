"""The summaries that test runners and compilers print."""

import re
from typing import NamedTuple


class Summary(NamedTuple):
    runner: str
    ok: bool
    counts: dict[str, int]  # passed, failed, errors, skipped, warnings
    culprit: str  # the first test or error that it names
    line: str
    row: int
    source: str  # the output that it sums up


_COUNT = re.compile(r"(\d+)\s+(passed|failed|error|skipped|warning)")
_PYTEST = re.compile(r"^ *(?:=+\s+)?((?:\d+\s+[a-z]+,\s+)*\d+\s+[a-z]+)\s+in\s+[\d.]+s\b", re.MULTILINE)


def find_all(output: str) -> list[Summary]:
    found = []
    for match in _PYTEST.finditer(output):
        counts = {word: int(count) for count, word in _COUNT.findall(match[1])}
        ok = not counts.get("failed") and not counts.get("error")
        found.append(Summary("pytest", ok, counts, "", match[0], output.count("\n", 0, match.start()), match[0]))
    return found


def overall(output: str) -> Summary | None:
    found = find_all(output)
    return found[-1] if found else None


def runs_checks(command: str) -> bool:
    return True
