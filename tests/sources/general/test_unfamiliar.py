"""A host that is new, or has changed: its work is seen, and it gets no good news on a guess."""

import pytest

from termvis.emulator.terminal import Emulator
from tests.sources.general.test_painted import agent, at_work, styled
from tests.sources.test_observer import RULE, SPINNING, Scene, claude


def verdict(scene):
    return scene.stream.observer.context.verdict


def test_a_status_row_that_stood_still_at_first_is_work_once_it_moves():
    def thinking(glyph):
        return claude(f"{styled(35, glyph + ' Thinking')} (Esc to cancel)")

    scene = Scene("claude", claude()).paint(thinking("●"), wait=5).paint(thinking("●") + " ")
    for glyph in "◉◎○◎":
        scene.paint(thinking(glyph), wait=0.3)
    assert scene.state == "working"


@pytest.mark.parametrize(("report", "state"), [("\x1b]9;4;3\a", "working"), ("", "idle")])
def test_a_bare_spinner_overrules_a_profile_only_with_a_report_of_progress(report, state):
    scene = Scene("claude", claude()).write(report)
    for glyph in "◰◳◲◱◰":
        scene.paint(claude(f"{glyph} Pondering"), wait=0.2)
    assert scene.state == state


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("Read(cart.py)", "answered"),
        ("Run(make test)", "unknown"),
        ("NotebookEdit(cart.ipynb)", "unknown"),
        ('files - write_file (MCP)(path: "cart.py")', "unknown"),
    ],
)
def test_a_tool_that_the_profile_does_not_know_costs_claude_its_good_news(tool, expected):
    said = f"❯ go on\n\n● {tool}\n  ⎿  Done\n\n"
    scene = Scene("claude", claude()).paint(SPINNING).paint(claude(f"{said}✢ Musing… (4s)"))
    assert verdict(scene.paint(claude(f"{said}● Fine\n\n✻ Mused for 5s"), wait=5)) == expected


@pytest.mark.parametrize(("tool", "expected"), [("ReadFile", "answered"), ("write_file", "unknown")])
def test_and_gemini_too(tool, expected):
    def gemini(title, transcript):
        return f"\x1b]2;{title} (shop)\a{transcript}\n{RULE}\n >   Type your message\n{RULE}\n ~/shop"

    said = f"> go on\n\n  ✓  {tool} cart.py\n"
    scene = Scene("gemini", gemini("◇  Ready", "")).paint(gemini("✦  Working…", said))
    assert verdict(scene.paint(gemini("◇  Ready", f"{said}\n✦ Fine\n"), wait=5)) == expected


def test_a_turn_that_only_the_general_reader_saw_gets_no_good_news():
    scene = at_work("claude", claude).wait(0.1)
    assert verdict(scene.paint(claude("Done"), wait=5)) == "unknown"


@pytest.mark.parametrize("frame", ["  └ {}", "  ⎿  {}", "│ {}   │", "  ┃  {}"])
def test_a_summary_is_found_in_the_frame_that_an_agent_draws_around_it(frame):
    summary = frame.format("===== 1 failed, 2 passed in 0.10s =====")
    scene = at_work().paint(agent(f"Ran the tests\n{summary}\n\n◰ Pondering (4s)"), wait=0.2)
    assert verdict(scene.paint(agent(f"Ran the tests\n{summary}\n\nOne is red"), wait=5)) == "failing"


@pytest.mark.parametrize(("name", "in_front"), [("new-agent", "node"), ("zsh", "node")], ids=["alone", "in-a-shell"])
def test_the_words_of_a_prompt_are_not_taken_for_the_command_that_failed(name, in_front):
    observer, emulator, signals = Scene("generic", name=name).stream.observer, Emulator(80, 24), []
    failed = "❯ mend my secret plan\n\n  ===== 1 failed, 2 passed in 0.10s ====="
    for at, above in enumerate(["", "", failed], 2):
        emulator.feed(f"\x1b[H\x1b[J{agent(above)}".replace("\n", "\r\n").encode())
        signals += observer.see(emulator.screen(0)._replace(command=in_front), at).signals
    signals += observer.hear([], 20).signals
    assert [signal.kind for signal in signals].count("tool.failure") == 1
    assert "secret" not in repr(signals)


@pytest.mark.parametrize(
    ("prompt", "typed", "state"),
    [
        ("> ", "mend the cart", "working"),
        ("User: ", "修复购物车", "working"),
        ("> ", "await sleep(9000)", "idle"),
        (">>> ", "import numpy", "idle"),
    ],
)
def test_a_sentence_at_a_prompt_begins_a_turn_and_code_does_not(prompt, typed, state):
    scene = Scene("generic", prompt).write(typed).write("\n", wait=8)
    assert (scene.state, scene.write(f"Done\n{prompt}", wait=4).state) == (state, "idle")


@pytest.mark.parametrize(("draft", "state"), [("mend the cart", "working"), ("/model big one", "idle")])
def test_a_draft_that_goes_up_into_the_transcript_begins_a_turn(draft, state):
    scene = Scene("generic", agent()).paint(agent(draft=draft)).paint(agent(f"> {draft}"), wait=0.3)
    assert (scene.state, scene.wait(3).state) == (state, "idle")
