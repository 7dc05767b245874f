"""A scripted agent: `python -m termvis.cli.start.demo.stand_in STEPS_AS_JSON`. Any prompt sets it going.

Like a real one it edits files, runs commands, draws its screen and keeps a log. It knows nothing of termvis.
"""

import itertools
import json
import os
import select
import shlex
import subprocess
import sys
import textwrap
import time
import tty
from pathlib import Path

#: Before each step, so that a person can follow.
PAUSE_S = 1.4
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_PLAIN, _BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "0", "1", "2", "31", "32", "33", "36"
#: The rows of a test run that it shows.
_WORTH_SHOWING = ("FAIL", "ERROR", "AssertionError", "Ran ", "OK")
Row = tuple[str, str]  # a style, and text


class StandIn:
    def __init__(self, logs: Path) -> None:
        self._log_file, self._drawn = logs / f"{os.getpid()}.jsonl", ""
        self._rows: list[Row] = [(_DIM, "A stand-in agent: a script, with no model."), (_PLAIN, "")]
        self._plan: tuple[str, ...] = ()
        self._done = 0
        logs.mkdir(parents=True, exist_ok=True)
        self._log("session", folder=os.getcwd())
        (logs / f"{os.getpid()}.pid").write_text(self._log_file.stem)

    def play(self, steps: list[list[str]]) -> None:
        prompt = self._read_prompt()
        self._log("prompt", text=prompt)
        self._add((_BOLD, f"> {prompt}"))
        for verb, *arguments in steps:
            self.think("Thinking", PAUSE_S)
            getattr(self, verb)(*arguments)
        while True:
            self._read_prompt()  # it has only the one script

    def think(self, label: str, seconds: float | str) -> None:
        until, frames = time.monotonic() + float(seconds), itertools.cycle(_SPINNER)
        while time.monotonic() < until:
            self._draw((_CYAN, f"{next(frames)} {label}…"), *self._input_box(""))
            time.sleep(0.1)

    def plan(self, *steps: str) -> None:
        self._plan = steps
        self._note_progress(0)
        self._add((_PLAIN, "● Plan"), *((_DIM, f"    {number}. {step}") for number, step in enumerate(steps, 1)))

    def say(self, text: str) -> None:
        self._add((_PLAIN, f"● {text}"))

    def edit(self, path: str, old: str, new: str) -> None:
        Path(path).write_text(Path(path).read_text().replace(old, new))
        self._log("edit", path=path)
        self._add((_PLAIN, f"● Edit {path}"), (_RED, f"    - {old.strip()}"), (_GREEN, f"    + {new.strip()}"))
        self._note_progress(self._done + 1)

    def ask(self, command: str) -> None:
        dialog = (_YELLOW, "Run this command?"), (_BOLD, f"  $ {command}"), (_DIM, "  Press y to allow it.")
        while "y" not in self._keys(*dialog):
            pass

    def run(self, command: str) -> None:
        """A `python` command, with this Python."""
        call = len(self._rows)
        self._log("run", id=call, command=command)
        self.think(f"Running {command}", PAUSE_S / 2)
        argv = [sys.executable, "-B", *shlex.split(command)[1:]]
        ran = subprocess.run(argv, capture_output=True, text=True, env=os.environ | {"PYTHON_COLORS": "0"}, check=False)
        output = ran.stdout + ran.stderr
        self._log("result", id=call, output=output, exit=ran.returncode)
        shown = [line.partition(" (tests")[0] for line in output.splitlines() if line.startswith(_WORTH_SHOWING)]
        self._add((_PLAIN, f"● Run {command}"), *((_RED if ran.returncode else _GREEN, f"    {one}") for one in shown))
        self._note_progress(self._done + 1)

    def reply(self, text: str) -> None:
        self._log("reply", text=text)
        self._add((_BOLD, f"● {text}"))

    def _note_progress(self, done: int) -> None:
        self._done = done
        statuses = ["done"] * done + ["in_progress"] + ["pending"] * len(self._plan)
        self._log("plan", steps=self._plan, statuses=statuses[: len(self._plan)])

    def _read_prompt(self) -> str:
        typed = ""
        while "\n" not in typed:
            typed += self._keys(*self._input_box("".join(filter(str.isprintable, typed))))
        return typed.strip()

    def _keys(self, *bottom: Row) -> str:
        """What is typed within a moment, after which the screen is fitted to the pane again."""
        self._draw(*bottom)
        if not select.select([0], [], [], 0.2)[0]:
            return ""
        return os.read(0, 1024).decode(errors="replace") or sys.exit()

    def _input_box(self, draft: str) -> tuple[Row, ...]:
        rule = _DIM, "─" * os.get_terminal_size().columns
        return rule, (_PLAIN, f"> {draft}"), rule

    def _add(self, *rows: Row) -> None:
        self._rows += [*rows, (_PLAIN, "")]

    def _draw(self, *bottom: Row) -> None:
        width, height = os.get_terminal_size()
        rows = [
            f"\x1b[{_PLAIN if os.environ.get('NO_COLOR') else style}m\x1b[K{part}\x1b[m"
            for style, text in (*self._rows, *bottom)
            for part in textwrap.wrap(text, max(width, 8), subsequent_indent="  " + "    " * text.startswith(" "))
            or [""]
        ]
        below = "\r\n\x1b[J" if len(rows) < height else ""
        if (screen := "\x1b[?25l\x1b[H" + "\r\n".join(rows[-height:]) + below) != self._drawn:
            self._drawn = screen
            os.write(1, screen.encode())

    def _log(self, kind: str, **fields: object) -> None:
        with self._log_file.open("a") as file:
            file.write(json.dumps({"type": kind, "time": time.time(), **fields}) + "\n")


if __name__ == "__main__":
    tty.setcbreak(0)
    StandIn(Path(os.environ["XDG_STATE_HOME"], "stand-in")).play(json.loads(sys.argv[1]))
