"""`@termvis-marks on`: adding our marks to the status line that the user already has, and taking them out again."""

from termvis.panes import options
from termvis.panes.survey import global_option
from termvis.panes.tmux import Command, Tmux

OPTION = "@termvis-marks"
#: Spelt otherwise than in the docs, so that marks which the user has placed by hand are never taken for these.
_COUNTS, _TAB = f"#{{E:{options.STATUS}}} ", f"#{{E:{options.TAB}}}"
_LINE, _LENGTH, _WINDOWS = (
    "status-right",
    "status-right-length",
    ("window-status-format", "window-status-current-format"),
)
#: tmux cuts off the end of the line, so it gets this many columns more.
_ROOM = 20


def add(tmux: Tmux) -> None:
    """A format that has a mark already is left as it is."""
    commands: list[Command] = [
        ["set-option", "-ga", name, _TAB] for name in _WINDOWS if options.TAB not in global_option(tmux, name)
    ]
    if options.STATUS not in (line := global_option(tmux, _LINE)) + global_option(tmux, "status-left"):
        commands += [_assign(_LINE, _COUNTS + line), _widen(tmux, _ROOM)]
    if commands:
        tmux.run(*commands)


def remove(tmux: Tmux) -> None:
    for name, mark in {_LINE: _COUNTS, **dict.fromkeys(_WINDOWS, _TAB)}.items():
        if mark in (value := global_option(tmux, name)):
            tmux.run(_assign(name, value.replace(mark, "")), *([_widen(tmux, -_ROOM)] if name == _LINE else []))


def _assign(name: str, value: str) -> Command:
    return ["set-option", "-g", "--", name, value]


def _widen(tmux: Tmux, cells: int) -> Command:
    """0 stands for no limit."""
    length = int(global_option(tmux, _LENGTH))
    return _assign(_LENGTH, str(length + cells if length and length + cells > 0 else length))
