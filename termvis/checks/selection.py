"""What a check was asked to run."""

import posixpath
import re
from typing import Literal, NamedTuple

Kind = Literal["tests", "build", "types", "lint", "lookup", "other"]
#: The kinds that are checks, the most telling first.
CHECKS: tuple[Kind, ...] = ("tests", "types", "lint", "build")

#: A script of one of these names runs a project's usual tests.
_USUAL_SCRIPT = r"(?:tests?|check|spec|ci|verify|coverage)(?:[:_-](?:all|ci|run|once|cov|coverage|verbose))?|"
_USUAL_PATHS = frozenset((".", "...", "tests", "test", "spec", "__tests__"))


class Target(NamedTuple):
    """One check of a command line. It is made of strings and lists of them, so JSON can hold it."""

    tool: str = ""  # a key of `tools.TOOLS`, what ran a script ("npm", "make"), any other command, or "" if not seen
    script: str = ""
    runner: str = ""  # by its summary, or else by its tool
    start: str = ""  # the folder in which the line began, if known
    folder: str = "."  # where it ran: absolute, or from `start`
    packages: tuple[str, ...] = ()  # "*" is all of them
    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # filters on the names of tests
    narrows: tuple[str, ...] = ()  # these five are options, as in `tools.Options`
    last_failed: tuple[str, ...] = ()
    stricter: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # each name with a checksum of its value, which may be a secret
    cut: str = ""  # of a command that was cut short, a checksum of what could be seen

    @property
    def has_usual_script(self) -> bool:
        return bool(re.fullmatch(_USUAL_SCRIPT, self.script))

    @property
    def has_usual_paths(self) -> bool:
        return not self.paths or any(posixpath.normpath(path) in _USUAL_PATHS for path in self.paths)

    @property
    def is_narrowed(self) -> bool:
        picks = self.names or self.narrows or self.last_failed or self.cut or set(self.packages) - {"*"}
        return bool(picks) or not (self.has_usual_paths and self.has_usual_script)


Selection = tuple[Target, ...]


def from_json(stored: object) -> Selection:
    """A selection that has been through JSON. Anything else is the empty selection, which nothing covers."""
    if not isinstance(stored, list | tuple) or not all(map(_is_target, stored)):
        return ()
    return tuple(Target._make(one if isinstance(one, str) else tuple(one) for one in row) for row in stored)


def _is_target(row: object) -> bool:
    if not isinstance(row, list | tuple) or len(row) != len(Target._fields):
        return False
    return all(
        isinstance(value, str)
        if isinstance(default, str)
        else isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
        for value, default in zip(row, Target(), strict=True)
    )


def checksum(text: str) -> str:
    from zlib import crc32

    return f"{crc32(text.encode(errors='replace')):08x}"


def within(folder: str, path: str) -> str:
    """Where `path` leads from `folder`. `~` and `$NAME` start afresh, like `/`."""
    return posixpath.normpath(path if path.startswith(("~", "$")) else posixpath.join(folder, path))
