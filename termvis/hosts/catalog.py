"""Which hosts there are: a folder for each of ours, and a file for each of the user's."""

import os

from termvis.errors import TermvisError
from termvis.system import paths

GENERIC = "generic"
BUILT_IN = os.path.join(os.path.dirname(__file__), "profiles")


def user_folder() -> str:
    return os.path.join(paths.config_dir(), "hosts")


def files(folder: str) -> dict[str, str]:
    """The path of each TOML file in a folder, by its name without the ending."""
    found = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return {name[:-5].lower(): os.path.join(folder, name) for name in found if name.lower().endswith(".toml")}


def built_in() -> list[str]:
    return sorted(entry.name for entry in os.scandir(BUILT_IN) if entry.is_dir())


def names() -> list[str]:
    return sorted({*built_in(), *files(user_folder())})


def known(name: str) -> str:
    """The host's name as we spell it."""
    if name.lower() not in names():
        raise TermvisError(f"there is no host called {name!r}; choose from {', '.join(names())}", status=2)
    return name.lower()
