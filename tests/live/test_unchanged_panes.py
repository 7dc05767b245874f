"""Routine surveys leave out a pane that is silent and out of sight. What happens there must still be noticed."""

import os
import signal

from tests.live.test_all_day import WORKING, claude, dialog, show
from tests.tmux_server import holds


def test_a_polled_host_that_has_long_been_silent_is_seen_when_it_asks(tmux):
    tmux.termvis("plugin", "load")
    host = claude(tmux)
    host.reaches("idle")
    holds(lambda: host.state == "idle", 2.5)
    show(host, dialog(), "approval")


def test_a_host_that_is_stopped_without_a_word_is_no_longer_at_work(tmux):
    host = claude(tmux, "sh", "-c", 'termvis run -- "$0"; :', screen=WORKING)
    host.reaches("working")
    holds(lambda: host.state == "working", 2.5)
    os.kill(host.pid, signal.SIGSTOP)
    try:
        host.reaches("idle")
    finally:
        os.kill(host.pid, signal.SIGCONT)
