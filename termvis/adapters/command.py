"""How a host runs termvis."""

import json
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress

Command = list[str]

_AS_MODULE = ["-P", "-m", "termvis"]
#: Hosts show a hook's output, and some stop when it fails, as it would once termvis is gone.
_HARMLESS = ">/dev/null 2>&1 || true"


def current() -> Command:
    """Absolute. A link on PATH comes first: package managers keep it when an upgrade moves the installation."""
    link = shutil.which("termvis")
    if (
        link
        and os.path.isabs(link)
        and os.path.islink(link)
        and os.path.realpath(link) == os.path.realpath(sys.argv[0])
    ):
        return [link]
    return [sys.executable, *_AS_MODULE]


def hook_line(command: Command, host: str) -> str:
    return f"{shlex.join(command)} hook {host} {_HARMLESS}"


def of_hook_line(line: object) -> Command | None:
    """From any installation's `hook_line`. A line in which the user runs something else too is not one."""
    if isinstance(line, str) and (found := re.fullmatch(rf"(.{{1,4096}}) hook \w+ {re.escape(_HARMLESS)}", line)):
        with suppress(ValueError):  # its quotes do not close
            words = shlex.split(found[1])
            if words[1:] == _AS_MODULE or [os.path.basename(word) for word in words] == ["termvis"]:
                return words
    return None


def find_in(text: str) -> Command | None:
    """Of the first hook line among the strings of some JSON or JavaScript."""
    for literal in re.findall(r'"(?:[^"\\\n]|\\.)*+"?', text):
        with suppress(ValueError):  # a stray quote in a comment
            if found := of_hook_line(json.loads(literal)):
                return found
    return None
