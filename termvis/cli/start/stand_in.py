"""The scripted host of `termvis demo`. It only prints: it runs nothing, and tells termvis nothing."""

import itertools
import os
import select
import sys
import termios
import time
from contextlib import suppress

ANSWER_WAIT_S = 5.0
FAILING_RUN = """\
  FAILED tests/test_cart.py::test_total - assert 10.01 == 10.0
  1 failed, 11 passed in 2.41s"""


def play() -> None:
    _say("termvis demo", "1")
    _say("This is a stand-in for an AI coding tool. It runs nothing.", "2")
    _say("The rail reads this screen as it would a real one.\n", "2")
    _type("> ", "fix the rounding bug in the cart")
    _spin("Thinking", 3)
    if _ask("Run `pytest`? [y/N] "):
        _spin("Running pytest", 3)
        _say(FAILING_RUN, "31")
        _spin("Reading cart.py", 4)
        _say("\nEach line was rounded before adding up. I now round once.\n")
        _spin("Running pytest", 3)
        _say("  12 passed in 2.38s", "32")
        _spin("Writing up", 1.5)
        _say("\nThe total is right, and the tests pass.")
    _say("\nNow try a real one: termvis tmux -- gemini\nEnter ends the demo.\n", "2")
    _write("> ")
    _answer(8)


def _ask(question: str) -> bool:
    _say(f"(Answer it, or wait {ANSWER_WAIT_S:.0f} seconds for a yes.)", "2")
    _write(question)
    if (answer := _answer(ANSWER_WAIT_S)) is None:
        _write("y\n")
    return answer is None or answer.lower().startswith("y")


def _answer(seconds: float) -> str | None:
    if not os.isatty(0):
        time.sleep(1)  # long enough for the question to be seen
        return None
    termios.tcflush(0, termios.TCIFLUSH)
    return sys.stdin.readline().strip() if select.select([0], [], [], seconds)[0] else None


def _type(prompt: str, text: str) -> None:
    _write(prompt)
    time.sleep(2)
    for character in text:
        _write(character)
        time.sleep(0.04)
    _write("\n\n")


def _spin(label: str, seconds: float) -> None:
    for glyph in itertools.islice(itertools.cycle("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), int(seconds * 10)):
        _write(f"\r{glyph} {label}…" if os.isatty(1) else "")
        time.sleep(0.1)
    _write("\r\x1b[K" if os.isatty(1) else "")


def _say(text: str, style: str = "0") -> None:
    _write(f"\x1b[{style}m{text}\x1b[m\n" if os.isatty(1) and not os.environ.get("NO_COLOR") else f"{text}\n")


def _write(text: str) -> None:
    os.write(1, text.encode())


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        play()
    _write("\n")
