from itertools import pairwise

import pytest

from termvis.data.text import without_escapes
from termvis.errors import TermvisError
from termvis.render.rail.rail import Rail
from termvis.render.rail.still import state_named, still_view
from termvis.render.reader import Reader
from termvis.soul_bios import Emotion, State
from tests.render.scenes import MONO, START, settings_of, story, verdicts

VIEWS = story()
NOW = START + 72
COLUMN, STRIP = (44, 40), (110, 6)
everywhere = pytest.mark.parametrize("size", [COLUMN, STRIP])


def drawn(view="speaking", size=COLUMN, environ=MONO, **given):
    return without_escapes(Rail(environ, settings_of(**given)).still(VIEWS[view], NOW, *size))


def heard(**given):
    reader = Reader(settings_of(**given))
    return "\n".join(line for view in VIEWS.values() for line in reader.lines(view))


def a_minute(**given):
    """Each paint after the first, with its time."""
    rail, now, paints = Rail(MONO, settings_of(**given)), NOW, []
    rail.paint(VIEWS["running"], now, *COLUMN)
    while (now := rail.next_paint(now)) < NOW + 60:
        paints.append((now, rail.paint(VIEWS["running"], now, *COLUMN)))
    return paints


@everywhere
@pytest.mark.parametrize(
    "key", ["profile", "life_title", "life_message", "life_soul_narration", "life_soul_persona_name"]
)
def test_the_users_words_are_shown(key, size):
    assert "Juniper" in drawn(size=size, **{key: "Juniper"})


def test_the_users_words_give_way():
    assert "default" not in drawn()
    assert "Juniper" not in drawn(life_soul_persona_name="Juniper", life_title="Deploy")
    assert "Juniper" not in drawn("approval", life_message="Juniper")
    assert "deletes files" in drawn("approval", (44, 3), life_soul_narration="Juniper")


def test_the_reader_uses_the_name_and_reads_the_note_once():
    assert "Juniper says: Same" in heard(life_soul_persona_name="Juniper")
    assert heard(life_soul_narration="Ship it").count("Your note: Ship it.") == 1


@pytest.mark.parametrize(
    ("language", "state", "sentence"),
    [("zh", "需要你", "gemini 正在工作。"), ("ja", "要対応", "gemini は作業中です。")],
)
def test_language(language, state, sentence):
    assert state in drawn("approval", ui_language=language)
    assert sentence in heard(ui_language=language)


@everywhere
def test_the_heartbeat_can_be_hidden(size):
    assert "bpm" in drawn(size=size)
    assert not {"♥", "▇"} & set(hidden := drawn(size=size, mood_showHeartbeat=False))
    assert "bpm" not in hidden
    assert "delighted" in hidden


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ({}, {"avatar", "mood", "signals", "panel", "speech"}),
        ({"life_soul_mode": "minimal"}, {"mood", "panel", "speech"}),
        ({"life_soul_mode": "transparent"}, {"mood", "numbers", "signals", "panel"}),
        ({"mood_showFigures": True}, {"avatar", "mood", "numbers", "signals", "panel", "speech"}),
        ({"life_soul_enabled": False}, {"signals"}),
    ],
)
@pytest.mark.parametrize("size", [(34, 28), STRIP])
def test_what_each_mode_shows(given, shown, size):
    text, dominance = drawn(size=size, **given), f"{VIEWS['speaking'].frame.mood.dominance:.2f}"
    marks = {
        "avatar": "\\",
        "mood": "delighted",
        "numbers": dominance,
        "signals": "finished in",
        "panel": "Soul Says",
        "speech": "Tuesday",
    }
    assert {part for part, mark in marks.items() if mark in text} == shown
    assert "READY" in text
    assert ("Tuesday" in heard(**given)) == ("speech" in shown)


@pytest.mark.parametrize("fps", [1, 2, 4, 12])
def test_max_fps(fps):
    times = [now for now, _ in a_minute(life_maxFps=fps)]
    assert min(b - a for a, b in pairwise(times)) > 0.999 / fps
    assert len(times) > 60 * fps * 0.6


def test_with_less_motion_only_the_times_change_and_seldom():
    paints = a_minute(accessibility_reduceMotion=True)
    assert len(paints) == 6
    assert set(without_escapes("".join(text for _, text in paints))) <= set("0123456789smnow─ ")
    assert any(text for _, text in paints)


def test_a_new_look_is_painted_whole_and_the_same_one_is_not():
    rail, view = Rail(MONO), VIEWS["ready"]
    rail.paint(view, NOW, *COLUMN)
    rail.restyle(settings_of(), None)
    assert rail.paint(view, NOW, *COLUMN) == ""
    rail.restyle(settings_of(ui_language="ja"), None)
    assert "待機中" in rail.paint(view, NOW, *COLUMN)


@pytest.mark.parametrize(
    ("environ", "is_ascii"),
    [
        ({"LC_ALL": "C", "LANG": "en_US.UTF-8"}, True),
        ({"LANG": "de_DE.ISO-8859-1"}, True),
        ({"TERM": "linux", "LANG": "en_US.UTF-8"}, True),
        ({"LC_ALL": "", "LANG": "ja_JP.utf8"}, False),
        ({}, False),
    ],
)
def test_ascii_has_a_stand_in_for_every_mark_and_speaks_english(environ, is_ascii):
    for theme, view in zip(
        ("moon-white-flow", "neon-vein", "dawn-glass"), ("approval", "speaking", "running"), strict=True
    ):
        text = drawn(view, environ=environ | MONO, ui_language="ja", theme_name=theme)
        assert (text.isascii(), "Soul Says" in text) == (is_ascii, is_ascii)
        assert "?" not in text
    for view in verdicts().values() if is_ascii else ():
        in_ascii, in_full = (Rail(one | MONO).still(view, NOW, *COLUMN) for one in (environ, {}))
        assert in_ascii.count("?") == in_full.count("?")


def test_a_still_view_says_only_what_it_was_given():
    frame = still_view(settings_of(), state_named(" Reasoning"), NOW).frame
    assert (frame.host.state, frame.expression.emotion, frame.says) == (State.WORKING, Emotion.THINKING, None)
    frame = still_view(settings_of(life_soul_reply="Hello"), state_named("idle"), NOW).frame
    assert (frame.says.main, frame.says.source, frame.expression.emotion) == ("Hello", "user", Emotion.SPEAKING)
    with pytest.raises(TermvisError, match="no state 'busy'; give one of starting, idle"):
        state_named("busy")
