"""Lines appended to `soul-events/SESSION.jsonl`, for scripts and sandboxes that cannot reach the socket."""

import asyncio
import fcntl
import json
import logging
import os
import re
import stat
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, BinaryIO
from zlib import crc32

from termvis.data import untrusted
from termvis.data.text import excerpt
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.panes import options
from termvis.panes.tmux import Tmux, TmuxError
from termvis.sidecar import servers
from termvis.sidecar.api.operations.sessions import Sessions
from termvis.sidecar.api.rpc import MAX_LINE
from termvis.system import files, paths
from termvis.system.file_watcher import FileWatcher

CURSOR_VERSION = 1
#: With several sidecars, the one that has the session gets this long to take its lines.
OWNER_FIRST_S = 0.25
#: What was written longer ago than this, with no sidecar running, is no news.
STALE_S = 300.0
_MARK_BYTES = 256

log = logging.getLogger(__name__)


def folder() -> str:
    path = os.path.join(paths.state_dir(), "soul-events")
    os.makedirs(os.path.join(path, ".cursors"), mode=0o700, exist_ok=True)
    return path


class EventFiles:
    def __init__(self, sessions: Sessions, call: Callable[[str, Json], Awaitable[Any]]) -> None:
        self._sessions, self._souls, self._call = sessions, sessions.souls, call
        self._changed = asyncio.Event()
        self._seen: dict[str, tuple[int, int, int]] = {}

    async def run(self) -> None:
        follower = FileWatcher(self._changed.set)
        try:
            while True:
                self._changed.clear()
                try:
                    follower.follow([folder()])
                    await self._take_all()
                except OSError as error:
                    log.warning("cannot follow the event files: %s", error)
                await self._changed.wait()
        finally:
            follower.stop()

    async def _take_all(self) -> None:
        before, self._seen = self._seen, await asyncio.to_thread(_stamps)
        changed = [session for session, stamp in self._seen.items() if before.get(session) != stamp]
        for session in sorted(changed, key=lambda session: not self._is_ours(session)):
            if not self._is_ours(session):
                if session.startswith("%"):
                    continue  # a pane of another server's
                await asyncio.sleep(
                    max(0.0, min(OWNER_FIRST_S, self._seen[session][2] / 1e9 + OWNER_FIRST_S - self._souls.clock()))
                )
            is_ambiguous = await self._is_ambiguous(session)
            while (lines := await asyncio.to_thread(take_lines, session, self._souls.clock())) is not None:
                for line in () if is_ambiguous else filter(bytes.strip, lines):
                    await self._take(session, line)

    async def _is_ambiguous(self, session: str) -> bool:
        """Whether it is a bare pane id, and another server has a host in a pane of that id too."""
        tmux, is_news = self._sessions.tmux, self._souls.clock() - self._seen[session][2] / 1e9 <= STALE_S
        if not (tmux and is_news and re.fullmatch(r"%\d+", session)):
            return False
        if is_shared := await asyncio.to_thread(_is_watched_elsewhere, session, tmux):
            own = f"{session}@{tmux.pid}.jsonl"
            self._complain(session, f"write to soul-events/{own}: another tmux server has a {session} too")
        return is_shared

    def _is_ours(self, session: str) -> bool:
        souls = self._souls.by_id
        return self._sessions.plain(session) in souls or any(
            soul.settings.life.soul.session == session for soul in souls.values()
        )

    async def _take(self, session: str, line: bytes) -> None:
        try:
            if len(line) > MAX_LINE:
                raise TermvisError("the line is longer than the limit of 1 MiB")
            if not isinstance(row := untrusted.parse_json(line, "the line"), dict):
                raise TermvisError("a line is one JSON object")
            if "kind" in row:
                await self._call("signal.ingest", {"sessionId": session, "events": [row]})
            elif row.get("type") != "soul.session":
                method = "soul.configure" if row.get("type") == "soul.config" else "soul.event"
                await self._call(method, row | {"sessionId": session, "cwd": None})
        except TermvisError as error:
            self._complain(session, f"skipped a line of soul-events/{excerpt(session)}.jsonl: {error}")
        await asyncio.sleep(0)

    def _complain(self, session: str, complaint: str) -> None:
        log.warning("%s", complaint)
        for soul in self._souls.by_id.values():
            if self._sessions.plain(session) in (soul.engine.session_id, soul.settings.life.soul.session):
                self._souls.complain(soul, complaint)


def _is_watched_elsewhere(pane: str, own: Tmux) -> bool:
    for other in servers.running(but=own):
        with suppress(TmuxError):  # it has no such pane, or has just gone
            if other.run(["show-options", "-pqv", "-t", pane, options.HOST]).strip():
                return True
    return False


def take_lines(session: str, now: float) -> list[bytes] | None:
    """The next whole lines, which no sidecar will be given again. None if there are none."""
    path, cursor_path = os.path.join(folder(), f"{session}.jsonl"), os.path.join(folder(), ".cursors", session)
    try:
        with open(cursor_path, "a+", opener=files.private) as kept, open(path, "rb") as file:
            fcntl.flock(kept, fcntl.LOCK_EX)
            kept.seek(0)
            cursor, found = json.loads(kept.read() or "{}"), os.fstat(file.fileno())
            at = cursor.get("offset", 0)
            # The file may have been emptied or replaced since.
            at, mid_line = (at, cursor.get("midLine")) if cursor.get("mark") == _mark(file, at) else (0, False)
            file.seek(at)
            data = file.read(MAX_LINE + 1)
            taken = data[: data.rfind(b"\n") + 1] or (data if len(data) > MAX_LINE else b"")
            if not taken:
                return None
            end, still_mid_line = at + len(taken), not taken.endswith(b"\n")
            kept.truncate(0)
            json.dump(
                {"version": CURSOR_VERSION, "offset": end, "mark": _mark(file, end), "midLine": still_mid_line}, kept
            )
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, AttributeError):
        log.warning("%s is damaged; delete it", cursor_path)
        return None
    return [] if now - found.st_mtime > STALE_S else taken.split(b"\n")[bool(mid_line) :]


def _mark(file: BinaryIO, offset: int) -> int:
    start = max(0, offset - _MARK_BYTES)
    return crc32(os.pread(file.fileno(), offset - start, start))


def _stamps() -> dict[str, tuple[int, int, int]]:
    found = {entry.name: entry.stat(follow_symlinks=False) for entry in os.scandir(folder())}
    return {
        name.removesuffix(".jsonl"): (it.st_ino, it.st_size, it.st_mtime_ns)
        for name, it in found.items()
        if name.endswith(".jsonl") and not name.startswith(".") and stat.S_ISREG(it.st_mode)
    }
