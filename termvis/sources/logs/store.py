"""Where one host keeps its logs."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from string import Template
from typing import Protocol

from termvis.hosts.log_rules import LogFormat
from termvis.sources.logs import files
from termvis.sources.logs.reader import Record

_ID = r"[\w-]{1,100}"


class Cursor(Protocol):
    is_from_start: bool

    def first(self) -> Record: ...
    def records(self) -> Iterator[Record | None]: ...


class Store:
    """Files of JSON lines. A log's key is its path. A None among a method's results is a chance to pause."""

    def __init__(self, log: LogFormat, home: str) -> None:
        self.log, self.home = log, home

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.home)

    def cursor(self, key: str, back: int) -> Cursor:
        return files.Lines(key, back)

    def path(self, key: str) -> str:
        return key

    def watched(self, key: str) -> str:
        """The file that changes when the log grows."""
        return key

    def changed_at(self, key: str) -> float:
        return (files.stamp(key) or (0, 0, 0.0))[2]

    def changed_since(self, since: float) -> Iterator[str | None]:
        for path in self.matching(self.log.logs):
            yield path if self.changed_at(path) >= since else None

    def of_session(self, session: str, path: str = "") -> str | None:
        if self.holds(path) and os.path.isfile(path):
            return path
        return next(self.matching(self.log.session_log, session=session), None)

    def of_subagent(self, key: str, session: str, name: str) -> Iterable[str]:
        """With no name, those that are known by their place."""
        is_named = "{id}" in self.log.subagent_logs
        return self.matching(self.log.subagent_logs, key, session=session, id=name) if is_named == bool(name) else ()

    def holds(self, path: str) -> bool:
        """Whether a path is that of a log, wherever its home is."""
        return os.path.isabs(path) and path.isprintable() and fnmatchcase(path, f"*/{self.log.logs}")

    def matching(self, pattern: str, key: str = "", **names: str) -> Iterator[str]:
        """The names come from outside, and must not lead to other files."""
        for name, value in names.items():
            if f"{{{name}}}" in pattern and not re.fullmatch(_ID, value):
                return iter(())
            pattern = pattern.replace(f"{{{name}}}", value)
        pattern = pattern.replace("{log_folder}", glob.escape(os.path.dirname(key)))
        return glob.iglob(os.path.join(glob.escape(self.home), pattern), recursive=True) if pattern else iter(())


def store_of(log: LogFormat, environment: Mapping[str, str], folder: str) -> Store | None:
    """By the host's own environment."""
    variables = {name: value for name, value in environment.items() if value}
    for template in map(Template, log.home):
        if set(template.get_identifiers()) <= variables.keys():
            home = os.path.join(folder, template.safe_substitute(variables))
            if not log.table:
                return Store(log, home)
            from termvis.sources.logs.database import Database

            return Database(log, home, glob.escape(variables.get(log.logs_variable, "")) or log.logs)
    return None
