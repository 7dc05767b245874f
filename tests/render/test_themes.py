import pyte
import pytest
from rich.color import Color

from termvis.render.rail.look import Look
from termvis.render.rail.rail import Rail
from termvis.render.terminal.colors import contrast, nearest_of_256
from termvis.render.terminal.themes import DECORATIONS, THEMES
from tests.render.scenes import MONO, START, TRUECOLOR, settings_of, story

DARK = ["#000000", "#1e1e1e", "#002b36", "#282a36", "#2e3440", "#300a24"]
LIGHT = ["#ffffff", "#fdf6e3", "#eff1f5", "#f2e5bc"]
INDEXED = {"TERM": "xterm-256color"}


def rgb(code):
    kind, *numbers = map(int, code.split(";")[1:])
    return f"#{bytes(numbers).hex()}" if kind == 2 else Color.from_ansi(*numbers).get_truecolor().hex


def least_contrast(styles, terminal):
    """Of any text, as it is sent and as tmux would reduce it."""
    ratios = []
    for token in styles.theme.inks.keys() - DECORATIONS:
        fore, back = rgb(styles[token][0]), styles[token][1] or styles.ground
        ratios.append(contrast(fore, rgb(back) if back else terminal))
        ratios.append(contrast(nearest_of_256(fore)[1], nearest_of_256(rgb(back))[1] if back else terminal))
    return min(ratios)


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)


def test_each_of_the_256_colours_is_its_own_nearest():
    for number in range(16, 256):
        color = Color.from_ansi(number).get_truecolor().hex
        assert nearest_of_256(color) == (number, color)


@pytest.mark.parametrize("environ", [TRUECOLOR, INDEXED])
@pytest.mark.parametrize("theme", THEMES)
def test_all_text_can_be_read_however_the_background_is_known(theme, environ):
    auto = settings_of(theme_name=theme)
    for terminal in [*DARK, *LIGHT, "#777777", "#2255cc"]:
        assert least_contrast(Look(environ, auto, terminal).styles, terminal) >= 4.5
        assert least_contrast(Look(environ, auto).styles, terminal) >= 4.5
    for kind, hint, terminals in (("dark", "15;0", DARK), ("light", "0;default;15", LIGHT)):
        for look in (
            Look(environ, settings_of(theme_name=theme, theme_background=kind)),
            Look(environ | {"COLORFGBG": hint}, auto),
        ):
            assert not look.styles.ground
            assert min(least_contrast(look.styles, terminal) for terminal in terminals) >= 4.5


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("terminal", ["#1e1e1e", "#ffffff"])
def test_the_minimum_contrast_can_be_raised(theme, terminal):
    look = Look(TRUECOLOR, settings_of(theme_name=theme, theme_minimumContrast=10), terminal)
    assert least_contrast(look.styles, terminal) >= 10


def test_the_setting_beats_the_terminals_answer_which_beats_the_variable():
    def is_for_dark(kind, reported):
        look = Look(TRUECOLOR | {"COLORFGBG": "15;0"}, settings_of(theme_background=kind), reported)
        return contrast(rgb(look.styles["text"][0]), "#000000") > 10

    assert [is_for_dark("auto", None), is_for_dark("auto", "#ffffff"), is_for_dark("dark", "#ffffff")] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(("reported", "backgrounds"), [(None, {"121729"}), ("#ffffff", {"default"})])
def test_every_cell_is_painted_only_if_the_background_is_unknown(reported, backgrounds):
    rail, screen = Rail(TRUECOLOR, background=reported), pyte.Screen(30, 14)
    for name in ("approval", "finished"):
        pyte.Stream(screen).feed(rail.paint(story()[name], START, 30, 14))
    assert {screen.buffer[row][col].bg for row in range(14) for col in range(30)} == backgrounds


def test_themes_differ_even_without_colour():
    assert len({Rail(MONO, settings_of(theme_name=theme)).still(None, START, 30, 14) for theme in THEMES}) == 3


@pytest.mark.parametrize(
    ("environ", "respect", "coloured"), [(MONO, True, False), (MONO, False, True), ({"FORCE_COLOR": "0"}, False, False)]
)
def test_no_color_is_obeyed_unless_the_user_says_not(environ, respect, coloured):
    still = Rail(TRUECOLOR | environ, settings_of(theme_respectNoColor=respect)).still(None, START, 30, 14)
    assert ("38;2;" in still) == coloured


@pytest.mark.parametrize("theme", THEMES)
def test_sixteen_colours_use_no_others(theme):
    still = Rail({"TERM": "xterm"}, settings_of(theme_name=theme)).still(story()["approval"], START, 40, 14)
    assert "\x1b[" in still
    assert "8;5;" not in still
    assert "8;2;" not in still
