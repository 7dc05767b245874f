"""The avatar, as the rail sees it: cells from a cache file, which a short-lived child process fills.

chafa and Pillow would double the rail's memory, and chafa leaks, so the rail never imports them.
"""

import json
import os
import time
from collections.abc import Callable
from zlib import crc32

from termvis import __version__
from termvis.config.settings import Life, Settings
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.avatar import text_art
from termvis.render.avatar.cache import UNREADABLE, Job, Sheet
from termvis.render.avatar.poses import SIZES, Pose, Size, poses
from termvis.render.pictures.sources import Framing, ImageError, avatar_box, avatar_files, stamp
from termvis.render.rail.rhythm import Moment
from termvis.render.rail.widgets import Row
from termvis.render.terminal.cells import Line, blank, centre
from termvis.render.terminal.colors import Depth
from termvis.render.terminal.themes import Styles
from termvis.soul_bios.frame import Emotion
from termvis.system import paths

DEFAULT_CHARACTER = "quiet-oracle"
#: How often the user's files are looked at.
CHECK_EVERY_S = 1.0
_FEWEST_ROWS = 3


class Avatar:
    """The user's image; failing that, the built-in character; failing that, its text art."""

    def __init__(self, settings: Settings, depth: Depth, styles: Styles) -> None:
        archetype = settings.life.soul.persona.archetype
        self._character = DEFAULT_CHARACTER if archetype == "custom" else archetype
        self._settings, self._depth, self._styles = settings, depth, styles
        self._can_render = settings.render.backend != "disabled"
        self._image = settings.life.avatar if self._can_render else None
        self._sheet: Sheet | None = None
        self._job: Job | None = None
        self._shown: tuple[tuple[object, ...], list[Row]] = ((), [])
        #: The user's files and their stamps by emotion, or why there are none.
        self._files: dict[str, tuple[str, list[int]]] | str = {}
        # What has failed is not tried again until those files change.
        self._image_fault, self._character_fault, self._next_check = "", "", 0.0
        self._files_changed()

    @property
    def fault(self) -> str:
        """Why the picture is not the one that the settings ask for."""
        return self._image_fault or self._character_fault

    @property
    def sizes(self) -> tuple[Size, ...]:
        """The largest first."""
        life = self._settings.life
        if self._shows_image:
            return _shrinking(avatar_box(life))
        return tuple(size for size in (SIZES if self._shows_character else text_art.SIZES) if _allows(life, size))

    @property
    def is_rendering(self) -> bool:
        return self._job is not None

    @property
    def watches_files(self) -> bool:
        """Whether `poll` should be called every CHECK_EVERY_S, even while nothing moves."""
        return self._image is not None

    def rows(self, emotion: Emotion, size: Size, width: int) -> list[Row]:
        """The avatar, centred in `width` cells. The rows are blank until it has been rendered."""
        draw = self._source(size)
        if not draw:
            return [blank(width)] * size.rows
        if self._shown[0] != (key := (emotion, size, width, self._sheet)):
            pictures = [[centre(line, width) for line in draw(pose)] for pose in poses(emotion)]
            self._shown = key, [_animated(lines) for lines in zip(*pictures, strict=True)]
        return self._shown[1]

    def poll(self) -> bool:
        """Whether a render has just ended, or the user's files have changed."""
        if self._files_changed():
            return True
        if not self._job or (fault := self._job.outcome()) is None:
            return False
        job, self._job = self._job, None
        try:
            self._sheet = None if fault else Sheet(job.path, job.size)
        except UNREADABLE as error:
            fault = str(error)
        if fault:
            self._fail(fault)
        return True

    def wait(self) -> None:
        while self._job and not self.poll():
            self._job.wait()

    @property
    def _shows_image(self) -> bool:
        return bool(self._image) and not self._image_fault

    @property
    def _shows_character(self) -> bool:
        return self._can_render and self._depth > 1 and not self._character_fault

    def _files_changed(self) -> bool:
        if not self._image or time.monotonic() < self._next_check:
            return False
        known, self._next_check = self._files, time.monotonic() + CHECK_EVERY_S
        try:
            self._files = {emotion: (path, stamp(path)) for emotion, path in avatar_files(self._image).items()}
        except ImageError as error:
            self._files = error.brief
        if self._files == known:
            return False
        self._sheet, self._job, self._image_fault = None, None, self._files if isinstance(self._files, str) else ""
        return True

    def _fail(self, fault: str) -> None:
        self._sheet = None
        if self._shows_image:
            self._image_fault = fault
        else:
            self._character_fault = fault

    def _source(self, size: Size) -> Callable[[Pose], list[Line]] | None:
        if self._shows_image or self._shows_character:
            try:
                return self._fetch(size)
            except (OSError, TermvisError) as error:  # there is no cache, or no child, for the character either
                self._sheet, self._image, self._character_fault = None, None, str(error)
        if any(art.cols <= size.cols and art.rows <= size.rows for art in text_art.SIZES):
            return lambda pose: text_art.draw(pose, size, self._styles, self._character)
        return None

    def _fetch(self, size: Size) -> Callable[[Pose], list[Line]] | None:
        if not (self._sheet and self._sheet.size == size):
            order = json.dumps(self._order(size))
            name = f"{crc32(order.encode()):08x}-{size.cols}x{size.rows}-{self._depth}.json"
            path = os.path.join(paths.cache_dir(), "avatars", name)
            try:
                self._sheet = Sheet(path, size)
            except UNREADABLE:  # missing or damaged
                self._job = self._job or Job(order, size, path)
                return None
        return self._sheet.draw

    def _order(self, size: Size) -> wire.Json:
        """All that the picture depends on, for the worker."""
        settings = self._settings
        order = {"version": __version__, "size": size, "depth": self._depth, "render": wire.encode(settings.render)}
        if self._shows_image:
            on_light = settings.theme.background == "light"
            return order | {"files": self._files, "framing": Framing.of(settings.life), "onLight": on_light}
        artwork = os.path.join(os.path.dirname(__file__), "characters", f"{self._character}.toml")
        return order | {"artwork": artwork, "stamp": stamp(artwork)}


def _allows(life: Life, size: Size) -> bool:
    return size.cols <= (life.avatar_width or size.cols) and size.rows <= (life.avatar_height or size.rows)


def _shrinking(box: Size) -> tuple[Size, ...]:
    """The box, then smaller ones of its shape."""
    steps = max(box.cols // 2, box.rows)
    sizes = (Size(box.cols * step // steps, -(-box.rows * step // steps)) for step in range(steps, 0, -1))
    return tuple(size for size in sizes if size.cols >= 4 and size.rows >= min(box.rows, _FEWEST_ROWS))


def _animated(lines: tuple[Line, ...]) -> Row:
    """One row of the four poses. Equal lines become one object, which the screen skips at a glance."""
    lines = tuple(lines[lines.index(line)] for line in lines)

    def row(moment: Moment) -> Line:
        return lines[2 * moment.inhaling + moment.blinking]

    return lines[0] if all(line is lines[0] for line in lines) else row
