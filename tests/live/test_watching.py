import os
import signal
import socket
import time

import pytest

from termvis.sidecar.address import INLET, LOCK, RPC, address
from tests.tmux_server import ENDED, holds, until

QUESTION = "Overwrite it? [y/N] "


def piped(tmux, pane="%0"):
    return tmux.format(pane, "#{pane_pipe}") == "1"


def work(host):
    """Until that has been seen."""
    until(lambda: host.order("write", f"step {time.monotonic_ns()}\r\n") or host.state == "working", every=0.2)


def test_states_and_signals_follow_the_host(tmux):
    events = tmux.events()
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    host.order("write", QUESTION)
    host.reaches("approval")
    work(host)
    host.order("write", "2 failed, 3 passed in 1.20s\r\n")
    until(lambda: "turn.complete" in events.kinds)
    host.order("exit", 0)
    until(lambda: "session.end" in events.kinds)
    expected = ["session.start", "approval.pending", "host.working", "tool.failure", "turn.complete", "session.end"]
    assert events.kinds == expected
    assert {signal["pane"] for signal in events.signals} == {"%0"}
    assert events.signals[3]["payload"]["failed"] == 2


def test_a_summary_printed_just_before_exit_is_seen(tmux):
    events = tmux.events()
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    host.order("write", "4 passed in 0.10s\r\n")
    host.order("exit", 0)
    until(lambda: "session.end" in events.kinds)
    assert events.kinds.count("tool.success") == 1


@pytest.mark.parametrize("rows", [45, 150])
def test_a_summary_that_scrolls_off_at_once_is_seen(tmux, rows):
    events = tmux.events()
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    host.order("write", "2 failed, 3 passed in 1.20s\r\n" + "cleaning up\r\n" * rows + QUESTION)
    host.reaches("approval")
    host.order("exit", 0)
    until(lambda: "session.end" in events.kinds)
    assert events.kinds.count("tool.failure") == 1


def test_the_rail_and_the_reader_work_from_sibling_panes(tmux):
    tmux.attach()
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    rail, reader = (tmux("split-window", "-d", how, "-P", "-F", "#{pane_id}", "-t", "%0") for how in ("-h", "-v"))
    tmux.type(rail, "termvis life")
    tmux.type(reader, "termvis life --reader; echo over=$?")
    until(lambda: "Soul Says" in tmux.screen(rail) and "puppet" in tmux.screen(reader))
    host.paint(QUESTION)
    until(lambda: "NEEDS YOU" in tmux.screen(rail) and "Overwrite it?" in tmux.screen(reader))
    host.order("exit", 0)
    until(lambda: "over=0" in tmux.screen(reader) and "Soul Says" not in tmux.screen(rail))
    assert tmux.screen(reader).count("Overwrite it?") == 1


def test_a_rail_that_nobody_sees_writes_nothing_and_catches_up(tmux, home):
    tmux.attach()
    host = tmux.puppet("termvis", "tmux", "--")
    rail = tmux.rail()
    until(lambda: "bpm" in tmux.screen(rail))
    other = tmux.window()
    tmux("select-window", "-t", other)
    tmux.termvis("toggle", "-t", other)
    until(lambda: "bpm" in tmux.screen(tmux.rails()[1]))
    tmux("pipe-pane", "-t", rail, f"cat >{home}/drawn")
    host.paint(QUESTION)
    host.reaches("approval")
    holds(lambda: (home / "drawn").read_text() == "", 1.0)
    tmux("select-window", "-t", "%0")
    until(lambda: "NEEDS YOU" in tmux.screen(rail))


def test_a_finished_turn_is_unseen_until_the_user_looks(tmux):
    tmux.attach()
    host = tmux.puppet("termvis", "run", "--", pane=tmux.window())
    host.reaches("idle")
    work(host)
    until(lambda: tmux.option(host.pane, "@termvis-unseen"))
    tmux("select-window", "-t", host.pane)
    until(lambda: not tmux.option(host.pane, "@termvis-unseen"))


def test_a_logger_that_has_the_pipe_keeps_it(tmux, home):
    tmux("pipe-pane", "-t", "%0", f"cat >{home}/log")
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    host.paint(QUESTION)
    host.reaches("approval")
    host.order("exit", 0)
    until(lambda: not tmux.sidecar_pids())
    assert piped(tmux)
    assert QUESTION in (home / "log").read_text()


def test_a_pipe_that_was_taken_from_us_is_never_taken_back(tmux, home):
    host = tmux.puppet("termvis", "run", "--")
    until(lambda: piped(tmux))
    tmux("pipe-pane", "-t", "%0", f"cat >{home}/log")
    host.paint(QUESTION)
    host.reaches("approval")
    until(lambda: tmux.option("%0", "@termvis-pipe") == "theirs")
    tmux("pipe-pane", "-t", "%0")
    host.paint("$ ")
    host.reaches("idle")
    assert not piped(tmux)


def test_a_pipe_that_is_still_on_its_way_to_the_sidecar_is_closed_with_its_host(tmux):
    tmux.puppet("termvis", "run", "--", pane=tmux.window()).reaches("idle")
    with socket.socket(socket.AF_UNIX) as slow_inlet:
        os.unlink(address(tmux.handle, INLET))
        slow_inlet.bind(address(tmux.handle, INLET))
        slow_inlet.listen()
        host = tmux.puppet("termvis", "run", "--")
        until(lambda: piped(tmux))
        tmux("respawn-pane", "-k", "-t", "%0", "sleep 600")
        until(lambda: host.state in ENDED)
        assert not piped(tmux)


def test_a_logger_keeps_a_pipe_that_never_reached_the_sidecar(tmux, home):
    tmux.puppet("termvis", "run", "--", pane=tmux.window()).reaches("idle")
    os.unlink(address(tmux.handle, INLET))
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    until(lambda: host.order("write", "\r") or not piped(tmux))
    tmux.termvis("status")
    tmux("pipe-pane", "-t", "%0", f"cat >{home}/log")
    host.order("exit", 0)
    until(lambda: host.state in ENDED)
    assert piped(tmux)


def test_a_sidecar_whose_files_were_deleted_makes_way_for_the_next(tmux):
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    (first,), old = tmux.sidecar_pids("main"), set(tmux.sidecar_pids())
    os.kill(first, signal.SIGSTOP)
    for kind in (RPC, INLET, LOCK):
        os.unlink(address(tmux.handle, kind))
    assert tmux.termvis("status").returncode == 0
    (second,) = set(tmux.sidecar_pids("main")) - {first}
    os.kill(first, signal.SIGCONT)
    until(lambda: not old & set(tmux.sidecar_pids()))
    assert tmux.sidecar_pids("main") == [second]
    assert all(os.path.exists(address(tmux.handle, kind)) for kind in (RPC, INLET, LOCK))
    host.paint(QUESTION)
    host.reaches("approval")


def test_a_logger_that_is_quicker_to_the_pipe_keeps_it(tmux, home):
    # This runs at the end of the survey that finds the pipe free.
    logger = f"if -F -t %0 '#{{&&:#{{@termvis-watch}},#{{?pane_pipe,0,1}}}}' 'pipe-pane -t %0 \"cat >{home}/log\"'"
    tmux("set-hook", "-g", "after-list-panes", logger)
    host = tmux.puppet("termvis", "run", "--")
    until(lambda: tmux.option("%0", "@termvis-pipe") == "theirs")
    host.order("exit", 0)
    until(lambda: not tmux.sidecar_pids())
    assert piped(tmux)


def test_after_a_crash_the_hosts_are_picked_up_again(tmux):
    tmux.attach()
    host = tmux.puppet("termvis", "tmux", "--")
    until(lambda: piped(tmux))
    os.kill(*tmux.sidecar_pids("main"), signal.SIGKILL)
    host.paint(QUESTION)
    host.reaches("approval")
    until(lambda: "NEEDS YOU" in tmux.screen(tmux.rail()) and piped(tmux))


def test_a_rail_brings_back_a_sidecar_whose_supervisor_died_too(tmux):
    host = tmux.puppet("termvis", "tmux", "--")
    until(lambda: piped(tmux))
    for pid in tmux.sidecar_pids():
        os.kill(pid, signal.SIGKILL)
    host.paint(QUESTION)
    host.reaches("approval")


def test_the_sidecar_goes_with_its_server(tmux):
    tmux.puppet("termvis", "tmux", "--").reaches("idle")
    tmux("kill-server")
    until(lambda: not tmux.sidecar_pids())
