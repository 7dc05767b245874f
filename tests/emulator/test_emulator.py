"""Splitting, noise, bounds, and what is read from the emulator."""

import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.style import Style
from termvis.emulator.cell import Cell
from termvis.emulator.terminal import MAX_COLS, MAX_ROWS, Emulator
from tests.emulator.cases import CASES, SINCE_3_6

OUTPUTS = [step.encode() for steps in CASES.values() for step in steps if isinstance(step, str)]
OUTPUTS += [output.encode() for output, _, _ in SINCE_3_6.values()]
sizes = st.tuples(st.integers(1, 12), st.integers(1, 6))
streams = st.lists(st.sampled_from(OUTPUTS) | st.binary(max_size=8), max_size=12).map(b"".join)


def after(*chunks, size=(10, 5)):
    emulator = Emulator(*size)
    for chunk in chunks:
        emulator.feed(chunk)
    return emulator


def state(emulator):
    return emulator.screen()._replace(read_styles=None), emulator.cells()


def test_each_case_may_come_a_byte_at_a_time():
    for output in OUTPUTS:
        assert state(after(*(bytes([byte]) for byte in output))) == state(after(output)), output


@given(streams, sizes, st.lists(st.integers(0, 400)))
def test_output_may_be_split_anywhere(data, size, cuts):
    edges = [0, *sorted(cuts), None]
    chunks = [data[edges[n] : edges[n + 1]] for n in range(len(edges) - 1)]
    assert state(after(*chunks, size=size)) == state(after(data, size=size))


@pytest.mark.parametrize("seed", range(10))
def test_noise_and_resizes_leave_a_sound_screen(seed):
    chance = random.Random(seed)
    emulator, cols, rows = Emulator(10, 5), 10, 5
    for _ in range(1000):
        if chance.random() < 0.2:
            cols, rows = chance.randint(1, 12), chance.randint(1, 6)
            emulator.resize(cols, rows)
        sequence = f"\x1b[{chance.choice([0, 1, 2, 7, 2**31 - 1])}{chr(chance.randint(64, 126))}".encode()
        emulator.feed(chance.choice([chance.randbytes(20), chance.choice(OUTPUTS)[chance.randrange(3) :], sequence]))
        screen, cells = state(emulator)
        assert screen.size == (cols, rows)
        assert 0 <= screen.cursor_x <= (12 if screen.alternate else cols)
        assert 0 <= screen.cursor_y < rows and screen.scrolled >= 0
        assert {len(row) for row in cells} == {cols}
        assert screen.lines == tuple("".join(cell.text for cell in row).rstrip(" ") for row in cells)
        assert not any(char < " " or "\x7f" <= char < "\xa0" for char in "".join(screen.lines) + screen.title)


@pytest.mark.parametrize(
    ("start", "filler", "megabytes"),
    [(b"", b"x", 1), (b"\x1b]2;", b"x", 20), (b"\x1b_", b"x", 20), (b"\x1bPq", b"x", 20), (b"\x1b[", b"1;", 0.1)],
)
def test_memory_stays_bounded_on_what_never_ends(start, filler, megabytes):
    emulator, data = after(start, size=(40, 5)), filler * int(megabytes * 1e6)
    tracemalloc.start()
    emulator.feed(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e6
    emulator.feed(b"\x1b\\\x1b[H\x1b[2Jwell")
    assert (emulator.screen().lines[0], emulator.screen().title) == ("well", "")


def test_scrolled_goes_on_counting_past_the_rows_that_are_kept():
    assert after(b"x\r\n" * 5004).screen().scrolled == 5000


def test_invalid_utf8_is_replaced():
    assert after(b"a\xffb\xe4\xb8c").screen().lines[0] == "a\ufffdb\ufffdc"


def test_an_unterminated_string_is_given_up_after_five_seconds():
    emulator = after(b"\x1bPqone")
    for now, data in (4, b"\x1b\\\x1bPqtwo"), (8, b"lost"), (9, b"found\x1b["), (20, b"Cit"):
        emulator.feed(data, now)
    assert emulator.screen().lines[0] == "found it"


def test_cells_hold_text_style_and_glyph():
    row = after("\x1b[2;38;5;9m中\x1b[m\x1b(0q".encode()).cells()[0]
    assert row[:2] == (Cell("中", Style(fg=9, dim=True)), Cell("", Style(fg=9, dim=True)))
    assert (row[2].text, row[2].glyph, row[3]) == ("q", "─", Cell())


def test_dirty_rows_are_those_that_changed():
    emulator = after(b"one\r\ntwo")
    assert emulator.take_dirty() == [0, 1, 2, 3, 4]
    emulator.feed(b"\x1b[H\x1b[Kone")
    assert emulator.take_dirty() == []
    emulator.feed(b"\r\n\x1b[1mtwo")
    assert emulator.take_dirty() == [1]
    emulator.feed(b"\x1b[T")
    assert emulator.take_dirty() == [0, 1, 2]


def test_a_size_beyond_the_limits_is_clamped():
    emulator = Emulator(0, -1)
    assert emulator.screen().size == (1, 1)
    emulator.resize(10**9, 10**9)
    assert emulator.screen().size == (MAX_COLS, MAX_ROWS)


@pytest.mark.parametrize("seed", range(10))
def test_a_mosaic_is_drawn_as_its_cells_are_one_by_one(seed):
    chance = random.Random(seed)
    settings = ["\x1b[4h", "\x1b[4l", "\x1b[?7l", "\x1b[?7h", "\x1b(0", "\x1b(B", "\x1b[1;7m", "\x1b[m", "\x1b[2b"]
    neighbours = ["你好你好\r", "你好你好\r\x1b[C", "👩\u200d", "\u0301", "\x1b[H", "\r\n"]

    def color():
        levels = chance.choices(["0", "007", "99", "200", "255", "256", ""], [9, 9, 9, 9, 9, 1, 1], k=3)
        return ";".join([chance.choice(["38", "48"]), "2", *levels])

    def tile():
        colors = chance.choice([";", "m\x1b["]).join(color() for _ in range(chance.randint(1, 2)))
        return f"\x1b[{colors}m{chance.choice('qm[ ▀─⣿')}"

    size = chance.randint(1, 20), 4
    whole, single = Emulator(*size), Emulator(*size)
    for _ in range(100):
        pieces = [*chance.choices(settings + neighbours, k=2), *(tile() for _ in range(chance.randint(4, 30)))]
        whole.feed("".join(pieces).encode())
        for piece in pieces:
            single.feed(piece.encode())
        assert state(whole) == state(single)


LOG_PIECES = "\r\n|\r\n|\r\n|\n|a long line|汉é|\x1b[0m|\x1b[1m|\x1b[44m|\x1b[K".encode().split(b"|")


@given(sizes, streams, st.lists(st.sampled_from(LOG_PIECES), min_size=60, max_size=120).map(b"".join), streams)
def test_skimming_a_flood_leaves_the_same_screen(size, before, log, rest):
    whole, skimmed = after(before, log + rest, size=size), after(before, size=size)
    skimmed.skim(log + rest)
    assert (skimmed.screen()[:7], skimmed.cells()) == (whole.screen()[:7], whole.cells())


def test_skimming_passes_over_most_of_a_flood():
    emulator = Emulator(10, 5)
    emulator.skim(b"first\r\n\x1b[1m" + b"line\r\n" * 1000)
    assert (emulator.screen().scrolled < 20, emulator.cells()[0][0].style.bold) == (True, True)


@given(sizes, streams, st.text("─│█⣿\u200d\u0301汉x", max_size=30))
def test_a_rule_is_drawn_as_its_characters_would_be_one_by_one(size, before, text):
    assert state(after(before, text.encode(), size=size)) == state(after(before, *map(str.encode, text), size=size))
