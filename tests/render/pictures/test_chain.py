import io
import re
import shutil
import sys
from base64 import b64decode

import pytest
from PIL import Image

from termvis.config.settings import from_json
from termvis.data import wire
from termvis.data.text import without_escapes
from termvis.render.pictures.capabilities import Capabilities, Output, probe
from termvis.render.pictures.chain import render_image
from termvis.render.pictures.engines import find_chafa
from termvis.render.pictures.protocols import MARKS
from tests.render.pictures.conftest import BLUE, RED, needs_chafa

TERMINAL = Output(True, 40, 20)
KITTY = {"TERM": "xterm-kitty"}


def drawn(path, caps=None, width=20, **render):
    caps = Capabilities(**{"is_tty": True, "color_depth": 24} | (caps or {}))
    return render_image(path, caps, from_json({"render": render}), width=width)


def shape(picture):
    lines = without_escapes(picture.payload).split("\n")
    return {len(line) for line in lines}, len(lines)


@needs_chafa
@pytest.mark.parametrize(
    ("environ", "output", "render", "mode"),
    [
        (KITTY, TERMINAL, {}, "kitty"),
        (KITTY, TERMINAL, {"preferPixelProtocol": False}, "symbols-truecolor"),
        (KITTY, TERMINAL, {"fallbackChain": ["sixels", "ascii", "kitty"]}, "ascii"),
        (KITTY, TERMINAL, {"fallbackChain": ["sixels"]}, "plain"),
        (KITTY, TERMINAL, {"backend": "disabled"}, "plain"),
        (KITTY, Output(), {}, "mono"),
        (KITTY | {"FORCE_COLOR": "3"}, Output(), {}, "symbols-truecolor"),
        (KITTY | {"NO_COLOR": "1"}, TERMINAL, {}, "mono"),
        (KITTY | {"TMUX": "x"}, TERMINAL, {}, "symbols-truecolor"),
        ({"TERM": "xterm-256color", "KITTY_WINDOW_ID": "1", "TERM_PROGRAM": "iTerm.app"}, TERMINAL, {}, "symbols-256"),
        ({"TERM": "vt100", "LC_ALL": "C"}, TERMINAL, {}, "ascii"),
        ({"TERM": "dumb", "TMUX": "x"}, TERMINAL, {}, "plain"),
    ],
)
def test_the_first_mode_that_is_allowed_is_taken(picture, environ, output, render, mode):
    result = render_image(picture, probe(environ, output), from_json({"render": render}))
    assert result.mode == mode
    assert ("\x1b" in result.payload) == (mode not in ("mono", "ascii", "plain"))
    assert result.as_json()["metrics"]["fallback"] == (mode == "plain")


def test_capabilities_travel_under_their_published_names():
    caps = probe(KITTY, TERMINAL, stdin_tty=False)
    names = "isTTY stdinTTY cols rows colorDepth hasColors noColor forceColor term termProgram termDumb pixelProtocol"
    assert {*names.split(), "unicodeLevel", "platform"} <= set(wire.encode(caps))
    assert wire.validate(Capabilities, wire.encode(caps), "caps") == caps


def test_a_client_that_claims_pixels_for_a_pipe_gets_none(picture):
    assert "\x1b_G" not in drawn(picture, {"is_tty": False, "pixel_protocol": "kitty"}).payload


@pytest.mark.parametrize(
    ("caps", "data"),
    [
        ({"pixel_protocol": "kitty"}, r"m=\d;([^\x1b]*)"),
        ({"pixel_protocol": "kitty", "in_tmux": True}, r"m=\d;([^\x1b]*)\x1b\x1b\\\x1b\\"),
        ({"pixel_protocol": "iterm"}, r"width=20;height=5;[^:]*:(.*)\a"),
    ],
)
def test_a_pixel_protocol_carries_the_image(picture, caps, data):
    image = Image.open(io.BytesIO(b64decode("".join(re.findall(data, drawn(picture, caps).payload)))))
    assert (image.size, image.getpixel((0, 0)), image.getpixel((199, 99))) == ((200, 100), RED, BLUE)


def test_kitty_counts_rows_with_the_marks_that_chafa_uses():
    chafa = pytest.importorskip("chafa")
    config, image = chafa.CanvasConfig(), chafa.Image()
    config.width, config.height, config.pixel_mode = 1, len(MARKS), chafa.PixelMode.CHAFA_PIXEL_MODE_KITTY
    config.passthrough = chafa.Passthrough.CHAFA_PASSTHROUGH_TMUX
    image.frame = chafa.Frame(chafa.PixelType.CHAFA_PIXEL_RGBA8_UNASSOCIATED, bytearray(RED), 1, 1, 4)
    (canvas := chafa.Canvas(config)).placement = chafa.Placement(image, 1)
    assert re.findall("\U0010eeee(.)", canvas.print(chafa.TermDb().get_fallback_info()).decode()) == MARKS


@pytest.mark.parametrize("which", ["bundled", "on PATH", (1, 12, 4), (1, 18, 0)])
def test_each_chafa_fills_the_same_box(picture, stand_in, which):
    if which == "bundled":
        pytest.importorskip("chafa")
        render = {"backend": "bundled"}
    elif which == "on PATH":
        render = {"backend": "system"} if shutil.which("chafa") else pytest.skip("the chafa program is not installed")
    else:
        render = {"chafaPath": stand_in(which)}
    for depth, colour in {24: ";2;255;0;0", 8: ";5;196", 1: ""}.items():
        result = drawn(picture, {"color_depth": depth}, **render)
        assert (shape(result), result.warning) == (({20}, 5), "")
        assert colour in result.payload
    sixels = drawn(picture, {"pixel_protocol": "sixels", "cell_width": 9, "cell_height": 18}, **render).payload
    assert re.fullmatch(r'\x1bP[\d;]*q"1;1;180;90[^\x1b]*\x1b\\', sixels)


@needs_chafa
def test_symbols_and_the_font_ratio_shape_the_picture(tmp_path, picture):
    Image.radial_gradient("L").point(lambda value: 255 * (value < 150)).save(disc := tmp_path / "disc.png")
    assert set(without_escapes(drawn(str(disc), symbols="vhalf").payload)) <= set("▀▄ \n")
    assert re.search("[⠁-⣿]", drawn(str(disc), symbols="braille").payload)
    assert "nonsense" in drawn(picture, symbols="nonsense").payload
    assert shape(drawn(picture, fontRatio="1/1")) == ({20}, 10)


def test_with_no_chafa_there_is_alt_text_and_the_reason(picture, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "chafa", None)
    monkeypatch.setenv("PATH", str(tmp_path))
    payload = render_image(picture, Capabilities(), from_json({}), "two\x1b[2J\nhalves").payload
    assert re.fullmatch(rf"\[visual: two halves \({picture}\); chafa cannot be loaded.*apt install chafa.*\]", payload)


def test_the_search_gives_the_version_or_the_reason(stand_in):
    def search(path, backend="system"):
        return find_chafa(from_json({"render": {"backend": backend, "chafaPath": path}}).render)

    assert search(stand_in((1, 14, 5))).chafa.version == "1.14.5"
    assert "1.12 or newer" in search(stand_in((1, 8, 0))).problem
    assert "/nowhere is not a program" in search("/nowhere", "auto").problem


def test_a_program_that_hangs_is_ended(picture, stand_in):
    program = stand_in(source="import time; time.sleep(60)")
    assert "took over 100 ms" in drawn(picture, backend="system", chafaPath=program, timeoutMs=100).payload
