"""`termvis view`, and its page in Chromium and Firefox."""

import os
import random
import stat
import string
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from termvis.errors import TermvisError
from termvis.trace.frames.index import read_index
from termvis.trace.projection import project
from termvis.trace.viewer.page import write_viewer
from tests.trace.viewer.pages import (
    at_frame,
    feeling,
    make_trace,
    picture,
    press,
    red_rows,
    termvis,
    unpacked,
    write_lines,
)

#: Each tick waits until the last is a frame, so that a busy machine cannot run two into one.
VANISHING_BORDER = r"""
import pathlib, sys, time
index = pathlib.Path(sys.argv[1])
for tick in range(1, 10):
    text = "\x1b[2J\x1b[H╭──────────╮\r\n│          │\r\n╰──────────╯" if tick == 1 else ""
    text += f"\x1b[2;3Htick {tick}" + ("\x1b[1B\x1b[2K" if tick == 6 else "")
    print(text, end="", flush=True)
    deadline = time.monotonic() + 20
    while not (index.exists() and index.read_text().count("\n") >= tick) and time.monotonic() < deadline:
        time.sleep(0.02)
"""


def test_a_vanishing_border_leads_to_its_frame_and_its_bytes(tmp_path, visit):
    trace = tmp_path / "border.rec"
    program = [sys.executable, "-X", "utf8", "-c", VANISHING_BORDER, trace / "frames/index.jsonl"]
    recorded = termvis("record", "--frames", "--cols", 30, "--rows", 5, "-o", trace, "--", *program)
    assert recorded.returncode == 0, recorded.stderr
    page = visit(trace)
    page.keyboard.press("/")
    page.keyboard.insert_text("╰──")
    page.get_by_role("button", name="vanishes 1").click()
    at_frame(page, 6)
    expect(page.locator("#bytes")).to_have_text(r"\e[2;3Htick 6\e[1B\e[2K")
    expect(page.locator("#bytes .culprit").get_by_title("erase line")).to_have_text(r"\e[2K")
    expect(page.locator("#facts")).to_contain_text("+20 after")
    expect(page.locator("#facts")).to_contain_text("row 2, col 8")
    expect(page.locator("#text")).to_have_text("╭──────────╮ │ tick 6 │")
    assert red_rows(page, 5) == set()
    page.keyboard.press("d")
    expect(page.locator("#changes")).to_have_text("13 cells changed, 5 → 6")
    assert red_rows(page, 5) == {1, 2}
    page.keyboard.press("b")
    expect(page.locator("#text")).to_contain_text("tick 5 │ ╰──────────╯")
    press(page, "End", 9)
    for spelling in (r"\e[2K", r"\x1b[2K", r"\033[2K", r"/\e\[\dK/"):
        page.fill("#find", spelling)
        press(page, "Enter", 6)
        expect(page.locator("#bytes mark")).to_have_text(r"\e[2K")
        press(page, "Home", 1)


def test_keys_clicks_play_and_the_filter_move_through_the_frames(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", ["\ra", "\rb", "\ra", [5.3, "o", "\rc"], "\rb"]))
    expect(page.locator(".duplicate")).to_have_text(["30:00.20= 1", "50:05.30= 2"])
    expect(page.locator(".gap")).to_have_text("idle 5.0 s")
    for key, seq in [("j", 2), ("ArrowRight", 3), ("k", 2), ("End", 5), ("ArrowLeft", 4), ("Home", 1), ("Space", 5)]:
        press(page, key, seq)
    page.locator("#timeline").click(position={"x": 2, "y": 20})
    at_frame(page, 1)
    page.keyboard.press("p")
    page.get_by_role("option").nth(2).click()
    expect(page.locator("#changes")).to_have_text("0 cells changed, 1 → 3")
    page.fill("#filter", '"duplicate_of": null')
    expect(page.locator("#filtered")).to_have_text("3 of 5 frames")
    press(page, "Enter", 2)
    press(page, "j", 4)
    page.fill("#filter", "/(/")
    expect(page.locator("#filter")).to_have_attribute("aria-invalid", "true")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Play or pause")


def test_boxes_join_on_the_grid_after_wide_characters(tmp_path, visit):
    box = "\x1b[38;2;0;255;0m\x1b(0lqqqqk\x1b(B\r\n│\x1b[8m汉e\u0301x\x1b[28m│\r\n└────┘\x1b[6;1H"
    page = visit(make_trace(tmp_path / "t.rec", [box]))
    expect(page.locator("#text")).to_have_text("┌────┐ │汉e\u0301x│ └────┘")
    image = picture(page)
    green = {(x, y) for x in range(image.width) for y in range(image.height) if image.getpixel((x, y)) == (0, 255, 0)}
    (left, top), (right, bottom) = min(green), max(green)
    assert (right - left) / (bottom - top) == 5 / 4  # five cells across, and two down that are twice as tall
    across = {(x, y) for x in range(left, right + 1) for y in (top, bottom)}
    assert green == across | {(x, y) for x in (left, right) for y in range(top, bottom + 1)}


def test_frames_and_matches_are_found_across_chunks_and_a_resize(tmp_path, visit):
    outputs = [f"\r\nline {number}" for number in range(1, 301)] + [[31, "r", "20x2"], [32, "o", "x" * 40_000 + "end"]]
    page = visit(make_trace(tmp_path / "t.rec", outputs))
    page.fill("#find", "line 127")
    page.get_by_role("button", name="vanishes 1").click()
    at_frame(page, 133)
    expect(page.locator("#text")).to_have_text(" ".join(f"line {number}" for number in range(128, 134)))
    page.fill("#find", "xend")
    press(page, "Enter", 302)
    expect(page.locator("#bytes mark")).to_be_in_viewport()
    expect(page.locator("#facts")).to_contain_text("20×2")


def test_a_real_hosts_screen_is_shown(tmp_path, visit):
    unpacked("claude/tests-100x30", tmp_path / "session.cast")
    page = visit(tmp_path)
    page.fill("#find", "1 failed")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_contain_text("1 failed, 11 passed")


def test_markup_stays_text(tmp_path, visit):
    markup = "</script><img src=x onerror=alert(1)><!--$data"
    name = "<img src=x>&amp;.rec"
    trace = make_trace(tmp_path / name, [f"\x1b]2;{markup}\a{markup}"], (60, 3), command=markup)
    write_lines(trace / "soul.jsonl", [feeling(0.1, markup, (markup, {markup: markup})) | {"state": "constructor"}])
    page = visit(trace)
    page.locator("#moods button").click()
    page.fill("#find", "<img")
    for place in ("text", "bytes", "title", "summary", "moods", "feelings", "why", "standing"):
        expect(page.locator(f"#{place}")).to_contain_text(markup)
    expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("img")).to_have_count(0)


def test_a_bare_folder_shows_its_own_pngs_and_no_others(tmp_path, visit):
    folder = tmp_path / "frames"
    project(make_trace(tmp_path / "t.rec", ["\ra", "\x1b[3Hb", "\x1b[2K", "c", "d"]) / "session.cast", folder)
    rows = [{key: value for key, value in row.items() if key != "cast_events"} for row in read_index(folder)]
    (folder / "00004.png").rename(tmp_path / "outside.png")
    (folder / "00004.png").symlink_to(tmp_path / "outside.png")
    write_lines(folder / "index.jsonl", [*rows[:4], rows[4] | {"png": "../outside.png"}])
    page = visit(folder)
    first = picture(page)
    press(page, "j", 2)
    expect(page.locator("#bytes")).to_have_text(r"\e[3Hb")
    assert picture(page) != first
    press(page, "j", 3)
    assert picture(page) == first
    page.keyboard.press("d")
    expect(page.locator("#changes")).to_contain_text("pixels changed, 2 → 3")
    assert red_rows(page, 6) == {2}
    for seq in (4, 5):
        press(page, "j", seq)
        expect(page.locator("#changes")).to_contain_text("no picture")
        assert picture(page).size != first.size


def test_a_unique_full_screen_takes_under_10_kb(tmp_path):
    letters = random.Random(1).choices
    screens = ["\x1b[H" + "".join(letters(string.ascii_letters + string.digits, k=140 * 40)) for _ in range(100)]
    assert write_viewer(make_trace(tmp_path / "t.rec", screens, (140, 40))).stat().st_size < 100 * 10_000


def test_the_page_is_private_and_replaces_a_link(tmp_path):
    trace, other = make_trace(tmp_path / "t.rec", ["hello"]), tmp_path / "other"
    other.write_text("kept")
    (trace / "viewer.html").symlink_to(other)
    assert termvis("view", "t.rec", "--no-open", cwd=tmp_path).stdout == f"{trace / 'viewer.html'}\n"
    assert stat.S_IMODE((trace / "viewer.html").lstat().st_mode) == 0o600
    assert other.read_text() == "kept"
    assert sorted(path.name for path in trace.iterdir()) == ["session.cast", "viewer.html"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no DISPLAY")
def test_a_browser_is_opened_only_on_a_display_and_is_not_waited_for(tmp_path):
    trace, pipe, opener = make_trace(tmp_path / "t.rec", ["hello"]), tmp_path / "pipe", tmp_path / "xdg-open"
    os.mkfifo(pipe)
    opener.write_text(f'#!/bin/sh\necho "$DISPLAY $1" > {pipe}\n')  # it cannot end until the pipe is read
    opener.chmod(0o700)
    for display, flags in [("", []), ("unwanted", ["--no-open"]), ("wanted", [])]:
        assert termvis("view", trace, *flags, env={"PATH": str(tmp_path), "DISPLAY": display}).returncode == 0
    opened = subprocess.run(["cat", pipe], capture_output=True, text=True, timeout=20)
    assert opened.stdout == f"wanted {trace / 'viewer.html'}\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("other", "", "is not a trace"),
        ("index.jsonl", "", "nothing to show"),
        ("index.jsonl", '{"seq": 1, "ts": "noon"}\n', "frame 1: ts"),
        ("session.cast", "hello\n", "line 1: not valid JSON"),
        ("session.cast", '{"version": 2, "width": 9, "height": 2}\n', "nothing to show"),
        ("session.cast", '{"version": 2, "width": 9, "height": 2}\nhello\n', "line 2: not valid JSON"),
    ],
)
def test_a_folder_that_cannot_be_shown_is_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(TermvisError, match=message):
        write_viewer(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]
