"""The soul that the viewer gives each frame, and its lanes."""

import json
import signal
import subprocess

import pytest
from playwright.sync_api import expect

from termvis.trace.viewer.moments import Screens
from termvis.trace.viewer.source import read_source
from tests.live.test_all_day import IDLE, WORKING, dialog, show
from tests.tmux_server import TERMVIS, until
from tests.trace.traces import frames, matches, soul
from tests.trace.viewer.pages import at_frame, feeling, make_trace, press, termvis, unpacked, write_lines

DIALOGS = {
    "claude": "Do you want to proceed?",
    "codex": "Would you like to run",
    "copilot": "Do you want to run",
    "gemini": "Allow execution",
    "opencode": "Permission required",
}


def state_is(page, state):
    expect(page.locator("#feelings dd").first).to_have_text(state)


def test_a_frame_has_one_soul_however_it_is_reached(claude, visit):
    page = visit(claude, 21)
    for seq, state, text, cause in [
        (21, "approval", "Do you want to proceed?", "approval.pending"),
        (22, "working", "esc to interrupt", "host.working"),
        (46, "working", "1 failed, 11 passed", "tool.failure"),
        (118, "idle", "? for shortcuts", "turn.complete"),
    ]:
        page.evaluate(f"location.hash = '{seq}'")
        at_frame(page, seq)
        state_is(page, state)
        expect(page.locator("#text")).to_contain_text(text)
        expect(page.locator("#why")).to_contain_text("at this frame")
        expect(page.locator("#why")).to_contain_text(cause)
        linked = page.locator("#soul").inner_text()
        page.reload()
        expect(page.locator("#soul")).to_have_text(linked, use_inner_text=True)
        press(page, "g", 1)
        page.locator(f"#signals [title$='at frame {seq}']").click()
        at_frame(page, seq)
        expect(page.locator("#soul")).to_have_text(linked, use_inner_text=True)
    press(page, "k", 117)
    state_is(page, "working")
    expect(page.locator("#why")).to_contain_text("since frame")
    expect(page.locator("#states button")).to_contain_text(["approval", "✗ failing", "approval", "✓ passed"])


def test_before_is_named_as_the_frame_that_it_shows(claude, visit):
    page = visit(claude, 46)
    places = ["#where", "#facts", "#soul", "[aria-selected=true]"]
    expect(page.locator("#bytes")).to_contain_text("1 failed, 11 passed")
    own = [page.locator(place).text_content() for place in places]
    page.keyboard.press("p")
    page.evaluate("location.hash = '109&pin=46'")
    at_frame(page, 109)
    expect(page.locator("#key span")).to_have_text(["new in 109", "only in 46"])
    press(page, "b", 46)
    for place, text in zip(places, own, strict=True):
        expect(page.locator(place)).to_have_text(text)
    expect(page.locator("#bytes")).to_contain_text("1 failed, 11 passed")
    expect(page.locator("#key span")).to_have_text(["was in 46", "only in 109"])
    press(page, "b", 109)


def test_every_signal_and_verdict_has_a_mark_and_valence_a_line(tmp_path, visit):
    trace = make_trace(tmp_path / "t.rec", [[at, "o", f"{word}\r\n"] for at, word in enumerate("abcde", 1)])
    stopped = {"state": "idle", "verdict": "passed", "flags": ["partial"], "valence": 0.8}
    rows = [
        feeling(1, "calm"),
        feeling(2.1, "guarded", ("tool.failure", {"text": "test_one"}), valence=-0.8),
        feeling(3.1, "guarded", ("tool.failure", {"text": "test_two"}), valence=-0.8),
        feeling(4.1, "guarded", ("turn.complete", {}), **stopped),
        feeling(9, "guarded", **stopped | {"verdict": "unchecked"}),
    ]
    write_lines(trace / "soul.jsonl", rows)
    page = visit(trace)
    expect(page.locator("#signals button")).to_have_text(["✗", "✗", "◇", "◇"])  # a partial pass earns no ✓
    for seq, cause in [(2, "test_one"), (3, "test_two"), (4, "turn.complete"), (5, "verdict became unchecked")]:
        press(page, "s", seq)
        expect(page.locator("#why")).to_contain_text(cause)
    press(page, "S", 4)
    page.locator("#signals button").nth(1).click()
    at_frame(page, 3)
    inked = """(canvas, share) => [0.1, 0.9].map((down) => canvas.getContext("2d")
        .getImageData(canvas.width * share, canvas.height * down, 1, 1).data[3] > 0)"""
    lane = page.locator("#valence")
    assert [lane.evaluate(inked, share) for share in (0.1, 0.3, 0.9)] == [[False, False], [False, True], [True, False]]


def test_a_change_of_mood_leads_to_the_frame_that_caused_it(tmp_path, visit):
    spinner = [f"\x1b[Hworking {turn}" for turn in range(20)]
    spinner[9] += "\x1b[2H3 failed"
    spinner[11] += "\x1b[3Hthen much more text that has nothing to do with it"
    trace = make_trace(tmp_path / "t.rec", spinner)
    rows = [feeling(0.1, "focused"), feeling(1.55, "guarded", ("tool.failure", {"failed": 3})), feeling(90, "calm")]
    write_lines(trace / "soul.jsonl", rows)
    page = visit(trace)
    page.get_by_role("button", name="guarded").click()
    at_frame(page, 10)
    expect(page.locator("#why")).to_contain_text("focused → guarded")
    expect(page.locator("#why")).to_contain_text("failed=3")
    press(page, "m", 20)
    expect(page.locator("#why")).to_contain_text("faded")
    expect(page.locator("#feelings")).to_contain_text("guarded")  # as it was when this frame came
    press(page, "M", 10)


def test_a_trace_of_a_running_host_has_the_states_that_its_frames_show(tmux, home, visit):
    tmux.attach()
    host, trace = tmux.puppet("termvis", "tmux", "--", name="claude"), home / "a.rec"
    show(host, IDLE, "idle")
    argv = [TERMVIS, "record", "-t", "%0", "-o", trace]
    with subprocess.Popen(argv, env=tmux.inside, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            assert "Ctrl-C stops" in recorder.stderr.readline()
            seen = {}
            for screen, state in [(WORKING, "working"), (dialog(), "approval"), (IDLE, "idle")]:
                show(host, screen, state)
                until(lambda state=state: soul(trace)[-1]["state"] == state and matches(tmux, "%0", trace))
                seen[state] = frames(trace)[-1]["seq"]
        finally:
            recorder.send_signal(signal.SIGINT)
    page = visit(trace)
    for state, seq in seen.items():
        page.evaluate(f"location.hash = '{seq}'")
        at_frame(page, seq)
        state_is(page, state)


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini", "opencode"])
def test_no_frame_of_a_real_host_disagrees_with_its_soul_about_a_dialog(tmp_path, host):
    cast = unpacked(f"{host}/tests-100x30", tmp_path / "a.cast")
    assert termvis("record", "--no-frames", "-o", tmp_path / "t.rec", cast).returncode == 0
    source = read_source(tmp_path / "t.rec")
    screens, texts = Screens(source, source.cast, lambda share: None), []
    for chunk in screens.chunks():
        rows = ["".join(glyphs) for moment in chunk for glyphs, _ in moment["fresh"]]
        texts += ["\n".join(rows[number] for number in moment["rows"]) for moment in chunk]
    placed = screens.legend()["soul"]
    states = [[row["state"] for row in placed if row["frame"] <= index][-1:] for index in range(len(texts))]
    asking = [index for index, text in enumerate(texts) if DIALOGS[host] in text]
    assert asking and asking == [index for index, state in enumerate(states) if state == ["approval"]]


def test_the_soul_ends_with_the_frames(tmp_path, visit):
    cast, trace = unpacked("claude/tests-100x30", tmp_path / "a.cast"), tmp_path / "t.rec"
    assert termvis("record", "--no-frames", "--max-frames", 21, "-o", trace, cast).returncode == 0
    assert soul(trace)[-1]["state"] == "approval"
    with (trace / "soul.jsonl").open("a") as file:  # as `record -t` goes on
        file.write(json.dumps(soul(trace)[-1] | {"ts": frames(trace)[-1]["ts"] + 9000, "state": "idle"}) + "\n")
    page = visit(trace, 21)
    state_is(page, "approval")
    expect(page.locator("#notice")).to_contain_text("--max-frames")
