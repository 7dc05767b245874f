"""The times, numbers, paths and patterns of a tape."""

import os
import re
import warnings
from pathlib import Path

from termvis.data.text import excerpt
from termvis.errors import TermvisError

MAX_SECONDS = 3600
#: A time with no unit is seconds in VHS, and milliseconds in other tapes. Between these two, it could be either.
SECONDS_BELOW, MILLISECONDS_FROM = 20, 100
_NUMBER = r"[0-9]+\.?[0-9]*|\.[0-9]+"
_UNITS = {"ms": 0.001, "s": 1, "m": 60}
#: What VHS's patterns may hold, and Python spells otherwise.
_SPELLINGS = {
    r"\z": r"\Z",
    "(?<": "(?P<",
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:blank:]": r" \t",
    "[:digit:]": "0-9",
    "[:graph:]": "!-~",
    "[:lower:]": "a-z",
    "[:print:]": " -~",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:word:]": r"\w",
    "[:xdigit:]": "0-9A-Fa-f",
}


def is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text))


def unit_of(number: str) -> str:
    """For a time that has none."""
    if SECONDS_BELOW <= float(number) < MILLISECONDS_FROM:
        raise TermvisError(f"{number} could be seconds or milliseconds; write {number}s or {number}ms")
    return "s" if float(number) < SECONDS_BELOW else "ms"


def seconds(text: str) -> float:
    """With no unit, it is seconds."""
    time = re.fullmatch(rf"({_NUMBER})\s*(ms|s|m|)", text.lower())
    if time and (total := float(time[1]) * _UNITS[time[2] or "s"]) <= MAX_SECONDS:
        return total
    raise TermvisError(f"{excerpt(text, 40)!r} is not a time of up to an hour, such as 500ms or 2s")


def whole_number(text: str, least: int, most: int) -> int:
    if re.fullmatch("[0-9]{1,9}", text) and least <= int(text) <= most:
        return int(text)
    raise TermvisError(f"{excerpt(text, 40)!r} is not a whole number from {least} to {most}")


def number(text: str, least: float, most: float) -> float:
    if is_number(text.removeprefix("-")) and least <= float(text) <= most:
        return float(text)
    raise TermvisError(f"{excerpt(text, 40)!r} is not a number from {least:g} to {most:g}")


def path(name: str) -> Path:
    return Path(os.path.expanduser(name))


def regex(text: str) -> str:
    """In Python's spelling."""
    spelled = re.sub(r"\\.|\(\?<(?=\w)|\[:\w+:\]", lambda found: _SPELLINGS.get(found[0], found[0]), text)
    try:
        with warnings.catch_warnings(action="error"):  # such as for a set within a set, which would be misread
            re.compile(spelled)
    except (re.error, Warning, OverflowError, RecursionError) as error:
        raise TermvisError(f"/{excerpt(text, 40)}/ is not a regular expression of Python's: {error}") from None
    return spelled
