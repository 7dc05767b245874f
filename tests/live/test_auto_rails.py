import os
import signal

import pytest

from tests.tmux_server import holds, until

#: Longer than it takes a rail to open by itself.
A_WHILE = 2.5


def switch_on(tmux, mode):
    assert tmux.termvis("settings", "--set", f"life.autoRail={mode}").returncode == 0
    tmux.termvis("plugin", "load")


def agent(tmux, pane, *launcher):
    """In a folder whose own file gives the rail a heading by which to tell it."""
    (folder := tmux.home / f"project{pane[1:]}").mkdir(exist_ok=True)
    (folder / "termvis.config.json").write_text(f'{{"life.title": "of-{pane[1:]}"}}')
    tmux.type(pane, f"cd {folder}")
    host = tmux.puppet(*launcher, pane=pane, name="claude")
    until(lambda: host.state)
    return host


def split(tmux):
    return tmux("split-window", "-dv", "-t", "%0", "-P", "-F", "#{pane_id}")


def shown(tmux, rail, host):
    until(lambda: f"of-{host.pane[1:]}" in tmux.screen(rail))


def test_each_found_host_gets_a_rail_and_a_closed_one_stays_closed(tmux):
    switch_on(tmux, "each")
    agent(tmux, tmux.window(), "termvis", "run", "--")
    host = agent(tmux, "%0")
    rail = tmux.rail()
    assert tmux.format("%0", "#{pane_active} #{pane_pipe} #{pane_width}") == "1 0 119"
    tmux("kill-pane", "-t", rail)
    [sidecar] = tmux.sidecar_pids("main")
    os.kill(sidecar, signal.SIGKILL)
    assert tmux.termvis("status").returncode == 0
    holds(lambda: not tmux.rails(), A_WHILE)
    os.kill(host.pid, signal.SIGKILL)
    until(lambda: "@termvis" not in tmux("show-options", "-p", "-t", "%0"))
    agent(tmux, "%0")
    tmux.rail()
    tmux.termvis("plugin", "unload")
    until(lambda: not tmux.rails() and "@termvis" not in tmux("show-options", "-p", "-t", "%0"))


def test_a_rail_waits_for_the_end_of_a_zoom_and_for_room(tmux):
    switch_on(tmux, "each")
    split(tmux)
    tmux("resize-pane", "-Z", "-t", "%0")
    small = tmux.window(cols=80, rows=14)
    agent(tmux, "%0")
    agent(tmux, small)
    holds(lambda: not tmux.rails() and tmux.format("%0", "#{window_zoomed_flag}") == "1", A_WHILE)
    tmux("resize-pane", "-Z", "-t", "%0", ";", "resize-window", "-t", small, "-y", "30")
    until(lambda: len(tmux.rails()) == 2)


@pytest.fixture
def pair(tmux):
    """Two hosts that share a rail, which stands beside the first."""
    tmux.attach()
    switch_on(tmux, "shared")
    other = split(tmux)
    first = agent(tmux, "%0")
    return first, tmux.rail(), agent(tmux, other)


def test_a_shared_rail_follows_the_focus_and_moves_no_pane(tmux, pair):
    first, rail, second = pair
    before = tmux.format("%0", "#{window_layout}")
    for host in (second, first, second):
        tmux("select-pane", "-t", host.pane)
        shown(tmux, rail, host)
    tmux("select-pane", "-t", rail)
    holds(lambda: tmux.format("%0", "#{window_layout}") == before, A_WHILE)
    assert f'"pane": "{second.pane}"' in tmux.termvis("wait", "--for", "idle", "--json", "-t", rail).stdout
    os.kill(second.pid, signal.SIGKILL)
    shown(tmux, rail, first)


def test_a_shared_rail_outlives_its_first_host(tmux, pair):
    first, rail, second = pair
    os.kill(first.pid, signal.SIGKILL)
    until(lambda: tmux.rails() not in ([], [rail]))
    shown(tmux, tmux.rail(), second)


def test_a_shared_rail_is_closed_for_the_whole_window_from_any_of_its_hosts(tmux, pair):
    first, rail, second = pair
    tmux("select-pane", "-t", second.pane)
    shown(tmux, rail, second)
    tmux.termvis("toggle", pane=second.pane)
    until(lambda: tmux.option(second.pane, "@termvis-had-rail"))
    os.kill(first.pid, signal.SIGKILL)
    holds(lambda: not tmux.rails(), A_WHILE + 1)
