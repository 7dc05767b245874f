"""Finding the configuration files and merging them: defaults, the project's file, the user's, flags.

Checking a file needs pydantic, which costs more than a launch may. So the checked form is cached, and the cache is
also what keeps the last good settings through a broken edit.
"""

import os
from collections.abc import Callable

from termvis.config.values import Loaded, Values, merge
from termvis.errors import TermvisError
from termvis.system import files, paths

PROJECT_FILES = ("termvis.config.jsonc", "termvis.config.json", ".termvisrc.jsonc", ".termvisrc.json")

#: Takes a file's path, and whether it is the user's own.
Checker = Callable[[str, bool], Loaded]


def user_file() -> str:
    return os.path.join(paths.config_dir(), "config.json")


def project_file(folder: str) -> str | None:
    while True:
        for name in PROJECT_FILES:
            if os.path.lexists(path := os.path.join(folder, name)):
                return path
        if folder == (folder := os.path.dirname(folder)):
            return None


def check_here(path: str, trusted: bool) -> Loaded:
    from termvis.config.check import check_file

    return check_file(path, trusted)


def load(folder: str, flags: Values | None = None, checker: Checker | None = check_here) -> Loaded:
    """With no checker, a file that has changed counts as it was when last checked."""
    values, warnings, errors = Values(), list[str](), list[str]()
    for path, trusted in ((project_file(folder), False), (user_file(), True)):
        if path and os.path.exists(path):
            layer = _layer(path, trusted, checker)
            values, warnings, errors = merge(values, layer.values), warnings + layer.warnings, errors + layer.errors
    return Loaded(merge(values, flags or {}), warnings, errors)


def _layer(path: str, trusted: bool, checker: Checker | None) -> Loaded:
    import json
    from zlib import crc32

    file, keys = os.stat(path), os.stat(os.path.join(os.path.dirname(__file__), "settings.py"))
    stamp = [file.st_ino, file.st_ctime_ns, file.st_size, keys.st_mtime_ns]
    cache, known = "", None
    try:
        cache = os.path.join(paths.cache_dir(), f"settings-{crc32(os.fsencode(path)):08x}.json")
        known = json.loads(files.read_text(cache))
    except (OSError, TermvisError, ValueError):
        pass  # there is none yet
    last = Loaded(*known["loaded"]) if known and known["file"] == [path, trusted] else Loaded({}, [], [])
    if checker is None or (known and known["stamp"] == stamp and known["file"] == [path, trusted]):
        return last
    loaded = checker(path, trusted)
    loaded = loaded._replace(values=last.values) if loaded.errors else loaded
    try:
        if cache:
            files.write_text(cache, json.dumps({"file": [path, trusted], "stamp": stamp, "loaded": loaded}))
    except TermvisError as error:
        return loaded._replace(warnings=[*loaded.warnings, str(error)])
    return loaded
