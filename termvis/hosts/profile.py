"""A host's profile, as its TOML file states it. docs/adding-a-host.md explains the format."""

import os
import re
import tomllib
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from termvis.data import wire
from termvis.errors import TermvisError
from termvis.hosts import catalog
from termvis.hosts.hook_rules import HookRule
from termvis.hosts.tables import EntryKind, Pattern, Table, ToolStatus, compiled
from termvis.soul_bios.context import Mode, Sandbox, State
from termvis.system.files import read_text

Region = Literal["title", "report", "transcript", "draft", "footer", "dialog", "cursor_line", "screen"]


@dataclass(frozen=True)
class Rewrite(Table):
    """Applied to the screen before anything reads it: removes a sidebar, or maps another look to the usual one."""

    name: str
    pattern: Pattern
    to: str = ""
    seen: str = ""

    def __post_init__(self) -> None:
        try:
            if "\\" in self.to:
                compiled(self.pattern).sub(self.to, "")
        except (re.error, IndexError) as error:
            raise ValueError(f"`to` is not a valid replacement ({error})") from None


@dataclass(frozen=True)
class Rule(Table):
    """The state that the host is in if every condition holds. The first such rule decides."""

    name: str
    state: Literal["idle", "working", "approval", "question", "hold"]
    seen: str = ""
    match: dict[Region, Pattern] | None = None
    unless: dict[Region, Pattern] | None = None
    was: tuple[State, ...] = ()
    active_within: float | None = None
    shell_job: bool = False
    turn_goes_on: bool = False


@dataclass(frozen=True)
class EntryRule(Table):
    """How one kind of happening looks in the transcript."""

    name: str
    kind: EntryKind
    pattern: Pattern
    seen: str = ""
    status: ToolStatus = "finished"
    was: tuple[State, ...] = ()
    only_when_idle: bool = False
    only_when_whole: bool = False


@dataclass(frozen=True)
class ContextRule(Table):
    """A mode or a sandbox that the host shows."""

    name: str
    match: dict[Region, Pattern]
    seen: str = ""
    mode: Mode | None = None
    sandbox: Sandbox | None = None


@dataclass(frozen=True)
class Profile(Table):
    version: Literal[1]
    name: str = catalog.GENERIC
    frame_host: Annotated[str, wire.Limits(pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")] = catalog.GENERIC
    programs: tuple[Pattern, ...] = ()
    shared_daemon: Pattern | None = None
    rewrites: tuple[Rewrite, ...] = ()
    input_boxes: tuple[Pattern, ...] = ()
    details: tuple[Pattern, ...] = ()
    rules: tuple[Rule, ...] = ()
    entries: tuple[EntryRule, ...] = ()
    context: tuple[ContextRule, ...] = ()
    hooks: tuple[HookRule, ...] = ()


def built_in(name: str) -> Profile:
    """One of ours: the files of its folder, each of which has keys of its own."""
    merged: wire.Json = {"name": name}
    for path in catalog.files(os.path.join(catalog.BUILT_IN, name)).values():
        merged |= _read(path)
    return wire.decode(Profile, merged)


def load_all() -> tuple[dict[str, Profile], list[str]]:
    """Every profile by name, and what is wrong with the user's files. A bad file leaves ours in force."""
    profiles, problems = {name: built_in(name) for name in catalog.built_in()}, []
    for name, path in catalog.files(catalog.user_folder()).items():
        try:
            theirs = _read(path) | {"name": name}
            wire.validate(Profile, theirs, path)
            ours = wire.encode(profiles[name]) if name in profiles else {"frame_host": name}
            profiles[name] = wire.validate(Profile, _overlay(ours, theirs), path)
        except TermvisError as error:
            problems.append(str(error))
    return profiles, problems


def _read(path: str) -> wire.Json:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TermvisError(f"{path}: not valid TOML: {error}") from None


def _overlay(ours: wire.Json, theirs: wire.Json) -> wire.Json:
    """A rule of theirs takes the place of ours with the same name. Anything new in a list goes first."""

    def identity(item: Any) -> Any:
        return item["name"] if isinstance(item, dict) else item

    merged = ours | theirs
    for key in ours.keys() & theirs.keys():
        if isinstance(ours[key], list):
            replacements = {identity(item): item for item in theirs[key]}
            kept = [replacements.pop(identity(item), item) for item in ours[key]]
            merged[key] = [*replacements.values(), *kept]
    return merged
