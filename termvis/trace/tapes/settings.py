"""A tape's `Set` and `Output` commands, and what they have decided so far."""

import shlex

from termvis.data.text import excerpt
from termvis.emulator.terminal import MAX_COLS, MAX_ROWS
from termvis.errors import TermvisError
from termvis.launcher.host import Host
from termvis.trace.recorder.recording import check_unused
from termvis.trace.tapes import values
from termvis.trace.tapes.notes import Notes
from termvis.trace.tapes.scanner import Scanner
from termvis.trace.tapes.size import MEASURES, Size
from termvis.trace.tapes.tape import Tape

#: They dress a video, and a trace is none.
_LOOKS = {*MEASURES, "windowbar", "windowtitle", "theme", "fontfamily", "marginfill", "borderradius", "shadow"}
_LOOKS |= {"cursorblink", "framerate", "playbackspeed", "loopoffset"}
_FOR_THE_WHOLE_TAPE = ("width", "height", "columns", "rows", "shell", "frames", "framedebouncems")
_OF_SEVERAL_WORDS = ("shell", "theme", "fontfamily", "windowtitle")


class Settings:
    def __init__(self, tape: Tape, notes: Notes) -> None:
        self._tape, self._notes, self.size = tape, notes, Size()
        self.typing_s, self.wait_s, self.wait_pattern = 0.05, 15.0, ">$"
        #: Whether there has been a step, other than `Hide`.
        self.has_begun = False

    def set(self, key: str, line: Scanner) -> None:
        """Takes the value from the line."""
        name = key.lower()
        if name == "typingspeed":
            self.typing_s = self.seconds(line.time() or "", is_pace=True)
        elif name == "waittimeout":
            self.wait_s = values.seconds(line.time() or "")
        elif name == "waitpattern":
            self.wait_pattern = values.regex(line.pattern() or line.word() or "")
        elif name in _LOOKS:
            self._notes.pass_over(key)
            self._set_look(name, line.theme() or _value(name, line))
        elif name not in _FOR_THE_WHOLE_TAPE:
            raise TermvisError(f"there is no setting {excerpt(key, 40)!r}")
        elif self.has_begun:
            raise TermvisError(f"{key} holds for the whole tape; set it before the first command")
        else:
            self._set_for_all(name, _value(name, line))

    def output(self, name: str) -> None:
        path = values.path(name)
        if path.suffix.lower() != ".rec":
            self.size.is_for_video = True
            self._notes.pass_over(f"Output {name}")
            return
        if self._tape.output not in (None, path):
            self._notes.remark("output", f"a tape makes one trace, so {self._tape.output} is not written")
        self._tape.output = path

    def seconds(self, time: str, is_pace: bool = False) -> float:
        """A pace is the pause after each key."""
        if not values.is_number(time):
            return values.seconds(time)
        unit = values.unit_of(time)
        seconds = values.seconds(time + unit)
        if unit == "ms" or (is_pace and seconds >= 1):
            self._notes.remark(unit, f"{time} has no unit, and is taken as {time}{unit}")
        return seconds

    def _set_look(self, name: str, value: str) -> None:
        """Some looks decide how many cells fit into a size in pixels, but as in VHS not after the first command."""
        if value.startswith("{") and not value.endswith("}"):
            raise TermvisError("the { is not closed")
        if name in MEASURES and not self.has_begun:
            self.size.measures[name] = values.number(value.lower().removesuffix("px"), *MEASURES[name][1:])
        elif name == "windowbar" and not self.has_begun:
            self.size.has_window_bar = value.lower() not in ("", "none")

    def _set_for_all(self, name: str, value: str) -> None:
        if name in ("width", "height"):
            self.size.given[name] = values.whole_number(value, 1, 100_000)
        elif name == "columns":
            self.size.cells["width"] = values.whole_number(value, 1, MAX_COLS)
        elif name == "rows":
            self.size.cells["height"] = values.whole_number(value, 1, MAX_ROWS)
        elif name == "framedebouncems":
            self._tape.debounce_ms = values.whole_number(value, 0, 60_000)
        elif name == "frames":
            self._tape.frames = values.path(value)
            check_unused(self._tape.frames)
        else:
            self._tape.shell = _shell(value)


def _value(setting: str, line: Scanner) -> str:
    """A name of several words needs no quotes."""
    may_go_on = setting in _OF_SEVERAL_WORDS and not line.is_at_quote()
    words = [line.word() or ""]
    while may_go_on and not (line.is_at_command() or line.is_at_quote()):
        words.append(line.word() or "")
    return " ".join(words)


def _shell(command: str) -> list[str]:
    try:
        argv = shlex.split(command) or [""]
    except ValueError:
        raise TermvisError("a quote is not closed") from None
    Host.find(argv)
    return argv
