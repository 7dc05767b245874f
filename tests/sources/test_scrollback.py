"""What leaves the screen before we have seen it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.screen import ROWS_ABOVE, Screen
from termvis.sources.screen.scrollback import Scrollback
from tests.sources.test_observer import SPINNING, Scene, claude

WORKING = claude("✢ Musing… (3s)")
ERASE_WORKING = "\r\x1b[5A\x1b[J"


def failure(rows):
    return "● Bash(make)\n  ⎿  Error: Exit code 2\n" + "".join(f"     line {n}\n" for n in range(rows)) + "\n"


@pytest.mark.parametrize("rows", [3, 30, 900])
def test_a_failure_counts_once_however_long_its_output(rows):
    scene = Scene("claude", claude()).paint(SPINNING)
    scene.write(ERASE_WORKING + failure(rows) + WORKING)
    scene.write(ERASE_WORKING + "● Bash(make)\n  ⎿  Running…\n\n" + WORKING)
    scene.write("\x1b[3A" + ERASE_WORKING + failure(rows) + WORKING)
    assert scene.kinds() == ["user.submit", "tool.failure", "tool.start", "tool.failure"]


def test_an_old_failure_that_scrolls_off_does_not_end_its_second_run():
    scene = Scene("claude", claude()).paint(SPINNING).write(ERASE_WORKING + failure(3) + WORKING)
    scene.write(ERASE_WORKING + "● Bash(make)\n  ⎿  Running…\n\n" + WORKING)
    scene.write("\x1b[3A" + ERASE_WORKING + "● Bash(make)\n  ⎿  built\n\n" + "● Well\n" * 12 + "\n" + WORKING)
    assert scene.kinds() == ["user.submit", "tool.failure", "tool.start", "tool.success"]


def test_a_reprint_tells_nothing_of_what_was_before_we_came():
    whole = failure(30).replace("make", "lint") + failure(3) + WORKING
    assert Scene("claude", whole).write("\x1b[H\x1b[J" + whole).kinds() == []


@pytest.mark.parametrize("clear", ["\x1b[H\x1b[J", "\x1b[2J\x1b[H", "\x1b[2J\x1b[3J\x1b[H"])
@pytest.mark.parametrize("rows", [3, 30])
def test_a_screen_that_is_cleared_and_drawn_again_holds_no_news(clear, rows):
    scene = Scene("claude", claude()).paint(SPINNING).write(ERASE_WORKING + failure(rows) + WORKING)
    for _ in range(2):
        scene.write(clear + "❯ go on\n\n" + failure(rows) + WORKING)
    assert scene.kinds() == ["user.submit", "tool.failure"]


def test_a_draft_that_is_cleared_away_with_the_screen_is_no_prompt():
    scene = Scene("claude", claude()).paint(claude("❯ go on\n\n✢ Musing… (3s)", draft="half a thought"))
    assert scene.paint(WORKING).kinds() == ["user.submit"]


def test_a_summary_that_more_output_has_pushed_away_counts_once():
    scene = Scene("generic", "$ ").write("make check\n2 failed, 3 passed in 1.20s\n" + "cleaning up\n" * 60)
    scene.write("cleaning up\n" * 60 + "$ ")
    failures = [signal.payload for signal in scene.signals if signal.kind == "tool.failure"]
    assert [(one["command"], one["failed"]) for one in failures] == [("make check", 2)]


@pytest.mark.parametrize("prompt", ["$ ", "➜  shop "], ids=["known prompt", "unknown prompt"])
@pytest.mark.parametrize("rows", [60, 600, 6000])
def test_an_old_log_that_rushes_by_is_no_news(prompt, rows):
    scene = Scene("generic", prompt, name="bash").write("cat ci.log")
    scene.write("\n" + "2 failed, 3 passed in 1.20s\nx\n" * (rows // 2) + "x\n" * 40 + prompt)
    assert scene.kinds() == []


def test_a_command_is_remembered_after_its_row_has_scrolled_off():
    scene = Scene("generic", "$ ", name="bash")
    for command in ("cat ci.log", "pytest"):
        scene.write(f"{command}\n" + "x\n" * 60).write("x\n").write("2 failed, 3 passed in 1.20s\n$ ", wait=3)
    assert [signal.payload["command"] for signal in scene.signals if signal.kind == "tool.failure"] == ["pytest"]


@pytest.mark.parametrize("rest", ["", "b.c:3:4: error: bang\n"])
def test_a_build_that_fails_over_several_screens_fails_once_each_time(rest):
    scene = Scene("generic", "$ ", name="bash")
    for _ in range(2):
        scene.write("make\na.c:1:2: error: boom\n" + "  note\n" * 45)
        scene.write(rest + "make: *** [Makefile:2: all] Error 1\n$ ", wait=3)
    assert scene.kinds().count("tool.failure") == 2


@pytest.mark.parametrize("complaint", ["", "make: *** [Makefile:2: all] Error 1\n"])
def test_each_failure_of_a_watching_build_counts(complaint):
    scene = Scene("generic", "$ ", name="bash").write("ls *.c | entr -c ./build\n")
    for _ in range(3):
        scene.write("\x1b[H\x1b[2J").write("a.c:1:2: error: boom\n" + complaint, wait=3)
    assert scene.kinds().count("tool.failure") == 3


@pytest.mark.parametrize("viewer", ["less", "vim"])
def test_a_log_in_a_viewer_is_no_news(viewer):
    scene = Scene("generic", "$ ", name="bash").write(f"{viewer} ci.log")
    assert scene.write("\n\x1b[?1049h\x1b[H2 failed, 3 passed in 1.20s\n").kinds() == []


def test_a_resumed_session_is_no_news_though_work_begins_at_once():
    old = "".join(f"❯ task {n}.\n\n" + failure(2).replace("make", f"make {n}.") for n in range(40))
    scene = Scene("claude", claude()).write(ERASE_WORKING + old + claude(), wait=0.5)
    assert scene.write(ERASE_WORKING + "❯ go on\n\n" + WORKING).kinds() == ["user.submit"]


def test_a_reprint_tells_nothing_of_earlier_turns():
    whole = "❯ build it\n\n" + failure(3) + "● Well\n" * 40 + WORKING
    assert Scene("claude", whole).write("\x1b[H\x1b[J" + whole).kinds() == []


@given(st.lists(st.integers(0, 700), max_size=12))
def test_every_row_is_taken_once_though_tmux_trims_a_full_scrollback(steps):
    limit, history, scrollback, taken = 2000, [f"old {n}" for n in range(1900)], Scrollback(), []
    printed = [[f"row {step} {n}" for n in range(count)] for step, count in enumerate(steps)]
    for rows in [[], *printed]:
        for row in rows:
            history = [*history[limit // 10 if len(history) >= limit else 0 :], row]
        screen = Screen(("",), 80, scrolled=len(history), above=tuple(history[-ROWS_ABOVE:]))
        taken += scrollback.passed(screen, shows_transcript=True)
    assert taken == [row for rows in printed for row in rows]
