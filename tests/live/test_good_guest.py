"""Whatever the user does to tmux, and however they have set it up."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from termvis.config import remembered
from termvis.panes import layout
from termvis.panes.survey import Survey
from tests.live.test_all_day import IDLE, WORKING, claude, dialog, show, status
from tests.tmux_server import TmuxServer, holds, until


def with_rail(tmux):
    host = tmux.puppet("termvis", "tmux", "--", name="claude")
    show(host, IDLE, "idle")
    until(lambda: tmux.option(tmux.rail(), "remain-on-exit"))
    return host


def width(tmux):
    return int(tmux.format(tmux.rail(), "#{pane_width}"))


def test_zoom_is_left_alone_and_a_toggle_ends_it_to_show_the_rail(tmux):
    host = with_rail(tmux)
    tmux("resize-pane", "-Z", "-t", "%0", ";", "resize-window", "-x", 200)
    show(host, dialog(), "approval")
    holds(lambda: tmux.format("%0", "#{window_zoomed_flag}") == "1", 1.0)
    tmux.termvis("toggle", "-t", "%0")
    assert (tmux.format("%0", "#{window_zoomed_flag}"), len(tmux.rails())) == ("0", 1)
    until(lambda: width(tmux) == 44)


def test_a_host_that_ends_does_not_end_the_zoom_of_another_pane(tmux):
    other = tmux("split-window", "-P", "-F", "#{pane_id}", "-t", "%0")
    host = with_rail(tmux)
    tmux("resize-pane", "-Z", "-t", other)
    host.order("exit", 0)
    until(lambda: not tmux.rails())
    assert tmux.format(other, "#{window_zoomed_flag} #{pane_active}") == "1 1"


def test_a_dragged_width_holds_through_resizes_and_toggles_without_a_loop(tmux):
    tmux.attach()
    host = with_rail(tmux)
    tmux("resize-pane", "-t", tmux.rail(), "-x", 33)
    until(remembered.recall)
    for cols, rows in ((200, 40), (120, 40), (260, 40), (2, 1), (180, 40)):
        tmux("resize-window", "-x", cols, "-y", rows)
        until(lambda: status(tmux) and (cols == 2 or width(tmux) == 33))  # noqa: B023
    until(lambda: host.sizes[-1] == "146x40" and "Soul Says" in tmux.screen(tmux.rail()))
    resizes = len(host.sizes)
    holds(lambda: len(host.sizes) == resizes, 1.0)
    for count, size in enumerate(["180x40", "146x40"], 1):
        tmux.termvis("toggle", "-t", "%0")
        until(lambda: host.sizes[-1] == size)  # noqa: B023
        assert len(host.sizes) == resizes + count


@pytest.mark.parametrize("move", ["break-pane -d -s %0", "join-pane -d -v -s %0 -t {}", "swap-pane -d -s %0 -t {}"])
def test_the_rail_follows_its_host_to_another_window(tmux, move):
    tmux(
        "set", "-g", "base-index", 1, ";", "set", "-g", "pane-base-index", 1, ";", "set", "-g", "renumber-windows", "on"
    )
    elsewhere, host = tmux.window(), with_rail(tmux)
    first_rail = tmux.rail()
    tmux(*move.format(elsewhere).split())
    until(lambda: tmux.rails() not in ([], [first_rail]))
    assert [tmux.format(rail, "#{window_id}") for rail in tmux.rails()] == [tmux.format("%0", "#{window_id}")]
    show(host, dialog(), "approval")


def arranged(tmux, host):
    """Where its rail is, and the host's width."""
    survey = Survey.take(tmux.handle)
    return host in survey.rails and (layout.side_of(survey.panes[host], survey.rails[host]), survey.panes[host].width)


@pytest.mark.parametrize("one_window", [False, True])
def test_two_hosts_that_are_swapped_take_their_rails_along(tmux, one_window):
    tmux("resize-window", "-x", 301 if one_window else 150)
    other = tmux("split-window", "-h", "-P", "-F", "#{pane_id}", "-t", "%0") if one_window else tmux.window(cols=150)
    for pane in ("%0", other):
        show(tmux.puppet("termvis", "tmux", "--", name="claude", pane=pane), IDLE, "idle")
    for _ in range(2):
        until(lambda: status(tmux) and [arranged(tmux, pane) for pane in ("%0", other)] == [("right", 112)] * 2)
        rails = set(tmux.rails())
        tmux("swap-pane", "-d", "-s", "%0", "-t", other)
        until(lambda: len(set(tmux.rails()) - rails) == 2)  # noqa: B023
    assert [arranged(tmux, pane) for pane in ("%0", other)] == [("right", 112)] * 2


@pytest.mark.parametrize("border", ["off", "top"])
def test_the_rail_becomes_a_strip_and_a_column_again_as_the_window_changes(tmux, border):
    tmux("set", "-g", "pane-border-status", border)
    host = with_rail(tmux)
    for cols, expected in ((80, ("below", 80)), (70, ("below", 70)), (150, ("right", 112)), (50, ("below", 50))):
        status(tmux)
        tmux("resize-window", "-x", cols)
        until(lambda: status(tmux) and arranged(tmux, "%0") == expected)  # noqa: B023
    show(host, dialog(), "approval")
    assert not remembered.recall()


@pytest.mark.parametrize(
    ("cols", "preset"), [(160, "even-horizontal"), (110, "even-horizontal"), (160, "main-vertical")]
)
def test_a_preset_layout_is_left_alone_and_is_no_drag(tmux, cols, preset):
    tmux("resize-window", "-x", cols)
    with_rail(tmux)
    status(tmux)
    tmux("select-layout", "-t", "%0", preset)
    chosen = width(tmux)
    holds(lambda: status(tmux) and width(tmux) == chosen and not remembered.recall(), 0.5)


def test_respawning_the_pane_ends_the_host(tmux):
    host = with_rail(tmux)
    tmux("respawn-pane", "-k", "-t", "%0", "sleep 600")
    host.reaches("")
    assert (tmux.rails(), tmux.format("%0", "#{pane_pipe}")) == ([], "0")


def test_synchronized_keys_do_not_reach_the_rail(tmux):
    terminal = tmux.attach()
    tmux("set", "-w", "synchronize-panes", "on")
    with_rail(tmux)
    terminal.type("qmq")
    until(lambda: "qmq" in tmux.screen("%0"))
    holds(lambda: tmux.rails() and not remembered.recall(), 0.5)


@pytest.mark.parametrize("shell", ["false", "fish", "nu"])
def test_any_default_shell_and_any_install_path(tmux, home, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    odd = home / "it's a #{venv} %d"
    odd.symlink_to(sys.prefix)
    tmux.attach()
    tmux("set", "-g", "default-shell", shutil.which(shell), ";", "set", "-gu", "default-command")
    host = tmux.puppet(str(odd / "bin/python"), "-m", "termvis", "tmux", "--", name="claude")
    show(host, dialog(), "approval")
    until(lambda: "NEEDS YOU" in tmux.screen(tmux.rail()) and tmux.format("%0", "#{pane_pipe}") == "1")


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"LANG": ""}], ids=["C", "none"])
def test_without_a_utf8_locale(home, locale):
    with TmuxServer(home, **locale) as tmux:
        (folder := home / "店 | a\tb").mkdir()
        pane = tmux("new-window", "-P", "-F", "#{pane_id}", "-n", "窓|x", "-c", folder)
        show(tmux.puppet("termvis", "tmux", "--", name="claude", pane=pane), dialog("echo 日本"), "approval")
        (row,) = status(tmux)
        assert (row["project"], row["windowName"], row["detail"]) == ("店 | a b", "窓|x", "echo 日本")
        for command in (["status"], ["explain"], ["jump"], ["toggle", "-t", pane]):
            assert tmux.termvis(*command).stderr == ""


def test_two_servers_that_each_have_a_pane_0_and_one_inside_the_other(tmux, home):
    with TmuxServer(home) as inner:
        tmux.termvis("plugin", "load")
        tmux.type(tmux.window(), f"TMUX= tmux -S {inner.socket} attach")
        until(lambda: inner("list-clients"))
        show(with_rail(tmux), WORKING, "working")
        show(with_rail(inner), dialog(), "approval")
        assert [(row["pane"], row["state"]) for row in status(tmux) + status(inner)] == [
            ("%0", "working"),
            ("%0", "approval"),
        ]


def test_with_two_clients_one_that_looks_is_enough(tmux):
    host = claude(tmux, "termvis", "run", "--", screen=WORKING)
    tmux("new-session", "-d", "-t", "main", "-s", "twin", ";", "select-window", "-t", "twin:1")
    terminals = [tmux.attach(), tmux.attach(session="twin")]
    until(lambda: status(tmux) and host.state == "working")
    show(host, IDLE, "idle")
    assert [row["unseen"] for row in status(tmux)] == [False]
    assert not any("finished" in terminal.output for terminal in terminals)


def test_a_restored_shell_that_looks_like_a_rail_is_not_one(tmux):
    tmux.termvis("toggle", "-t", "%0")
    impostor = tmux.rail()
    tmux("respawn-pane", "-k", "-t", impostor, "/bin/sh", ";", "select-pane", "-t", impostor, "-T", "termvis")
    for rails in (1, 0):
        tmux.termvis("toggle", "-t", "%0")
        assert (len(tmux.rails()), tmux.format(impostor, "#{pane_id}")) == (rails, impostor)


def test_a_host_started_and_left_in_a_watched_shell(tmux):
    tmux.termvis("toggle", "-t", "%0")
    until(lambda: tmux.option("%0", "@termvis-state"))
    host = tmux.puppet(name="claude")
    show(host, dialog(), "approval")
    host.order("exit", 0)
    until(lambda: (tmux.option("%0", "@termvis-host"), host.state) == ("generic", "idle"))
    assert tmux.rails()


def resident_kb(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)]))


def test_killing_us_in_a_flood_harms_neither_the_host_nor_tmux(tmux, home):
    tmux.attach()
    tmux("set", "-g", "history-limit", 100)
    host = with_rail(tmux)
    until(lambda: tmux.format("%0", "#{pane_pipe}") == "1")
    rail_pid, before = int(tmux.format(tmux.rail(), "#{pane_pid}")), resident_kb(tmux.pid)
    host.order("shell", f"yes {'x' * 99} | head -c 20000000; touch half; yes {'y' * 99} | head -c 20000000; touch all")
    os.kill(rail_pid, signal.SIGSTOP)
    until((home / "half").exists, 60)
    for pid in (*tmux.sidecar_pids("main"), rail_pid):
        os.kill(pid, signal.SIGKILL)
    until((home / "all").exists, 60)
    show(host, dialog(), "approval")
    assert resident_kb(tmux.pid) - before < 15_000


def test_a_sidecar_that_cannot_stay_up_leaves_no_state_on_show(tmux):
    host = claude(tmux, "termvis", "run", "--", screen=WORKING)
    host.reaches("working")

    def gave_up():
        for pid in tmux.sidecar_pids("main"):
            os.kill(pid, signal.SIGKILL)
        return not tmux.sidecar_pids()

    until(gave_up, 60)
    assert tmux.format(host.pane, "#{@termvis-state}#{@termvis-tab}#{@termvis-status}") == ""
    assert [row["state"] for row in status(tmux)] == ["working"]
    assert "status -9" in Path(tmux.home, ".local/state/termvis/sidecar.log").read_text()
