from itertools import combinations, product
from pathlib import Path

import pytest

from termvis.render.avatar import sprites, text_art
from termvis.render.avatar.poses import SIZES, Pose, poses
from termvis.render.terminal.themes import THEMES, Styles
from termvis.soul_bios import Emotion

FOLDER = Path(sprites.__file__).with_name("characters")
CHARACTERS = {path.stem: sprites.Character(path) for path in sorted(FOLDER.glob("*.toml"))}
STYLES = Styles(THEMES["moon-white-flow"], 1)
every_character = pytest.mark.parametrize("name", CHARACTERS)
every_size = pytest.mark.parametrize("size", SIZES, ids=str)


def picture(name, size, emotion, inhaling=True, blinking=False, depth=24):
    return CHARACTERS[name].image(Pose(emotion, inhaling, blinking), size, depth)


def pixels(image):
    everywhere = product(range(image.width), range(image.height))
    return {point: color[:3] for point in everywhere if (color := image.getpixel(point))[3]}


def luminance(color):
    linear = [value / 3294.6 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4 for value in color]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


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
    assert shut == {Emotion.BLINK, Emotion.DELIGHTED, Emotion.TIRED, Emotion.SLEEPY}


@every_character
@every_size
def test_emotions_differ_without_their_colours(name, size):
    def shape(emotion):
        return {(point, luminance(color) < 0.025) for point, color in pixels(picture(name, size, emotion)).items()}

    for one, other in combinations(Emotion, 2):
        assert len(shape(one) ^ shape(other)) >= 4, (one, other)


@every_size
def test_characters_differ_in_silhouette(size):
    for one, other in combinations(CHARACTERS, 2):
        first, second = (set(pixels(picture(name, size, Emotion.IDLE))) for name in (one, other))
        assert len(first ^ second) > len(first | second) / 10, (one, other)


@every_character
@every_size
def test_the_outline_and_the_props_show_on_white_and_on_black(name, size):
    for emotion in Emotion:
        drawn = pixels(picture(name, size, emotion))
        for (x, y), color in drawn.items():
            if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= drawn.keys():
                light = luminance(color) + 0.05
                assert min(1.05 / light, light / 0.05) >= 1.5, (emotion, x, y)


@every_character
@pytest.mark.parametrize("size", text_art.SIZES, ids=str)
def test_text_art_has_ten_ascii_faces_that_fit(name, size):
    faces = {text(Pose(emotion, True, False), size, name) for emotion in Emotion}
    assert len(faces) == 10
    assert {(len(line), len(face)) for face in faces for line in face} == {size}
    assert all(line.isascii() for face in faces for line in face)


@pytest.mark.parametrize("size", text_art.SIZES, ids=str)
def test_each_character_has_its_own_text_art_and_the_oracle_is_the_default(size):
    pose = Pose(Emotion.IDLE, True, False)
    assert len({text(pose, size, name) for name in CHARACTERS}) == 3
    assert text(pose, size) == text(pose, size, "quiet-oracle")
