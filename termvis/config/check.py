"""Checking configuration. `python -m termvis.config.check PATH TRUSTED` does it for a process that stays small."""

import json
import os
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any

from termvis.config import jsonc
from termvis.config.settings import Settings
from termvis.config.values import Loaded, Values, nested
from termvis.data import wire
from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.system import files

#: All that a project's file may set, since it comes with a cloned repository: looks and persona.
PROJECT_KEYS = (
    "version", "ui.", "theme.", "mood.", "accessibility.reduceMotion", "render.symbols", "render.fontRatio",
    "life.title", "life.avatar", "life.maxFps", "life.layout.", "life.soul.mode", "life.soul.persona.",
)  # fmt: skip
_OTHER_NAMES = {
    "life.soul.persona.archetype": {"calm-guide": "quiet-oracle"},
    "cognition.llm.provider": dict.fromkeys(
        ("openrouter", "azure", "custom", "compatible", "openai-compatible"), "openai"
    ),
}
_MAX_WARNINGS = 20


@cache
def keys() -> dict[str, wire.Json]:
    """The schema of each setting, by its dotted key."""
    schema = wire.json_schema(Settings)

    def below(section: wire.Json, prefix: str) -> Iterator[tuple[str, wire.Json]]:
        for name, part in section["properties"].items():
            if "$ref" in part:
                yield from below(schema["$defs"][part["$ref"].rpartition("/")[2]], f"{prefix}{name}.")
            else:
                yield prefix + name, part

    return dict(below(schema, ""))


def check_file(path: str, trusted: bool) -> Loaded:
    try:
        return check_text(files.read_text(path), path, trusted)
    except TermvisError as error:
        return Loaded({}, [], [str(error)])


def check_text(text: str, path: str, trusted: bool) -> Loaded:
    """Raises at the first wrong value."""
    document, values, warnings = jsonc.parse(text, path), Values(), list[str]()
    if not isinstance(document, dict):
        raise TermvisError(f"{path} should hold one JSON object, in braces")
    for spelling, key, value in _leaves(document, ()):
        if key not in keys() and key not in _sections() and len(warnings) >= _MAX_WARNINGS:
            continue
        try:
            if key not in keys():
                raise _IgnoredError(_unknown(".".join(spelling)))
            if not trusted and not key.startswith(PROJECT_KEYS):
                raise _IgnoredError(f"{key} is ignored: a project may set only looks and persona")
            values[key] = check_value(key, value, os.path.dirname(path))
            if not trusted and key == "life.avatar" and value and not _is_inside(values[key], os.path.dirname(path)):
                del values[key]
                raise _IgnoredError(f"{key} is ignored: a project's avatar has to be inside the project")
        except _IgnoredError as why:
            if len(warnings) < _MAX_WARNINGS:
                warnings.append(f"{path}:{jsonc.line_of(text, spelling)}: {why}")
        except TermvisError as error:
            raise TermvisError(f"{path}:{jsonc.line_of(text, spelling)}: {error}") from None
    return Loaded(nested(values), warnings, [])


def check_value(key: str, value: Any, folder: str) -> Any:
    """The value as we keep it. Paths are relative to `folder`."""
    schema = keys()[key]
    if key == "version" and isinstance(value, int) and value > 1:
        raise TermvisError(f"this file has format version {value}; upgrade termvis to read it")
    if isinstance(value, str) and ("enum" in schema or key in ("life.avatarAlign", "life.avatarScale")):
        value = value.lower().replace(" ", "")
        value = _OTHER_NAMES.get(key, {}).get(value, value)
    if key == "life.avatarScale" and value != "max" and not re.fullmatch(r"(?!0*\.?0*$)\d{0,2}(\.\d+)?", str(value)):
        raise TermvisError(f"{key} is `max`, or a number above 0 and below 100")
    if key.endswith("apiKeyEnv") and isinstance(value, str) and excerpt(value) != value:
        raise TermvisError(f"{key} takes the name of a variable, such as OPENAI_API_KEY, and not the key itself")
    checked: Any = wire.encode(wire.validate(Settings, nested({key: value}), ""))
    for name in key.split("."):
        checked = checked.get(name)
    if checked and (key == "life.avatar" or (key == "render.chafaPath" and "/" in checked)):
        return os.path.normpath(os.path.join(folder, os.path.expanduser(checked)))
    return checked


def check_flags(dotted: Values) -> Values:
    """Those that were given, by their keys."""
    return {key: check_value(key, value, os.getcwd()) for key, value in dotted.items() if value is not None}


class _IgnoredError(Exception):
    pass


def _leaves(section: Values, spelling: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    """Each value with its path as written and its key as we spell it."""
    for name, value in section.items():
        written = ".".join((*spelling, name)).lower()
        if isinstance(value, dict) and written in _sections():
            yield from _leaves(value, (*spelling, name))
        elif written != "$schema":
            yield (*spelling, name), _by_lower_case().get(written, written), value


def _unknown(written: str) -> str:
    if written.lower() in _sections():
        raise TermvisError(f"{written} should be an object, in braces")
    if written.lower().endswith("apikey"):
        return f"{written} is ignored: keep the key in a variable, and name that in cognition.llm.apiKeyEnv"
    close = get_close_matches(written[:80], keys(), n=1, cutoff=0.8)
    return f"unknown key {excerpt(written, 80)}" + (f"; did you mean {close[0]}?" if close else "")


@cache
def _by_lower_case() -> dict[str, str]:
    return {key.lower(): key for key in keys()}


@cache
def _sections() -> set[str]:
    return {key[:at] for key in _by_lower_case() for at, character in enumerate(key) if character == "."}


def _is_inside(path: str, folder: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))


if __name__ == "__main__":
    print(json.dumps(check_file(sys.argv[1], sys.argv[2] == "True")))
