"""The avatar, as the rail sees it: cells from a cache file, which a short-lived child process fills.

chafa and Pillow would double the rail's memory, and chafa leaks, so the rail never imports them.
"""

import json
import os
import time
from zlib import crc32

from termvis import __version__
from termvis.config.settings import Life, Settings
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.avatar import signs, text_art
from termvis.render.avatar.cache import UNREADABLE, Job, Sheet
from termvis.render.avatar.clips import Clip
from termvis.render.avatar.poses import SIZES, Size, poses
from termvis.render.pictures.sources import MANIFEST, Framing, ImageError, avatar_box, avatar_files, stamp
from termvis.render.rail.widgets import Row
from termvis.render.terminal.cells import PLAIN, blank, centre
from termvis.render.terminal.colors import Depth
from termvis.render.terminal.themes import Styles
from termvis.soul_bios.frame import Emotion
from termvis.system import paths

DEFAULT_CHARACTER = "quiet-oracle"
#: How often the user's files are looked at.
CHECK_EVERY_S = 1.0
_FEWEST_ROWS = 3
_AT_WORK = (Emotion.THINKING, Emotion.FOCUSED)

_Files = dict[str, tuple[str, list[int]]]


class Avatar:
    """The user's image or pet; failing that, the built-in character; failing that, its text art."""

    def __init__(self, settings: Settings, depth: Depth, styles: Styles) -> None:
        archetype = settings.life.soul.persona.archetype
        self._character = DEFAULT_CHARACTER if archetype == "custom" else archetype
        self._settings, self._depth, self._styles = settings, depth, styles
        self._can_render = settings.render.backend != "disabled"
        self._image = settings.life.avatar if self._can_render else None
        self._sheet: Sheet | None = None
        self._job: Job | None = None
        self._shown: tuple[tuple[object, ...], list[Row]] = ((), [])
        #: The user's files and their stamps, or why there are none.
        self._files: _Files | str = {}
        self._listed: list[int] = []  # the stamp of their folder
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

    def width(self, size: Size) -> int:
        """With room for the sign, which a character holds within its size, and a picture beside it."""
        return size.cols + (1 + signs.largest(size.cols, size.rows) if self._shows_image else 0)

    def rows(self, emotion: Emotion, size: Size, width: int, is_working: bool = False) -> list[Row]:
        """The avatar, centred in `width` cells. The rows are blank until it has been rendered."""
        if not self._is_ready(size):
            return [blank(width)] * size.rows
        is_working = is_working or emotion in _AT_WORK
        if is_working and self._shows_pet and emotion not in signs.COLORS:
            emotion = Emotion.THINKING  # a pet has no moods, and one animation for work
        if self._shown[0] != (key := (emotion, size, width, is_working, self._sheet)):
            clip = self._clip(emotion, size, width)
            centred = [[centre(line, width) for line in picture] for picture in clip.pictures]
            self._shown = key, clip._replace(pictures=centred).rows(rests=not is_working)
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
    def _shows_pet(self) -> bool:
        return self._shows_image and MANIFEST in self._files

    @property
    def _shows_character(self) -> bool:
        return self._can_render and self._depth > 1 and not self._character_fault

    def _files_changed(self) -> bool:
        if not self._image or time.monotonic() < self._next_check:
            return False
        known, self._next_check = self._files, time.monotonic() + CHECK_EVERY_S
        try:
            # While neither the folder nor a known file has changed, there is no need to list it.
            listed, self._listed = self._listed, stamp(self._image)
            if listed == self._listed and _are_unchanged(known):
                return False
            self._files = {name: (path, stamp(path)) for name, path in avatar_files(self._image).items()}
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

    def _clip(self, emotion: Emotion, size: Size, width: int) -> Clip:
        if not self._sheet:
            return Clip([text_art.draw(pose, size, self._styles, self._character) for pose in poses(emotion)])
        clip = self._sheet.clip(emotion)
        return _beside_sign(clip, emotion, size, width, self._depth) if self._shows_image else clip

    def _is_ready(self, size: Size) -> bool:
        if self._shows_image or self._shows_character:
            try:
                return self._fetch(size)
            except (OSError, TermvisError) as error:  # there is no cache, or no child, for the character either
                self._sheet, self._image, self._character_fault = None, None, str(error)
        return any(art.cols <= size.cols and art.rows <= size.rows for art in text_art.SIZES)

    def _fetch(self, size: Size) -> bool:
        """Whether the sheet is there. If not, its render is under way."""
        if not (self._sheet and self._sheet.size == size):
            order = json.dumps(self._order(size))
            name = f"{crc32(order.encode()):08x}-{size.cols}x{size.rows}-{self._depth}.sheet"
            path = os.path.join(paths.cache_dir(), "avatars", name)
            try:
                self._sheet = Sheet(path, size)
            except UNREADABLE:  # missing or damaged
                self._job = self._job or Job(order, size, path)
                return False
        return True

    def _order(self, size: Size) -> wire.Json:
        """All that the picture depends on, for the worker."""
        settings = self._settings
        order = {"version": __version__, "size": size, "depth": self._depth}
        if self._shows_image:
            return order | {
                "files": self._files,
                "framing": Framing.of(settings.life),
                "render": wire.encode(settings.render),
                "onLight": settings.theme.background == "light",
                "fps": 0 if settings.accessibility.reduce_motion else settings.life.max_fps,
            }
        artwork = os.path.join(os.path.dirname(__file__), "characters", f"{self._character}.toml")
        return order | {"artwork": artwork, "stamp": stamp(artwork)}


def _are_unchanged(files: _Files | str) -> bool:
    return not isinstance(files, str) and all(stamp(path) == known for path, known in files.values())


def _allows(life: Life, size: Size) -> bool:
    return size.cols <= (life.avatar_width or size.cols) and size.rows <= (life.avatar_height or size.rows)


def _shrinking(box: Size) -> tuple[Size, ...]:
    """The box, then smaller ones of its shape."""
    steps = max(box.cols // 2, box.rows)
    sizes = (Size(box.cols * step // steps, -(-box.rows * step // steps)) for step in range(steps, 0, -1))
    return tuple(size for size in sizes if size.cols >= 4 and size.rows >= min(box.rows, _FEWEST_ROWS))


def _beside_sign(clip: Clip, emotion: Emotion, size: Size, width: int, depth: Depth) -> Clip:
    """The user's picture cannot hold a sign, so the largest one that has room stands to its right."""
    if emotion not in signs.COLORS or not (side := signs.largest(width - size.cols - 1, size.rows)):
        return clip
    sign = signs.in_one_color(emotion, side, PLAIN) if depth == 1 else signs.in_color(emotion, side, depth)
    sign += [blank(side)] * (size.rows - len(sign))
    pictures = [[line + blank(1) + part for line, part in zip(it, sign, strict=True)] for it in clip.pictures]
    return clip._replace(pictures=pictures)
