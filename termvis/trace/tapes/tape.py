"""Reads a tape, and checks all of it before any of it is played."""

import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from termvis.data.text import excerpt
from termvis.emulator.terminal import MAX_COLS, MAX_ROWS
from termvis.errors import TermvisError
from termvis.launcher.host import Host
from termvis.system import files
from termvis.trace.recorder.recording import check_unused
from termvis.trace.tapes.keys import tmux_key

MAX_LINES, MAX_DEPTH, MAX_REPEATS, MAX_SECONDS = 100_000, 32, 10_000, 3600
EXPECT_S = 5.0
_WORD = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|(#.*)|([^\s"'`]+))""")
_DURATION = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(ms|s|m|)", re.I)
_UNITS = {"": 0.001, "ms": 0.001, "s": 1, "m": 60}
#: They dress a video, and a trace is none.
_IGNORED = """playbackspeed framerate theme fontsize fontfamily padding margin marginfill borderradius shadow windowbar
    windowbarsize windowtitle"""


class Step(NamedTuple):
    place: str  # the file and the line
    verb: str  # type, key, sleep, expect, screenshot, hide or show
    text: str = ""
    seconds: float = 0.0
    repeats: int = 1


@dataclass
class Tape:
    steps: list[Step] = field(default_factory=list)
    cols: int = 80
    rows: int = 24
    shell: list[str] = field(default_factory=lambda: ["bash"])
    output: Path | None = None
    frames: Path | None = None
    debounce_ms: int | None = None
    notes: list[str] = field(default_factory=list)


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except TermvisError as error:
        raise TermvisError(f"{place}: {error}") from None
    except OSError as error:
        raise TermvisError(f"{place}: {error.filename}: {error.strerror}") from None


def read_tape(path: Path) -> Tape:
    reader = _Reader()
    reader.read(path, ())
    if not reader.tape.steps:
        raise TermvisError(f'{path} has nothing to play; a tape has lines such as Type "ls" and Enter')
    return reader.tape


class _Reader:
    def __init__(self) -> None:
        self.tape = Tape()
        self._typing_s, self._lines = 0.05, 0
        self._written: set[Path] = set()

    def read(self, path: Path, sourcing: tuple[Path, ...]) -> None:
        if path.resolve() in sourcing or len(sourcing) >= MAX_DEPTH:
            raise TermvisError(f"{path} sources itself, or is more than {MAX_DEPTH} tapes deep")
        for number, line in enumerate(re.split(r"\r\n?|\n", files.read_text(str(path))), 1):
            with located(place := f"{path}, line {number}"):
                self._lines += 1
                if self._lines > MAX_LINES:
                    raise TermvisError(f"the tape is longer than the limit of {MAX_LINES:,} lines")
                match _words(line):
                    case [first, name] if first.lower() == "source":
                        self.read(path.parent / name, (*sourcing, path.resolve()))
                    case [first, *words]:
                        self._command(place, first, words)

    def _command(self, place: str, first: str, words: list[str]) -> None:
        name, _, speed = first.partition("@") if first[-1:] != "@" else (first, "", "")
        verb, steps = name.lower(), self.tape.steps
        pause = _seconds(speed) if speed else self._typing_s
        match verb, words:
            case "type", [text]:
                steps.append(Step(place, verb, text, pause))
            case "sleep", [time]:
                steps.append(Step(place, verb, seconds=_seconds(time)))
            case "expect", [text] if text:
                steps.append(Step(place, verb, text, EXPECT_S))
            case "expect", [text, time] if text:
                steps.append(Step(place, verb, text, _seconds(time.lower().removeprefix("timeout="))))
            case "screenshot", [] | [_]:
                steps.append(Step(place, verb, str(self._new_file(words[0])) if words else ""))
            case "hide" | "show", []:
                steps.append(Step(place, verb))
            case "require", [program]:
                if not shutil.which(program):
                    raise TermvisError(f"{excerpt(program)} is required; install it, or put it on PATH")
            case "output", [path] if path.lower().endswith(".rec"):
                self.tape.output = Path(path).expanduser()
            case "set", [key, *values] if values:
                self._set(place, key, values)
            case _ if verb in _USAGE:
                raise TermvisError(f"write it as {_USAGE[verb]}" + _ONE_A_LINE * (len(words) > 1))
            case _, [] | [_] if len(name) > 1:
                key = tmux_key(name)
                steps.append(Step(place, "key", key, pause, _number(words[0], 1, MAX_REPEATS) if words else 1))
            case _:
                raise TermvisError(f"there is no command {excerpt(first, 40)!r}{_ONE_A_LINE}")

    def _set(self, place: str, key: str, values: list[str]) -> None:
        tape, name, value = self.tape, key.lower(), " ".join(values)
        if name == "typingspeed":
            self._typing_s = _seconds(value)
        elif name in _IGNORED.split():
            tape.notes.append(f"{place}: {key} has no effect on a trace")
        elif name not in ("width", "height", "framedebouncems", "frames", "shell"):
            raise TermvisError(f"there is no setting {excerpt(key, 40)!r}")
        elif any(step.verb != "hide" for step in tape.steps):
            raise TermvisError(f"{key} holds for the whole tape; set it before the first command")
        elif name == "width":
            tape.cols = _number(value, 1, MAX_COLS, " of columns")
        elif name == "height":
            tape.rows = _number(value, 1, MAX_ROWS, " of rows")
        elif name == "framedebouncems":
            tape.debounce_ms = _number(value, 0, 60_000)
        elif name == "frames":
            tape.frames = Path(value).expanduser()
            check_unused(tape.frames)
        else:
            tape.shell = _shell(value)

    def _new_file(self, name: str) -> Path:
        path = Path(name).expanduser()
        if path.suffix.lower() != ".png":
            raise TermvisError("a screenshot's name ends in .png")
        if path.exists() or path.is_symlink() or path.resolve() in self._written:
            raise TermvisError(f"{path} is taken, and nothing is ever overwritten; choose a new name")
        self._written.add(path.resolve())
        return path


_ONE_A_LINE = "; a tape has one command a line"
_USAGE = {
    "type": 'Type "text", in straight quotes',
    "sleep": "Sleep 500ms",
    "expect": 'Expect "text", or Expect "text" timeout=10s',
    "screenshot": "Screenshot, or Screenshot FILE.png",
    "hide": "Hide, alone on its line",
    "show": "Show, alone on its line",
    "require": "Require PROGRAM",
    "source": "Source FILE.tape",
    "output": "Output NAME.rec; termvis makes traces, and no videos",
    "set": "Set KEY VALUE",
}


def _words(line: str) -> list[str]:
    words, at, line = [], 0, line.rstrip()
    if "\0" in line:
        raise TermvisError("this is not UTF-8 text; save it as UTF-8")
    while at < len(line):
        if not (word := _WORD.match(line, at)):
            raise TermvisError("a quote is not closed")
        double, single, back, comment, bare = word.groups()
        if bare and bare[0] in "“”‘’":
            raise TermvisError('the quotes are curly; use straight ones (")')
        if not comment:
            words.append(re.sub(r'\\(["\\])', r"\1", double) if double else single or back or bare or "")
        at = word.end()
    return words


def _shell(command: str) -> list[str]:
    try:
        argv = shlex.split(command) or [""]
    except ValueError:
        raise TermvisError("a quote is not closed") from None
    Host.find(argv)
    return argv


def _seconds(text: str) -> float:
    if (time := _DURATION.fullmatch(text)) and (seconds := float(time[1]) * _UNITS[time[2].lower()]) <= MAX_SECONDS:
        return seconds
    raise TermvisError(f"{excerpt(text, 40)!r} is not a time of up to an hour, such as 500ms or 2s")


def _number(text: str, least: int, most: int, unit: str = "") -> int:
    if re.fullmatch("[0-9]{1,9}", text) and least <= int(text) <= most:
        return int(text)
    raise TermvisError(f"{excerpt(text, 40)!r} is not a whole number{unit} from {least} to {most}")
