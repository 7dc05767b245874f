"""Reading a log that is no longer written: for tests, replays and `doctor`."""

import lzma
from collections.abc import Iterator
from math import inf

from termvis.hosts.log_rules import LogFormat
from termvis.session.report import Report
from termvis.sources.logs import files
from termvis.sources.logs.reader import Reader


def saved_reports(log: LogFormat, path: str, folder: str = "") -> Iterator[Report]:
    """Those of a file of JSON lines, which may be packed with xz. A database's events are saved one to a line."""
    reader = Reader(log, folder)
    with (lzma.open if path.endswith(".xz") else open)(path, "rb") as file:
        for line in file:
            yield from reader.read(files.parse(line))
    yield from reader.settle(inf)
