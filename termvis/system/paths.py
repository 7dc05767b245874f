"""Where termvis keeps things. These are plain strings, since pathlib would slow every launch and hook."""

import os
import stat

from termvis.errors import TermvisError

#: The variables that decide these paths. The processes that we have tmux start are given the caller's values.
VARIABLES = ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def config_dir() -> str:
    return _xdg("XDG_CONFIG_HOME", ".config")


def state_dir() -> str:
    return _made(_xdg("XDG_STATE_HOME", ".local/state"))


def cache_dir() -> str:
    return _made(_xdg("XDG_CACHE_HOME", ".cache"))


def runtime_dir() -> str:
    """For sockets and locks. It depends on no variable: hooks and MCP servers often get a stripped environment,
    and XDG_RUNTIME_DIR is deleted at logout, while tmux lives on."""
    path = _made(f"/tmp/termvis-{os.getuid()}")
    found = os.lstat(path)
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise TermvisError(f"{path} is not a private folder of yours; remove it")
    return path


def bundled(folder: str) -> str:
    """`tmux`, `hooks` or `schemas`: inside the package in a wheel, and beside it in a checkout."""
    inside = os.path.join(_PACKAGE, folder)
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(_PACKAGE), folder)


def describe_error(error: Exception) -> str:
    """For the user. In a deleted folder, the system's own error names no file."""
    if isinstance(error, FileNotFoundError):
        try:
            os.getcwd()
        except FileNotFoundError:
            return "this folder has been deleted; cd to one that exists"
    return str(error)


def _xdg(variable: str, default: str) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(f"~/{default}"), "termvis")


def _made(path: str) -> str:
    os.makedirs(path, mode=0o700, exist_ok=True)
    return path
