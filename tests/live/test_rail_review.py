"""Reviewing a host's work from its rail."""

import json

from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client
from tests.live.test_verdicts import FAILED, Agent, notices
from tests.tmux_server import until

__all__ = ["notices"]


def test_the_rail_opens_the_diff_and_dismisses_a_failure(tmux, home, notices):
    terminal, agent = tmux.attach(), Agent(tmux, "termvis", "tmux", "--")
    agent.add("❯ mend the walrus")
    (home / "shop/cart.py").write_text("a = 'marmalade'\n")
    assert agent.run("pytest", FAILED).end() == "failing"
    tmux("select-window", "-t", agent.pane)
    rail = tmux.rail()
    parts = ("shop · fix/totals", "FAILING", "test_total", "mend the walrus", "± cart.py", "d diff")
    until(lambda: all(part in tmux.screen(rail) for part in parts))

    with Client.of(Tmux(str(tmux.socket), int(tmux.pid)), start=False) as client:
        drawn = json.dumps(client.call("soul.renderTick", {"sessionId": agent.pane, "width": 60, "height": 40}))
    assert ("test_total" in drawn, "walrus" in drawn) == (True, False)

    tmux("send-keys", "-t", rail, "x")
    until(lambda: "1 t.py::test_total" in tmux.screen(rail))
    tmux("send-keys", "-t", rail, "1")
    until(lambda: "UNCHECKED" in tmux.screen(rail))

    tmux("send-keys", "-t", rail, "d")
    until(lambda: terminal.shows("marmalade"))
    agent.add("❯ go on")
    until(lambda: "WORKING" in tmux.screen(rail))  # the popup does not hold the rail up
