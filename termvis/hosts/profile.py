"""A host's profile, as its TOML file states it. docs/adding-a-host.md explains the format."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from termvis.data import wire
from termvis.errors import TermvisError
from termvis.hosts import catalog, profile_files
from termvis.hosts.fragments import Fragments
from termvis.hosts.hook_rules import HookRule
from termvis.hosts.log_rules import LogFormat
from termvis.hosts.recognise import Programs
from termvis.hosts.tables import EntryKind, Pattern, Table, ToolStatus, check_pattern, compiled
from termvis.soul_bios.context import Mode, Sandbox, State

TextRegion = Literal["title", "report", "transcript", "draft", "footer", "dialog", "cursor_line", "screen"]
#: The shapes at the bottom of the transcript, and of a dialog. `sources/screen/blocks.py` finds them.
TranscriptShape = Literal["last_block", "last_head"]
DialogShape = Literal["section", "box", "panel", "choices", "selected", "before_choices"]
#: What agents have in common. `sources/screen/general/reader.py` finds them.
MenuSign = Literal["menu", "approval_menu", "question_menu", "picker", "above_menu", "last_rows"]
WorkSign = Literal["spinner", "turn_spinner", "work_goes_on", "running_child", "since_prompt", "sent_draft"]
Sign = Literal[MenuSign, WorkSign, "input_box", "printing", "serving"]
Region = Literal[TextRegion, TranscriptShape, DialogShape, Sign]
#: What another profile may have read, that a rule of the generic one can take the place of.
Overruled = Literal["idle", "working", "approval", "question", "unknown"]
CueMeaning = Literal["blank", "clears", "resumes", "upkeep", "hides", "limit"]


@dataclass(frozen=True)
class Signature(Table):
    """What tells this host from all others where its process cannot be seen. Each pattern given must be found."""

    name: str
    title: Pattern | None = None
    screen: Pattern | None = None  # before any rewrite
    cursor_line: Pattern | None = None  # for a host that asks at the end of its output, as a shell does
    seen: str = ""

    def __post_init__(self) -> None:
        if not (self.title or self.screen or self.cursor_line):
            raise ValueError("give `title`, `screen` or `cursor_line`")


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
    at_once: bool = False
    overrules: tuple[Overruled, ...] = ()


@dataclass(frozen=True)
class EntryRule(Table):
    """How one kind of happening looks in the transcript: as a `pattern`, or as a block with a `head`."""

    name: str
    kind: EntryKind
    pattern: Pattern | None = None
    head: Pattern | None = None
    body: Pattern | None = None
    below: Pattern | None = None
    seen: str = ""
    status: ToolStatus = "finished"
    was: tuple[State, ...] = ()
    only_when_idle: bool = False
    only_when_whole: bool = False
    only_when_styled: bool = False

    def __post_init__(self) -> None:
        if (self.pattern is None) == (self.head is None):
            raise ValueError("give either `pattern` or `head`")
        if self.head is None and (self.body, self.below) != (None, None):
            raise ValueError("`body` and `below` go with `head`, not with `pattern`")


@dataclass(frozen=True)
class Detail(Table):
    """Where a dialog says what it asks for: in the groups `command` and `text`, unless `text` is given here."""

    name: str
    match: dict[Region, Pattern]
    text: str = ""
    seen: str = ""


@dataclass(frozen=True)
class ContextRule(Table):
    """A mode or a sandbox that the host shows."""

    name: str
    match: dict[Region, Pattern]
    seen: str = ""
    mode: Mode | None = None
    sandbox: Sandbox | None = None


@dataclass(frozen=True)
class Cue(Table):
    """Something that the screen says about the conversation as a whole."""

    name: str
    means: CueMeaning
    match: dict[Region, Pattern]
    seen: str = ""


@dataclass(frozen=True)
class Profile(Table):
    version: Literal[1]
    name: str = catalog.GENERIC
    frame_host: Annotated[str, wire.Limits(pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")] = catalog.GENERIC
    programs: tuple[Pattern, ...] = ()
    namesakes: tuple[Pattern, ...] = ()
    signatures: tuple[Signature, ...] = ()
    shared_daemon: Pattern | None = None
    rewrites: tuple[Rewrite, ...] = ()
    input_boxes: tuple[Pattern, ...] = ()
    selection_mark: Pattern = "(?!)"
    details: tuple[Detail, ...] = ()
    rules: tuple[Rule, ...] = ()
    entries: tuple[EntryRule, ...] = ()
    heading_rows: int = 0
    hands_back_prompt: bool = True
    cues: tuple[Cue, ...] = ()
    context: tuple[ContextRule, ...] = ()
    hooks: tuple[HookRule, ...] = ()
    log: LogFormat | None = None

    @property
    def its_programs(self) -> Programs:
        return Programs(self.name, self.programs, self.namesakes)


def built_in(name: str) -> Profile:
    return wire.decode(Profile, profile_files.expanded(profile_files.ours(name), name))


class Profiles(Mapping[str, Profile]):
    """Every profile by name. Ours are read when they are first asked for, since few hosts run at once."""

    def __init__(self, users: dict[str, Profile]) -> None:
        self._loaded = dict(users)
        self._signatures: list[tuple[str, Signature]] = []
        ours = [_programs(name) for name in catalog.built_in() if name not in users]
        #: The user's come first, so that a host which we add later does not displace their own profile of it.
        self.programs = [one.its_programs for one in users.values()] + ours

    @property
    def signatures(self) -> list[tuple[str, Signature]]:
        """Each with its host's name. Ours are in `signatures.toml`, so that no other file need be read."""
        if not self._signatures:
            for name in self:
                found = self._loaded[name].signatures if name in self._loaded else _signatures(name)
                self._signatures += [(name, one) for one in found]
        return self._signatures

    def __getitem__(self, name: str) -> Profile:
        if name not in self._loaded:
            if name not in list(self):
                raise KeyError(name)
            self._loaded[name] = built_in(name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return (one.name for one in self.programs)

    def __len__(self) -> int:
        return len(self.programs)

    def become(self, other: "Profiles") -> None:
        """In place, since every watch holds this table."""
        self._loaded, self.programs, self._signatures = other._loaded, other.programs, []


def load_all() -> tuple[Profiles, list[str]]:
    """The profiles, and what is wrong with the user's files. A bad file leaves ours in force."""
    users, problems = {}, []
    paths = catalog.files(catalog.user_folder())
    for name, path in paths.items():
        try:
            users[name] = wire.validate(Profile, profile_files.expanded(_theirs(name, paths, ()), path), path)
        except TermvisError as error:
            problems.append(str(error))
    return Profiles(users), list(dict.fromkeys(problems))  # a bad base is told once


def _programs(name: str) -> Programs:
    keys = profile_files.read(os.path.join(catalog.BUILT_IN, name, "programs.toml")) if name != catalog.GENERIC else {}
    return Programs(name, **{key: tuple(patterns) for key, patterns in keys.items()})


def _signatures(name: str) -> tuple[Signature, ...]:
    path = catalog.files(os.path.join(catalog.BUILT_IN, name)).get("signatures")
    tables = profile_files.in_full(profile_files.read(path))["signatures"] if path else []
    return tuple(Signature(**table) for table in Fragments(profile_files.common()["fragments"]).expand(tables))


def _theirs(name: str, paths: dict[str, str], extended_by: tuple[str, ...]) -> wire.Json:
    """The user's file, checked, on top of what it patches or extends."""
    path, ours, chain = paths[name], catalog.built_in(), (*extended_by, name)
    theirs: wire.Json = profile_files.read(path) | {"name": name}
    parent = wire.validate(
        profile_files.Header, {key: theirs[key] for key in profile_files.HEADER_KEYS if key in theirs}, path
    ).extends.lower()
    if parent and name in ours:
        raise TermvisError(f"{path}: extends: a file with this name patches our {name}; rename it, or remove the key")
    if parent in chain:
        circle = ", ".join(sorted(chain[chain.index(parent) :]))
        raise TermvisError(f"{os.path.dirname(path)}: `extends` goes in a circle through {circle}; remove one")
    if parent and parent not in (*paths, *ours):
        raise TermvisError(f"{path}: extends: no host is called {parent!r}; choose from {', '.join(catalog.names())}")
    if parent in paths:
        base = _theirs(parent, paths, chain)
    else:
        base = profile_files.ours(parent or name) if (parent or name) in ours else profile_files.common()
    own_fragments = theirs.get("fragments", {})
    theirs = profile_files.in_full(theirs) | {"fragments": base["fragments"] | own_fragments}
    for key, pattern in own_fragments.items():
        with profile_files.naming(f"{path}: fragments.{key}"):
            check_pattern(Fragments(theirs["fragments"]).expand(pattern))
    wire.validate(
        Profile, profile_files.expanded(theirs, path), path
    )  # on its own, so that an error counts its tables, not ours
    return profile_files.overlay(base, theirs) if name in ours else profile_files.derived(base, theirs)
