"""The two chafas, the library and the program, behind one face. Each is handed pixels that already fill their box."""

import fcntl
import os
import re
import shutil
import signal
import struct
import subprocess
import termios
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from termvis.config.settings import Render
from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.render.avatar.poses import Size

if TYPE_CHECKING:
    from PIL.Image import Image

Colors = Literal["full", "240", "none"]
_OLDEST = (1, 12)
_INSTALL = "run `sudo apt install chafa` or `brew install chafa`"


class ChafaError(TermvisError):
    pass


class Chafa(ABC):
    backend: Literal["bundled", "system"]
    name: str

    @property
    @abstractmethod
    def version(self) -> str: ...

    @abstractmethod
    def symbols(self, image: "Image", size: Size, colors: Colors, symbols: str) -> str:
        """Lines of text with SGR sequences."""

    @abstractmethod
    def sixels(self, image: "Image", size: Size) -> str:
        """The image's size is a whole number of pixels for each cell."""


class Search(NamedTuple):
    chafa: Chafa | None
    #: Why there is none, or why the program that the user named was passed over.
    problem: str

    def required(self) -> Chafa:
        if not self.chafa:
            raise ChafaError(self.problem)
        return self.chafa


def find_chafa(settings: Render) -> Search:
    """It draws nothing, and does not import Pillow."""
    if settings.backend == "disabled":
        return Search(None, "render.backend is disabled")
    both: list[type[_Library | _Program]] = [_Program, _Library] if settings.chafa_path else [_Library, _Program]
    problems: list[str] = []
    for kind in [kind for kind in both if settings.backend in ("auto", kind.backend)]:
        try:
            return Search(kind(settings), "".join(problems) if settings.chafa_path else "")
        except ChafaError as error:
            problems.append(str(error))
    return Search(None, "; ".join(problems))


def _color_space(colors: Colors) -> str:
    """Among 240 colours, the nearest by RGB often has another hue."""
    return "din99d" if colors == "240" else "rgb"


class _Library(Chafa):
    backend, name = "bundled", "chafa.py"

    def __init__(self, _settings: Render) -> None:
        try:
            import chafa
        except (ImportError, OSError) as error:
            raise ChafaError(f"chafa cannot be loaded ({error})") from None
        self._chafa = chafa

    @property
    def version(self) -> str:
        from importlib.metadata import version

        return version(self.name)

    def symbols(self, image: "Image", size: Size, colors: Colors, symbols: str) -> str:
        chafa = self._chafa
        config = chafa.CanvasConfig()
        mode = {"full": "TRUECOLOR", "240": "INDEXED_240", "none": "FGBG"}[colors]
        config.canvas_mode = chafa.CanvasMode[f"CHAFA_CANVAS_MODE_{mode}"]
        config.color_space = chafa.ColorSpace[f"CHAFA_COLOR_SPACE_{_color_space(colors).upper()}"]
        config.work_factor = 0.5
        config.optimizations = (chafa.Optimizations.CHAFA_OPTIMIZATION_REUSE_ATTRIBUTES,)
        config.set_symbol_map(self._symbol_map(symbols))
        return self._printed(config, image, size)

    def sixels(self, image: "Image", size: Size) -> str:
        config = self._chafa.CanvasConfig()
        config.pixel_mode = self._chafa.PixelMode.CHAFA_PIXEL_MODE_SIXELS
        config.cell_width, config.cell_height = image.width // size.cols, image.height // size.rows
        return self._printed(config, image, size)

    def _symbol_map(self, selectors: str) -> object:
        symbols = self._chafa.SymbolMap()
        try:
            symbols.apply_selectors(selectors)
        except ValueError as error:
            raise ChafaError(f"render.symbols: {excerpt(str(error))}") from None
        return symbols

    def _printed(self, config: Any, image: "Image", size: Size) -> str:
        config.width, config.height = size
        config.preprocessing = False
        canvas, layout = self._chafa.Canvas(config), self._chafa.PixelType.CHAFA_PIXEL_RGBA8_UNASSOCIATED
        canvas.draw_all_pixels(layout, bytearray(image.tobytes()), image.width, image.height, image.width * 4)
        # Left to guess from the environment, it drops truecolor and sixels in tmux.
        printed: bytes = canvas.print(self._chafa.TermDb().get_fallback_info())
        return printed.decode()


class _Program(Chafa):
    backend = "system"

    def __init__(self, settings: Render) -> None:
        if not (path := shutil.which(settings.chafa_path or "chafa")):
            missing = f"render.chafaPath: {excerpt(settings.chafa_path or '')} is not a program"
            raise ChafaError(missing if settings.chafa_path else f"the chafa program is not installed; {_INSTALL}")
        self.name, self._timeout_ms = path, settings.timeout_ms
        found = re.search(r"(?i)chafa version (\d+)\.(\d+)\.(\d+)", self._run(["--version"]))
        self._version = tuple(map(int, found.groups())) if found else ()
        if self._version < _OLDEST:
            raise ChafaError(f"{path} is not chafa 1.12 or newer")

    @property
    def version(self) -> str:
        return ".".join(map(str, self._version))

    def symbols(self, image: "Image", size: Size, colors: Colors, symbols: str) -> str:
        options = ["--format=symbols", f"--colors={colors}", f"--symbols={symbols}", "--optimize=1"]
        return self._drawn([*options, f"--color-space={_color_space(colors)}"], image, size).removesuffix("\n")

    def sixels(self, image: "Image", size: Size) -> str:
        output = self._drawn(["--format=sixels", "--colors=full", "--dither=none"], image, size)
        return output[output.find("\x1bP") : output.rfind("\x1b\\") + 2]

    def _drawn(self, options: list[str], image: "Image", size: Size) -> str:
        from tempfile import NamedTemporaryFile

        options = [*options, f"--size={size.cols}x{size.rows}", "--stretch", "--polite=on", "--animate=off"]
        options += ["--preprocess=off", *(["--probe=off"] if self._version >= (1, 16) else [])]
        # No option gives it the size of a cell, which it takes from a terminal. So it gets one of that size.
        ours, its = os.openpty()
        try:
            fcntl.ioctl(its, termios.TIOCSWINSZ, struct.pack("4H", size.rows, size.cols, *image.size))
            with NamedTemporaryFile(suffix=".png") as file:
                image.save(file, "PNG", compress_level=0)
                file.flush()
                output = self._run([*options, file.name], its)
        finally:
            os.close(ours)
            os.close(its)
        if not output:
            raise ChafaError(f"{self.name} drew nothing")
        return output

    def _run(self, arguments: Sequence[str], stdin: int = subprocess.DEVNULL) -> str:
        # With TMUX or TERM it would wrap its output, or leave colours out.
        environ = {name: value for name, value in os.environ.items() if not name.startswith(("TMUX", "TERM", "CHAFA"))}
        argv, pipe = [self.name, *arguments], subprocess.PIPE
        try:
            child = subprocess.Popen(argv, stdin=stdin, stdout=pipe, stderr=pipe, env=environ, start_new_session=True)
        except OSError as error:
            raise ChafaError(f"cannot run {self.name}: {error.strerror}") from None
        with child:
            try:
                output, errors = child.communicate(timeout=self._timeout_ms / 1000)
            except subprocess.TimeoutExpired:
                os.killpg(child.pid, signal.SIGKILL)
                raise ChafaError(f"chafa took over {self._timeout_ms} ms; raise render.timeoutMs") from None
        if child.returncode:
            said = excerpt(errors.decode(errors="replace"))
            raise ChafaError(said or f"{self.name} ended with status {child.returncode}")
        return output.decode(errors="replace")
