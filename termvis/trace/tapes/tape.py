"""A tape that has been read and checked, and is ready to play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from termvis.errors import TermvisError

Verb = Literal["type", "key", "sleep", "expect", "wait+line", "wait+screen", "screenshot", "hide", "show"]


class Step(NamedTuple):
    place: str  # the file and the line
    verb: Verb
    text: str = ""
    #: The pause after each key, the sleep, or the longest wait.
    seconds: float = 0.0
    repeats: int = 1


@dataclass
class Tape:
    steps: list[Step] = field(default_factory=list)
    cols: int = 80
    rows: int = 24
    shell: list[str] = field(default_factory=lambda: ["bash"])
    env: dict[str, str] = field(default_factory=dict)
    output: Path | None = None
    frames: Path | None = None
    debounce_ms: int | None = None
    #: For the user: what was passed over, and what could have been read another way.
    notes: list[str] = field(default_factory=list)

    @property
    def prompt(self) -> str:
        """`Wait` comes from VHS, and its patterns count on VHS's prompt."""
        return "> " if any(step.verb.startswith("wait") for step in self.steps) else "$ "


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except TermvisError as error:
        raise TermvisError(f"{place}: {error}") from None
    except OSError as error:
        raise TermvisError(f"{place}: {error.filename}: {error.strerror}") from None
