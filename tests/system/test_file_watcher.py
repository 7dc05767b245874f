import asyncio
import threading

from watchdog import events

from termvis.system.file_watcher import SETTLE_S, FileWatcher


class AsOnMacOs(FileWatcher):
    """watchdog's FSEvents emitter drops what happens to a folder inside the watched one."""

    def dispatch(self, event):
        if not isinstance(event, events.DirCreatedEvent):
            super().dispatch(event)


def test_a_new_folder_on_the_way_is_noticed_and_no_other_change(tmp_path):
    async def follow():
        changed = asyncio.Event()
        follower = AsOnMacOs(changed.set)
        try:
            follower.follow([str(tmp_path / "termvis/config.json")])
            (tmp_path / "other.txt").write_text("x")
            await asyncio.sleep(SETTLE_S * 10)
            assert not changed.is_set()
            (tmp_path / "termvis").mkdir()
            await asyncio.wait_for(changed.wait(), 10)
        finally:
            follower.stop()

    asyncio.run(follow())


def test_watchers_of_one_folder_share_its_threads_and_stop_one_by_one(tmp_path):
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
