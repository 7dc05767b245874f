"""JSON with comments and trailing commas: reading it, and editing it so that all else stays byte for byte."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from termvis.data import untrusted
from termvis.errors import TermvisError

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENTS = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff)|/\*[\s\S]*")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])")
_SPACE = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()

Key = str | int


class _Member(NamedTuple):
    key: Key
    start: int  # of the key, in an object
    value: int
    end: int


def parse(text: str, what: str) -> Any:
    """A file with nothing in it is an empty object."""
    plain = _blanked(text)
    return untrusted.parse_json(plain, what) if plain.strip() else {}


def line_of(text: str, path: Sequence[Key]) -> int:
    """Of the deepest part of the path that the text has."""
    return text.count("\n", 0, _descend(_blanked(text), path)[0].start) + 1


def source(text: str, path: Sequence[Key]) -> str:
    """The value at a path that the text has, as it is written."""
    found = _descend(_blanked(text), path)[0]
    return text[found.value : found.end]


def put(text: str, path: Sequence[Key], value: Any) -> str:
    """With the value at the path. An index one past the end appends to an array."""
    if not _blanked(text).strip():
        text += ("\n" if text.strip("\ufeff") and not text.endswith("\n") else "") + "{}\n"
    plain = _blanked(text)
    found, rest = _descend(plain, path)
    for key in reversed(rest[1:]):
        value = [value] if isinstance(key, int) else {key: value}
    if not rest:
        return text[: found.value] + _written(text, value, _indent_at(text, found.start)) + text[found.end :]
    if plain[found.value] != ("[" if isinstance(rest[0], int) else "{"):
        place = ".".join(map(str, path[: len(path) - len(rest)])) or "the file"
        raise TermvisError(f"{place} should be {'an array' if isinstance(rest[0], int) else 'an object'}")
    return _append(text, plain, found, rest[0], value)


def remove(text: str, path: Sequence[Key]) -> str:
    """Without the member at the path. It undoes a `put` that added it."""
    plain = _blanked(text)
    if not plain.strip() or _descend(plain, path)[1]:
        return text
    parent, member = _descend(plain, path[:-1])[0], _descend(plain, path)[0]
    members, commas = list(_members(plain, parent.value)), _blank(_COMMENTS, text)
    earlier = [other for other in members if other.end < member.start]
    start, end = member.start, member.end
    before = text[:start].rstrip(" \t")
    if before.endswith("\n") and re.match(r"[ \t]*,?[ \t]*(\r?\n|[\]}])", text[end:]):
        start = len(before) - (2 if before.endswith("\r\n") else 1)  # it has its lines to itself
    elif earlier and before.endswith(","):
        start = len(before)
    if own_comma := re.match(r"\s*,", commas[end:]):
        return text[:start] + text[end : end + own_comma.end() - 1] + text[end + own_comma.end() :]
    if earlier:
        comma = commas.index(",", earlier[-1].end)
        return text[:comma] + text[comma + 1 : start] + text[end:]
    if not (text[parent.value + 1 : start] + text[end : parent.end - 1]).strip():
        start, end = parent.value + 1, parent.end - 1
    return text[:start] + text[end:]


def _append(text: str, plain: str, parent: _Member, key: Key, value: Any) -> str:
    members, close = list(_members(plain, parent.value)), parent.end - 1
    label, outer = "" if isinstance(key, int) else f"{json.dumps(key)}: ", _indent_at(text, parent.value)
    at, newline = len(text[:close].rstrip()), _newline(text)
    if not members:
        indent = outer + _indent_unit(text)
        closing = "" if "\n" in text[at:close] else newline + outer
        added = newline + indent + label + _written(text, value, indent) + closing
    elif "\n" in text[parent.value : close]:
        indent = _indent_at(text, members[-1].start)
        added = newline + indent + label + _written(text, value, indent)
    else:
        added = " " + label + json.dumps(value, ensure_ascii=False)
    last = members[-1].end if members else at
    if "," in _blank(_COMMENTS, text)[last:close]:
        return text[:at] + added + "," + text[at:]
    return text[:last] + ("," if members else "") + text[last:at] + added + text[at:]


def _descend(plain: str, path: Sequence[Key]) -> tuple[_Member, list[Key]]:
    """The deepest member on the path, and the rest of the path."""
    start = len(plain) - len(plain.lstrip())
    found = _Member("", start, start, len(plain.rstrip()))
    for depth, key in enumerate(path):
        named = [member for member in _members(plain, found.value) if member.key == key]
        if not named:
            return found, list(path[depth:])
        found = named[-1]  # as a parser takes it
    return found, []


def _members(plain: str, opening: int) -> Iterator[_Member]:
    def skip(at: int) -> int:
        return found.end() if (found := _SPACE.match(plain, at)) else at

    at, index = skip(opening + 1), 0
    while plain[opening : opening + 1] in ("[", "{") and plain[at] not in "]}":
        key, value = _DECODER.raw_decode(plain, at) if plain[opening] == "{" else (index, at)
        end = _DECODER.raw_decode(plain, skip(value))[1]
        yield _Member(key, at, skip(value), end)
        at, index = skip(end), index + 1


def _blanked(text: str) -> str:
    """Plain JSON in which everything has kept its offset and its line."""
    return _blank(_TRAILING_COMMAS, _blank(_COMMENTS, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _written(text: str, value: Any, indent: str) -> str:
    return json.dumps(value, indent=_indent_unit(text), ensure_ascii=False).replace("\n", _newline(text) + indent)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent_unit(text: str) -> str:
    return found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
