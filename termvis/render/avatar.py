"""The avatar, as the rail sees it: cells from a cache file, which a short-lived child process fills.

chafa and Pillow would double the rail's memory, and chafa leaks, so the rail never imports them.
"""

import json
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from zlib import crc32

from termvis import __version__, paths
from termvis.config.settings import Settings
from termvis.errors import TermvisError
from termvis.render import text_art
from termvis.render.cells import Cell, Line, blank, centre
from termvis.render.colors import Depth
from termvis.render.poses import SIZES, Pose, Size, poses
from termvis.render.rhythm import Moment
from termvis.render.themes import Styles
from termvis.render.widgets import Row
from termvis.soul_bios.frame import Emotion

DEFAULT_CHARACTER = "quiet-oracle"
RENDER_LIMIT_S = 30.0
_WORKER = "termvis.render.avatar_worker"
_NICENESS = 10


class Avatar:
    def __init__(self, settings: Settings, depth: Depth, styles: Styles) -> None:
        archetype = settings.life.soul.persona.archetype
        character = DEFAULT_CHARACTER if archetype == "custom" else archetype
        self._artwork = os.path.join(os.path.dirname(__file__), "characters", f"{character}.toml")
        self._depth, self._styles = depth, styles
        self._sheet: _Sheet | None = None
        self._job: _Job | None = None
        self._shown: tuple[tuple[object, ...], list[Row]] = ((), [])
        #: Why there is text art in place of the picture. After one failure, no render is tried again.
        self.fault = ""

    @property
    def sizes(self) -> tuple[Size, ...]:
        return text_art.SIZES if self._depth == 1 else SIZES

    @property
    def is_rendering(self) -> bool:
        return self._job is not None

    def rows(self, emotion: Emotion, size: Size, width: int) -> list[Row]:
        """The avatar, centred in `width` cells. The rows are blank until it has been rendered."""
        draw = self._source(size)
        if not draw:
            return [blank(width)] * size.rows
        if self._shown[0] != (key := (emotion, size, width, self.fault)):
            pictures = [[centre(line, width) for line in draw(pose)] for pose in poses(emotion)]
            self._shown = key, [_animated(lines) for lines in zip(*pictures, strict=True)]
        return self._shown[1]

    def poll(self) -> bool:
        """Whether a render has just ended."""
        if not self._job or (fault := self._job.outcome()) is None:
            return False
        job, self._job, self.fault = self._job, None, fault
        if not fault:
            try:
                self._sheet = _Sheet(job.path, job.size)
            except _UNREADABLE as error:
                self.fault = str(error)
        return True

    def wait(self) -> None:
        while self._job and not self.poll():
            self._job.wait()

    def _source(self, size: Size) -> Callable[[Pose], list[Line]] | None:
        if self._depth > 1 and not self.fault and not (self._sheet and self._sheet.size == size):
            try:
                self._fetch(size)
            except (OSError, TermvisError) as error:
                self.fault = str(error)
        if self._depth == 1 or self.fault:
            return lambda pose: text_art.draw(pose, size, self._styles)
        return self._sheet.draw if self._sheet and self._sheet.size == size else None

    def _fetch(self, size: Size) -> None:
        with open(self._artwork, "rb") as artwork:
            version = crc32(artwork.read() + __version__.encode())
        name = f"{version:08x}-{size.cols}x{size.rows}-{self._depth}.json"
        path = os.path.join(paths.cache_dir(), "avatars", name)
        try:
            self._sheet = _Sheet(path, size)
        except _UNREADABLE:  # missing or damaged
            self._job = self._job or _Job(self._artwork, size, self._depth, path)


def _animated(lines: tuple[Line, ...]) -> Row:
    """One row of the four poses. Equal lines become one object, which the screen skips at a glance."""
    lines = tuple(lines[lines.index(line)] for line in lines)

    def row(moment: Moment) -> Line:
        return lines[2 * moment.inhaling + moment.blinking]

    return lines[0] if all(line is lines[0] for line in lines) else row


_UNREADABLE = (OSError, ValueError, LookupError, TypeError)


class _Sheet:
    """A cache file: each pose as numbers of rows, and each row as a string whose code points number its cells."""

    def __init__(self, path: str, size: Size) -> None:
        with open(path, "rb") as file:
            data = json.load(file)
        self.size = size
        self._cells: list[Cell] = [(text, (fore, back, "")) for text, fore, back in data["cells"]]
        self._poses: dict[str, list[str]] = {
            pose.name: [data["rows"][row] for row in data["poses"][pose.name]]
            for emotion in Emotion
            for pose in poses(emotion)
        }

    def draw(self, pose: Pose) -> list[Line]:
        return [tuple([self._cells[ord(cell)] for cell in row]) for row in self._poses[pose.name]]


class _Job:
    """One render. Importing subprocess would cost the rail's first paint more than the spawn does."""

    def __init__(self, artwork: str, size: Size, depth: Depth, path: str) -> None:
        self.size, self.path = size, path
        self._deadline, self._said = time.monotonic() + RENDER_LIMIT_S, b""
        self._errors, errors = os.pipe()
        os.set_blocking(self._errors, False)
        command = [sys.executable, "-P", "-m", _WORKER, artwork, str(size.cols), str(size.rows), str(depth), path]
        files = [(os.POSIX_SPAWN_DUP2, errors, 1), (os.POSIX_SPAWN_DUP2, errors, 2)]
        try:
            self._pid = os.posix_spawn(sys.executable, command, os.environ, file_actions=files)
        except OSError:
            os.close(self._errors)
            raise
        finally:
            os.close(errors)
        os.setpriority(os.PRIO_PROCESS, self._pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))

    def wait(self) -> None:
        select.select([self._errors], [], [], max(0.0, self._deadline - time.monotonic()))

    def outcome(self) -> str | None:
        """None while it runs, then "" or why it failed."""
        late = False
        try:
            while chunk := os.read(self._errors, 65536):
                self._said = (self._said + chunk)[-1000:]
        except BlockingIOError:  # the pipe closes when the child ends
            if time.monotonic() < self._deadline:
                return None
            os.kill(self._pid, signal.SIGKILL)
            late = True
        os.close(self._errors)
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if late:
            return f"the render took over {RENDER_LIMIT_S:g} s"
        last_words = self._said.decode(errors="replace").strip().rpartition("\n")[2]
        return (last_words or f"the render ended with status {status}") if status else ""
