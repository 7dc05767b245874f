"""A profile's files as plain data: how they are read, written out in full, and laid over each other."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from termvis.data import wire
from termvis.errors import TermvisError
from termvis.hosts import catalog
from termvis.hosts.fragments import Fragments
from termvis.hosts.tables import Table
from termvis.system.files import read_text

#: What a host that extends another does not take from it.
_NOT_INHERITED = ("programs", "namesakes", "signatures", "frame_host", "log")


@dataclass(frozen=True)
class Header(Table):
    """The keys of a file that are used up in making a Profile of it."""

    extends: str = ""
    seen: str = ""
    fragments: dict[str, str] | None = None


HEADER_KEYS = [field.name for field in fields(Header)]


def ours(name: str) -> wire.Json:
    """The files of its folder, each of which has keys of its own."""
    merged: wire.Json = {"name": name}
    for path in catalog.files(os.path.join(catalog.BUILT_IN, name)).values():
        merged |= in_full(read(path))
    base = ours(merged["extends"]) if "extends" in merged else common()
    if "log" in merged:  # a fork says only where its log is
        merged["log"] = base.get("log", {}) | merged["log"]
    return derived(base, merged)


@cache
def common() -> wire.Json:
    return read(os.path.join(catalog.BUILT_IN, "common.toml"))


def read(path: str) -> wire.Json:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TermvisError(f"{path}: not valid TOML: {error}") from None


def in_full(file: wire.Json) -> wire.Json:
    """Without its shorthands: a bare pattern among the `details`, and one `seen` for all its tables."""

    def item_in_full(key: str, item: Any) -> Any:
        if key == "details" and isinstance(item, str):
            item = {"name": item, "match": {"screen": item}}
        return {"seen": file["seen"]} | item if isinstance(item, dict) and "seen" in file else item

    lists = {key: items for key, items in file.items() if isinstance(items, list)}
    return file | {key: [item_in_full(key, item) for item in items] for key, items in lists.items()}


def expanded(data: wire.Json, where: str) -> Any:
    with naming(where):
        return Fragments(data["fragments"]).expand({key: data[key] for key in data if key not in HEADER_KEYS})


@contextmanager
def naming(where: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise TermvisError(f"{where}: {error}") from None
    except RecursionError:
        raise TermvisError(f"{where}: nested too deeply") from None


def derived(base: wire.Json, own: wire.Json) -> wire.Json:
    inherited = {key: value for key, value in base.items() if key not in _NOT_INHERITED}
    return overlay(inherited | {"frame_host": own["name"]}, own)


def overlay(base: wire.Json, theirs: wire.Json) -> wire.Json:
    """A rule of theirs takes the place of ours with the same name. Anything new in a list goes first."""

    def identity(item: Any) -> Any:
        return item["name"] if isinstance(item, dict) else item

    merged = base | theirs | {"fragments": base["fragments"] | theirs.get("fragments", {})}
    for key in base.keys() & theirs.keys():
        if isinstance(base[key], list):
            replacements = {identity(item): item for item in theirs[key]}
            kept = [replacements.pop(identity(item), item) for item in base[key]]
            merged[key] = [*replacements.values(), *kept]
    return merged
