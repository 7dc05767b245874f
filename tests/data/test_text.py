import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.text import cell_width, excerpt, printable, shorten


@given(st.text() | st.text("\x1b[]0;2Jm\x07\\a\u202e\x9b\n"))
def test_printable_text_has_no_control(text):
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in printable(text))
    assert len(excerpt(text, 20)) <= 20


def test_an_excerpt_marks_what_it_did_not_read():
    assert excerpt("git push" + " " * 5000 + "--force") == "git push…"


@pytest.mark.parametrize(
    ("text", "width", "short"),
    [
        ("abc", 3, "abc"),
        ("abcd", 3, "ab…"),
        ("日本語", 5, "日本…"),
        ("日本語", 4, "日…"),
        ("ab", 1, "…"),
        ("ab", 0, ""),
    ],
)
def test_shorten_counts_cells_and_marks_the_cut(text, width, short):
    assert shorten(text, width) == short


@given(st.text("a 日e\u0301"), st.integers(1, 12))
def test_shortened_text_fits(text, width):
    short = shorten(text, width)
    assert cell_width(short) <= width
    assert short == text or short.endswith("…")


def test_showing_text_does_not_load_redaction():
    code = "import sys; from termvis.data import text; text.printable('a'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "termvis.data.text" in loaded
    assert "redaction" not in loaded
