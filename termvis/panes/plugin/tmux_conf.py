"""Our lines in the user's tmux.conf: the one that loads the plugin, and a few options."""

import os
import re
import shlex
import sys

from termvis.panes import options
from termvis.panes.plugin import marks
from termvis.panes.tmux import literal
from termvis.system import files, paths

_ARGUMENTS = ["-P", "-m", "termvis", "plugin", "load"]


def path() -> str:
    places = [os.path.expanduser("~/.tmux.conf"), os.path.join(os.path.dirname(paths.config_dir()), "tmux/tmux.conf")]
    return next(filter(os.path.exists, places), places[0])


def plugin_line() -> str:
    return f"run-shell -b {shlex.quote(_loader())}"


def loads_plugin() -> bool:
    text = _without_dead_lines(_text())
    return bool(re.search(r"(?m)^[^#\n]*(termvis\.tmux|@plugin.*termvis)|^(?![ \t]*#).*termvis plugin load", text))


def option_line(name: str) -> str:
    return f"set -g {name} on"


def sets(name: str) -> bool:
    """To whatever value: `off` is the user's choice too."""
    return bool(re.search(rf"(?m)^[^#\n]*\s{name}\s", _text()))


def has_marks() -> bool:
    return sets(marks.OPTION) or bool(re.search(rf"(?m)^(?![ \t]*#).*({options.STATUS}|{options.TAB})", _text()))


def dead_lines() -> list[str]:
    """Those for an installation that is gone."""
    return list(filter(_is_dead, _text().splitlines()))


def add(turned_on: list[str], plugin: bool) -> None:
    """The plugin reads its options as it loads, so where an earlier line loads it, they go to the top."""
    text, lines = _text(), "".join(f"{option_line(name)}\n" for name in turned_on)
    if plugin:
        text, lines = _without_dead_lines(text), f"{lines}{plugin_line()}\n"
    line_end = "\n" if text and not text.endswith("\n") else ""
    files.write_text(path(), lines + text if loads_plugin() else text + line_end + lines)


def _loader() -> str:
    """By the Python's path, which stays as it is through upgrades, and needs no PATH."""
    return literal(shlex.join([sys.executable, *_ARGUMENTS]))


def _without_dead_lines(text: str) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not _is_dead(line))


def _is_dead(line: str) -> bool:
    try:
        command, *_, loader = shlex.split(line, comments=True)
        program, *arguments = shlex.split(loader.replace("##", "#"))
    except ValueError:  # no line of ours
        return False
    if command not in ("run", "run-shell") or not os.path.isabs(program := os.path.expanduser(program)):
        return False
    if arguments == _ARGUMENTS and program != sys.executable:
        return not (os.path.exists(program) and os.path.exists(os.path.join(os.path.dirname(program), "termvis")))
    return program.endswith("/termvis.tmux") and not os.path.exists(program)


def _text() -> str:
    return files.read_text(path(), "utf-8") if os.path.exists(path()) else ""
