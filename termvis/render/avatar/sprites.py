"""A character's pixel art, put together from the layers in its file. `characters/README.md` gives the format."""

import tomllib
from pathlib import Path

from termvis.render.avatar import signs
from termvis.render.avatar.pixels import Drawing, Pixels, painted, side_by_side
from termvis.render.avatar.poses import STAGINGS, Pose, Size
from termvis.render.terminal.colors import Depth
from termvis.soul_bios.frame import Emotion


class Character:
    def __init__(self, path: Path) -> None:
        self._art = tomllib.loads(path.read_text(encoding="utf-8"))
        self._parts = {name: {Emotion.IDLE: tuple(text.split())} for name, text in self._art["parts"].items()}
        self._parts |= {name: _by_emotion(text) for name, text in self._art["expressions"].items()}

    def pixels(self, pose: Pose, size: Size, depth: Depth) -> Pixels:
        staging = STAGINGS[size]
        if pose.emotion not in signs.COLORS:
            return self._figure(pose, staging.drawing, staging.indent, depth)
        beckons = pose.emotion is Emotion.WAITING and not pose.inhaling
        sign = signs.pixels(pose.emotion, staging.sign, depth, size.cols - staging.sign, beckons)
        return self._figure(pose, staging.drawing, 0, depth) | sign

    def _figure(self, pose: Pose, drawing: str, indent: int, depth: Depth) -> Pixels:
        colors = self._art["basic_colors" if depth == 4 else "colors"]
        palette = colors["all"] | colors.get(pose.emotion, {}) | ({} if pose.inhaling else colors["exhaling"])
        pixels: Pixels = {}
        for layer in self._art["drawings"][drawing]:
            part, (left, top) = self._parts[layer["part"]], layer["at"]
            shown = part.get(pose.eyes if layer.get("blinks") else pose.emotion, part[Emotion.IDLE])
            pixels |= painted(shown, palette, indent + left, top + (layer.get("sinks", False) and not pose.inhaling))
        return pixels


def _by_emotion(text: str) -> dict[Emotion, Drawing]:
    """Each drawing is headed by the emotions that have it. An empty line starts another band."""
    drawings = [drawing for band in text.strip().split("\n\n") for drawing in side_by_side(band)]
    return {Emotion(name): drawing[1:] for drawing in drawings for name in drawing[0].split(",")}
