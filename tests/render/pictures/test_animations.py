"""Codex pets, and the user's animated images."""

import json
import os
from itertools import groupby

import pytest
from click.testing import CliRunner
from PIL import Image

from termvis.cli.pictures.avatar import command
from termvis.data.text import without_escapes
from termvis.errors import TermvisError
from termvis.render.avatar import avatar, clips, own, pet, signs
from termvis.render.avatar.poses import Size
from termvis.render.pictures import images
from termvis.render.pictures.animations import MOST_FRAMES
from termvis.render.pictures.sources import ImageError, avatar_files
from termvis.render.rail.rail import Rail
from termvis.render.rail.rhythm import Moment
from termvis.render.terminal.themes import THEMES, Styles
from termvis.soul_bios import Emotion
from tests.render.pictures import pets
from tests.render.pictures.conftest import halves, needs_chafa
from tests.render.scenes import START, TRUECOLOR, settings_of, story

SHEET = pets.sheet(scale=0.25)
SIZE = Size(12, 6)


@pytest.fixture
def sprout(tmp_path):
    return pets.write_pet(tmp_path / "pets" / "sprout", SHEET)


def made(path, **settings):
    it = avatar.Avatar(settings_of(life_avatar=str(path), **settings), 24, Styles(THEMES["moon-white-flow"], 24))
    it.rows(Emotion.IDLE, SIZE, SIZE.cols)
    it.wait()
    assert not it.fault
    return it


def picture(rows, now=0.0):
    return tuple(row(Moment(now)) if callable(row) else row for row in rows)


def colours(lines):
    return {
        tuple(map(int, code.split(";")[2:])) for line in lines for _, style in line for code in style if ";" in code
    }


def animations(folder):
    return pet.load(*avatar_files(folder).values())


def save_animation(path, count, milliseconds):
    """Each frame has a shade of its own, after one that is empty."""
    frames = [halves((16, 16)).convert("RGB") for _ in range(count)]
    for number, frame in enumerate(frames):
        frame.paste((0, number, 0), (0, 0, 8, 16))
    Image.new("RGB", (16, 16)).save(path, save_all=True, append_images=frames, duration=milliseconds, lossless=True)
    return str(path)


@needs_chafa
def test_a_pet_plays_its_hosts_standing_from_one_render(sprout):
    it = made(sprout)

    def playing(emotion, is_working=False):
        seen = colours(picture(it.rows(Emotion(emotion), SIZE, SIZE.cols, is_working)))
        return " ".join(name for name, (_, body) in pets.ROWS.items() if body in seen)

    emotions = ("idle", "thinking", "waiting", "failing", "unchecked", "passed", "guarded")
    assert list(map(playing, emotions)) == ["idle", "running", "waiting", "failed", "review", "jumping", "idle"]
    assert [playing(emotion, is_working=True) for emotion in ("guarded", "limited")] == ["running", "idle"]
    assert not it.is_rendering


@needs_chafa
def test_the_sign_stands_beside_a_picture_where_there_is_room(sprout):
    it, green = made(sprout), tuple(bytes.fromhex(signs.COLORS[Emotion.PASSED][0][1:]))
    for width in range(SIZE.cols, 31):
        lines = picture(it.rows(Emotion.PASSED, SIZE, width))
        assert ({len(line) for line in lines}, green in colours(lines)) == ({width}, width >= 18)
    assert green not in colours(picture(it.rows(Emotion.DELIGHTED, SIZE, 30)))


@needs_chafa
@pytest.mark.parametrize(("cols", "rows"), [(30, 24), (80, 4)])
def test_in_the_column_and_the_strip_a_pet_has_its_sign_and_works_on_after_a_failure(sprout, cols, rows):
    rail, views = Rail(TRUECOLOR, settings_of(life_avatar=sprout)), story()
    assert "48;2;245;163;0" in rail.still(views["approval"], START, cols, rows)
    assert "48;2;110;160;240" in rail.still(views["failed"], START, cols, rows)


@needs_chafa
@pytest.mark.parametrize(("settings", "most"), [({"life_maxFps": 1}, 1), ({}, 4), ({"life_maxFps": 12}, 12)])
def test_the_rail_paints_a_pet_at_no_more_than_its_frame_rate(sprout, settings, most):
    rail, view = Rail(TRUECOLOR, settings_of(life_avatar=sprout, **settings)), story()["thinking"]
    rail.still(view, START, 30, 24)
    now, changes = START, 0
    while now < START + 20:
        changes += "48;2;110;160;240" in rail.paint(view, now, 30, 24)
        now = rail.next_paint(now)
    assert 5 * most < changes <= 20 * most + 1


@needs_chafa
def test_with_less_motion_a_pet_holds_its_most_telling_frame(sprout):
    still = made(sprout, accessibility_reduceMotion=True).rows(Emotion.FAILING, SIZE, SIZE.cols)
    assert not any(map(callable, still))
    assert tuple(still) == picture(made(sprout).rows(Emotion.FAILING, SIZE, SIZE.cols))
    tops = [frame.getbbox()[1] for frame in animations(sprout)["failed"].frames]
    assert tops[0] == max(tops) > min(tops)


@pytest.mark.parametrize(
    ("loops", "rests", "shown"),
    [(True, False, "abc" * 10), (True, True, "abc" + "a" * 24 + "bca"), (False, False, "abc" + "a" * 27)],
)
def test_an_animation_skips_no_frame_and_rests_between_rounds(loops, rests, shown):
    (row,) = clips.Clip([["a"], ["b"], ["c"]], (0.1, 0.1, 0.1), loops).rows(rests)
    assert "".join(row(Moment(tick / 4)) for tick in range(30)) == shown


def test_an_animation_goes_on_after_the_clock_is_set_back():
    (row,) = clips.Clip([["a"], ["b"]], (1.0, 1.0)).rows(rests=False)
    assert [row(Moment(now)) for now in (500, 100, 100.5, 101)] == ["a", "a", "a", "b"]


@needs_chafa
@pytest.mark.parametrize("name", ["me.gif", "me.webp", "me.png"])
def test_an_animated_image_plays_from_its_first_frame_that_is_not_empty(tmp_path, name):
    rows = made(save_animation(tmp_path / name, 3, 500)).rows(Emotion.THINKING, SIZE, SIZE.cols)
    shades = [picture(rows, tick / 4)[3][1][1][1] for tick in range(8)]
    assert [(shade, len(list(run))) for shade, run in groupby(shades)] == [(f"48;2;0;{n};0", 2) for n in (0, 1, 2, 0)]


@pytest.mark.parametrize(("count", "milliseconds", "kept"), [(20, 50, 4), (250, 200, None), (20, 0, 7)])
def test_a_long_animation_keeps_its_pace_in_few_frames(tmp_path, count, milliseconds, kept):
    frames, seconds, _ = images.load_animation(save_animation(tmp_path / "me.gif", count, milliseconds), 64).thinned(4)
    assert len(frames) == kept if kept else MOST_FRAMES / 3 < len(frames) <= MOST_FRAMES
    assert sum(seconds) == pytest.approx(count * (milliseconds or 100) / 1000)


def test_an_animation_that_is_cut_short_plays_what_there_is(tmp_path):
    save_animation(path := tmp_path / "me.gif", 8, 100)
    path.write_bytes(path.read_bytes()[:-100])
    assert 1 < len(images.load_animation(str(path), 64).frames) < 8


def test_a_pet_keeps_few_and_small_frames(tmp_path):
    given = {"idle": {"frames": [0] * 256, "fps": 8}}
    idle = animations(pets.write_pet(tmp_path, halves((900, 900)), frame={"columns": 1, "rows": 1}, animations=given))
    frames, seconds, _ = idle["idle"]
    assert (len(frames) <= MOST_FRAMES, frames[0].size, sum(seconds)) == (True, (256, 256), 32)


def test_a_sheet_may_have_more_rows_or_fewer_or_empty_cells(tmp_path):
    def counts(sheet):
        return [len(it.frames) for it in animations(pets.write_pet(tmp_path, sheet, spriteVersionNumber=2)).values()]

    assert counts(pets.sheet(rows=11, scale=0.25)) == counts(SHEET) == [6, 4, 5, 8, 6, 6, 6]
    (short := SHEET.crop((0, 0, SHEET.width, 52))).paste((0, 0, 0, 0), (96, 0, SHEET.width, 52))
    assert counts(short) == [2] * 7


def test_a_manifest_may_cut_and_time_the_sheet(tmp_path):
    given = {"idle": {"frames": [1, 0], "fps": 2}, "failed": {"frames": [1], "loop": False, "fallback": "failed"}}
    frame = {"width": 100, "height": 100, "columns": 2, "rows": 1}
    found = animations(pets.write_pet(tmp_path, halves(), frame=frame, animations=given, spritesheetPath=None))
    assert [it.getpixel((5, 5))[:3] for it in found["idle"].frames] == [(0, 0, 255), (255, 0, 0)]
    assert (found["idle"].seconds, found["failed"].loops, found["review"]) == ([0.5, 0.5], False, found["idle"])


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        ("{", "pet.json is not valid JSON"),
        ("[]", "pet.json should hold one JSON object"),
        ("[" * 9999, "pet.json is nested deeper"),
        (" " * 2**21, "pet.json is larger than"),
        ({"spritesheetPath": "../secret.png"}, "outside the pet's folder"),
        ({"spritesheetPath": "/secret.png"}, "outside the pet's folder"),
        ({"spritesheetPath": "link.png"}, "link.png leads out of the pet's folder"),
        ({"spritesheetPath": "up/secret.png"}, "secret.png leads out of the pet's folder"),
        ({"spritesheetPath": "a\0\x1b[2J"}, "should have a file's name"),
        ({"spritesheetPath": 7}, "should have a file's name"),
        ({"spritesheetPath": "gone.webp"}, "gone.webp does not exist"),
        ({"spritesheetPath": "pipe"}, "pipe is not a regular file"),
        ({"spritesheetPath": "pet.json"}, "is not a PNG"),
        ({"spritesheetPath": "huge.png"}, "over the limit of 16 megapixels"),
        ({"spritesheetPath": "clear.png"}, "has no idle frames"),
        ({"frame": {"width": 0}}, "frame.width"),
        ({"frame": {"width": 9000, "rows": 9000}}, "correct `frame`"),
        ({"animations": {"idle": {"frames": [72]}}}, "has frames 0 to 71 only"),
        ({"animations": {"idle": {"frames": [0] * 999}}}, "animations.idle.frames"),
        ({"animations": {"idle": {"fps": 0}}}, "animations.idle.fps"),
    ],
    ids=lambda it: str(it)[:40],
)
def test_a_broken_pet_gets_one_clear_line(tmp_path, manifest, problem):
    pets.write_pet(folder := tmp_path / "pet", SHEET)
    (folder / "pet.json").write_text(manifest if isinstance(manifest, str) else json.dumps(manifest))
    SHEET.save(tmp_path / "secret.png")
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    Image.new("RGBA", SHEET.size).save(folder / "clear.png")
    if "megapixels" in problem:
        Image.new("1", (4100, 4100)).save(folder / "huge.png")
    with pytest.raises(ImageError) as raised:
        own.check(str(folder))
    assert problem in raised.value.brief
    assert raised.value.brief.isprintable()


@needs_chafa
def test_the_rail_tells_of_a_broken_pet_and_shows_it_once_it_is_mended(sprout, tmp_path, monkeypatch):
    monkeypatch.setattr(avatar, "CHECK_EVERY_S", 0)
    pets.write_pet(folder := tmp_path / "pets" / "sprout", SHEET, frame={"width": "wide"})
    rail, view = Rail(TRUECOLOR, settings_of(life_avatar=sprout)), story()["ready"]
    assert "pet.json has a wrong" in without_escapes(rail.still(view, START, 44, 40))
    pets.write_pet(folder, SHEET)
    rail.paint(view, START, 44, 40)
    assert "48;2;90;200;190" in rail.still(view, START, 44, 40)


def test_a_pet_is_chosen_by_its_id_its_folder_or_its_manifest(sprout, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    for name in ("sprout", sprout, f"{sprout}/pet.json"):
        assert json.loads(CliRunner().invoke(command, [name, "--json", "--width", "8"]).output)["avatar"] == sprout
    with pytest.raises(TermvisError, match=r"sprig does not exist, and is no pet's id; the pets in .* are sprout"):
        CliRunner().invoke(command, ["sprig"], catch_exceptions=False)
