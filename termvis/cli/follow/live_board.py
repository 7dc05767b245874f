"""The board's process. No click here. A popup runs `python -m termvis.cli.follow.live_board CLIENT`."""

import os
import select
import sys
import time
from contextlib import suppress

from termvis.cli.follow.all_hosts import AllHosts
from termvis.cli.follow.board_actions import BoardActions
from termvis.config.load import load
from termvis.config.settings import from_json
from termvis.errors import TermvisError
from termvis.panes import alerts
from termvis.panes.tmux import Tmux
from termvis.render.board import entries, keys
from termvis.render.board.board import Board
from termvis.render.terminal.tty import Terminal

#: A click waits this long for a second one, which would otherwise land on the host's own dialog.
DOUBLE_CLICK_S = 0.25


def show(plain: bool = False, client_name: str | None = None) -> None:
    tmux, settings = Tmux.current(), from_json(load("/", checker=None).values)
    is_dumb = os.environ.get("TERM") == "dumb" or not sys.stdout.isatty()
    is_plain = plain or is_dumb or settings.accessibility.screen_reader_mode
    feed, actions = AllHosts(tmux, fresh=is_plain), BoardActions(tmux, client_name)
    with suppress(EOFError):  # the terminal or the tmux server has gone
        if is_plain:
            from termvis.cli.follow.plain_board import converse

            return converse(feed, actions, settings)
        board = Board(os.environ, settings)
        while pane := _until_diff(board, feed, actions):
            actions.diff(pane)
    return None


def _until_diff(board: Board, feed: AllHosts, actions: BoardActions) -> str | None:
    """Returns the host whose diff needs the terminal, or None to close."""
    with Terminal() as terminal:
        board.invalidate()
        rest: float | None = 0.0
        while True:
            news = feed.wait(rest, *terminal.fds)
            typed, resized = terminal.events()
            order, chosen = keys.press(board, typed), board.selection.selected  # on the rows that the user saw
            if order == "close":
                return None
            if order == "diff" and chosen and chosen.old:
                board.problem = board.say("board.isUnreachable", server=chosen.server)
            elif order == "diff" and chosen:
                return chosen.pane
            elif order and chosen and _jump(board, terminal, actions, chosen.pane, order == "click"):
                return None
            if news or feed.is_lost:
                board.selection.update(entries.from_rows(news[-1]) if news else None)
            if resized:
                board.invalidate()
                terminal.ask_background()
            board.set_background(terminal.background)
            terminal.write(board.paint(now := time.time(), *terminal.size))
            rest = board.rest_s(now)


def _jump(board: Board, terminal: Terminal, actions: BoardActions, pane: str, is_click: bool) -> bool:
    """Returns whether to close."""
    while is_click and select.select(terminal.fds, [], [], DOUBLE_CLICK_S)[0]:
        terminal.events()
    try:
        actions.jump(pane)
    except TermvisError as error:
        board.problem = str(error)
        return False
    return actions.is_popup


if __name__ == "__main__":
    try:
        show(client_name=sys.argv[1])
    except KeyboardInterrupt:
        sys.exit(0)
    except TermvisError as failure:  # the popup closes with us
        Tmux.current().run(alerts.message(f"termvis: {failure}"))
