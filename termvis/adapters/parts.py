"""The kinds of file that an adapter has: our own, and the host's, which hold entries of ours."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from termvis.adapters.command import of_hook_line
from termvis.adapters.documents import Document, JsonDocument, Place, TomlDocument

SERVER = "termvis"


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


class Part(ABC):
    """Texts keep their BOM and line ends. That of a missing file is empty."""

    name: str  # within the host's folder

    @abstractmethod
    def added(self, text: str) -> str: ...

    @abstractmethod
    def removed(self, text: str, made: list[Place]) -> str:
        """The containers in `made` go too, if nothing is left in them."""

    def missing(self, text: str) -> list[Place]:
        """The containers that `added` has to make, innermost first."""
        return []


@dataclass
class OwnFile(Part):
    name: str
    content: str

    def added(self, text: str) -> str:
        return self.content

    def removed(self, text: str, made: list[Place]) -> str:
        return ""


@dataclass
class ServerEntry(Part):
    name: str
    table: str
    server: dict[str, Any]

    def added(self, text: str) -> str:
        """What the user or the host has put into our entry stays, such as approvals and a shorter list of tools."""
        document, place = self._read(text), (self.table, SERVER)
        present = document.table(place)
        merged = present | self.server | {"env": document.table((*place, "env")) | self.server["env"]}
        if "env_vars" in self.server:
            theirs = document.array((*place, "env_vars"))
            merged["env_vars"] = theirs + [name for name in self.server["env_vars"] if name not in theirs]
        document.put(place, merged | {key: present[key] for key in present.keys() & {"tools"}})
        return document.text

    def removed(self, text: str, made: list[Place]) -> str:
        document = self._read(text)
        if SERVER in document.table((self.table,)):
            document.remove((self.table, SERVER))
        document.prune(made)
        return document.text

    def missing(self, text: str) -> list[Place]:
        return self._read(text).missing([(self.table,)])

    def _read(self, text: str) -> Document:
        return TomlDocument(text) if self.name.endswith(".toml") else JsonDocument(text)


@dataclass
class HookEntries(Part):
    """Hooks that are there keep their positions, by which Codex remembers that they were reviewed."""

    name: str
    groups: dict[str, Any]  # one for each event

    def added(self, text: str) -> str:
        document = JsonDocument(text)
        for event, group in self.groups.items():
            if first := next(_our_handlers(document, event), None):
                document.put((*first, "command"), group["hooks"][0]["command"])
                if "matcher" in group and len(document.array(first[:-1])) == 1:
                    document.put((*first[:-2], "matcher"), group["matcher"])
            else:
                document.put(("hooks", event, len(document.array(("hooks", event)))), group)
        _remove_handlers(document, keep_one_of=self.groups)
        return document.text

    def removed(self, text: str, made: list[Place]) -> str:
        document = JsonDocument(text)
        _remove_handlers(document, keep_one_of={})
        document.prune(made)
        return document.text

    def missing(self, text: str) -> list[Place]:
        return JsonDocument(text).missing([*(("hooks", event) for event in self.groups), ("hooks",)])


def _our_handlers(document: Document, event: str) -> Iterator[Place]:
    groups = document.get(("hooks", event))
    for at in range(len(groups) if isinstance(groups, list) else 0):
        handlers = document.get(("hooks", event, at, "hooks"))
        for index in range(len(handlers) if isinstance(handlers, list) else 0):
            if of_hook_line(document.get(("hooks", event, at, "hooks", index, "command"))):
                yield "hooks", event, at, "hooks", index


def _remove_handlers(document: Document, keep_one_of: dict[str, Any]) -> None:
    for event in list(document.table(("hooks",))):
        for place in reversed(list(_our_handlers(document, event))[event in keep_one_of :]):
            is_alone = len(document.array(place[:-1])) == 1
            document.remove(place[:-2] if is_alone else place)
