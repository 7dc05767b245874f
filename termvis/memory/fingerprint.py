"""When two failures are the same one."""

import os
import re
from hashlib import sha256

from termvis.memory.lexical import likeness
from termvis.memory.records import Failure

SIMILAR = 0.8

_TEMPORARY = r"(?<![\w.])(?:/private)?(?:/tmp|/var/tmp|/var/folders|/dev/shm|/run/user)/[^\s'\":,()\[\]]*"
#: What differs between two runs of one failure.
_INCIDENTAL = (
    r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b",
    r"\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)?",
    r"\b(?:localhost|\d{1,3}(?:\.\d{1,3}){3}):\d+",
    r"(?<=[A-Za-z])(?::\d+){1,2}\b|(?<=\w)\(\d+,\d+\)|^\d+:\d+(?= )",
    r"(?i)\b(?:line|column|col|pid)[ =]\d+",
    r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?",
    r"\b0x[0-9a-fA-F]{6,}\b|(?<=\+)0x[0-9a-fA-F]+",
    r"(?<![\w.])(?:\d+h)?(?:\d+m ?)?\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|min(?:ute)?s?)\b",
)
_REASON = r"(?i)error|exception|assert|expect|_test\.go"
#: make says only which target failed, as little as the command does.
_VAGUE = r"\*\*\* .*Error \d+$"


def steady(text: str) -> str:
    """Without what differs from run to run."""
    text = re.sub(_TEMPORARY, _file_name, text)
    for pattern in _INCIDENTAL:
        text = re.sub(pattern, "#", text)
    return text


def _file_name(path: re.Match[str]) -> str:
    """A project may itself be in a temporary folder, and its files are not all one."""
    name = os.path.basename(path[0])
    return name if re.fullmatch(r"(?!tmp)[A-Za-z_-]+\.\w+", name) else "#"


def fingerprint(command: str, runner: str, culprit: str) -> str:
    parts = (_scope(command, runner, culprit), *_parts(culprit))
    return sha256("\0".join(parts).encode()).hexdigest()[:16]


def subject(failure: Failure) -> str:
    """What failed, without the reason. Failures that are the same, or similar, have one subject."""
    return f"{_scope(failure.command, failure.runner, failure.culprit)}\n{_parts(failure.culprit)[0]}"


def is_named(culprit: str) -> bool:
    """Whether more is known than that a command failed."""
    return bool(culprit) and not re.search(_VAGUE, culprit)


def is_similar(one: Failure, other: Failure) -> bool:
    """The same test, failing with other values or cut at another width. Names are never merely alike."""
    if one.runner != other.runner or not (is_named(one.culprit) and is_named(other.culprit)):
        return False
    if subject(one) != subject(other):
        return False
    reason, other_reason = _parts(one.culprit)[1], _parts(other.culprit)[1]
    short, long = sorted((re.sub(r"-?\d[\d.]*", "0", text.rstrip(".…")) for text in (reason, other_reason)), key=len)
    return long.startswith(short) or likeness(short, long) >= SIMILAR


def _scope(command: str, runner: str, culprit: str) -> str:
    """A test is the same test by whatever command it is run."""
    return runner if runner and is_named(culprit) else command


def _parts(culprit: str) -> tuple[str, str]:
    """What failed, and why."""
    name, _, reason = culprit.partition(" - ")
    if re.match(r"\S+::", name):  # in `test_wait[5s]`, the duration is part of the name
        file, _, test = name.partition("::")
        return f"{steady(file)}::{test}", steady(reason)
    name, dash, reason = culprit.rpartition(" - ")
    return (steady(name), steady(reason)) if dash and re.search(_REASON, reason) else (steady(culprit), "")
