"""Asking a terminal, or tmux, which pictures it can show."""

import fcntl
import os
import re
import select
import struct
import termios
import time
import tty
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

PixelProtocol = Literal["kitty", "iterm", "sixels"]

_QUESTIONS = b"\x1b[>q\x1b[16t\x1b[c"  # name, cell size, and last the attributes, which every terminal answers
_ATTRIBUTES = re.compile(r"\x1b\[\?\d+([\d;]*)c")
_NAMED: dict[str, PixelProtocol] = {"kitty": "kitty", "ghostty": "kitty", "iterm": "iterm", "wezterm": "iterm"}
_FIRST_KITTY_WITH_PLACEHOLDERS = (0, 28)
_PANE = (
    "#{allow-passthrough}|#{sixel_support}|#{&&:#{window_active},#{||:#{pane_active},#{!=:#{window_zoomed_flag},1}}}"
)
_CLIENT = "#{client_cell_width}|#{client_cell_height}|#{client_termfeatures}|#{client_termtype}"


class TmuxServer(Protocol):
    def run(self, *commands: Sequence[str]) -> str: ...


class Graphics(NamedTuple):
    protocols: tuple[PixelProtocol, ...] = ()
    #: In pixels, and 0 if unknown.
    cell: tuple[int, int] = (0, 0)


def named(terminal: str) -> tuple[PixelProtocol, ...]:
    return tuple(protocol for name, protocol in _NAMED.items() if terminal.lower().startswith(name))


def window(fd: int) -> tuple[int, int, tuple[int, int]]:
    """Columns, rows and the size of a cell."""
    rows, cols, width, height = struct.unpack("4H", fcntl.ioctl(fd, termios.TIOCGWINSZ, bytes(8)))
    return cols, rows, (width // cols, height // rows) if cols and rows else (0, 0)


def ask_terminal(fd: int, patience_s: float) -> Graphics | None:
    """None if it cannot be asked, or does not answer."""
    answers = _answers(fd, patience_s)
    if not (attributes := _ATTRIBUTES.search(answers)):
        return None
    name, cell = re.search(r"\x1bP>\|([^\x1b]*)", answers), re.search(r"\x1b\[6;(\d{1,3});(\d{1,3})t", answers)
    sixels: tuple[PixelProtocol, ...] = ("sixels",) if "4" in attributes[1].split(";") else ()
    return Graphics(named(name[1] if name else "") + sixels, (int(cell[2]), int(cell[1])) if cell else (0, 0))


def ask_tmux(tmux: TmuxServer, pane: str, fd: int | None) -> Graphics:
    """What every client that shows the pane can show, and tmux can keep in its place.

    Sixels and iTerm2 images that are merely passed through land at a stale cursor, and go at the next redraw.
    """
    about_pane, *clients = tmux.run(
        ["display-message", "-p", "-t", pane, _PANE], ["list-clients", "-t", pane, "-F", _CLIENT]
    ).splitlines()
    if not clients:
        return Graphics()
    passthrough, keeps_sixels, visible = about_pane.split("|")
    widths, heights, features, names = zip(*(client.split("|", 3) for client in clients), strict=True)
    cell = min(int(width or 0) for width in widths), min(int(height or 0) for height in heights)
    protocols: list[PixelProtocol] = []
    # Before 3.3 there is no such option, and everything passes.
    if passthrough not in ("0", "off") and (visible == "1" or passthrough == "all"):
        protocols += ["kitty"] if all(map(_has_placeholders, names)) else []
    if all(cell) and all("sixel" in listed.split(",") for listed in features):
        # An older tmux has no format for it, and says so only in its attributes.
        itself = ask_terminal(fd, 1.0) if not keeps_sixels and fd is not None else None
        protocols += ["sixels"] if keeps_sixels == "1" or (itself and "sixels" in itself.protocols) else []
    return Graphics(tuple(protocols), cell)


def _has_placeholders(terminal: str) -> bool:
    version = tuple(map(int, re.findall(r"\d+", terminal)))
    return "kitty" in named(terminal) and (
        not terminal.startswith("kitty") or version >= _FIRST_KITTY_WITH_PLACEHOLDERS
    )


def _answers(fd: int, patience_s: float) -> str:
    try:
        if os.tcgetpgrp(fd) != os.getpgrp():  # a background job would be stopped
            return ""
        terminal = os.open("/dev/tty", os.O_RDWR)
    except OSError:  # it is not our own terminal
        return ""
    modes, answers, deadline = termios.tcgetattr(terminal), "", time.monotonic() + patience_s
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        if select.select([terminal], [], [], 0)[0]:  # what the user has typed ahead is not ours to read
            return ""
        os.write(terminal, _QUESTIONS)
        while not _ATTRIBUTES.search(answers) and (left := deadline - time.monotonic()) > 0:
            if select.select([terminal], [], [], left)[0]:
                answers += os.read(terminal, 1).decode("latin-1")
        return answers
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, modes)
        os.close(terminal)
