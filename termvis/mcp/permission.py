"""What a client may start in a terminal, and where it may have the trace written."""

import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from termvis.config.load import load
from termvis.config.settings import from_json
from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.launcher.host import Host
from termvis.mcp.trace_parameters import Start
from termvis.sidecar.api.operations import guards

#: No list could name every variable that makes some program load or run code. These cannot.
_HARMLESS_NAME = re.compile(r"LANG|LC_[A-Z]+|TERM|COLORTERM|COLORFGBG|(NO|FORCE)_COLOR|CLICOLOR(_FORCE)?|CI")
_HARMLESS_VALUE = re.compile(r"([A-Za-z0-9][A-Za-z0-9_.@;+-]{0,63})?")


class Launch(NamedTuple):
    argv: list[str]
    cwd: str
    env: dict[str, str]


def permitted_launch(asked: Start, project: str) -> Launch:
    """The program is found from our folder and on our PATH, whatever the client gives."""
    settings, (name, *arguments) = from_json(load(project).values), asked.command
    if not guards.may_run(name, settings):
        raise TermvisError(f"{excerpt(name)!r} is not in security.execAllowlist; the user can add it")
    for variable, value in asked.env.items():
        if not (_HARMLESS_NAME.fullmatch(variable) and _HARMLESS_VALUE.fullmatch(value)):
            raise TermvisError(
                f"env: {excerpt(variable, 40)} is refused; only plain values of LANG, LC_*, TERM, CI and colours pass"
            )
    cwd = Path(os.path.realpath(Path(project, os.path.expanduser(asked.cwd))))
    if not (cwd.is_relative_to(project) and cwd.is_dir()):
        raise TermvisError(f"cwd must be a folder inside {project}")
    if name == "chafa":  # allowed by default, so it must not show what a client may not have read
        guards.check_chafa_arguments(arguments, str(cwd), project, settings)
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))  # a #! line must not search `cwd`
    return Launch([os.path.abspath(Host.find(asked.command).path), *arguments], str(cwd), asked.env | {"PATH": path})


def permitted_trace(given: str, project: str) -> Path:
    """The host's sandbox does not hold us, so this allows no more than those usually do."""
    real = Path(os.path.realpath(Path(project, os.path.expanduser(given))))
    if not any(real.is_relative_to(os.path.realpath(root)) for root in (project, *_temporary_folders())):
        raise TermvisError(f"trace.dir must be inside {project} or /tmp")
    return real


def _temporary_folders() -> tuple[str, ...]:
    return "/tmp", tempfile.gettempdir()
