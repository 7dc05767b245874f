"""Whether a host's adapter is installed, and would work."""

import shlex
import shutil
from typing import Literal, NamedTuple

from termvis.adapters import command
from termvis.adapters.hosts import ADAPTERS
from termvis.adapters.install import installed_command, naming, read
from termvis.errors import TermvisError


class Status(NamedTuple):
    state: Literal["installed", "absent", "broken"]
    detail: str
    fix: str = ""


def status(host: str) -> Status:
    try:
        return _status(host)
    except TermvisError as error:
        return Status("broken", str(error).partition("; ")[0], "correct that file")


def _status(host: str) -> Status:
    ours, install = command.current(), f"termvis adapter {host} --install"
    adapter = ADAPTERS[host](ours)
    installed = installed_command(adapter)
    if not installed:
        return Status("absent", "not installed", install)
    if not shutil.which(installed[0]):
        return Status("broken", f"installed, but {installed[0]} is gone", install)
    for part in ADAPTERS[host](installed).parts:
        text = read(adapter.path(part)) or ""
        with naming(adapter.path(part)):
            if part.added(text) != text:
                return Status("broken", f"{adapter.path(part)} is missing, changed or out of date", install)
    return Status("installed", "installed" if installed == ours else f"installed, to run {shlex.join(installed)}")
