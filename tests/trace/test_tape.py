import os
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from termvis.errors import TermvisError
from termvis.system.processes import Processes
from termvis.trace.frames.index import read_index
from termvis.trace.frames.shapes import HEIGHT, WIDTH
from termvis.trace.tapes.tape import read_tape
from tests.tmux_server import TERMVIS, environment, until
from tests.trace.traces import frames, last_frame, output, record


def test_a_tape_is_played_without_the_users_configuration(home):
    (home / ".tmux.conf").write_text("run-shell 'touch ~/configured'")
    (home / ".bashrc").write_text("touch ~/configured")
    (home / ".inputrc").write_text('"e": "?"\n')
    (home / "parts").mkdir()
    (home / "parts/hidden.tape").write_text('Hide\nType "word=sesame; sleep 1; clear"\nExpect "clear"\nEnter\nShow\n')
    (home / "a.tape").write_text(
        """# A comment
        Require sh
        Set Width 50
        Set Height 8
        Set Frames "bare"
        Set FrameDebounceMs 5
        Set TypingSpeed 0
        Source parts/hidden.tape
        Type "never"
        Ctrl+U
        Type@5ms "Xecho \\"${#word} 你好 #{pane_id};\\" xx"
        Backspace 2
        Home
        Delete
        Enter
        Expect "6 你好" timeout=20s
        Sleep 10ms
        Screenshot shots/end.png
        """
    )
    done = record(home, "a.tape", "-o", "a.rec")
    assert done.returncode == 0, done.stderr
    assert last_frame(home / "a.rec").screen().lines[1:3] == ("6 你好 #{pane_id};", "$")
    assert "sesame" not in output(home / "a.rec")
    assert read_index(home / "bare") == frames(home / "a.rec")
    shot, last = Image.open(home / "shots/end.png"), Image.open(max((home / "bare").glob("*.png")))
    assert (shot.size, shot.tobytes()) == ((50 * WIDTH, 8 * HEIGHT), last.tobytes())
    assert not [name for name in ("configured", ".bash_history") if (home / name).exists()]


@pytest.mark.parametrize(
    ("after", "status"),
    [("", 1), (r"; printf '\033[?1049h'", 1), ("; clear", 0)],
    ids=["shown", "behind a full screen", "cleared"],
)
def test_show_records_no_secret_that_was_typed_while_hidden(home, after, status):
    typed = f'Type "export API_TOKEN="\nType `sesame-opens-it{after}`\nExpect "sesame-opens-it"\nEnter'
    (home / "a.tape").write_text(f'Set Width 30\nSet TypingSpeed 0\nHide\n{typed}\nSleep 300\nShow\nType "x"\n')
    done = record(home, "a.tape", "-o", "a.rec")
    assert (done.returncode, "line 9: Show would record a secret" in done.stderr) == (status, bool(status))
    assert "sesame" not in output(home / "a.rec")


@pytest.mark.parametrize("end", [None, signal.SIGTERM, signal.SIGKILL], ids=["error", "term", "kill"])
def test_nothing_outlives_a_tape(home, end):
    (home / "a.tape").write_text(
        """Set Shell "sh -c 'trap \\"\\" HUP; echo $$ > pid; read x < go; echo ready; exec sleep 99'"\n"""
        f'Expect "ready" 20s\nExpect "never" {60_000 if end else 100}\n'
    )
    os.mkfifo(home / "go")
    argv = [TERMVIS, "record", "a.tape", "-o", "a.rec"]
    player = subprocess.Popen(argv, env=environment(home), cwd=home, stderr=subprocess.PIPE, text=True)
    pid = int(until(lambda: (home / "pid").exists() and (home / "pid").read_text()))
    _, runner, server, *_ = Processes().ancestry(pid)
    folder = os.path.dirname(Processes().arguments(runner)[-1])
    (home / "go").write_text("\n")
    until(lambda: "ready" in output(home / "a.rec"))
    if end:
        player.send_signal(end)
    complaint = player.communicate(timeout=60)[1]
    assert end or "a.tape, line 3: 'never' did not appear" in complaint
    until(lambda: not (os.path.exists(folder) or Processes().get(pid) or Processes().get(server)))
    assert until(lambda: frames(home / "a.rec"))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('Type "open', "quote is not closed"),
        ("Type “curly”", "curly"),
        ("Type two words", "write it as"),
        ('Type "ls" Sleep 1s Enter', "one command a line"),
        ("Entre", "no key called"),
        ("Ctrl+%", "no key called"),
        ("Enter 0", "whole number"),
        ("Sleep soon", "not a time"),
        ("Set Width 90", "before the first command"),
        ("Set Colour red", "no setting"),
        ("Require no-such-program", "is required"),
        ("Source a.tape", "sources itself"),
        ("Source b.tape", "b.tape, line 1: .*sources itself"),
        ("Source none.tape", "cannot read"),
        ("Screenshot taken.png", "is taken"),
        ("Output demo.gif", "no videos"),
    ],
)
def test_a_mistake_is_named_by_its_line(tmp_path, monkeypatch, line, why):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.tape": f"Enter\n{line}\n", "b.tape": "Source ./a.tape", "taken.png": ""}.items():
        Path(name).write_text(text)
    with pytest.raises(TermvisError, match=f"^a.tape, line 2: .*{why}"):
        read_tape(Path("a.tape"))


def test_a_tape_with_a_mistake_does_not_begin(home):
    (home / "a.tape").write_text('Type "touch ran"\nEnter\nSleep\n')
    assert (record(home, "a.tape").returncode, os.listdir(home)) == (1, ["a.tape"])


def test_a_tape_as_people_save_it(tmp_path):
    (tmp_path / "a.tape").write_bytes("\ufeffset width 90\r\n\tTYPE 'a \"#\" b' # why\r\nctrl+C \r\nShift+Tab".encode())
    tape = read_tape(tmp_path / "a.tape")
    assert (tape.cols, [step.text for step in tape.steps]) == (90, ['a "#" b', "C-c", "BTab"])


@pytest.mark.parametrize(("folder", "trace"), [("a.rec/frames", "a.rec"), ("out", "out/a.rec"), ("shots", "a.rec")])
def test_the_frames_folder_may_hold_what_the_tape_itself_makes(home, folder, trace):
    (home / "a.tape").write_text(f'Set Frames {folder}\nType "a"\nScreenshot shots/a.png\n')
    done = record(home, "-o", trace, "a.tape")
    assert done.returncode == 0, done.stderr
    assert read_index(home / folder) == frames(home / trace) != []
