"""What the general reader needs a real pane and real processes for."""

import json

from tests.sources.general.test_painted import APPROVALS
from tests.sources.test_observer import claude
from tests.tmux_server import until


def test_a_dialog_that_only_its_colours_give_away_is_found_and_the_profile_then_looks_stale(tmux):
    host = tmux.puppet("termvis", "tmux", "--host", "claude", "--")

    def seconds():
        return json.loads(tmux.termvis("status", "--json").stdout)[0]["seconds"]

    for _ in range(3):
        host.paint(claude())
        host.reaches("idle")
        host.paint(APPROVALS[2])
        host.reaches("approval")
        until(lambda: seconds() > 1)
    host.paint(claude())
    host.reaches("idle")
    assert "claude profile looks stale" in tmux.termvis("explain", "-t", host.pane).stdout
    assert "claude profile looks stale" in tmux.termvis("doctor").stdout
