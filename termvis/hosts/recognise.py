"""Which host a process is, by its arguments."""

import os
import re
from collections.abc import Iterable

from termvis.hosts.profile import Profile
from termvis.hosts.tables import compiled

SHELLS = frozenset({"sh", "bash", "zsh", "fish", "dash", "ksh", "mksh", "ash", "csh", "tcsh", "nu", "elvish", "pwsh"})
#: Programs whose first operand is what really runs.
_LAUNCHER = re.compile(
    r"(node(js)?|bun|bunx|deno|npx|npm|pnpm|pnpx|yarn|uvx?|pipx|python[\d.]*|(ba|z|da)?sh|env)", re.I
)
_VERBS = {"exec", "x", "dlx", "run", "tool"}


def program(arguments: list[str]) -> str:
    """`gemini.js` for `node --no-warnings gemini.js --yolo`."""
    if len(arguments) == 1 and not os.path.exists(arguments[0]):
        arguments = arguments[0].split() or [""]  # npm and others write their whole title over their first argument
    for argument in arguments:
        is_launcher = _LAUNCHER.fullmatch(os.path.basename(argument))
        if not (is_launcher or argument.startswith("-") or argument in _VERBS or "=" in argument):
            return argument
    return arguments[0]


def recognise(arguments: list[str], profiles: Iterable[Profile]) -> Profile | None:
    path = program(arguments)
    return next((one for one in profiles if any(compiled(pattern).search(path) for pattern in one.programs)), None)
