"""An image in the first mode of `render.fallbackChain` that the output can show."""

import os
import time
from dataclasses import dataclass
from math import ceil

from PIL import Image

from termvis.config.settings import PictureMode, Settings
from termvis.data.text import printable
from termvis.data.wire import Json
from termvis.render.avatar.poses import Size
from termvis.render.pictures import images, protocols, symbols
from termvis.render.pictures.capabilities import Capabilities
from termvis.render.pictures.engines import ChafaError, find_chafa
from termvis.render.pictures.sources import Framing

LARGEST = Size(500, 250)
_PIXEL_MODES = ("kitty", "iterm", "sixels")
#: The longest side, in pixels. xterm crops sixels past 1000, and tmux drops a sequence of over 1 MiB.
_LONGEST, _LONGEST_SIXELS, _MOST_SIXEL_BYTES_IN_TMUX = 2000, 1000, 1 << 20
_USUAL_CELL_HEIGHT = 20
_USUAL_ROWS = 30


@dataclass(frozen=True)
class Picture:
    mode: PictureMode
    #: To be printed, with a line break after it.
    payload: str
    alt_text: str
    render_ms: float
    #: What the user should put right, though there is a picture.
    warning: str = ""

    def as_json(self) -> Json:
        metrics = {"renderMs": self.render_ms, "fallback": self.mode == "plain"}
        return {"mode": self.mode, "payload": self.payload, "altText": self.alt_text, "metrics": metrics}


def render_image(
    path: str,
    caps: Capabilities,
    settings: Settings,
    alt: str = "",
    width: int | None = None,
    height: int | None = None,
    framing: Framing | None = None,
) -> Picture:
    """Within `width` by `height` cells, or else the terminal and 30 rows. With `framing` it takes that whole box.

    A bad image raises ImageError. Whatever else stands in the way gives the alt text, with the reason.
    """
    started, alt = time.perf_counter(), printable(alt) or printable(os.path.basename(path))
    mode, reason = _choice(caps, settings)
    drawing = _Drawing(mode, caps, settings)
    room = Size(width or caps.cols, height or (LARGEST.rows if width else max(1, min(caps.rows - 2, _USUAL_ROWS))))
    room = Size(*map(min, room, drawing.largest))
    image = images.load(path, min(_LONGEST, max(room.cols * drawing.cell[0], room.rows * drawing.cell[1])))
    size = drawing.size(image, room, enlarge=bool(width or height)) if framing is None else room
    try:
        payload = drawing.draw(image, size, framing) if mode != "plain" else ""
    except ChafaError as error:
        mode, reason = "plain", str(error)
    if mode == "plain":
        payload = f"[visual: {alt} ({printable(path)}); {printable(reason)}]"
    return Picture(mode, payload, alt, round((time.perf_counter() - started) * 1000, 1), drawing.warning)


def _choice(caps: Capabilities, settings: Settings) -> tuple[PictureMode, str]:
    """The mode, and the reason if it is `plain`."""
    if settings.render.backend == "disabled":
        return "plain", "render.backend is disabled"
    if settings.accessibility.screen_reader_mode:
        return "plain", "screen reader mode"
    if caps.term_dumb and not caps.force_color:
        return "plain", "TERM is dumb"
    depth, has_braille = 1 if caps.no_color else caps.color_depth, caps.unicode_level == "unicode-wide"
    pixels = caps.is_tty and not caps.no_color and settings.render.prefer_pixel_protocol
    allowed: dict[str, bool] = {
        **dict.fromkeys((caps.pixel_protocol, *caps.other_protocols), pixels),
        "symbols-truecolor": depth == 24,
        "symbols-256": depth >= 8,
        "mono": has_braille,
        "ascii": True,
        "plain": True,
    }
    mode: PictureMode = next(filter(allowed.get, settings.render.fallback_chain), "plain")
    return mode, "render.fallbackChain allows no picture here"


class _Drawing:
    def __init__(self, mode: PictureMode, caps: Capabilities, settings: Settings) -> None:
        self._mode, self._caps, self._settings, self.warning = mode, caps, settings, ""
        #: In square pixels.
        self.cell = (caps.cell_width, caps.cell_height)
        if mode not in _PIXEL_MODES or not all(self.cell):
            self.cell = (max(1, round(_USUAL_CELL_HEIGHT * symbols.font_ratio(settings.render))), _USUAL_CELL_HEIGHT)
        self.largest = LARGEST
        if mode in _PIXEL_MODES:
            longest = _LONGEST_SIXELS if mode == "sixels" else _LONGEST * 2
            self.largest = Size(longest // self.cell[0], min(longest // self.cell[1], len(protocols.MARKS)))

    def size(self, image: Image.Image, room: Size, enlarge: bool) -> Size:
        """The cells that the image needs. Unless enlarged, a pixel takes at most a pixel, or half a character."""
        width, height = self.cell
        zoom = min(room.cols * width / image.width, room.rows * height / image.height)
        if not enlarge:
            zoom = min(zoom, 1 if self._mode in _PIXEL_MODES else height / 2)
        cols, rows = ceil(image.width * zoom / width), ceil(image.height * zoom / height)
        return Size(min(cols, room.cols), min(rows, room.rows))

    def draw(self, image: Image.Image, size: Size, framing: Framing | None) -> str:
        mode, render, framing = self._mode, self._settings.render, framing or Framing(align="top,left")
        if mode in _PIXEL_MODES:
            image = images.placed(image, (size.cols * self.cell[0], size.rows * self.cell[1]), framing)
        if mode == "iterm":
            return protocols.iterm(images.png(image), size)
        if mode == "kitty":
            return (protocols.kitty_in_tmux if self._caps.in_tmux else protocols.kitty)(images.png(image), size)
        search = find_chafa(render)
        chafa, self.warning = search.required(), search.problem
        if mode == "sixels":
            sixels = chafa.sixels(symbols.solid(image), size)
            if self._caps.in_tmux and len(sixels) >= _MOST_SIXEL_BYTES_IN_TMUX:
                return self.draw(image, Size(ceil(size.cols * 2 / 3), ceil(size.rows * 2 / 3)), None)
            # tmux leaves the cursor under the image, and terminals leave it on the last row.
            return sixels + "\x1b[A" * self._caps.in_tmux
        grid = symbols.gridded(image, size, framing, render)
        if mode in ("mono", "ascii"):
            return symbols.uncoloured(chafa, grid, mode == "ascii", self._settings.theme.background == "light")
        shapes = "ascii" if self._caps.unicode_level == "ascii" else render.symbols
        return symbols.coloured(chafa, grid, "full" if mode == "symbols-truecolor" else "240", shapes)
