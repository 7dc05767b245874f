import io
import json

import pytest
from PIL import Image, ImageChops, ImageDraw

from termvis.emulator.terminal import Emulator
from termvis.errors import TermvisError
from termvis.trace.frames.index import read_index
from termvis.trace.frames.painter import BACKGROUND, FOREGROUND, Painter
from termvis.trace.frames.shapes import HEIGHT, WIDTH
from termvis.trace.projection import project
from termvis.trace.tracer import FrameTracer
from tests.trace.traces import timeless

INK, PAPER = tuple(FOREGROUND), tuple(BACKGROUND)


def picture(text, cols=6, rows=3, painter=None):
    emulator = Emulator(cols, rows)
    emulator.feed(text.replace("\n", "\r\n").encode())
    return Image.open(io.BytesIO((painter or Painter()).png(emulator.cells())))


def test_writes_are_debounced_and_a_repeated_screen_has_no_png(tmp_path):
    tracer = FrameTracer(tmp_path, 10, 2, clock=lambda: 102.0)
    for at, data in [(100, "a"), (100.01, "b"), (100.5, "\x1b[H"), (101, "\x1b[31ma")]:
        tracer.on_write(data, at)
    assert [row["seq"] for row in tracer.frames_since_seq(1)] == [2, 3]
    summary, rows = tracer.stop(), read_index(tmp_path)
    seen = [
        (row["ts"], row["duplicate_of"], row["png"], row["bytes_in_since_last"], row["cast_events"]) for row in rows
    ]
    assert seen == [(100010, None, "00001.png", 2, 2), (100500, 1, None, 3, 3), (101000, None, "00003.png", 6, 4)]
    assert (rows[0]["buffer"]["cursor"], rows[1]["duration_since_prev_ms"]) == ({"row": 0, "col": 2}, 490)
    assert summary == {
        "count": 3, "uniqueCount": 2, "duplicateRatio": pytest.approx(1 / 3), "indexFile": f"{tmp_path}/index.jsonl",
        "firstTs": 100010, "lastTs": 101000, "totalBytes": 11, "truncated": False,
    }  # fmt: skip
    with pytest.raises(TermvisError, match="holds frames already"):
        FrameTracer(tmp_path, 10, 2)


@pytest.mark.parametrize(("limit", "count", "truncated"), [(99, 10, False), (10, 10, False), (4, 4, True)])
def test_output_that_never_pauses_gives_frames_up_to_the_limit(tmp_path, limit, count, truncated):
    tracer = FrameTracer(tmp_path, 10, 2, max_frames=limit, pngs=False)
    for n in range(200):
        tracer.on_write(f"\r{n:03}", n * 0.005)
    summary = tracer.stop()
    assert (summary["count"], summary["truncated"], summary["totalBytes"]) == (count, truncated, 800)


def test_v2_and_v3_give_the_same_frames_every_time_and_other_files_stay(tmp_path):
    events = [["o", "one"], ["i", "x"], ["r", "20x3"], ["o", "\r\ntwo"]]
    v2 = [{"version": 2, "width": 10, "height": 2}, *([n / 2, *event] for n, event in enumerate(events, 1))]
    v3 = [{"version": 3, "term": {"cols": 10, "rows": 2}}, *([0.5, *event] for event in events)]
    cast, folder, results = tmp_path / "a.cast", tmp_path / "frames", []
    for lines in (v2, v3):
        cast.write_text("".join(json.dumps(line) + "\n" for line in lines))
        project(cast, folder)
        results.append((timeless(read_index(folder)), (folder / "00003.png").read_bytes()))
        (folder / "notes.png").write_text("mine")
    assert results[0] == results[1]
    assert [(row["cast_events"], row["buffer"]["cols"]) for row in results[0][0]] == [(1, 10), (3, 20), (4, 20)]
    cast.write_text(cast.read_text() + "damaged\n")
    with pytest.raises(TermvisError, match="line 6"):
        project(cast, folder)
    assert (len(read_index(folder)), (folder / "notes.png").read_text()) == (3, "mine")


def test_an_index_is_read_up_to_its_last_whole_row(tmp_path):
    (tmp_path / "index.jsonl").write_text('{"seq": 1}\r\n\n{"seq": 2, "ts')
    assert read_index(tmp_path) == [{"seq": 1}]
    (tmp_path / "index.jsonl").write_text('{"seq": 1\n{"seq": 2}\n')
    with pytest.raises(TermvisError, match="line 1"):
        read_index(tmp_path)


@pytest.mark.parametrize("box", ["┌──┐\n│  │\n└──┘", "╭──╮\n│  │\n╰──╯", "┏━━┓\n┃  ┃\n┗━━┛", "╔══╗\n║  ║\n╚══╝"])
def test_a_box_has_no_gap(box):
    image = picture(box).copy()
    ImageDraw.floodfill(image, (0, 0), (255, 0, 0))
    assert (image.getpixel((2 * WIDTH, HEIGHT + 5)), image.getpixel((5 * WIDTH, HEIGHT + 5))) == (PAPER, (255, 0, 0))


def test_blocks_fill_their_cells_in_their_colours():
    assert picture("██\n██", 2, 2).getcolors() == [(4 * WIDTH * HEIGHT, INK)]
    halves = picture("\x1b[38;2;1;2;3;48;5;196m▀", 1, 1)
    assert [halves.getpixel((4, y)) for y in (0, 8, 9, 17)] == [(1, 2, 3)] * 2 + [(255, 0, 0)] * 2
    assert ImageChops.lighter(picture("▌"), picture("▐")).tobytes() == picture("█").tobytes()
    assert ImageChops.lighter(picture("⡇"), picture("⢸")).tobytes() == picture("⣿").tobytes() != picture("⡇").tobytes()


def test_each_character_and_style_has_a_picture_of_its_own():
    texts = [*"a✓✗♡➤⏺⏵⏴⏸⏹⎿✻Жé", "\U0010fff0", " ", *(f"\x1b[{code}ma" for code in (1, 2, 3, 4, 7, 9, "4:3"))]
    assert len({picture(text).tobytes() for text in texts}) == len(texts)
    for one, other in [("e\u0301", "é"), ("\x1b(0q", "─"), ("\x1b[8ma", " ")]:
        assert picture(one).tobytes() == picture(other).tobytes()


def test_rows_that_are_reused_give_the_same_picture():
    painter = Painter()
    picture("a\nb\nc", painter=painter)
    assert picture("b\n\x1b[31mc\na", painter=painter).tobytes() == picture("b\n\x1b[31mc\na").tobytes()


def test_a_hash_depends_on_the_cells_and_not_on_how_they_were_written(tmp_path):
    tracer = FrameTracer(tmp_path / "frames", 8, 1, pngs=False)
    red = "\x1b[38;2;255;0;0m"
    for at, line in enumerate([red + "abcde", red + red.join("abcde"), red + "abcd\x1b[38;2;254;0;0me"]):
        tracer.on_write("\r" + line, at)
    tracer.stop()
    assert [row["duplicate_of"] for row in tracer.frames_since_seq()] == [None, 1, None]


def test_an_unterminated_string_does_not_hide_the_rest_of_a_trace(tmp_path):
    tracer = FrameTracer(tmp_path, 10, 2, pngs=False)
    for at, data in [(100, "a\x1bPq"), (101, "lost"), (106, "bc")]:
        tracer.on_write(data, at)
    tracer.stop()
    assert [row["buffer"]["cursor"]["col"] for row in read_index(tmp_path)] == [1, 1, 3]
