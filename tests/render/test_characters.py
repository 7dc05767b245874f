import string
from itertools import combinations, product
from pathlib import Path

import pytest

from termvis.render.avatar import signs, sprites, text_art
from termvis.render.avatar.poses import SIZES, STAGINGS, Pose, poses
from termvis.render.terminal.colors import luminance
from termvis.render.terminal.themes import THEMES, Styles
from termvis.soul_bios import Emotion

FOLDER = Path(sprites.__file__).with_name("characters")
CHARACTERS = {path.stem: sprites.Character(path) for path in sorted(FOLDER.glob("*.toml"))}
STYLES = Styles(THEMES["moon-white-flow"], 1)
every_character = pytest.mark.parametrize("name", CHARACTERS)
every_size = pytest.mark.parametrize("size", SIZES, ids=str)


def picture(name, size, emotion, inhaling=True, blinking=False, depth=24):
    return CHARACTERS[name].pixels(Pose(emotion, inhaling, blinking), size, depth)


def unlike(one, other):
    """The share of two shapes that they do not have in common."""
    return len(one ^ other) / len(one | other)


def text(pose, size, *character):
    return tuple("".join(cell for cell, _ in line) for line in text_art.draw(pose, size, STYLES, *character))


def test_each_archetype_has_a_character():
    assert set(CHARACTERS) == {"quiet-oracle", "warm-scout", "playful-synth"}


@every_character
@every_size
@pytest.mark.parametrize("depth", [4, 24])
def test_every_pose_is_drawn_and_only_open_eyes_blink(name, size, depth):
    shut = set()
    for emotion in Emotion:
        out, _, open_eyed, blinking = (picture(name, size, *pose, depth=depth) for pose in poses(emotion))
        if open_eyed == blinking:
            shut.add(emotion)
        assert depth == 4 or out != open_eyed, f"{emotion} does not breathe"
        assert all(0 <= x < size.cols and 0 <= y < 2 * size.rows for x, y in out | open_eyed), emotion
    assert shut == {"blink", "delighted", "tired", "sleepy", "failing", "passed", "limited"}


@every_character
@every_size
def test_emotions_differ_without_their_colours(name, size):
    def shape(emotion):
        return {(point, luminance(color) < 0.025) for point, color in picture(name, size, emotion).items()}

    for one, other in combinations(Emotion, 2):
        assert len(shape(one) ^ shape(other)) >= 4, (one, other)


@pytest.mark.parametrize("side", signs.SIDES)
def test_the_signs_differ_in_silhouette(side):
    for one, other in combinations(signs.COLORS, 2):
        assert unlike(set(signs.pixels(one, side, 24)), set(signs.pixels(other, side, 24))) > 0.4, (one, other)


@every_character
@every_size
def test_only_a_standing_holds_up_its_sign(name, size):
    side = STAGINGS[size].sign
    for emotion, sign in product(Emotion, signs.COLORS):
        whole = signs.pixels(sign, side, 24, size.cols - side)
        assert (whole.items() <= picture(name, size, emotion).items()) == (emotion is sign)


@every_character
@pytest.mark.parametrize("size", text_art.SIZES, ids=str)
def test_in_text_art_the_standings_differ_by_more_than_their_eyes(name, size):
    def ink(emotion):
        rows = enumerate(text(Pose(emotion, True, False), size, name))
        return {(x, y) for y, row in rows for x, cell in enumerate(row) if cell != " "}

    for one, other in combinations([*signs.COLORS, Emotion.IDLE], 2):
        assert len(ink(one) ^ ink(other)) >= size.rows, (one, other)


@every_size
def test_characters_differ_in_silhouette(size):
    for one, other in combinations(CHARACTERS, 2):
        first, second = (set(picture(name, size, Emotion.IDLE)) for name in (one, other))
        assert len(first ^ second) > len(first | second) / 10, (one, other)


@every_character
@every_size
def test_the_outline_and_the_props_show_on_white_and_on_black(name, size):
    for emotion in Emotion:
        drawn = picture(name, size, emotion)
        for (x, y), color in drawn.items():
            if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= drawn.keys():
                light = luminance(color) + 0.05
                assert min(1.05 / light, light / 0.05) >= 1.5, (emotion, x, y)


@every_character
@pytest.mark.parametrize("size", text_art.SIZES, ids=str)
def test_text_art_has_an_ascii_face_that_fits_for_each_emotion(name, size):
    faces = {text(Pose(emotion, True, False), size, name) for emotion in Emotion}
    assert len(faces) == len(Emotion)
    assert {(len(line), len(face)) for face in faces for line in face} == {size}
    assert all(set(line) <= {*string.printable, *"▀▄█"} for face in faces for line in face)


@pytest.mark.parametrize("size", text_art.SIZES, ids=str)
def test_each_character_has_its_own_text_art_and_the_oracle_is_the_default(size):
    pose = Pose(Emotion.IDLE, True, False)
    assert len({text(pose, size, name) for name in CHARACTERS}) == 3
    assert text(pose, size) == text(pose, size, "quiet-oracle")
