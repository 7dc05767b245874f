import io
import os
import struct
import zlib
from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from termvis.render.avatar.preview import ALIGNMENTS
from termvis.render.pictures.images import load, placed, png
from termvis.render.pictures.sources import Framing, ImageError, avatar_files
from tests.render.pictures.conftest import BLUE, CLEAR, RED, halves

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" viewBox="0 0 20 10">{}</svg>'


@pytest.fixture
def loaded(tmp_path):
    def through_a_file(content, kind=None, **options):
        path = tmp_path / "image"
        content.save(path, kind, **options) if kind else path.write_bytes(content)
        return load(str(path), 200)

    return through_a_file


def ends(image):
    return [image.getpixel((x, image.height // 2)) for x in (2, image.width - 3)]


def near(*colours):
    return [pytest.approx(colour, abs=6) for colour in colours]


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", width, height, 8, 6, 0, 0, 0)) + chunk(b"IDAT")


@pytest.mark.parametrize("form", ["PNG RGBA", "PNG P", "JPEG RGB", "JPEG CMYK", "GIF P", "WEBP RGBA"])
def test_each_format_keeps_its_colours(loaded, form):
    kind, mode = form.split()
    assert ends(loaded(halves().convert(mode), kind)) == near(RED, BLUE)


def test_a_jpeg_is_turned_upright(loaded):
    (exif := Image.Exif())[0x0112] = 6
    image = loaded(halves().convert("RGB").rotate(90, expand=True), "JPEG", exif=exif)
    assert (image.size, ends(image)) == ((200, 100), near(RED, BLUE))


def test_sixteen_bits_are_scaled_and_a_colour_key_is_clear(loaded):
    grey = Image.frombytes("I;16", (20, 1), struct.pack("<20H", *[0x8000] * 10, *[7] * 10))
    assert ends(loaded(grey, "PNG", transparency=7)) == [(128, 128, 128, 255), CLEAR]
    assert [pixel[3] for pixel in ends(loaded(halves().convert("RGB"), "PNG", transparency=RED[:3]))] == [0, 255]


def test_a_broken_colour_profile_does_not_hide_the_image(loaded):
    assert ends(loaded(halves(), "PNG", icc_profile=b"nonsense")) == [RED, BLUE]


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_gives_its_first_frame_with_something_in_it(loaded, kind):
    empty = Image.new("RGBA", (200, 100), "white")
    image = loaded(empty, kind, save_all=True, append_images=[halves(), halves().rotate(180)], lossless=True)
    assert ends(image) == near(RED, BLUE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_svg_keeps_its_shape_and_its_clear_ground(loaded, encoding):
    image = loaded(SVG.format('<style>rect{fill:red}</style><rect width="10" height="10"/>').encode(encoding))
    assert (image.size, ends(image)) == ((200, 100), [RED, CLEAR])


@pytest.mark.parametrize(
    "element",
    [
        '<image width="20" height="10" href="{path}"/>',
        '<image width="20" height="10" x:href="{path}"/>',
        '<filter id="f"><feImage href="{path}"/></filter><rect width="20" height="10" filter="url(#f)"/>',
        '<image width="20" height="10" href="data:image/svg+xml;base64,{nested}"/>',
    ],
)
def test_an_svg_reads_no_other_file(loaded, picture, element):
    nested = b64encode(SVG.format(f'<image width="20" height="10" href="{picture}"/>').encode()).decode()
    assert loaded(SVG.format(element.format(path=picture, nested=nested)).encode()).getbbox() is None


def embedding(data):
    return SVG.format(
        f'<image width="20" height="10" href="data:image/png;base64,{b64encode(data).decode()}"/>'
    ).encode()


def test_an_svg_shows_the_bitmap_that_it_holds(loaded):
    assert ends(loaded(embedding(png(halves())))) == near(RED, BLUE)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is not a PNG"),
        (b"<html></html>", "is not a PNG"),
        (b"<svg", "is damaged"),
        (b"<svg>" + b"<g>" * 5000 + b"</g>" * 5000 + b"</svg>", "nested too deeply"),
        (png(halves())[:120], "is damaged"),
        (png_header(8001, 8000), "64 megapixels"),
        (png_header(900_000, 900_000), "64 megapixels"),
        (embedding(png_header(8001, 8000)), "64 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_is_named_with_its_fault(loaded, content, problem):
    with pytest.raises(ImageError, match=f"image .*{problem}"):
        loaded(content)


def test_what_is_no_file_is_refused_unopened(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for name, problem in {"fifo": "not a regular file", "none": "does not exist", "": "is a folder"}.items():
        with pytest.raises(ImageError, match=problem):
            load(str(tmp_path / name), 10)


@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]), st.integers(0, 150), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_picture_or_a_message(tmp_path_factory, kind, at, noise):
    halves((16, 16)).convert("RGB").save(data := io.BytesIO(), kind)
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(
        data.getvalue()[:at] + noise + data.getvalue()[at + len(noise) :]
    )
    try:
        assert load(str(path), 10).mode == "RGBA"
    except ImageError as error:
        assert error.brief.startswith("damaged is")


def test_a_folder_is_read_in_any_letter_case(tmp_path):
    (tmp_path / "Tired.JPEG").touch()
    with pytest.raises(ImageError, match="no idle image"):
        avatar_files(str(tmp_path))
    for name in ("IDLE.gif", "idle.Png", "idle.txt"):
        (tmp_path / name).touch()
    files = {emotion: Path(path).name for emotion, path in avatar_files(str(tmp_path)).items()}
    assert files == {"idle": "idle.Png", "tired": "Tired.JPEG"}


@pytest.mark.parametrize(
    ("framing", "covered", "colours"),
    [
        (Framing(), (0, 25, 100, 75), [RED, BLUE]),
        (Framing(align="top,left"), (0, 0, 100, 50), [RED, BLUE]),
        (Framing(align="bottom,right", scale=0.5), (50, 75, 100, 100), [RED, BLUE]),
        (Framing("stretch"), (0, 0, 100, 100), [RED, BLUE]),
        (Framing("cover", "mid,left"), (0, 0, 100, 100), [RED, RED]),
        (Framing("contain", "mid,right", 2), (0, 0, 100, 100), [BLUE, BLUE]),
    ],
)
def test_fit_align_and_scale(framing, covered, colours):
    image = placed(halves(), (100, 100), framing)
    assert (image.getbbox(), ends(image.crop(covered))) == (covered, colours)


sides = st.tuples(st.integers(1, 300), st.integers(1, 300))
fits = st.sampled_from(["contain", "cover", "stretch"])


@given(sides, sides, st.builds(Framing, fits, st.sampled_from(ALIGNMENTS), st.floats(0.001, 100)), st.floats(0.02, 50))
def test_any_framing_fills_exactly_the_box_and_shows_something(size, box, framing, ratio):
    image = placed(halves(size), box, framing, ratio)
    assert image.size == box
    assert image.getbbox()
