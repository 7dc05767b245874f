"""What is new, what is the same, and what may have been missed, on screens that we paint."""

import pytest

from termvis.data.screen import Screen
from termvis.session.report import Command, Limit, NewConversation, Prompt, StateChange
from termvis.soul_bios.context import State
from termvis.sources.screen.source import ScreenSource
from termvis.sources.screen.transcript import Entry
from tests.sources.test_conversations import listen
from tests.sources.test_observer import PROFILES, RULE, Scene, claude
from tests.sources.test_scrollback import ERASE_WORKING, WORKING, failure

BANNER = " ▐▛███▛█   Claude Code v2.1.358\n▝▜██████▀  Opus\n ▝▝   ▝▝   ~/shop\n\n"
LONG = "cd packages/api && " * 30


def of(kind, reports):
    return [one.news for one in reports if isinstance(one.news, kind)]


def at_work():
    scene = Scene("claude", BANNER + claude())
    reports = listen(scene.stream)
    return scene.write(ERASE_WORKING + "❯ go on\n\n" + WORKING), reports


def tool(command, reaches_edge=False):
    return Entry("tool", command=command, reaches_edge=reaches_edge)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (tool("pytest -q"), tool("pytest -q tests/a.py"), False),
        (tool(LONG + "pytest"), tool(LONG + "ruff check"), False),
        (tool("go test ./..."), tool("go test ./... -run X"), False),
        (tool("pytest -q\ntests/a.py"), tool("pytest -q tests/a.py"), True),
        (tool("pytest -q te…"), tool("pytest -q tests/a.py"), True),
        (tool("pytest -q te...", reaches_edge=True), tool("pytest -q tests/a.py"), True),
        (tool("pytest -q", reaches_edge=True), tool("pytest -q tests/a.py"), True),
        (Entry("prompt", text="go"), Entry("prompt", text="go on"), False),
        (Entry("prompt", text="go"), Entry("prompt", text="go\nand then stop"), True),
        (Entry("edit", text="a/__init__.py"), Entry("edit", text="b/__init__.py"), False),
        (Entry("edit", text="src/.../a/x.py"), Entry("edit", text="src/shop/a/x.py"), True),
        (Entry("edit", text="…/a/x.py"), Entry("edit", text="src/b/x.py"), False),
    ],
)
def test_a_shared_start_is_enough_only_where_the_rest_was_cut_off(one, other, same):
    assert (one.is_same(other), other.is_same(one)) == (same, same)


def test_a_second_run_that_rushes_past_unseen_counts_too():
    scene, reports = at_work()
    for _ in range(2):
        scene.write(ERASE_WORKING + failure(60) + WORKING)
    assert [one.status for one in of(Command, reports)] == ["failed", "failed"]


def test_a_summary_is_not_told_again_after_an_editor():
    scene = Scene("generic", "$ ", name="bash").write("pytest\n3 passed in 1.20s\n$ ", wait=3).write("vim a.py")
    scene.write("\n\x1b[?1049h\x1b[Hx = 1", wait=3).write("\nx = 2", wait=3).write("\x1b[?1049l$ ", wait=3)
    assert scene.kinds().count("tool.success") == 1


def test_after_ctrl_l_the_same_prompt_is_another():
    def codex(transcript):
        return f"\x1b[?1049h\x1b[H\x1b[J  >_ OpenAI Codex\n     ~/shop\n{transcript}\n\n{RULE}\n› \n{RULE}\n  model"

    reports = listen((scene := Scene("codex", codex(""))).stream)
    for _ in range(2):
        scene.write(codex("\n› go on\n\n• Working (1s • esc to interrupt)")).write(codex("\n› go on"))
        scene.write(codex(""), wait=3)
    assert (len(of(Prompt, reports)), of(NewConversation, reports)) == (2, [])


@pytest.mark.parametrize(
    ("host", "shown", "has_past"),
    [
        ("claude", BANNER + claude(), False),
        ("claude", claude(failure(2)), True),
        ("claude", WORKING, True),
        ("generic", "$ pytest\n1 failed in 0.10s\n$ ", True),
        ("generic", "$ ", False),
    ],
)
def test_a_first_screen_with_earlier_work_has_a_past(host, shown, has_past):
    lines = tuple(shown.split("\n"))
    source = ScreenSource(PROFILES[host], PROFILES["generic"], host, 0.0)
    reports = source.see(Screen(lines, 80, cursor_x=2, cursor_y=len(lines) - 1), 0.0)
    assert [one.news for one in reports if not isinstance(one.news, StateChange)] == [NewConversation(True)] * has_past


@pytest.mark.parametrize(
    ("work", "saw_all"),
    [
        (ERASE_WORKING + failure(300), True),
        (ERASE_WORKING + failure(1500), False),
        (ERASE_WORKING + "● Bash(make a && make…)\n  ⎿  built\n\n", False),
        (ERASE_WORKING + "\n  Ran 2 shell commands\n\n", False),
        ("\x1b[2J\x1b[3J\x1b[H● Something\n  quite\n  different\n\n", False),
    ],
    ids=["long output", "flood", "cut command", "folded", "lost"],
)
def test_a_turn_in_which_a_command_may_have_been_missed_does_not_taint_the_next(work, saw_all):
    scene, reports = at_work()
    done = "✻ Baked for 4s\n\n" + claude("\n")
    scene.write(work + WORKING).write(ERASE_WORKING + "● All\n  is\n  well\n\n" + done, wait=3)
    scene.write(ERASE_WORKING + "❯ again\n\n" + WORKING).write(ERASE_WORKING + done, wait=3)
    assert [one.saw_all for one in of(StateChange, reports) if one.state == "idle"] == [saw_all, True]


@pytest.mark.parametrize(
    ("name", "prompt", "rows", "saw_all"),
    [("bash", "$ ", 1, True), ("bash", "$ ", 400, False), ("bash", "➜  shop ", 1, False), ("aider", "> ", 1, False)],
)
def test_plain_output_shows_all_only_in_a_shell_whose_prompt_we_know(name, prompt, rows, saw_all):
    reports = listen((scene := Scene("generic", prompt, name=name)).stream)
    scene.write("make\n").write("a\n").write("b\n" * rows).write(prompt, wait=4)
    assert [one.saw_all for one in of(StateChange, reports) if one.state == "idle"] == [saw_all]


def test_an_unknown_program_that_has_ended_has_shown_all():
    scene = Scene("generic", "", name="make").write("a\n").write("b\n")
    assert [one.news.saw_all for one in scene.stream.observer.screen.stop(State.EXITED, scene.now)] == [True]


def test_no_limit_holds_for_words_in_an_answer_or_the_end_of_an_old_conversation():
    scene, reports = at_work()
    scene.write(ERASE_WORKING + "● It said:\n  ∷ Usage limit reached\n  ✻ Rate limited · retrying in 5s\n\n" + WORKING)
    resumed = listen((scene := Scene("claude", claude())).stream)
    scene.paint(claude("❯ go on\n\n∷ Usage limit reached"), wait=5)
    assert of(Limit, reports + resumed) == []
    assert [one.news for one in resumed] == [NewConversation(has_past=True)]


@pytest.mark.parametrize("host", ["claude", "goose", "amp"])
def test_an_agent_that_never_showed_its_input_box_has_not_shown_all(host):
    scene = Scene(host, "All tests pass.\n")
    assert [one.news.saw_all for one in scene.stream.observer.screen.stop(State.EXITED, scene.now)] == [False]


def test_a_turn_that_was_suspended_was_not_seen_whole():
    scene, reports = at_work()
    scene.stream.observer.stop(State.IDLE, scene.now)
    scene.write(ERASE_WORKING + WORKING).write(ERASE_WORKING + "✻ Baked for 4s" + claude(), wait=3)
    assert [one.saw_all for one in of(StateChange, reports) if one.state == "idle"] == [False]


def test_a_stale_profile_that_comes_to_fit_erases_no_failure():
    scene = Scene("claude", "a new design").wait(6).write("\n1 failed in 0.10s\n", wait=3)
    assert scene.kinds() == ["tool.failure"]
    reports = listen(scene.stream)
    scene.paint(claude("❯ go on"), wait=3)
    assert of(NewConversation, reports) == []
