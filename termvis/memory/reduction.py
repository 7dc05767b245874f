"""Commands and checks as they are stored: relative to the work tree, and with a keyed hash for each value left out."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2s, sha256

from termvis.checks.run import Run
from termvis.checks.selection import Target, from_json
from termvis.checks.tools import TOOLS, script_kind
from termvis.data.text import excerpt, redact
from termvis.memory.commands import is_name, is_path, outline
from termvis.memory.records import Check

#: In a stored selection, this stands for the work tree.
TREE = "$TREE"
_FOLDERS = ("start", "folder")


@dataclass(frozen=True)
class Reducer:
    key: bytes
    trees: tuple[str, ...] = ()
    folder: str = ""  # where a command is taken to begin, if its host does not say

    def text(self, text: str) -> str:
        """With paths from the work tree."""
        return self._trees.sub(lambda found: "" if found["slash"] else ".", text) if self.trees else text

    def command(self, command: str) -> str:
        """Its outline and, if that is not all of it, a hash by which it differs from every other command."""
        whole = self.text(command).strip()
        kept = outline(whole)
        return kept if kept == whole else f"{kept} {self._hash(whole)}".lstrip()

    def placed(self, run: Run) -> Run:
        """The same in every work tree."""
        selection = tuple(
            _mapped(target._replace(start=target.start or self.folder), lambda _, value: self._in_tree(value))
            for target in run.selection
        )
        failing = tuple(map(self.text, run.failing))
        return replace(run, selection=selection, failing=failing, parts=tuple(map(self.placed, run.parts)))

    def check(self, failed: Run) -> Check:
        """As much of a failed run as is needed to tell whether a later one fixes it."""
        run = self.placed(failed)
        selection = tuple(_mapped(target, self._masked) for target in run.selection)
        test = excerpt(run.failing[0]) if run.failing else ""
        return Check(run.kind, test, run.counts, run.stopped_early, json.loads(json.dumps(selection)))

    def hashes(self, run: Run) -> dict[str, str]:
        """Each value of a `placed` run, by its hash."""
        return {self._hash(value): value for value in _values(run)}

    def _masked(self, field: str, value: str) -> str:
        if field in _FOLDERS or field == "runner":
            return redact(value)
        if field == "paths":
            is_plain = is_path(value.replace(TREE, ".", 1))
        elif field == "script":
            is_plain = is_name(value) and (script_kind(value) != "other" or Target(script=value).has_usual_script)
        else:
            is_plain = value in TOOLS if field == "tool" else value == "*"
        return value if not value or (is_plain and redact(value) == value) else self._hash(value)

    def _in_tree(self, path: str) -> str:
        found = self._trees.match(path) if self.trees else None
        return f"{TREE}/{path[found.end() :]}".rstrip("/") if found else path

    def _hash(self, value: str) -> str:
        data = value.encode(errors="backslashreplace")
        return "#" + blake2s(data, key=sha256(self.key).digest(), digest_size=6).hexdigest()

    @cached_property
    def _trees(self) -> re.Pattern[str]:
        home = os.path.expanduser("~/")
        names = [*self.trees, *(f"~/{tree.removeprefix(home)}" for tree in self.trees if tree.startswith(home))]
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.compile(rf"(?<![\w.~/-])(?:{longest_first})(?:(?P<slash>/)(?=[\w.@*])|(?![\w.-]))")


def restored(check: Check, hashes: dict[str, str]) -> Run:
    """The run that failed, to compare with a later one. The values that both have are put back from its `hashes`."""
    selection = (_mapped(one, lambda _, value: hashes.get(value, value)) for one in from_json(check.selection))
    failing = (check.test,) if check.test else ()
    run = Run(kind=check.kind, ok=False, counts=check.counts, failing=failing, stopped_early=check.stopped_early)
    return replace(run, selection=tuple(selection))


def _mapped(target: Target, change: Callable[[str, str], str]) -> Target:
    """With each value changed. `change` is given the field's name too."""

    def changed(field: str, value: Sequence[str]) -> Sequence[str]:
        if field == "script" and isinstance(value, str):  # `make lint test` has two
            return " ".join(change(field, word) for word in value.split())
        return change(field, value) if isinstance(value, str) else tuple(change(field, one) for one in value)

    return Target._make(changed(field, value) for field, value in zip(Target._fields, target, strict=True))


def _values(run: Run) -> Iterable[str]:
    for target in (target for part in run.checks for target in part.selection):
        yield from target.script.split()
        for value in target:
            yield from [value] if isinstance(value, str) else value
