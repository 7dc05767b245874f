import subprocess
import sys
import unicodedata

import pytest
from wcwidth import wcwidth

from termvis.data.characters import width
from termvis.data.text import cell_width


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("你好 a", 6),
        ("e\u0301", 1),
        ("\u1112\u1161\u11ab", 2),
        ("ｱ", 1),
        ("⚠", 1),
        ("⚠\ufe0f", 2),
        ("👍🏽", 2),
        ("👩\u200d💻", 2),
        ("🇯🇵🇰🇷", 4),
        ("\u0301é\x07", 1),
        ("\U0001fae8", 2),
    ],
)
def test_a_text_is_as_wide_as_its_cells(text, cells):
    assert cell_width(text) == cells


def test_pythons_tables_agree_with_wcwidth():
    def is_disputed(char):
        """Unicode 16 widened the symbols of the I Ching and the counting rods. Half a flag is narrow in tmux."""
        words = ("GRAM FOR", "COUNTING ROD", "TALLY MARK", "REGIONAL INDICATOR")
        return any(word in unicodedata.name(char, "") for word in words)

    differing = [char for char in map(chr, range(0x20000)) if width(char) != wcwidth(char)]
    assert [char for char in differing if not is_disputed(char)] == []


def test_ordinary_text_needs_no_wcwidth():
    code = "from termvis.data.text import cell_width; cell_width('é你한🚀👩\\u200d💻')"
    code += "; import sys; print('wcwidth' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
