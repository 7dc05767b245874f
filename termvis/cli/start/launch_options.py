"""The options that `tmux` and `life` share: settings for one launch."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from termvis.config.values import Values, nested

Command = TypeVar("Command", bound=Callable[..., Any])
_FITS, _MODES = ("contain", "cover", "stretch"), ("companion", "minimal", "transparent")

#: Each option, the setting that it overrides, and what click needs to know.
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "--title": ("life.title", {"help": "The rail's heading."}),
    "--message": ("life.message", {"help": "A line under the state."}),
    "--avatar": ("life.avatar", {"type": click.Path(), "help": "An image, or a folder with one for each emotion."}),
    "--avatar-fit": ("life.avatarFit", {"type": click.Choice(_FITS, False), "help": "How it fills its box."}),
    "--avatar-align": ("life.avatarAlign", {"metavar": "V,H", "help": "top|mid|bottom, then left|mid|right."}),
    "--avatar-scale": ("life.avatarScale", {"metavar": "max|N", "help": "Zoom: 0.5 is half its fitted size."}),
    "--soul-name": ("life.soul.persona.name", {"help": "What the soul is called."}),
    "--soul-mode": ("life.soul.mode", {"type": click.Choice(_MODES, False), "help": "How much the rail shows."}),
    "--soul-narration": ("life.soul.narration", {"help": "A note that stays in the rail."}),
    "--soul-reply": ("life.soul.reply", {"help": "Words for the soul to say."}),
    "--soul-session": ("life.soul.session", {"metavar": "ID", "help": "An id by which programs can address it."}),
}


def options(command: Command) -> Command:
    """The command takes `state`, and passes its other keyword arguments to `flags`."""
    click.option("--soul-off", is_flag=True, help="Only the state and the signals.")(command)
    for name, (_, attributes) in reversed(_OPTIONS.items()):
        click.option(name, **attributes)(command)
    state_help = "The state to draw when there is no host. Ignored when there is one."
    click.option("--state", default="idle", callback=_known_state, help=state_help)(command)
    return command


def flags(soul_off: bool, reader: bool = False, **given: str | None) -> Values:
    dotted: Values = {key: given[name[2:].replace("-", "_")] for name, (key, _) in _OPTIONS.items()}
    dotted |= {"life.soul.enabled": False if soul_off else None, "accessibility.screenReaderMode": reader or None}
    if all(value is None for value in dotted.values()):
        return {}
    from termvis.config.check import check_flags

    return nested(check_flags(dotted))


def _known_state(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    if name != "idle":
        from termvis.render.rail.still import state_named

        state_named(name)
    return name
