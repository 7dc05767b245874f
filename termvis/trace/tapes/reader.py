"""Reads a tape, and checks all of it before any of it is played. The grammar is VHS's, with a few additions."""

import os
import re
import shutil
from pathlib import Path

from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.system import files
from termvis.trace.tapes import values
from termvis.trace.tapes.keys import tmux_key
from termvis.trace.tapes.notes import Notes
from termvis.trace.tapes.scanner import COMMANDS, Scanner, is_command, lines
from termvis.trace.tapes.settings import Settings
from termvis.trace.tapes.tape import Step, Tape, Verb, located

MAX_LINES, MAX_CHARACTERS, MAX_DEPTH, MAX_REPEATS = 100_000, 4 << 20, 32, 10_000
EXPECT_S = 5.0


def read_tape(path: Path) -> Tape:
    reader = _Reader()
    reader.read(path)
    if not reader.tape.steps:
        raise TermvisError(f'{path} has nothing to play; a tape has lines such as Type "ls" and Enter')
    tape, size = reader.tape, reader.settings.size
    tape.cols, tape.rows = size.count("width"), size.count("height")
    tape.notes = reader.notes.lines(path, size.description())
    return tape


class _Reader:
    def __init__(self) -> None:
        self.tape, self.notes = Tape(), Notes()
        self.settings = Settings(self.tape, self.notes)
        self._copied: str | None = None
        self._reading: list[Path] = []  # the tape, and those that it is sourcing
        self._lines = self._characters = 0
        self._written: set[Path] = set()

    def read(self, path: Path) -> None:
        text = files.read_text(str(path))
        if any(path.samefile(other) for other in self._reading) or len(self._reading) >= MAX_DEPTH:
            raise TermvisError(f"{path} sources itself, or is more than {MAX_DEPTH} tapes deep")
        self._reading.append(path)
        for number, line in lines(text):
            with located(place := f"{path}, line {number}"):
                self._lines, self._characters = self._lines + 1, self._characters + len(line)
                if self._lines > MAX_LINES or self._characters > MAX_CHARACTERS:
                    raise TermvisError(f"the tape is longer than the limit of {MAX_LINES:,} lines or 4 MiB")
                scanner = Scanner(line)
                while not scanner.is_done():
                    self.notes.place = place
                    self._command(scanner)
        self._reading.pop()

    def _command(self, line: Scanner) -> None:
        rest, name = line.rest, line.name()
        if not name or not is_command(name):
            line.quoted()  # a stray quote has a better message
            if not rest[0].isprintable():
                raise TermvisError(f"there is an invisible character, U+{ord(rest[0]):04X}; delete it")
            raise TermvisError(
                f"there is no command or key called {excerpt(name or rest, 40)!r}; they are such as Type, Sleep, Enter"
                " and Ctrl+C, a text goes in quotes, and a comment begins with #"
            )
        verb = name.lower().partition("+")[0]
        if verb not in COMMANDS:
            self._add("key", tmux_key(name), self._pace(line), _repeats(line))
        elif not (self._act(name.lower(), line) or self._prepare(name.lower(), line)):
            raise TermvisError(f"write it as {COMMANDS[verb]}")

    def _act(self, verb: str, line: Scanner) -> bool:
        """Reads a command that becomes a step. False if it is none, or lacks something."""
        match verb:
            case "type":
                pace = self._pace(line)
                if (text := self._text(line)) is None:
                    return False
                self._add("type", text, pace)
            case "paste":
                if self._copied is None:
                    raise TermvisError('nothing has been copied, and your clipboard is not read; Copy "text" first')
                self._add("type", self._copied)
            case "sleep" if time := line.time():
                self._add("sleep", seconds=self.settings.seconds(time))
            case "expect" if text := line.word():
                time = line.time() if line.take(r"timeout\s*=|(?=[0-9.])") is not None else None
                self._add("expect", text, self.settings.seconds(time) if time else EXPECT_S)
            case "wait" | "wait+line" | "wait+screen":
                timeout = values.seconds(line.time() or "") if line.take("@") else self.settings.wait_s
                pattern = line.pattern()
                wanted = self.settings.wait_pattern if pattern is None else values.regex(pattern)
                self._add("wait+screen" if verb == "wait+screen" else "wait+line", wanted, timeout)
                return line.is_at_command()
            case "screenshot":
                self._add("screenshot", "" if line.is_at_command() else str(self._new_png(line.word() or "")))
            case "hide" | "show":
                self._add("hide" if verb == "hide" else "show")
            case _:
                return False
        return True

    def _prepare(self, verb: str, line: Scanner) -> bool:
        """Reads any other command, likewise."""
        match verb:
            case "copy" if (text := self._text(line)) is not None:
                self._copied = text
            case "env" if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name := line.word() or ""):
                if (value := line.word()) is None or not line.is_at_command():
                    return False
                self.tape.env[name] = value
                if self.settings.has_begun:
                    self.notes.remark("env", "Env holds from the start of the tape, as in VHS")
            case "require" if program := line.word():
                if not shutil.which(program):
                    raise TermvisError(f"{excerpt(program)} is required; install it, or put it on PATH")
            case "source" if file := line.word():
                self.read(self._sourced(file))
            case "output" if (file := line.word()) and (Path(file).suffix or file.endswith("/")):
                self.settings.output(file)
            case "scrollup" | "scrolldown":
                self._pace(line)
                _repeats(line)
                self.notes.pass_over("scrolling")
            case "set" if (key := line.take(r"\w+")) and not line.is_done() and not line.peek("[=:]"):
                self.settings.set(key, line)
            case _:
                return False
        return True

    def _add(self, verb: Verb, text: str = "", seconds: float = 0.0, repeats: int = 1) -> None:
        self.tape.steps.append(Step(self.notes.place, verb, text, seconds, repeats))
        self.settings.has_begun |= verb != "hide"

    def _text(self, line: Scanner) -> str | None:
        """Texts in quotes, which are joined by spaces, or one word without."""
        if not (texts := list(iter(line.quoted, None))):
            word = None if line.is_at_command() else line.word()
            # In `Type go up`, the second word is no key.
            return word if line.is_at_command() and not line.rest[:1].islower() else None
        if not line.has_escapes and any("\\\\" in text for text in texts):
            self.notes.remark("backslashes", "both backslashes of \\\\ are typed, as in VHS")
        if any("\u00a0" in text for text in texts):
            self.notes.remark("spaces", "a no-break space is typed as it is, and a shell takes it for no space")
        return " ".join(texts)

    def _pace(self, line: Scanner) -> float:
        return self.settings.seconds(line.time() or "", is_pace=True) if line.take("@") else self.settings.typing_s

    def _sourced(self, name: str) -> Path:
        """VHS looks in the working folder."""
        beside, here = self._reading[-1].parent / values.path(name), values.path(name)
        if beside.exists() and here.exists() and not beside.samefile(here):
            self.notes.remark("source", f"{beside} is read, and not {here}")
        return here if here.exists() and not beside.exists() else beside

    def _new_png(self, name: str) -> Path:
        path = values.path(name)
        if path.suffix.lower() != ".png":
            raise TermvisError("a screenshot's name ends in .png")
        if os.path.lexists(path) or path.resolve() in self._written:
            raise TermvisError(f"{path} is taken, and nothing is ever overwritten; choose a new name")
        self._written.add(path.resolve())
        return path


def _repeats(line: Scanner) -> int:
    count = line.take(r"[-0-9][^\s#]*")
    return values.whole_number(count, 1, MAX_REPEATS) if count else 1
