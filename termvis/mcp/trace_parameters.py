"""What the tools of a private terminal take. The docstrings of the fields are shown to the client's model."""

from dataclasses import dataclass, field
from typing import Annotated

from termvis.data.wire import Limits, Record
from termvis.sidecar.api.operations import parameters as asks
from termvis.trace.recorder.recording import DEBOUNCE_MS, MAX_FRAMES

Word = Annotated[str, Limits(max_length=10_000, pattern=r"^[^\x00]*$")]
Milliseconds = Annotated[int, Limits(ge=0, le=60_000)]


@dataclass(frozen=True)
class Tracing(Record):
    dir: asks.Path
    """A new or empty folder, in the project or in /tmp. It becomes a trace for `termvis view`."""
    debounce_ms: Milliseconds = DEBOUNCE_MS
    max_frames: Annotated[int, Limits(ge=1, le=100_000)] = MAX_FRAMES
    dedupe: bool = True


@dataclass(frozen=True)
class Start(Record):
    command: Annotated[list[Word], Limits(min_length=1, max_length=200)]
    """The program and its arguments. No shell reads them."""
    env: dict[str, str] = field(default_factory=dict)
    """Only LANG, LC_*, TERM, CI and the variables that choose colours."""
    cwd: asks.Path = "."
    """A folder inside the project."""
    cols: asks.Size = 120
    rows: asks.Size = 40
    wait_for: asks.Text = ""
    """`content`, `stable`, or a text to wait for."""
    timeout: Milliseconds = 5000
    trace: Tracing | None = None
    """Record every frame."""


@dataclass(frozen=True)
class Named(Record):
    session_id: asks.Id
    """As `start` gave it."""


@dataclass(frozen=True)
class Type(Named):
    text: asks.Text


@dataclass(frozen=True)
class Press(Named):
    key: asks.Id
    """Such as Enter, Escape, Up, F5, Ctrl+C or Shift+Tab."""


@dataclass(frozen=True)
class Wait(Named):
    text: asks.Text = ""
    """Without one, it waits for the screen to stop changing."""
    timeout: Milliseconds = 5000


@dataclass(frozen=True)
class Trace(Named):
    since: Annotated[int, Limits(ge=0)] = 0
    """Only frames after this seq."""
    since_ts: float | None = None
    """Only frames from this time on, in milliseconds since 1970. It wins over `since`."""
    include_png_bytes: bool = False
