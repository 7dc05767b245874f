"""Trying an image as the avatar. The picture comes from the rail's own `Avatar`, so the two cannot differ."""

import re
import select
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, get_args

from termvis.config.settings import Fit, Life, Settings
from termvis.data.text import printable
from termvis.render.avatar import pet
from termvis.render.pictures.sources import MANIFEST, avatar_box, avatar_files
from termvis.render.rail.look import Look
from termvis.render.rail.rhythm import Moment
from termvis.render.terminal.cells import Line, blank, fit, wrap
from termvis.render.terminal.screen import Screen, printed
from termvis.render.terminal.tty import Terminal
from termvis.soul_bios.frame import Emotion

T = TypeVar("T")

_DOWN, _ACROSS = ("top", "mid", "bottom"), ("left", "mid", "right")
ALIGNMENTS = [f"{down},{across}" for down in _DOWN for across in _ACROSS]
_SCALES = (0.25, 0.5, 0.65, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 4.0)
_ARROWS = {"A": (-1, 0), "B": (1, 0), "C": (0, 1), "D": (0, -1)}
_RESIZES = {"w": (-2, 0), "W": (2, 0), "h": (0, -1), "H": (0, 1)}
#: A terminal's reports arrive among the keys, and count as one each.
_KEY = re.compile(r"\x1b\][^\a\x1b]*(?:\a|\x1b\\)?|\x1b[\[O][0-?]*[@-~]|.", re.DOTALL)
_LEGEND_COLS = 30


class Preview:
    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        self._settings, self._life, self._environ = settings, settings.life, environ
        self.look = Look(environ, settings)
        self._look_of: tuple[Life, str | None] = (self._life, None)
        #: When to draw again, if the picture moves.
        self.frame_s: float | None = None
        files = avatar_files(self._life.avatar or "")
        self._emotions, self._emotion = list(pet.DISTINCT if MANIFEST in files else files), str(Emotion.IDLE)

    @property
    def choice(self) -> dict[str, Any]:
        """By the keys of the configuration."""
        life = self._life
        return {
            "life.avatar": life.avatar,
            "life.avatarWidth": life.avatar_width,
            "life.avatarHeight": life.avatar_height,
            "life.avatarFit": life.avatar_fit,
            "life.avatarAlign": life.avatar_align,
            "life.avatarScale": life.avatar_scale,
        }

    def press(self, key: str) -> None:
        life = self._life
        if key == "f":
            self._life = replace(life, avatar_fit=_after(life.avatar_fit, get_args(Fit)))
        elif key == "e":
            self._emotion = _after(self._emotion, self._emotions)
        elif key.startswith(("\x1b[", "\x1bO")) and key[-1] in _ARROWS:
            moves = zip(life.avatar_align.split(","), (_DOWN, _ACROSS), _ARROWS[key[-1]], strict=True)
            align = ",".join(names[_within(names.index(name) + step, 0, 2)] for name, names, step in moves)
            self._life = replace(life, avatar_align=align)
        elif key in ("+", "=", "-"):
            now = 1.0 if life.avatar_scale == "max" else life.avatar_scale
            smaller, larger = [it for it in _SCALES if it < now], [it for it in _SCALES if it > now]
            scale = max(smaller, default=now) if key == "-" else min(larger, default=now)
            self._life = replace(life, avatar_scale="max" if scale == 1 else scale)
        elif key in _RESIZES:
            cols, rows = (side + step for side, step in zip(avatar_box(life), _RESIZES[key], strict=True))
            self._life = replace(life, avatar_width=_within(cols, 4, 200), avatar_height=_within(rows, 2, 100))

    def printed(self) -> tuple[str, str]:
        """The picture, and what there is to say of it."""
        lines, note = self._picture(*avatar_box(self._life))
        return "\n".join(printed(self.look.finish(line)) for line in lines), note

    def screen(self, cols: int, rows: int, background: str | None, now: float = 0.0) -> list[Line]:
        """The picture in its box, with the keys beside it if there is room, and else under it."""
        if self._look_of != (self._life, background):
            self._look_of = self._life, background
            self.look = Look(self._environ, replace(self._settings, life=self._life), background)
        legend = self._legend()
        is_wide = cols >= min(avatar_box(self._life).cols, self._life.layout.max_rail_width) + 6 + _LEGEND_COLS
        picture, note = self._picture(cols - 4, rows - 4 - (0 if is_wide else len(legend) + 1), now)
        width = len(picture[0]) if picture else 0
        edge, rule = self._ink("│", "border"), "─" * width
        box = [self._ink(f"╭{rule}╮", "border"), *(edge + line + edge for line in picture)]
        box = [*box, self._ink(f"╰{rule}╯", "border")] if picture else []
        if is_wide:
            height = max(len(box), len(legend) + 1)
            left, right = _padded(box, width + 4, height), _padded([(), *legend], _LEGEND_COLS, height)
            lines = [one + other for one, other in zip(left, right, strict=True)]
        else:
            lines = [*box, *legend]
        return _padded([blank(1) + line for line in [*lines, *wrap(self._ink(note, "warn"), cols - 2, 3)]], cols, rows)

    def _picture(self, cols: int, rows: int, now: float = 0.0) -> tuple[list[Line], str]:
        avatar = self.look.avatar
        widest, box = self._life.layout.max_rail_width, avatar_box(self._life)
        while size := next((it for it in avatar.sizes if it.cols <= min(cols, widest) and it.rows <= rows), None):
            drawn = avatar.rows(Emotion(self._emotion), size, size.cols)
            lines = [row(Moment(now)) if callable(row) else row for row in drawn]
            self.frame_s = 1 / self._life.max_fps if any(map(callable, drawn)) else None
            if not avatar.is_rendering:
                break
            avatar.wait()
        else:
            return [], "There is no room here for the picture."
        if fault := avatar.fault or ("" if avatar.watches_files else "render.backend is disabled"):
            return lines, f"The rail will show its own character: {printable(fault)}."
        why = "life.layout.maxRailWidth allows" if box.cols > widest else "this terminal has room for"
        return lines, "" if size == box else f"Shown at {size.cols}×{size.rows}, which is all that {why}."

    def _legend(self) -> list[Line]:
        life, box = self._life, avatar_box(self._life)
        scale = "max" if life.avatar_scale == "max" else f"{life.avatar_scale:g}"
        entries = [
            ("f", "fit", life.avatar_fit),
            ("arrows", "align", life.avatar_align),
            ("- +", "scale", scale),
            ("w W", "width", str(box.cols)),
            ("h H", "height", str(box.rows)),
            *([("e", "emotion", self._emotion)] if len(self._emotions) > 1 else []),
            ("Enter", "save", ""),
            ("q Esc", "leave", ""),
        ]
        return [
            self._ink(f"{keys:8}", "accent bold") + self._ink(f"{name:9}", "muted") + self._ink(value, "text")
            for keys, name, value in entries
        ]

    def _ink(self, text: str, style: str) -> Line:
        return self.look.styles.ink(text, style)


def choose(preview: Preview) -> bool:
    """Takes keys until the user leaves, and says whether they chose to save."""
    with Terminal() as terminal, suppress(EOFError):
        look, screen = preview.look, Screen(preview.look.finish)
        while True:
            lines = preview.screen(*terminal.size, terminal.background, time.monotonic())
            if look is not preview.look:
                look, screen = preview.look, Screen(preview.look.finish)
            terminal.write(screen.show(lines))
            if select.select(terminal.fds, [], [], preview.frame_s)[0]:
                screen.forget()  # a resize or a resume may have spoilt it
            for key in _KEY.findall(terminal.events()[0]):
                if key in ("\r", "\n", "q", "\x1b"):
                    return key in "\r\n"
                preview.press(key)
    return False


def _after(current: T, choices: Sequence[T]) -> T:
    return choices[(choices.index(current) + 1) % len(choices)]


def _within(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


def _padded(lines: Sequence[Line], cols: int, rows: int) -> list[Line]:
    return [fit(line, cols) for line in [*lines, *[()] * rows][:rows]]
