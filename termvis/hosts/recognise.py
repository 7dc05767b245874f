"""Which host a process is, by its arguments."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from termvis.hosts.tables import compiled

SHELLS = frozenset({"sh", "bash", "zsh", "fish", "dash", "ksh", "mksh", "ash", "csh", "tcsh", "nu", "elvish", "pwsh"})
#: Programs whose first operand is what really runs.
_LAUNCHER = re.compile(
    r"(node(js)?|bun|bunx|deno|npx|npm|pnpm|pnpx|yarn|uvx?|pipx|python[\d.]*|(ba|z|da)?sh|env)", re.I
)
_VERBS = {"exec", "x", "dlx", "run", "tool"}


class Programs(NamedTuple):
    """The keys of a profile by which its host is recognised. Each of ours has them in `programs.toml`."""

    name: str
    programs: tuple[str, ...] = ()
    namesakes: tuple[str, ...] = ()  # the command lines of unrelated programs that have the same name


def program(arguments: list[str]) -> str:
    """`gemini.js` for `node --no-warnings gemini.js --yolo`."""
    if len(arguments) == 1 and not os.path.exists(arguments[0]):
        arguments = arguments[0].split() or [""]  # npm and others write their whole title over their first argument
    for argument in arguments:
        is_launcher = _LAUNCHER.fullmatch(os.path.basename(argument))
        if not (is_launcher or argument.startswith("-") or argument in _VERBS or "=" in argument):
            return argument
    return arguments[0]


def recognise(arguments: list[str], known: Iterable[Programs]) -> str | None:
    """The host's name."""
    path, line = program(arguments), " ".join(arguments)
    return next((one.name for one in known if _fits(one.programs, path) and not _fits(one.namesakes, line)), None)


def recognise_name(name: str, known: Iterable[Programs]) -> str | None:
    """Before its arguments can be read, a host that has namesakes cannot be told from them."""
    return recognise([name], (one for one in known if not one.namesakes))


def _fits(patterns: tuple[str, ...], text: str) -> bool:
    return any(compiled(pattern).search(text) for pattern in patterns)
