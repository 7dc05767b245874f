import io
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from termvis.emulator.terminal import Emulator
from termvis.trace.frames import fonts, glyphs
from termvis.trace.frames.font_file import read_font_file
from termvis.trace.frames.painter import Painter
from termvis.trace.frames.shapes import HEIGHT, WIDTH
from tests.trace.traces import record

OWN = Path(fonts.own(False, False).face.path)
IN_NO_FONT = "\U0010fff0"


def painted(text):
    emulator, painter = Emulator(40, 1), Painter()
    emulator.feed(text.encode())
    return Image.open(io.BytesIO(painter.png(emulator.cells()))), painter.missing


@pytest.fixture
def only_fonts_in_tmp_path(tmp_path, monkeypatch):
    def forget():
        fonts._installed.cache_clear()
        glyphs.glyph.cache_clear()

    monkeypatch.setattr(fonts, "folders", lambda: [str(tmp_path)])
    forget()
    yield
    forget()


def test_cjk_and_emoji_come_from_the_systems_fonts():
    texts = [*"你好ひ한✅🚀", "\x1b[1m你"]
    pictures, missing = zip(*map(painted, texts), strict=True)
    if any(missing) and not os.environ.get("CI"):
        pytest.skip("needs a CJK font and an emoji font")
    assert not any(missing)
    assert len({picture.tobytes() for picture in pictures}) == len(texts)
    assert all(len(picture.crop((WIDTH, 0, 2 * WIDTH, HEIGHT)).getcolors()) > 1 for picture in pictures)
    assert any(green > red + 50 for _, (red, green, _) in painted("✅")[0].getcolors(1000))


def test_with_no_sound_font_installed_only_what_ours_lacks_is_missing(tmp_path, only_fonts_in_tmp_path):
    (tmp_path / "empty.ttf").touch()
    (tmp_path / "cut.otf").write_bytes(OWN.read_bytes()[:500])
    (tmp_path / "gone.ttc").symlink_to("nowhere")
    assert painted("aЖé ✓✗♡➤❯⏺⎿✻⏵╭⣿▀\u00a0\u3000你\x1b[1;3m🚀✓")[1] == {"你", "🚀"}


def test_a_missing_glyph_is_said_once_with_the_fix(home):
    done = record(
        home, "--frames", "-o", "a.rec", "--", "sh", "-c", f"echo {IN_NO_FONT}; sleep 0.1; echo a{IN_NO_FONT}"
    )
    assert (done.returncode, done.stderr.count("U+10FFF0")) == (0, 1)
    assert "install a Nerd Font" in done.stderr
    assert "Noto" in fonts.advice({"你"})


def test_a_font_has_what_freetype_finds_in_it():
    face, file = fonts.own(False, False)[:2]
    lacking = bytes(face.getmask(IN_NO_FONT))
    for char in map(chr, random.Random(1).sample([*range(0x21, 0x3000), *range(0x1D600, 0x1D800)], 1000)):
        assert file.has(char) == (bytes(face.getmask(char)) != lacking), hex(ord(char))


def test_a_damaged_font_file_is_read_or_is_a_value_error(tmp_path):
    chance, whole = random.Random(1), OWN.read_bytes()
    cmap = int.from_bytes(whole[whole.index(b"cmap") + 8 :][:4])
    for _ in range(100):
        data = bytearray(whole)
        for start in (0, cmap, cmap):
            data[start + chance.randrange(100)] = chance.randrange(256)
        (tmp_path / "a.ttf").write_bytes(data)
        with suppress(ValueError):
            assert not read_font_file(tmp_path / "a.ttf").has(IN_NO_FONT)
