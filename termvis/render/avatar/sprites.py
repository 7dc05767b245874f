"""A character's pixel art, put together from the layers in its file. `characters/README.md` gives the format."""

import tomllib
from pathlib import Path

from PIL import Image, ImageColor

from termvis.render.avatar.poses import Pose, Size
from termvis.render.terminal.colors import Depth
from termvis.soul_bios.frame import Emotion


class Character:
    def __init__(self, path: Path) -> None:
        self._art = tomllib.loads(path.read_text(encoding="utf-8"))

    def image(self, pose: Pose, size: Size, depth: Depth) -> Image.Image:
        """Two pixels to a cell, on a transparent ground."""
        colors = self._art["basic_colors" if depth == 4 else "colors"]
        palette = colors["all"] | colors.get(pose.emotion, {}) | ({} if pose.inhaling else colors["exhaling"])
        image = Image.new("RGBA", (size.cols, size.rows * 2))
        for layer in self._art["sizes"][f"{size.cols}x{size.rows}"]:
            drawings = _drawings(self._art["parts"][layer["part"]])
            emotion = pose.eyes if layer.get("blinks") else pose.emotion
            drawing = drawings[list(Emotion).index(emotion) if len(drawings) > 1 else 0]
            left, top = layer["at"]
            for y, row in enumerate(drawing, top + (layer.get("sinks", False) and not pose.inhaling)):
                for x, key in enumerate(row, left):
                    if key != ".":
                        image.putpixel((x, y), ImageColor.getcolor(palette[key], "RGBA"))
        return image


def _drawings(pixels: str) -> list[tuple[str, ...]]:
    """Drawings stand side by side, in bands with an empty line between."""
    bands = [[line.split() for line in band.splitlines()] for band in pixels.strip().split("\n\n")]
    return [drawing for band in bands for drawing in zip(*band, strict=True)]
