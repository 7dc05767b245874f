"""Putting a table into TOML and taking it out, by whole lines. Given a whole file, tomlkit moves keys and comments."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from math import isnan
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from termvis.errors import TermvisError

_BOM = "\ufeff"
_TOKENS = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}' r"|'''[\s\S]*?'{3,5}" r'|"(?:[^"\\]|\\.)*+"' r"|'[^']*'|#.*|[\[\]{}\n]"
)
_FROM_EQUALS = re.compile(r"""\A((?:"(?:[^"\\]|\\.)*+"|'[^']*'|[^=])*+)=[\s\S]*""")


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix(_BOM), parse_float=_comparable)
    except ValueError as error:
        raise TermvisError(f"it is not valid TOML: {error}{_character_at(text, str(error))}") from None
    except RecursionError:
        raise TermvisError("it is nested too deeply") from None


def put(text: str, table: str, name: str, value: dict[str, Any]) -> str:
    text = remove(text, table, name)
    if inline := _with_inline(text, table, name, value):
        return inline
    newline = "\r\n" if "\r\n" in text else "\n"
    gap = "" if not text.removeprefix(_BOM) else newline if text.endswith("\n") else 2 * newline
    return text + gap + tomlkit.dumps({table: {name: value}}).replace("\n", newline)


def remove(text: str, table: str, name: str) -> str:
    """However it is spelled: with headers, dotted keys or braces. Lines of comment stay."""
    if inline := _with_inline(text, table, name, None):
        return inline
    kept: list[str] = []
    for keys, statement in _statements(text):
        if keys[:2] != [table, name]:
            kept.append(statement)
        elif statement.lstrip().startswith("[") and kept and kept[-1].isspace():
            kept.pop()
    return "".join(kept)


def _with_inline(text: str, table: str, name: str, value: dict[str, Any] | None) -> str | None:
    """A table in braces cannot be added to from outside them."""
    statements = list(_statements(text))
    for at, (keys, statement) in enumerate(statements):
        if keys == [table] and not statement.lstrip().startswith("["):
            try:
                line: Any = tomlkit.parse(statement)
                line[table].pop(name, None)
                if value is not None:
                    line[table][name] = tomlkit.item(value, _parent=line[table])
            except TOMLKitError as error:
                raise TermvisError(f"{table} cannot be edited: {error}") from None
            return "".join(line.as_string() if index == at else one for index, (_, one) in enumerate(statements))
    return None


def _statements(text: str) -> Iterator[tuple[list[str], str]]:
    """All of a valid text, in pieces, each with the keys that lead to it."""
    start, depth = int(text.startswith(_BOM)), 0
    header: list[str] = []
    yield [], text[:start]
    for token in _TOKENS.finditer(text + "\n"):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and not depth:
            statement, start = text[start : token.end()], token.end()
            if not statement.strip() or statement.lstrip().startswith("#"):
                yield [], statement
            elif statement.lstrip().startswith("["):
                yield (header := _keys(statement)), statement
            else:
                yield header + _keys(_FROM_EQUALS.sub(r"\1=0", statement)), statement


def _keys(statement: str) -> list[str]:
    keys, value = [], parse(statement)
    while isinstance(value, dict) and value:
        ((key, value),) = value.items()
        keys.append(key)
    return keys


def _character_at(text: str, error: str) -> str:
    """By name, since it may look like a plain space or quote."""
    if not (place := re.search(r"line (\d+), column (\d+)\)$", error)):
        return ""
    line = text.removeprefix(_BOM).split("\n")[int(place[1]) - 1] + "\n"
    name = unicodedata.name(line[int(place[2]) - 1], "")
    return name and f", at a {name.lower()}"


def _comparable(text: str) -> float | str:
    """NaN equals nothing, so no edit beside one could be checked."""
    return text if isnan(float(text)) else float(text)
