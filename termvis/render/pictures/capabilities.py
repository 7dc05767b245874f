"""What an output can show."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, NamedTuple

from termvis.data import wire
from termvis.data.wire import Limits
from termvis.errors import TermvisError
from termvis.render.pictures import queries
from termvis.render.pictures.queries import Graphics, PixelProtocol, TmuxServer
from termvis.render.terminal.colors import Depth, color_depth
from termvis.render.terminal.finish import is_ascii_only

UnicodeLevel = Literal["ascii", "unicode-basic", "unicode-wide"]
#: How long a terminal may take to answer. An answer that comes later would land at the user's prompt.
_PATIENCE_S, _PATIENCE_OVER_SSH_S = 0.3, 2.0


@dataclass(frozen=True)
class Capabilities(wire.Record):
    __pydantic_config__: ClassVar[wire.Json] = {
        **wire.Record.__pydantic_config__,
        "alias_generator": lambda name: wire.camel(name).replace("Tty", "TTY"),
    }

    is_tty: bool = False
    stdin_tty: bool = False
    cols: Annotated[int, Limits(ge=1, le=9999)] = 80
    rows: Annotated[int, Limits(ge=1, le=9999)] = 24
    color_depth: Depth = 1
    has_colors: bool = False
    no_color: bool = False
    force_color: bool = False
    term: str = ""
    term_program: str = ""
    term_dumb: bool = False
    pixel_protocol: Literal[PixelProtocol, "none"] = "none"
    """The best one that works."""
    unicode_level: UnicodeLevel = "unicode-wide"
    platform: str = sys.platform
    other_protocols: tuple[PixelProtocol, ...] = ()
    """Those that work as well."""
    in_tmux: bool = False
    cell_width: Annotated[int, Limits(ge=0, le=999)] = 0
    """In pixels, and 0 if unknown."""
    cell_height: Annotated[int, Limits(ge=0, le=999)] = 0


class Output(NamedTuple):
    """Another program's output, as it describes it."""

    is_tty: bool = False
    cols: int = 0
    rows: int = 0


def probe(
    environ: Mapping[str, str],
    stdout: int | Output = 1,
    stdin_tty: bool | None = None,
    tmux: TmuxServer | None = None,
    ask: bool = True,
    respect_no_color: bool = True,
) -> Capabilities:
    """`stdout` is a descriptor of ours, whose terminal is asked unless `ask` is off, or a description.

    Inside tmux, no pixel protocol is found without `tmux`, the server that `environ` names.
    """
    fd = stdout if isinstance(stdout, int) and os.isatty(stdout) else None
    output, cell = stdout if isinstance(stdout, Output) else Output(), (0, 0)
    if fd is not None:
        cols, rows, cell = queries.window(fd)
        output = Output(True, cols, rows)
    term, forced = environ.get("TERM", ""), environ.get("FORCE_COLOR", "").lower() not in ("", "0", "false")
    is_dumb = term == "dumb"
    depth = color_depth(environ, respect_no_color) if forced or (output.is_tty and not is_dumb) else 1
    graphics = (
        _graphics(environ, fd if ask else None, tmux) if output.is_tty and depth > 1 and not is_dumb else Graphics()
    )
    cell = graphics.cell if all(graphics.cell) else cell
    return Capabilities(
        is_tty=output.is_tty,
        stdin_tty=os.isatty(0) if stdin_tty is None else stdin_tty,
        cols=output.cols or _number(environ.get("COLUMNS", "")) or Capabilities.cols,
        rows=output.rows or _number(environ.get("LINES", "")) or Capabilities.rows,
        color_depth=depth,
        has_colors=depth > 1,
        no_color=respect_no_color and bool(environ.get("NO_COLOR")),
        force_color=forced,
        term=term,
        term_program=environ.get("TERM_PROGRAM", ""),
        term_dumb=is_dumb,
        pixel_protocol=graphics.protocols[0] if graphics.protocols else "none",
        unicode_level=_unicode_level(environ),
        other_protocols=graphics.protocols[1:],
        in_tmux=bool(environ.get("TMUX")),
        cell_width=cell[0],
        cell_height=cell[1],
    )


def _graphics(environ: Mapping[str, str], fd: int | None, tmux: TmuxServer | None) -> Graphics:
    term = environ.get("TERM", "")
    if environ.get("TMUX"):
        try:
            return queries.ask_tmux(tmux, environ["TMUX_PANE"], fd) if tmux and "TMUX_PANE" in environ else Graphics()
        except TermvisError:  # the variable has outlived its server, so nothing is known of the terminal
            return Graphics()
    if term.startswith(("screen", "tmux")) or "ZELLIJ" in environ:  # a multiplexer that we cannot ask
        return Graphics()
    patience_s = _PATIENCE_OVER_SSH_S if "SSH_CONNECTION" in environ else _PATIENCE_S
    if fd is not None and (answer := queries.ask_terminal(fd, patience_s)):
        return answer
    # Every terminal sets TERM anew. Its other variables are inherited by any terminal that is started from it.
    return Graphics(queries.named(term.removeprefix("xterm-")))


def _unicode_level(environ: Mapping[str, str]) -> UnicodeLevel:
    return "ascii" if is_ascii_only(environ) else "unicode-wide"


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= 4 else 0
