"""Plays a tape into a terminal of its own."""

import os
import re
import time
from contextlib import closing
from pathlib import Path

from termvis.data.text import redact
from termvis.errors import TermvisError
from termvis.launcher.host import Host
from termvis.system import files
from termvis.trace.recorder.recording import Recording
from termvis.trace.tapes.tape import Step, Tape, located
from termvis.trace.tapes.terminal import Terminal

#: The longest wait for the screen to catch up with what was typed.
SETTLE_S = 1.0
#: The longest wait for a `clear` that was typed after `Hide`, behind whatever else was.
CLEAR_S = 10.0
#: A tape plays alike for everyone, and stays out of the user's history.
_BARE = {
    "bash": ["--noprofile", "--norc"],
    "zsh": ["-f"],
    "fish": ["--no-config", "--private", "-C", "function fish_greeting; end; function fish_prompt; echo -n $PS1; end"],
}
_VARIABLES = {
    "PROMPT_COMMAND": "",
    "HISTFILE": os.devnull,
    "INPUTRC": os.devnull,
    "ENV": "",
    "BASH_SILENCE_DEPRECATION_WARNING": "1",  # or Apple's bash begins with a notice about zsh
}


def play(tape: Tape, recording: Recording) -> set[str]:
    """Returns the characters of its screenshots that no font has."""
    name, *arguments = tape.shell
    argv = [os.path.abspath(Host.find(tape.shell).path), *(arguments or _BARE.get(os.path.basename(name), []))]
    env = _VARIABLES | {"PS1": tape.prompt} | tape.env
    with closing(Terminal(argv, (tape.cols, tape.rows), os.getcwd(), env, recording)) as terminal:
        terminal.settle(SETTLE_S)
        hidden, shots, typed_unseen = False, 0, list[str]()
        for step in tape.steps:
            with located(step.place):
                if step.verb == "screenshot":
                    shots += 1
                    _photograph(terminal, Path(step.text or recording.folder / f"screenshot-{shots}.png"))
                elif step.verb not in ("hide", "show"):
                    _act(terminal, step)
                    if hidden and step.verb == "type":
                        typed_unseen.append(step.text)
                elif hidden != (step.verb == "hide"):
                    terminal.settle(SETTLE_S)
                    if hidden:
                        _check_cleared(terminal, typed_unseen)
                    hidden, typed_unseen = not hidden, []
                    (terminal.hide if hidden else terminal.show)()
        terminal.settle(SETTLE_S)
        return terminal.missing


def _check_cleared(terminal: Terminal, typed: list[str]) -> None:
    """`Hide` is easily taken to hide what is typed, and it only pauses the recording."""
    pieces = [piece for text in typed if (piece := text.strip())]
    if pieces and re.search(r"(?:^|[;&] *)clear$", pieces[-1]):
        terminal.await_gone(pieces[-1], CLEAR_S)
    if any(redact(line) != line and any(piece in line for piece in pieces) for line in terminal.held_lines()):
        raise TermvisError("Show would record a secret that was typed after Hide; run `clear` after typing it")


def _act(terminal: Terminal, step: Step) -> None:
    if step.verb == "sleep":
        time.sleep(step.seconds)
    elif step.verb == "expect":
        terminal.expect(step.text, step.seconds)
    elif step.verb in ("wait+line", "wait+screen"):
        terminal.await_match(step.text, step.verb == "wait+screen", step.seconds)
    else:
        send = terminal.press if step.verb == "key" else terminal.type
        for piece in step.text if step.verb == "type" and step.seconds else [step.text] * step.repeats:
            send(piece)
            time.sleep(step.seconds)


def _photograph(terminal: Terminal, path: Path) -> None:
    terminal.settle(SETTLE_S)
    picture = terminal.png()
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "xb", opener=files.private) as file:
        file.write(picture)
