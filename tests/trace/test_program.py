import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from termvis.emulator.cast import read_cast
from termvis.trace.recorder.answers import Answers
from termvis.trace.recorder.recording import Framing, Recording
from tests.tmux_server import TERMVIS, Terminal, environment, until
from tests.trace.traces import frames, last_frame, matches, output, record, soul, timeless

RECORDINGS = Path(__file__).parent.parent / "recordings"


def test_headless_it_has_its_size_its_input_and_its_status(home):
    script = "stty size; cat | tr a-z A-Z; exit 7"
    done = record(
        home, "--frames", "--json", "--cols", 50, "--rows", 9, "-o", "a.rec", "--", "sh", "-c", script, input="hi"
    )
    trace = home / "a.rec"
    assert (done.returncode, "9 50" in output(trace), "HI" in output(trace)) == (7, True, True)
    assert json.loads(done.stdout)["count"] == len(frames(trace)) > 0
    assert json.loads((trace / "manifest.json").read_text()).items() >= {"recVersion": 1, "cols": 50}.items()
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in [trace, *trace.rglob("*")]} == {
        (True, 0o700),
        (False, 0o600),
    }
    live = timeless(frames(trace))
    assert record(home, "--frames", trace).returncode == 0
    assert timeless(frames(trace)) == live


@pytest.mark.parametrize(
    ("arguments", "status", "why"),
    [
        ("-o taken -- touch ran", 1, "exists already"),
        ("-o taken/mine -- touch ran", 1, "exists already"),
        ("-o new -- no-such-program", 127, "command not found"),
        ("-o new vim", 1, "put -- before it"),
        ("-o new taken/mine", 1, "not valid JSON"),
        ("taken", 1, "has no session.cast"),
        ("-t %0 -- true", 2, "Give one of"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(home, arguments, status, why):
    (home / "taken").mkdir()
    (home / "taken/mine").write_text("mine")
    done = record(home, *arguments.split())
    assert (done.returncode, why in done.stderr, done.stderr.count("\n")) == (status, True, 1)
    assert sorted(path.name for path in home.rglob("*")) == ["mine", "taken"]


def test_headless_a_query_is_answered(home):
    script = r"import os, tty; tty.setraw(0); os.write(1, b'\r\nabc\x1b[6n'); print(os.read(0, 99)[1:])"
    record(home, "-o", "a.rec", "--", sys.executable, "-c", script)
    assert "[2;4R" in output(home / "a.rec")


def test_a_query_is_answered_once_wherever_it_is_split():
    data = b"ab\x1b[6n\x1b[0c\x1b[?2026$p\x1b[18tc\x1b[?6n"
    for cut in range(len(data)):
        answers = Answers(30, 5)
        assert (
            answers.to(data[:cut]) + answers.to(data[cut:])
            == b"\x1b[1;3R\x1b[?1;2c\x1b[?2026;0$y\x1b[8;5;30t\x1b[?1;4R"
        )


def test_size_ctrl_z_and_ctrl_c_pass_through_and_keys_are_not_kept(home):
    (home / "child.py").write_text(
        "import getpass, os, signal, time\n"
        "signal.signal(signal.SIGWINCH, lambda *_: print('size', *os.get_terminal_size()))\n"
        "signal.signal(signal.SIGCONT, lambda *_: print('again'))\n"
        "print('length', len(getpass.getpass()))\n"
        "time.sleep(60)\n"
    )
    shell = Terminal(["bash", "--norc"], environment(home), home)
    try:
        for keys, shown in [
            (f"termvis record -o a.rec -- {sys.executable} child.py\r", "Password"),
            ("hunter2\r", "length 7"),
            (None, "size 90 20"),
            ("\x1a", "Stopped"),
            ("fg\r", "again"),
            ("\x03", "termvis view a.rec"),
            ("echo status $?\r", "status 130"),
        ]:
            shell.type(keys) if keys else shell.resize(90, 20)
            until(lambda: shown in shell.output, 30)  # noqa: B023
    finally:
        shell.close()
    events = read_cast(home / "a.rec/session.cast").events
    assert [event.data for event in events if event.code != "o"] == ["90x20"]
    assert "hunter2" not in output(home / "a.rec")


def test_a_killed_recorder_leaves_a_whole_trace_and_hangs_up(home):
    script = "trap 'touch hung-up; exit' HUP; echo ready; sleep 60"
    terminal = Terminal([TERMVIS, "record", "-o", "a.rec", "--", "sh", "-c", script], environment(home), home)
    until(lambda: "ready" in terminal.output)
    terminal.process.send_signal(signal.SIGKILL)
    until(lambda: (home / "hung-up").exists() and frames(home / "a.rec"), 30)
    terminal.close()
    assert last_frame(home / "a.rec").screen().lines[0] == "ready"


@pytest.mark.parametrize(
    ("argv", "ready", "keys", "then"),
    [
        (["vim", "-u", "NONE", "-c", "syntax on | set number | vsplit", __file__], "import json", "G", "states"),
        (["htop", "-d", "100"], "Load average", "h", "Press any key"),
    ],
    ids=["vim", "htop"],
)
def test_the_last_frame_is_tmuxs_own_screen(tmux, home, argv, ready, keys, then):
    if not shutil.which(argv[0]):
        pytest.skip(f"{argv[0]} is not installed")
    pane = tmux.window("termvis", "record", "-o", "a.rec", "--", *argv, cols=140, rows=44)
    for shown in (ready, then):
        until(lambda: shown in tmux.screen(pane) and matches(tmux, pane, home / "a.rec"), 40)  # noqa: B023
        tmux("send-keys", "-t", pane, keys)


def test_a_hosts_cast_becomes_a_trace_with_its_soul(home):
    assert record(home, "--no-frames", "-o", "a.rec", RECORDINGS / "claude/deny-100x30.cast.xz").returncode == 0
    rows, shown = soul(home / "a.rec"), frames(home / "a.rec")
    asked = next(signal for row in rows for signal in row["signals"] if signal["kind"] == "approval.pending")
    assert shown[0]["ts"] < asked["ts"] < shown[-1]["ts"]
    assert {event.code for event in read_cast(home / "a.rec/session.cast").events} == {"o"}
    states = {row["state"] for row in rows}
    assert states >= {"idle", "working", "approval"}


def test_frames_are_made_at_low_priority_from_the_start(home):
    recording = Recording(home / "a.rec", (20, 5), "cat", Framing())
    priority = os.getpriority(os.PRIO_PROCESS, recording._follower.pid)
    recording.finish()
    assert priority >= 10


def test_the_echo_of_the_end_of_input_is_not_recorded(home):
    echo = "" if sys.platform == "darwin" else r"^D\b\b"  # the program stands in for a terminal that echoes it
    done = record(home, "-o", "a.rec", "--no-frames", "--", "sh", "-c", f"cat; printf '{echo}done'")
    assert (done.returncode, output(home / "a.rec")) == (0, "done")
