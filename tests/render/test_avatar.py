import os
import time

import pytest

from termvis.data.text import without_escapes
from termvis.render.avatar import cache as avatar_cache
from termvis.render.avatar import worker
from termvis.render.rail.rail import Rail
from termvis.soul_bios import Emotion
from tests.render.scenes import START, TRUECOLOR, feeling, story

VIEW = story()["ready"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "termvis" / "avatars"


@pytest.fixture
def children(monkeypatch):
    pids, spawn = [], os.posix_spawn
    monkeypatch.setattr(os, "posix_spawn", lambda *args, **options: pids.append(spawn(*args, **options)) or pids[-1])
    return pids


@pytest.fixture
def fake_module(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda name, source: (tmp_path / f"{name}.py").write_text(source)


def still(environ=TRUECOLOR):
    return Rail(environ).still(VIEW, START, 44, 40)


def assert_reaped(pid):
    with pytest.raises(ChildProcessError):
        os.waitpid(pid, os.WNOHANG)


def test_the_face_follows_the_frame(avatars):
    assert len({Rail(TRUECOLOR).still(feeling(VIEW, emotion), START, 30, 24) for emotion in Emotion}) == len(Emotion)


def test_the_avatar_arrives_in_its_reserved_place_and_is_rendered_once(cache, children):
    rail, deadline = Rail(TRUECOLOR), time.monotonic() + 30
    assert "▀" not in rail.paint(None, START, 44, 40)
    assert rail.next_paint(START)
    while not (arrival := rail.paint(None, START, 44, 40)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert set(without_escapes(arrival)) <= set("▀▄ ")
    assert rail.next_paint(START) is None
    assert "▀" in still()
    assert len(children) == 1
    assert_reaped(children[0])


def test_rails_that_render_at_once_leave_one_good_file(cache):
    rails = [Rail(TRUECOLOR) for _ in range(3)]
    for rail in rails:
        rail.paint(VIEW, START, 44, 40)
    assert {rail.still(VIEW, START, 44, 40) for rail in rails} == {still()}
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda _: b"", lambda it: it[:-9], lambda it: it[:200] + b"x" * 9 + it[209:]])
def test_a_damaged_file_is_rendered_again(cache, damage):
    good = still()
    path = next(cache.iterdir())
    path.write_bytes(damage(path.read_bytes()))
    assert still() == good


@pytest.mark.parametrize(("term", "absent"), [("xterm-256color", "8;2;"), ("xterm", "38;")])
def test_each_depth_has_its_own_colours(cache, term, absent):
    assert absent in still()
    drawn = still({"TERM": term})
    assert "▀" in drawn
    assert absent not in drawn


def test_the_cache_keeps_only_the_newest_files(tmp_path):
    for age in range(1, worker.FILES_KEPT + 5):
        (old := tmp_path / f"{age}.json").touch()
        os.utime(old, (1000 - age, 1000 - age))
    worker.store(b"", tmp_path / "0.json")
    assert sorted(int(path.stem) for path in tmp_path.iterdir()) == list(range(worker.FILES_KEPT))


def test_the_characters_need_neither_chafa_nor_pillow(cache, fake_module):
    with_them = still()
    next(cache.iterdir()).unlink()
    fake_module("chafa", "raise ImportError")
    fake_module("PIL", "raise ImportError")
    assert "▀" in with_them
    assert still() == with_them


@pytest.mark.parametrize(
    ("source", "reason"), [("raise OSError('no room')", "no room"), ("raise SystemExit(3)", "status 3")]
)
def test_a_failed_render_gives_text_art_and_the_reason_and_is_not_tried_again(
    cache, children, fake_module, source, reason
):
    fake_module("tomllib", source)
    rail = Rail(TRUECOLOR)
    for rows, eyes in {40: "(o) (o)", 24: "( o o )"}.items():
        drawn = " ".join(without_escapes(rail.still(VIEW, START, 44, rows)).split())
        assert eyes in drawn
        assert reason in drawn
    assert len(children) == 1


def test_a_render_that_hangs_is_ended(cache, children, fake_module, monkeypatch):
    fake_module("tomllib", "import time; time.sleep(60)")
    monkeypatch.setattr(avatar_cache, "RENDER_LIMIT_S", 0.2)
    assert "the render took over" in still()
    assert_reaped(children[0])


def test_a_cache_that_cannot_be_made_gives_text_art(cache, children):
    cache.parent.touch()
    assert "no picture" in still()
    assert not children


def test_no_colour_needs_no_render(cache, children):
    drawn = still({"TMUX": "x", "NO_COLOR": "1"})
    assert "(o)" in drawn
    assert "38;" not in drawn
    assert not children
