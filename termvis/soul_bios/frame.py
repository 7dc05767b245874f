"""The SoulFrame: everything that a renderer shows, at one moment."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Literal

from termvis.data.wire import Instant, Limits, Record, Unit
from termvis.soul_bios.context import HostContext
from termvis.soul_bios.signals import SignalEvent

PresenceMode = Literal["dormant", "ambient", "attentive", "foreground"]
Face = Literal["idle", "blink", "think", "speak", "smile", "warn"]
Gesture = Literal["none", "nod", "pulse-ring", "glow", "cursor-tail"]
Tone = Literal["plain", "warm", "playful", "guarded"]
SpeechAct = Literal["answer", "warn", "suggest", "reflect", "confirm"]
Count = Annotated[int, Limits(ge=0)]


class Emotion(StrEnum):
    """What the avatar shows. The renderer adds the blinks, at the frame's pulse."""

    IDLE = "idle"
    BLINK = "blink"
    THINKING = "thinking"
    SPEAKING = "speaking"
    DELIGHTED = "delighted"
    FOCUSED = "focused"
    CURIOUS = "curious"
    GUARDED = "guarded"
    TIRED = "tired"
    SLEEPY = "sleepy"
    WAITING = "waiting"
    FAILING = "failing"
    UNCHECKED = "unchecked"
    PASSED = "passed"
    LIMITED = "limited"


@dataclass(frozen=True)
class Presence(Record):
    """How far forward the soul stands."""

    mode: PresenceMode
    attention: Unit
    foreground: bool
    silence_budget_ms: Count
    """How long it means to stay silent."""
    inactive_streak_ms: Count
    user_consent_level: Literal["minimal", "balanced", "expressive"] = "balanced"


@dataclass(frozen=True)
class Mood(Record):
    """How the soul feels. Rules set it, never a model."""

    valence: Annotated[float, Limits(ge=-1, le=1)]
    arousal: Unit
    dominance: Unit
    tags: tuple[str, ...]
    """The first is the one to show."""
    confidence: Unit


@dataclass(frozen=True)
class Pulse(Record):
    """The rhythms of the body."""

    heartbeat_bpm: Annotated[int, Limits(ge=58, le=96)]
    breath_ms: Annotated[int, Limits(ge=2600, le=4800)]
    blink_ms: Annotated[int, Limits(ge=1800, le=4200)]
    micro_motion: Annotated[float, Limits(ge=0.1, le=0.7)]


@dataclass(frozen=True)
class Expression(Record):
    """What the face does. `face` is a coarser form of `emotion`."""

    emotion: Emotion
    face: Face
    gesture: Gesture
    intensity: Annotated[int, Limits(ge=0, le=3)]
    frameset: str = "default"


@dataclass(frozen=True)
class Says(Record):
    """Speech. termvis never makes it up."""

    main: str
    ts: Instant
    source: Literal["model", "host", "user"]
    """Whose words: the user's provider's, the host's model's, or the user's own."""
    aside: str | None = None
    tone: Tone = "plain"
    speech_act: SpeechAct = "reflect"


@dataclass(frozen=True)
class Fact(Record):
    """Something observed, for a renderer to put into words."""

    kind: str
    ts: Instant
    values: dict[str, str | int | float] = field(default_factory=dict)


@dataclass(frozen=True)
class Provenance(Record):
    """The signals, rules and memories behind this frame."""

    signal_refs: tuple[str, ...]
    rule_refs: tuple[str, ...]
    memory_refs: tuple[str, ...] = ()
    llm_run_id: str | None = None
    consistency_score: Unit = 1.0
    """0.6 after a sentence was stopped as unsafe."""
    llm_run_ids: tuple[str, ...] = ()
    """One for each stage that called the model. `llmRunId` is the one that gave the final words."""
    stage_elapsed: dict[str, int] = field(default_factory=dict)
    """Milliseconds, by stage."""


@dataclass(frozen=True)
class SoulFrame(Record):
    """The soul at one moment."""

    schema_version: Literal["1.1.0"]
    entity_version: Annotated[int, Limits(ge=1)]
    """One more with each tick."""
    frame_id: str
    session_id: str
    ts: Instant
    host: HostContext
    presence: Presence
    mood: Mood
    pulse: Pulse
    expression: Expression
    provenance: Provenance
    signals: tuple[SignalEvent, ...] = ()
    """The latest, oldest first."""
    facts: tuple[Fact, ...] = ()
    """The most important first."""
    says: Says | None = None
