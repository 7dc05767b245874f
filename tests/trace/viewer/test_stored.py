"""Traces that are old, damaged or long."""

import io
import json
import os
import tarfile
import tracemalloc
from pathlib import Path

import pytest
from playwright.sync_api import expect

from termvis.cli.inspect.progress import Meter
from termvis.trace.frames.index import last_row, read_index
from termvis.trace.projection import project
from termvis.trace.viewer.page import write_viewer
from termvis.trace.viewer.playback import Playback
from tests.trace.traces import timeless
from tests.trace.viewer.pages import feeling, make_trace, press, termvis, unpacked, write_lines


@pytest.fixture
def four(tmp_path):
    trace = make_trace(tmp_path / "t.rec", ["one ", "two ", "three ", "four"])
    project(trace / "session.cast", trace / "frames", pngs=False)
    write_lines(trace / "soul.jsonl", [feeling(0.1, "calm"), feeling(0.2, "tired"), feeling(0.3, "focused")])
    return trace


def spoil(path, number, line):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[: number - 1], line + b"\n", *lines[number:]]))


def test_a_trace_that_the_first_release_wrote_opens_whole(tmp_path, visit):
    with tarfile.open(Path(__file__).with_name("first_release.rec.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    page = visit(tmp_path / "claude.rec", 21)
    expect(page.locator("#summary")).to_contain_text("118 frames, 109 unique")
    expect(page.locator("#text")).to_contain_text("Do you want to proceed?")
    expect(page.locator("#standing span")).to_have_text(["approval", "guarded"])
    rows = map(json.loads, (tmp_path / "claude.rec/soul.jsonl").read_text().splitlines())
    expect(page.locator("#signals button")).to_have_count(sum(bool(row["signals"]) for row in rows))
    press(page, "G", 118)
    expect(page.locator("#standing span")).to_have_text(["idle", "delighted"])
    expect(page.locator("#notice")).to_be_hidden()


def test_a_killed_recorders_trace_opens_up_to_its_last_whole_row(tmp_path, visit):
    trace = make_trace(tmp_path / "t.rec", ["one ", "two ", "three ", "four"])
    project(trace / "session.cast", trace / "frames", pngs=False)
    write_lines(trace / "soul.jsonl", [feeling(0.1, "calm"), feeling(0.2, "tired")])
    write_lines(trace / "frames/index.jsonl", read_index(trace / "frames")[:3])
    for name in ("session.cast", "frames/index.jsonl", "soul.jsonl"):
        os.truncate(trace / name, (trace / name).stat().st_size - 5)
    page = visit(trace)
    press(page, "End", 2)
    expect(page.locator("#text")).to_have_text("one two")
    expect(page.locator("#notice")).to_contain_text("6 bytes after the last frame")
    expect(page.locator("#moods button")).to_have_text(["calm"])


@pytest.mark.parametrize(
    ("name", "number", "line", "notice", "text", "moods"),
    [
        ("session.cast", 4, b"\0\xff", "(session.cast, line 4: not valid UTF-8", "one two", 2),
        ("frames/index.jsonl", 2, b'{"seq": 2, "ts', "frames are made from the cast", "one two three four", 3),
        ("frames/index.jsonl", 2, b'{"seq": 2, "ts": "noon"}', "frame 2: ts", "one two three four", 3),
        ("soul.jsonl", 2, b"[1, 2", "1 in all (soul.jsonl, line 2", "one two three four", 2),
        ("soul.jsonl", 2, b'{"ts": 1}', "1 in all (soul.jsonl, line 2", "one two three four", 2),
    ],
)
def test_a_damaged_trace_shows_what_is_sound_and_names_what_is_not(
    four, visit, name, number, line, notice, text, moods
):
    spoil(four / name, number, line)
    page = visit(four)
    press(page, "G", len(text.split()))
    expect(page.locator("#text")).to_have_text(text)
    expect(page.locator("#notice")).to_contain_text(notice)
    expect(page.locator("#moods button")).to_have_count(moods)


def test_the_command_tells_of_damage_too_and_changes_nothing(four):
    spoil(four / "session.cast", 4, b"oops")
    before = (four / "frames/index.jsonl").read_bytes()
    viewed = termvis("view", "--no-open", four)
    assert (viewed.returncode, "so this ends at frame 2 of 4." in viewed.stderr) == (0, True)
    assert (four / "frames/index.jsonl").read_bytes() == before
    assert "`termvis record FILE` makes a trace" in termvis("view", four / "session.cast").stderr


def test_a_cast_alone_gives_the_frames_that_a_recording_would(tmp_path):
    cast = unpacked("copilot/unasked-130x40", tmp_path / "a.cast")
    project(cast, tmp_path / "frames", pngs=False)
    assert [played.row for played in Playback(cast, [], lambda share: None)] == timeless(
        read_index(tmp_path / "frames")
    )


def flood(folder, seconds):
    lines = "".join(f"\x1b[32mline\x1b[0m {number} of a long log that goes on\r\n" for number in range(2000))
    return make_trace(folder, [[tenth / 10, "o", lines] for tenth in range(seconds * 10)])


def test_a_long_cast_reports_its_progress_and_is_not_held_in_memory(tmp_path):
    peaks = []
    for seconds in (1, 10):
        trace, shares = flood(tmp_path / f"{seconds}.rec", seconds), []
        tracemalloc.start()
        write_viewer(trace, shares.append)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert shares == sorted(shares) and len(set(shares)) > 20 and shares[0] < 0.1 < 0.9 < shares[-1] <= 1
    assert peaks[1] < 2 * peaks[0] < (trace / "session.cast").stat().st_size


def test_making_frames_again_reports_its_progress(tmp_path):
    trace, checking, making = flood(tmp_path / "t.rec", 1), [], []
    assert last_row(trace / "frames") is None
    project(trace / "session.cast", trace / "frames", pngs=False, checking=checking.append, making=making.append)
    assert checking == making == sorted(set(making)) and len(making) > 3
    with (trace / "frames/index.jsonl").open("a") as index:
        index.write('{"seq": 11, "ts')
    assert last_row(trace / "frames")["cast_events"] == 10


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_is_quiet_at_first_and_leaves_a_terminal_clean(is_terminal):
    stream, times = io.StringIO(), iter([0, 0.5, 1, 1.05, 2, 7])
    stream.isatty = lambda: is_terminal
    with Meter(stream=stream, clock=times.__next__) as meter:
        for share in (0.1, 0.2, 0.3, 0.4, 1):
            meter.show("working", share)
    if is_terminal:
        *drawn, last = stream.getvalue().split("\r")[1:]
        assert ([line.split()[2] for line in drawn], last) == (["20%", "40%", "99%"], "\x1b[K")
    else:
        assert stream.getvalue() == "termvis: working, 20%\ntermvis: working, 99%\n"
