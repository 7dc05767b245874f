import asyncio
import os
import sys
import threading
from importlib import import_module

import pytest

from termvis.system.file_watcher.base import SETTLE_S


@pytest.fixture
def following(system, tmp_path):
    """Runs a test with `notices`, which makes a change and says whether the watcher called back."""

    def run(paths, test):
        async def main():
            changed = asyncio.Event()
            watcher = import_module(f"termvis.system.file_watcher.{system}").FileWatcher(changed.set)

            async def notices(change, expected=True):
                await asyncio.sleep(SETTLE_S * 3)
                watcher.follow([str(tmp_path / path) for path in paths])
                await asyncio.sleep(0)
                changed.clear()
                change()
                await asyncio.wait([asyncio.create_task(changed.wait())], timeout=10 if expected else SETTLE_S * 10)
                assert changed.is_set() == expected

            try:
                await test(notices)
            finally:
                watcher.stop()

        asyncio.run(main())

    return run


def test_a_file_is_followed_from_before_its_folder_is_there_and_however_it_is_saved(following, tmp_path):
    path, draft = tmp_path / "Application Support/config.json", tmp_path / "draft"

    async def test(notices):
        await notices(lambda: (path.parent.mkdir(), path.write_text("1")))
        await notices(lambda: path.write_text("22"))
        await notices(lambda: (draft.write_text("333"), draft.replace(path)))
        await notices(lambda: path.write_text("4444"))
        await notices(path.unlink)
        await notices(lambda: path.write_text("5"))

    following([path], test)


def test_a_log_that_is_never_closed_is_followed(following, tmp_path):
    async def test(notices):
        with open(tmp_path / "log", "wb", buffering=0) as log:
            for _ in range(3):
                await notices(lambda: log.write(b"more\n"))

    following(["log"], test)


def test_the_files_of_a_followed_folder_are_followed(following, tmp_path):
    (tmp_path / "events").mkdir()
    os.mkfifo(tmp_path / "events/pipe")

    async def test(notices):
        await notices(lambda: (tmp_path / "events/a").write_text("1"))
        await notices(lambda: (tmp_path / "events/a").write_text("22"))

    following(["events"], test)


def test_a_link_is_followed_to_its_file(following, tmp_path):
    (tmp_path / "dotfiles").mkdir()
    (tmp_path / "config").symlink_to("dotfiles/config")

    async def test(notices):
        await notices(lambda: (tmp_path / "dotfiles/config").write_text("1"))
        await notices(lambda: (tmp_path / "dotfiles/config").write_text("22"))

    following(["config"], test)


def test_nothing_else_in_the_folder_or_below_it_is_noticed(following, tmp_path):
    (tmp_path / "src").mkdir()

    async def test(notices):
        await notices(lambda: (tmp_path / "other.txt").write_text("x"), expected=False)
        await notices(lambda: (tmp_path / "src/config.json").write_text("x"), expected=False)

    following(["config.json", "missing/config.json"], test)


@pytest.mark.parametrize("system", ["macos"], indirect=True)
def test_on_macos_work_below_a_folder_wakes_nothing_and_no_descriptor_is_kept(following, tmp_path, monkeypatch):
    from termvis.system.file_watcher import macos

    (tmp_path / "src").mkdir()
    for number in range(300):
        (tmp_path / str(number)).touch()
    wakes, before = [], len(os.listdir("/dev/fd"))
    monkeypatch.setattr(macos.FileWatcher, "_settle", wakes.append)

    async def test(notices):
        await notices(lambda: [(tmp_path / f"src/{n}").touch() for n in range(100)], expected=False)
        await notices(lambda: (tmp_path / "7").write_text("x"), expected=False)
        assert not wakes and len(os.listdir("/dev/fd")) < before + 10

    following(["config.json"], test)
    assert len(os.listdir("/dev/fd")) <= before


@pytest.mark.skipif(sys.platform != "linux", reason="it needs inotify")
def test_on_linux_watchers_of_one_folder_share_its_threads_and_stop_one_by_one(tmp_path):
    from termvis.system.file_watcher.linux import FileWatcher

    async def follow():
        changed = asyncio.Event()
        first, second = FileWatcher(changed.clear), FileWatcher(changed.set)
        first.follow([str(tmp_path / "one")])
        threads = set(threading.enumerate())
        second.follow([str(tmp_path / "two")])
        assert set(threading.enumerate()) <= threads
        first.stop()
        (tmp_path / "two").write_text("x")
        await asyncio.wait_for(changed.wait(), 10)
        second.stop()
        assert not threads <= set(threading.enumerate())

    asyncio.run(follow())
