"""Picking values out of a record, whatever shape it has.

A selector is `paths | paths ~ pattern`. A path is dotted: a number is a place in a list, `*` is every member, and `@`
every key. A path that is only a number stands for itself. Paths with spaces between give all their values, and of
those with `|` between, the first that has any counts. A pattern gives the group that took part in each of its matches,
or else the whole match. A group named `quoted` is a string in JSON, JavaScript or YAML.
"""

import json
import re
from datetime import datetime
from functools import cache
from typing import Any

from termvis.hosts.tables import compiled

#: As seconds this is far in the future, and as milliseconds it is 1973.
_MILLISECONDS_FROM = 1e11
_LARGEST = 1e14


def values(record: object, selector: str) -> list[Any]:
    choices, pattern = _parsed(selector)
    found: list[Any] = []
    for paths in choices:
        if found := [value for path in paths for value in _at(record, path)]:
            break
    if pattern:
        return [group(match) for value in found for match in compiled(pattern).finditer(as_text(value))]
    return found


def text(record: object, selector: str) -> str:
    return "\n".join(map(as_text, values(record, selector)))


def fits(record: object, conditions: dict[str, str]) -> bool:
    return all(_whole(pattern).fullmatch(text(record, selector)) for selector, pattern in conditions.items())


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def as_number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, str | int | float) else None
    except (ValueError, OverflowError):
        return None
    return number if number is not None and abs(number) < _LARGEST else None


def as_time(value: object) -> float | None:
    """Seconds since the epoch, from those, from milliseconds or from ISO 8601."""
    if (number := as_number(value)) is not None:
        return number / 1000 if number > _MILLISECONDS_FROM else number
    try:
        return datetime.fromisoformat(value).timestamp() if isinstance(value, str) else None
    except (ValueError, OverflowError):
        return None


def group(match: re.Match[str]) -> str:
    found = match[match.lastindex or 0]
    if match.lastgroup != "quoted":
        return found
    try:
        return str(json.loads(found))
    except ValueError:
        return found[1:-1]


@cache
def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.DOTALL)


@cache
def _parsed(selector: str) -> tuple[list[list[list[str]]], str]:
    choices, _, pattern = selector.partition(" ~ ")
    return [[path.split(".") for path in paths.split()] for paths in choices.split("|")], pattern


def _at(record: object, path: list[str]) -> list[Any]:
    if len(path) == 1 and path[0].isdecimal():
        return [path[0]]
    found = [record]
    for key in path:
        if not (found := [member for value in found for member in _members(value, key) if member is not None]):
            break
    return found


def _members(value: object, key: str) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values()) if key == "*" else list(value) if key == "@" else [value.get(key)]
    if isinstance(value, list) and key.removeprefix("-").isdecimal():
        return [value[int(key)]] if -len(value) <= int(key) < len(value) else []
    return value if isinstance(value, list) and key == "*" else []


class Fields:
    """The fields that a rule names, in one record."""

    def __init__(self, record: object, selectors: dict[Any, str]) -> None:
        self._record, self._selectors = record, selectors

    def all(self, name: str) -> list[Any]:
        return values(self._record, self._selectors[name]) if name in self._selectors else []

    def texts(self, name: str) -> list[str]:
        return [as_text(value) for value in self.all(name)]

    def text(self, name: str) -> str:
        return "\n".join(self.texts(name))

    def last(self, name: str) -> str:
        return "".join(self.texts(name)[-1:])

    def numbers(self, name: str) -> list[float]:
        return [number for number in map(as_number, self.all(name)) if number is not None]

    def times(self, name: str) -> list[float]:
        return [time for time in map(as_time, self.all(name)) if time is not None]

    def lacks(self, name: str) -> bool:
        return name in self._selectors and not self.all(name)
