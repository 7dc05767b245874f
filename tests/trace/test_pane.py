import signal
import subprocess

import pytest

from tests.live.test_all_day import IDLE, dialog, show
from tests.tmux_server import TERMVIS, until
from tests.trace.traces import both_screens, frames, last_frame, matches, output, soul


@pytest.fixture
def start(tmux, home):
    started = []

    def start(pane="%0"):
        argv = [TERMVIS, "record", "-t", pane, "-o", home / "a.rec"]
        started.append(subprocess.Popen(argv, env=tmux.inside, stderr=subprocess.PIPE, text=True))
        assert "Ctrl-C stops" in started[-1].stderr.readline()
        return started[-1]

    yield start
    for recorder in started:
        recorder.kill()
        recorder.communicate()


def test_a_running_host_is_recorded_with_its_soul_and_the_rail_says_so(tmux, home, start):
    tmux.attach()
    host, trace = tmux.puppet("termvis", "tmux", "--", name="claude"), home / "a.rec"
    show(host, IDLE, "idle")
    recorder = start()
    until(lambda: "● REC" in tmux.screen(tmux.rail()) and matches(tmux, "%0", trace))
    show(host, dialog(), "approval")
    tmux("resize-window", "-x", 150, "-y", 35)
    until(lambda: frames(trace)[-1]["buffer"]["rows"] == 35 and matches(tmux, "%0", trace))
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait(30) == 0
    until(lambda: "● REC" not in tmux.screen(tmux.rail()))
    first, *rest = soul(trace)
    asked = next(row for row in rest if "approval.pending" in [one["kind"] for one in row["signals"]])
    assert (first["state"], asked["state"], asked["dominance"] < first["dominance"]) == ("idle", "approval", True)
    assert tmux.format("%0", "#{pane_pipe}") == "1"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("behind\x1b[?1049h\x1b[H\x1b[1;44m你好\x1b[m\x1b(0lqk\x1b(B\x1b[?25l", "\x1b[?1049l!"),
        ("\x1b[H\x1b[J1\r\n2\r\n3\r\n4\x1b[2;3r\x1b[3;1H", "\n\n!"),
        ("\r\n" + "x" * 160, "!"),
        ("\r\nabc\r\x1b[4h\x1b[3", "1m!"),
    ],
    ids=["alternate", "margins", "pending-wrap", "half-a-sequence"],
)
def test_it_starts_from_the_present_screen_and_modes(tmux, home, start, before, after):
    host, trace = tmux.puppet(name="claude"), home / "a.rec"
    host.order("write", before)
    start()
    until(lambda: matches(tmux, "%0", trace))
    host.order("write", after)
    until(lambda: "!" in "".join(last_frame(trace).screen().lines))
    ours, theirs = both_screens(tmux, "%0", trace)
    assert ours == theirs


@pytest.mark.parametrize("launcher", ["termvis run --", "termvis tmux --", "exec termvis tmux --"])
def test_it_ends_with_the_host(tmux, home, start, launcher):
    tmux.window()  # keeps the server
    host = tmux.puppet(*launcher.split(), name="claude")
    show(host, IDLE, "idle")
    recorder = start()
    host.order("write", "goodbye")
    host.order("exit", 0)
    assert recorder.wait(30) == 0
    assert ("goodbye" in output(home / "a.rec"), soul(home / "a.rec")[-1]["state"]) == (True, "exited")


def test_a_shell_is_left_as_it_was(tmux, start):
    recorder = start()
    recorder.terminate()
    assert recorder.wait(30) == 0
    until(lambda: tmux.format("%0", "#{pane_pipe}#{@termvis-watch}") == "0")


def test_a_logger_keeps_its_pipe_whether_it_comes_first_or_later(tmux, home, start):
    host = tmux.puppet(name="claude")
    tmux("pipe-pane", "-t", "%0", "cat > log")
    refused = tmux.termvis("record", "-t", "%0", "-o", "a.rec")
    assert (refused.returncode, "logger" in refused.stderr, (home / "a.rec").exists()) == (1, True, False)
    host.order("write", "logged")
    until(lambda: "logged" in (home / "log").read_text())
    tmux("pipe-pane", "-t", "%0")
    recorder = start()
    tmux("pipe-pane", "-t", "%0", "cat > log")
    assert (recorder.wait(30), "took the pipe" in recorder.stderr.read()) == (1, True)
