"""Getting the attention of whoever sits at a tmux client."""

import base64

from termvis.checks.shorten import shorten_command
from termvis.panes.survey import Client
from termvis.panes.tmux import Command, literal

#: Before tmux 3.6, a client's panes stand still while it shows a message, until a key is pressed.
MESSAGE_MS, UNOBTRUSIVE_MESSAGE_MS = 2000, 5000
BELL = "\x07"


def unstyled(text: str) -> str:
    """Text that stays as it is in a message or a menu, where `#[` would start a style even if escaped."""
    return literal(text.replace("#[", "# ["))


def message(text: str, client: Client | None = None) -> Command:
    """In the status line."""
    text = (
        shorten_command(text, client.size[0]) if client and client.size[0] else text
    )  # tmux would cut it with no mark
    shown = unstyled(text).replace("%", "%%")  # it also goes through strftime
    version = client.version if client else (0, 0)
    how = ["-C", "-d", str(UNOBTRUSIVE_MESSAGE_MS)] if version >= (3, 6) else ["-d", str(MESSAGE_MS)]
    # In tmux 3.2, -c takes no client, and the one that was last used gets the message.
    return ["display-message", *how, *(["-c", client.name] if client and version >= (3, 3) else []), "--", shown]


def desktop_sequence(client: Client, text: str) -> str | None:
    """What makes this terminal raise a desktop notice, also through SSH; None if we do not know that it can."""
    terminal = client.terminal.lower()
    if "kitty" in terminal:
        return f"\x1b]99;e=1;{base64.b64encode(text.encode()).decode()}\x1b\\"
    if any(name in terminal for name in ("foot", "rxvt", "ghostty", "wezterm", "contour", "warp", "konsole")):
        return f"\x1b]777;notify;termvis;{text.replace(';', ',')}\x1b\\"
    return common_desktop_sequence(text) if "iterm" in terminal else None


def common_desktop_sequence(text: str) -> str:
    return f"\x1b]9;termvis: {text}\x1b\\"
