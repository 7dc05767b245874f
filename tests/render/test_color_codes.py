import pytest
from rich.color import Color

from termvis.render.terminal.colors import color_code, indexed_color


@pytest.mark.parametrize(
    ("color", "depth", "fore", "back"),
    [
        ("#010203", 24, "38;2;1;2;3", "48;2;1;2;3"),
        ("#ff8700", 8, "38;5;208", "48;5;208"),
        ("#f06060", 4, "91", "101"),
        ("color(208)", 24, "38;5;208", "48;5;208"),
        ("color(34)", 4, "32", "42"),
        ("color(9)", 8, "91", "101"),
        ("black", 4, "30", "40"),
        ("bright_cyan", 24, "96", "106"),
        ("red", 1, "", ""),
    ],
)
def test_a_colour_has_the_code_that_the_terminal_understands(color, depth, fore, back):
    assert (color_code(color, depth), color_code(color, depth, foreground=False)) == (fore, back)


def test_the_numbered_colours_are_xterms():
    assert all(indexed_color(number) == bytes(Color.from_ansi(number).get_truecolor()) for number in range(16, 256))
