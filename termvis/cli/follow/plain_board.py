"""The board for a screen reader: it prints lines, and takes orders that end with Enter."""

import os
import re
import select
import sys
import time
from collections.abc import Iterable

from termvis.cli.follow.all_hosts import AllHosts
from termvis.cli.follow.board_actions import BoardActions
from termvis.config.settings import Settings
from termvis.errors import TermvisError
from termvis.render.board import entries
from termvis.render.board.plain import PlainBoard
from termvis.render.words import words
from termvis.render.words.phrases import Phrases


def converse(feed: AllHosts, actions: BoardActions, settings: Settings) -> None:
    """Lists the hosts. On a terminal it then tells of each change, until the user closes it."""
    say = Phrases(words(settings.ui.language))
    board, was_lost = PlainBoard(say), False
    board.update(entries.from_rows(feed.first()), time.time())
    _print(board.listing(time.time()))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return
    _print([say("board.plain.help")])
    while True:
        _print(_take_news(board, feed, None))
        if was_lost != (was_lost := feed.is_lost):
            _print([say("board.plain.lost")] if was_lost else board.listing(time.time()))
        if select.select([0], [], [], 0)[0]:
            typed = os.read(0, 4096).decode(errors="replace")
            try:
                if not typed or _obey(typed.strip(), board, actions, say):
                    return
            except TermvisError as error:
                _print([say.sentence(str(error))])


def _take_news(board: PlainBoard, feed: AllHosts, timeout: float | None) -> list[str]:
    news = feed.wait(timeout, 0)
    return board.update(entries.from_rows(news[-1]), time.time()) if news else []


def _obey(typed: str, board: PlainBoard, actions: BoardActions, say: Phrases) -> bool:
    """Returns whether to close."""
    order = re.fullmatch(r"([di]?) *([0-9]{1,6})", typed)
    if typed == "q":
        return True
    if not typed or typed.startswith("/"):
        _print(board.listing(time.time(), typed[1:]))
    elif not order or not (entry := board.entry(int(order[2]))):
        _print([say("board.plain.help")])
    elif order[1] == "i" or (order[1] == "d" and entry.old):
        _print(board.details(entry, time.time()))
    elif order[1] == "d":
        actions.diff(entry.pane)
    else:
        actions.jump(entry.pane)
        return actions.is_popup
    return False


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)
