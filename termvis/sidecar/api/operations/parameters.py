"""The parameters of each operation. Keys that one does not know are passed over."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from termvis.data.wire import Instant, Limits, Record, Unit

MAX_EVENTS = 1000
Id = Annotated[str, Limits(min_length=1, max_length=120)]
Text = Annotated[str, Limits(max_length=10_000)]
Path = Annotated[str, Limits(max_length=4000, pattern=r"^[^\x00]+$")]
Size = Annotated[int, Limits(ge=1, le=400)]


@dataclass(frozen=True, kw_only=True)
class Session(Record):
    session_id: Id | None = None
    """By default, the soul of the pane that you run in, or else one for this connection."""
    cwd: Path | None = None
    """The project of a soul that this call makes."""


@dataclass(frozen=True, kw_only=True)
class Event(Record):
    kind: Id = "unknown.signal"
    """Such as tool.failure, tool.success, user.praise or turn.complete."""
    source: Text = "telemetry"
    priority: Annotated[int, Limits(ge=0, le=5)] | None = None
    reliability: Unit = 1.0
    ts: Instant | None = None
    ttl_ms: Annotated[int, Limits(ge=0, le=2**53)] | None = None
    payload: dict[str, Any] = field(default_factory=dict)
    """Such as command, text, exitCode, passed and failed."""


@dataclass(frozen=True, kw_only=True)
class Ingest(Session):
    events: Annotated[list[Event], Limits(max_length=MAX_EVENTS)]


@dataclass(frozen=True, kw_only=True)
class Tick(Session):
    now: Instant | None = None


@dataclass(frozen=True, kw_only=True)
class SoulEvent(Session):
    reply: Text | None = None
    """One short sentence, shown in the Soul Says panel as yours."""
    narration: Text | None = None
    """A standing note under it."""
    recovery: Text | None = None
    """A note on how a failure was put right."""
    mood: Text | dict[str, Any] | None = None
    """calm, focused, curious, guarded, delighted or tired. It nudges the mood, and does not set it."""
    presence: Text | dict[str, Any] | None = None
    """ambient, active, focus, recover or celebrate."""
    heart_bpm: Annotated[float, Limits(ge=40, le=160)] | None = None
    """Nudges the arousal."""
    persona: Text | dict[str, Any] | None = None
    """A name, or some of name, archetype, role, style, traits and speakingStyle."""
    source: Text | None = None


@dataclass(frozen=True, kw_only=True)
class Init(SoulEvent):
    mode: Text | None = None


@dataclass(frozen=True, kw_only=True)
class Configure(Session):
    persona: Text | dict[str, Any] | None = None
    """A name, or some of name, archetype (quiet-oracle, warm-scout, playful-synth), role, style, traits, language."""
    style: Text | None = None
    """How the soul speaks."""
    avatar: Path | None = None
    """An image inside the project."""
    avatar_fit: Text | None = None
    """contain, cover or stretch."""
    avatar_align: Text | None = None
    avatar_scale: Text | float | None = None
    avatar_width: int | None = None
    avatar_height: int | None = None
    source: Text | None = None


@dataclass(frozen=True, kw_only=True)
class SetTheme(Session):
    theme_id: Text


@dataclass(frozen=True, kw_only=True)
class Consent(Session):
    kind: Id
    granted: bool


@dataclass(frozen=True, kw_only=True)
class Snapshot(Session):
    scope: Literal["all", "working", "quarantine", "episodic", "semantic", "reflective"] = "all"


@dataclass(frozen=True, kw_only=True)
class Recall(Session):
    query: Annotated[str, Limits(min_length=1, max_length=2000)]
    """A test's name, an error, or a few words."""
    limit: Annotated[int, Limits(ge=1, le=50)] = 5


@dataclass(frozen=True, kw_only=True)
class Probe(Record):
    env: dict[str, str] | None = None
    stdout: dict[str, Any] = field(default_factory=dict)
    stdin: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Card(Record):
    title: Text = "termvis"
    body: Text = ""
    width: Annotated[int, Limits(ge=12, le=400)] = 80


@dataclass(frozen=True, kw_only=True)
class Source(Record):
    path: Path
    type: Literal["file"] = "file"


@dataclass(frozen=True, kw_only=True)
class Block(Record):
    source: Source
    alt: Text = ""
    caps: dict[str, Any] | None = None
    config: dict[str, Any] = field(default_factory=dict)
    env: dict[str, str] | None = None
    strict: bool = False
    image: dict[Literal["fit", "align", "scale"], Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Panel(Session):
    title: Text | None = None
    host: Text | None = None
    state: Text | None = None
    """starting, idle, working, approval, question or exited. A watched host's is always its own."""
    message: Text | None = None
    avatar: Path | None = None
    width: Size = 34
    height: Size = 18
    avatar_width: int | None = None
    avatar_height: int | None = None
