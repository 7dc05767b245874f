"""What each control, sequence and string does to the display. Those that tmux ignores are ignored."""

import re
from collections import deque
from collections.abc import Callable
from functools import lru_cache

from pyte.modes import DECAWM, DECOM, IRM

from termvis.data.style import restyle
from termvis.emulator.cell import tiles
from termvis.emulator.display import Display

_MAX_PARAMETER = 2**31 - 1  # tmux drops a sequence that has a larger one
_MAX_TITLES = 10
_CSI = re.compile(r"([<-?]?)([0-9:;]*)")
_TITLE = re.compile(r"0*[02];(.*)", re.DOTALL)
_UNPRINTABLE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)])

_CONTROLS: dict[str, Callable[[Display], None]] = {
    "\b": Display.backspace,
    "\t": Display.tab,
    "\n": Display.index,
    "\v": Display.index,
    "\f": Display.index,
    "\r": Display.carriage_return,
    "\x0e": Display.shift_out,
    "\x0f": Display.shift_in,
}
_ESCAPES: dict[str, tuple[Callable[[Display], None], ...]] = {
    "7": (Display.save_cursor,),
    "8": (Display.restore_cursor,),
    "D": (Display.index,),
    "E": (Display.carriage_return, Display.index),
    "H": (Display.set_tab_stop,),
    "M": (Display.reverse_index,),
    "c": (Display.reset,),
    "#8": (Display.alignment_display,),
}
_CHARSETS = {"(0": (0, True), "(B": (0, False), ")0": (1, True), ")B": (1, False)}
_COUNTED: dict[str, Callable[[Display, int], None]] = {  # the parameter is at least 1
    "@": Display.insert_characters,
    "A": Display.cursor_up,
    "B": Display.cursor_down,
    "C": Display.cursor_forward,
    "D": Display.cursor_back,
    "E": Display.cursor_down1,
    "F": Display.cursor_up1,
    "G": Display.cursor_to_column,
    "L": Display.insert_lines,
    "M": Display.delete_lines,
    "P": Display.delete_characters,
    "S": Display.scroll_up,
    "T": Display.scroll_down,
    "X": Display.erase_characters,
    "Z": Display.back_tab,
    "`": Display.cursor_to_column,
    "d": Display.cursor_to_line,
}
_SELECTIVE: dict[str, Callable[[Display, int], None]] = {
    "J": Display.erase_display,
    "K": Display.erase_line,
    "g": Display.clear_tab_stop,
}


class Interpreter:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._titles: deque[str] = deque(maxlen=_MAX_TITLES)
        self._repeatable = ""

    def text(self, text: str) -> None:
        self._display.draw(text)
        self._repeatable = text[-1]

    def mosaic(self, run: str) -> None:
        self._display.draw_tiles(*tiles(self._display.style, run))
        self._repeatable = run[-1]

    def control(self, char: str) -> None:
        self._repeatable = ""
        if action := _CONTROLS.get(char):
            action(self._display)

    def escape(self, name: str) -> None:
        self._repeatable = ""
        for action in _ESCAPES.get(name, ()):
            action(self._display)
        if name in _CHARSETS:
            slot, line_drawing = _CHARSETS[name]
            self._display.line_drawing[slot] = line_drawing

    def string(self, introducer: str, body: str) -> None:
        """An APC string sets the title too, as in GNU screen."""
        self._repeatable = ""
        body = body.translate(_UNPRINTABLE)
        if introducer == "_":
            self._display.set_title(body)
        elif introducer == "]" and (title := _TITLE.match(body)):
            self._display.set_title(title[1])

    def csi(self, body: str, final: str) -> None:
        display, repeatable, self._repeatable = self._display, self._repeatable, ""
        name, values = _parse(body, final)
        first, second = (*values, None, None)[:2]
        if name == "m":
            display.style = restyle(display.style, body)
        elif name in _COUNTED:
            _COUNTED[name](display, first or 1)
        elif name in _SELECTIVE:
            _SELECTIVE[name](display, first or 0)
        elif name in ("H", "f"):
            display.cursor_position(first, second)
        elif name in ("h", "l", "?h", "?l"):
            for value in values:
                self._set_mode(f"{name[:-1]}{value}", final == "h")
        elif name == "r":
            display.set_region(first or 1, display.lines if second is None else second)
        elif name == "b":
            display.draw(repeatable * min(first or 1, display.columns - display.cursor.x))
        elif name == "s":
            display.save_cursor()
        elif name == "u":
            display.restore_cursor()
        elif name == "t" and second in (0, 2):
            self._stack_title(first)

    def _set_mode(self, mode: str, on: bool) -> None:
        display = self._display
        switch = display.mode.add if on else display.mode.discard
        match mode:
            case "4":
                switch(IRM)
            case "?3":
                display.cursor_position()
                display.erase_display(2)
            case "?6":
                switch(DECOM)
                display.cursor_position()
            case "?7":
                switch(DECAWM)
            case "?25":
                display.cursor.hidden = not on
            case "?47" | "?1047" | "?1049" if on:
                display.enter_alternate(save_cursor=mode == "?1049")
            case "?47" | "?1047" | "?1049":
                display.leave_alternate(restore_cursor=mode == "?1049")

    def _stack_title(self, operation: int | None) -> None:
        if operation == 22:
            self._titles.append(self._display.title)
        elif operation == 23 and self._titles:
            self._display.set_title(self._titles.pop())


@lru_cache(maxsize=4096)
def _parse(body: str, final: str) -> tuple[str, tuple[int | None, ...]]:
    """The name, with any private marker, and the parameters. No name for a form that draws nothing."""
    if not (form := _CSI.fullmatch(body)) or (":" in body and final != "m"):
        return "", ()
    values = tuple(int(field) if field.isdecimal() else None for field in form[2].split(";"))
    return ("", ()) if any((value or 0) > _MAX_PARAMETER for value in values) else (form[1] + final, values)
