"""The user's own avatar, drawn by chafa: an image, a folder of images, or a Codex pet."""

from functools import cache

from PIL import Image

from termvis.config.settings import Render
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.avatar import pet
from termvis.render.avatar.clips import Clip
from termvis.render.avatar.poses import Size, nearest, poses
from termvis.render.pictures import images, symbols
from termvis.render.pictures.animations import Animation
from termvis.render.pictures.engines import find_chafa
from termvis.render.pictures.sources import MANIFEST, SHEET, Framing, avatar_files
from termvis.render.terminal.cells import Line
from termvis.soul_bios.frame import Emotion


def check(path: str) -> None:
    """Raises if any of its files cannot be used."""
    files = avatar_files(path)
    if MANIFEST in files:
        pet.load(files[MANIFEST], files[SHEET])
        return
    for file in files.values():
        images.load(file, side=64)


def render(order: wire.Json) -> dict[Emotion, Clip]:
    files, painter = {name: path for name, (path, _stamp) in order["files"].items()}, _Painter(order)
    if MANIFEST in files:
        animations = pet.load(files[MANIFEST], files[SHEET])
        clips = {name: painter.clip(animation) for name, animation in animations.items()}
        return {emotion: clips[pet.animation_of(emotion)] for emotion in Emotion}

    @cache
    def clip(name: Emotion) -> Clip:
        return painter.clip(images.load_animation(files[name], painter.side))

    def blinking(name: Emotion) -> Clip:
        # The blink is the idle face with its eyes shut, and would flash over any other.
        if name is not Emotion.IDLE or Emotion.BLINK not in files or len(clip(name).pictures) > 1:
            return clip(name)
        return Clip([clip(pose.eyes).pictures[0] for pose in poses(name)])

    return {emotion: blinking(nearest(emotion, files)) for emotion in Emotion}


class _Painter:
    def __init__(self, order: wire.Json) -> None:
        self._order, self._size, self._framing = order, Size(*order["size"]), Framing(*order["framing"])
        self._settings = wire.decode(Render, order["render"])
        self._chafa = find_chafa(self._settings).required()
        zoom = 1 if self._framing.scale == "max" else max(1, self._framing.scale)
        #: The pixels that an image needs along its side.
        self.side = round(2 * zoom * max(symbols.pixels(self._size)))

    def clip(self, animation: Animation) -> Clip:
        frames, seconds, loops = animation.thinned(self._order["fps"])
        return Clip([self._lines(frame) for frame in frames], tuple(seconds), loops)

    def _lines(self, image: Image.Image) -> list[Line]:
        chafa, size, depth = self._chafa, self._size, self._order["depth"]
        grid = symbols.gridded(image, size, self._framing, self._settings)
        if depth == 1:
            text = symbols.uncoloured(chafa, grid, only_ascii=True, on_light=self._order["onLight"])
        else:
            text = symbols.coloured(chafa, grid, "240" if depth == 8 else "full", self._settings.symbols)
        lines = [tuple(line) for line in symbols.as_cells(text, depth)]
        if [len(line) for line in lines] != [size.cols] * size.rows:
            raise TermvisError(f"{chafa.name} drew a picture of the wrong size")
        return lines
