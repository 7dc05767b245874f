import subprocess
import sys

import pytest
from PIL import Image, ImageDraw

from termvis.config.settings import from_json
from termvis.data.text import without_escapes
from termvis.render.avatar import avatar
from termvis.render.avatar.poses import SIZES, Size
from termvis.render.rail.rail import Rail
from termvis.render.rail.rhythm import Moment
from termvis.render.terminal.themes import THEMES, Styles
from termvis.soul_bios import Emotion
from tests.render.pictures.conftest import needs_chafa
from tests.render.scenes import START, TRUECOLOR, story
from tests.tmux_server import until

pytestmark = needs_chafa
VIEW = story()["ready"]


def made(render=None, depth=24, **life):
    return avatar.Avatar(
        from_json({"life": life, "render": render or {}}), depth, Styles(THEMES["moon-white-flow"], depth)
    )


def lines(it, emotion=Emotion.IDLE, blinking=False):
    size = it.sizes[0]
    it.rows(emotion, size, size.cols)
    it.wait()
    moment = Moment(0)._replace(blinking=blinking)
    return [row(moment) if callable(row) else row for row in it.rows(emotion, size, size.cols)]


def middle(*arguments, **options):
    return lines(*arguments, **options)[7][5][1][1].removeprefix("48;2;")


def paint(path, colour):
    Image.new("RGB", (40, 40), colour).save(path)


def test_a_folder_follows_the_emotion_and_falls_back_to_idle(tmp_path):
    for name, colour in {"Idle.PNG": "red", "guarded.gif": "blue", "blink.png": "lime"}.items():
        paint(tmp_path / name, colour)
    it = made(avatar=str(tmp_path))
    seen = [middle(it, emotion, blinking) for emotion in (Emotion.CURIOUS, Emotion.GUARDED) for blinking in (0, 1)]
    assert seen == ["255;0;0", "0;255;0", "0;0;255", "0;0;255"]


def test_a_folder_without_the_faces_of_the_standings_shows_the_nearest(tmp_path):
    for name, colour in {"idle": "red", "guarded": "blue", "delighted": "lime", "curious": "white"}.items():
        paint(tmp_path / f"{name}.png", colour)
    it = made(avatar=str(tmp_path))
    seen = [middle(it, Emotion(name)) for name in ("waiting", "failing", "passed", "unchecked")]
    assert seen == ["255;255;255", "0;0;255", "0;255;0", "255;0;0"]


def test_framing_reaches_the_rail_and_clear_stays_clear(picture):
    drawn = lines(made(avatar=picture, avatarAlign="bottom,left", avatarScale=0.5, avatarFit="stretch"))
    inked = {(x, y) for y, line in enumerate(drawn) for x, cell in enumerate(line) if cell != (" ", ("", "", ""))}
    assert inked == {(x, y) for x in range(14) for y in range(7, 14)}


@pytest.mark.parametrize(("depth", "red"), [(8, "48;5;196"), (4, "41"), (1, "")])
def test_each_depth_has_its_own_colours(picture, depth, red):
    assert middle(made(depth=depth, avatar=picture)) == red


def test_the_edge_of_a_shape_keeps_its_colour(tmp_path):
    ImageDraw.Draw(disc := Image.new("RGBA", (300, 300))).ellipse((10, 10, 290, 290), "red")
    disc.save(path := tmp_path / "disc.png")
    codes = {code[3:] for line in lines(made(avatar=str(path))) for _, style in line for code in style if code}
    assert min(int(code.split(";")[1]) for code in codes) > 240


def test_width_and_height_bound_the_character_and_size_an_image(picture):
    assert made(avatarWidth=20).sizes == tuple(size for size in SIZES if size.cols <= 20)
    assert made(avatarHeight=4).sizes == (Size(18, 4), Size(13, 4))
    assert made(avatar=picture, avatarWidth=40).sizes[:2] == (Size(40, 20), Size(38, 19))
    assert len(lines(made(avatar=picture, avatarWidth=44, avatarHeight=30))) == 30


def test_a_file_is_rendered_once_and_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(avatar, "CHECK_EVERY_S", 0)
    it = made(avatar=str(path := tmp_path / "me.png"))
    assert (it.fault, it.sizes) == ("me.png does not exist", SIZES)
    for colour, code in {"red": "255;0;0", "blue": "0;0;255"}.items():
        paint(path, colour)
        until(it.poll)
        assert (middle(it), it.fault, it.poll()) == (code, "", False)
    (other := made(avatar=str(path))).rows(Emotion.TIRED, other.sizes[0], 30)
    assert not other.is_rendering


def test_an_image_that_is_added_to_a_folder_is_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(avatar, "CHECK_EVERY_S", 0)
    (folder := tmp_path / "faces").mkdir()
    paint(folder / "idle.png", "red")
    it = made(avatar=str(folder))
    assert middle(it, Emotion.FAILING) == "255;0;0"
    paint(folder / "failing.png", "blue")
    until(it.poll)
    assert middle(it, Emotion.FAILING) == "0;0;255"


def test_a_bad_image_gives_a_message_and_the_character(tmp_path):
    (path := tmp_path / "me.png").write_text("hello")
    bad, plain = (
        Rail(TRUECOLOR, from_json({"life": life})).still(VIEW, START, 44, 40) for life in ({"avatar": str(path)}, {})
    )
    assert "me.png is not a PNG" in without_escapes(bad)
    assert bad.splitlines()[:16] == plain.splitlines()[:16]


def test_the_backend_chooses_who_draws(picture, stand_in):
    assert middle(made({"chafaPath": stand_in()}, avatar=picture, avatarFit="stretch")) == "255;0;0"
    off = made({"backend": "disabled"}, avatar=picture)
    assert "(o)" in "".join(text for line in lines(off) for text, _ in line)
    assert not off.fault


def test_the_rail_itself_imports_nothing_heavy(picture):
    script = f"""
import sys, termvis.cli.rail as rail, termvis.config.settings as settings
print(rail.Rail({TRUECOLOR}, settings.from_json({{"life": {{"avatar": {picture!r}}}}})).still(None, 0, 44, 40))
assert not {{"PIL", "chafa", "pydantic", "resvg_py"}} & set(sys.modules)"""
    assert b"48;2;255;0;0" in subprocess.check_output([sys.executable, "-c", script])
