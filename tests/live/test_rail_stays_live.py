"""No key that is typed into a rail leaves it showing an old state."""

import pytest

from tests.live.test_all_day import IDLE, WORKING, dialog, show
from tests.live.test_good_guest import with_rail
from tests.tmux_server import until


def test_keys_that_stop_a_terminal_or_a_process_do_nothing(tmux):
    tmux.attach()
    host, rail = with_rail(tmux), tmux.rail()
    until(lambda: "READY" in tmux.screen(rail))
    tmux("send-keys", "-t", rail, "C-z", "C-\\", "C-c", "C-d", "C-o", "C-y", "C-s")
    host.paint(dialog())
    until(lambda: "NEEDS YOU" in tmux.screen(rail))


def test_nor_do_they_stop_a_reader(tmux):
    tmux.attach()
    host = tmux.puppet("termvis", "life", "--reader", "--", name="claude")
    show(host, IDLE, "idle")
    reader = tmux("list-panes", "-F", "#{pane_id}").split()[-1]
    until(lambda: tmux.screen(reader))
    tmux("send-keys", "-t", reader, "C-z", "C-\\", "C-s")
    host.paint(dialog())
    until(lambda: "needs your approval" in tmux.screen(reader))


@pytest.mark.parametrize("mode", ["copy-mode", "clock-mode"])
def test_news_ends_a_mode_that_covers_the_rail(tmux, mode):
    terminal = tmux.attach()
    host, rail = with_rail(tmux), tmux.rail()
    until(lambda: "READY" in tmux.screen(rail))
    tmux(mode, "-t", rail)
    host.paint(dialog())
    until(lambda: terminal.shows("NEEDS YOU"))


def test_news_closes_a_page(tmux):
    tmux.attach()
    host, rail = with_rail(tmux), tmux.rail()
    show(host, WORKING, "working")
    until(lambda: "WORKING" in tmux.screen(rail))
    tmux("send-keys", "-t", rail, "?")
    until(lambda: "history" in tmux.screen(rail))
    host.paint(IDLE)
    until(lambda: "history" not in tmux.screen(rail))
