"""The engine: one soul, from signals to frames."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID, uuid5

from termvis.checks import failures
from termvis.soul_bios import affect, facts, perception, presence
from termvis.soul_bios.affect import Affect
from termvis.soul_bios.context import HostContext
from termvis.soul_bios.expression import expression
from termvis.soul_bios.frame import Fact, Mood, Provenance, Says, SoulFrame
from termvis.soul_bios.perception import Percept
from termvis.soul_bios.pulse import pulse
from termvis.soul_bios.signals import SignalEvent
from termvis.soul_bios.standing import rules_out_good_news

#: After this many steps, inertia has left a fifth of a signal's effect at most.
STEPS_KEPT = 8
SPEAKING_FOR_S = 4.0
_FRAME_NAMESPACE = UUID("6f0c1d52-5b0e-4d7c-9a53-7e7276697331")


class Ingested(NamedTuple):
    accepted: int
    dropped: int  # expired, or fused into an earlier signal


class Step(NamedTuple):
    """What one signal did to the mood."""

    percept: Percept
    rule_refs: tuple[str, ...]
    before: Affect
    after: Affect


class _Soul(NamedTuple):
    """All that signals change, as it stood at the last one. A tick only reads it, so ticks cannot add up."""

    at: float
    affect: Affect
    attention: presence.Attention
    failures: failures.Failures
    ledger: facts.Ledger
    steps: tuple[Step, ...]
    signals: tuple[SignalEvent, ...]


class Engine:
    """Times are seconds since the epoch. Set `host`, `says` and `notes` whenever they change."""

    def __init__(self, session_id: str, now: float, host: HostContext | None = None) -> None:
        self.session_id = session_id
        self.host = host or HostContext()
        self.says: Says | None = None
        self.notes: dict[str, Fact] = {}  # facts from outside the engine, by topic
        self._grounds = Provenance((), ())  # of what is said and remembered
        self._soul = _Soul(now, affect.REST, presence.Attention(), failures.NONE, {}, (), ())
        self._before_last = self._soul  # so that the last signal can be taken again, fused with a repeat
        self._fused = 0
        self._ticks = 0

    @property
    def steps(self) -> tuple[Step, ...]:
        """The latest changes of mood, oldest first."""
        return self._soul.steps

    def note(self, topic: str, fact: Fact | None) -> None:
        self.notes = {key: value for key, value in (self.notes | {topic: fact}).items() if value}

    def ingest(
        self, signals: Iterable[SignalEvent], now: float, outcomes: Mapping[str, failures.Outcome] | None = None
    ) -> Ingested:
        """A Session gives its `outcomes`, by signal id. Any other command is judged by what its signal says."""
        self._follow_clock(now)
        batch, accepted = sorted(signals, key=lambda signal: signal.ts), 0
        for signal in batch:
            if signal.expired(now):
                continue
            if self._fused and perception.is_repeat(last := self._soul.signals[-1], signal):
                self._fused += 1
                signal = perception.fuse(last, signal, self._fused)
            else:
                self._before_last, self._fused = self._soul, 1
                accepted += 1
            self._soul, percept = _after(self._before_last, signal, (outcomes or {}).get(signal.id), now)
            if self._fused == 1:
                self._notice(percept)
        return Ingested(accepted, len(batch) - accepted)

    def tick(self, now: float) -> SoulFrame:
        self._ticks += 1
        soul, state = self._soul, self.host.state
        quiet_s = max(0.0, now - soul.at)
        here = presence.presence(soul.attention, state, quiet_s)
        felt = affect.relax(soul.affect, quiet_s)
        tags = affect.tags(felt, self.host, here.mode == "dormant")
        confidence = soul.steps[-1].percept.signal.reliability if soul.steps else 1.0
        mood = Mood(round(felt[0], 4) + 0.0, round(felt[1], 4), round(felt[2], 4), tags, confidence)
        speaking = self.says is not None and 0 <= now - self.says.ts < SPEAKING_FOR_S
        rule_refs = [ref for step in soul.steps for ref in step.rule_refs]
        if felt != soul.affect:
            rule_refs.append("mood:relax")
        rule_refs += [
            f"state:{state}",
            f"presence:{here.mode}",
            *([f"verdict:{self.host.verdict}"] if self.host.verdict else []),
        ]
        signal_refs = tuple(step.percept.signal.id for step in soul.steps) or ("tick:nosignal",)
        return SoulFrame(
            schema_version="1.1.0",
            entity_version=self._ticks,
            frame_id=str(uuid5(_FRAME_NAMESPACE, f"{self.session_id} {self._ticks} {now}")),
            session_id=self.session_id,
            ts=now,
            host=self.host,
            presence=here,
            mood=mood,
            pulse=pulse(mood, f"{self.session_id} {soul.at}"),
            expression=expression(mood, self.host, speaking, [step.percept for step in soul.steps]),
            provenance=replace(self._grounds, signal_refs=signal_refs, rule_refs=tuple(dict.fromkeys(rule_refs))),
            signals=soul.signals,
            facts=facts.facts(soul.ledger | self.notes, may_be_good=not rules_out_good_news(self.host)),
            says=self.says,
        )

    def dispose(self) -> None:
        """Let go of whatever it holds. The plain engine holds nothing."""

    def _notice(self, percept: Percept) -> None:
        """For the intelligent engine: called with each signal that is accepted."""

    def _follow_clock(self, now: float) -> None:
        """If the clock was set back, mood would otherwise stand still until it had caught up."""
        if now < self._soul.at:
            self._soul, self._fused = self._soul._replace(at=now), 0


def _after(soul: _Soul, signal: SignalEvent, outcome: failures.Outcome | None, now: float) -> tuple[_Soul, Percept]:
    at = affect.clamp(signal.ts, soul.at, now)
    percept = perception.perceive(signal, soul.failures, outcome)
    standing = perception.failures_after(percept, soul.failures)
    felt, steps = affect.relax(soul.affect, at - soul.at), soul.steps
    if rules := affect.rules_for(percept):
        step = Step(percept, tuple(rule.ref for rule in rules), felt, affect.step(felt, percept, rules))
        felt, steps = step.after, (*steps, step)[-STEPS_KEPT:]
    attention = presence.rouse(presence.fade(soul.attention, at - soul.at), signal)
    signals = (*soul.signals, signal)[-STEPS_KEPT:]
    return _Soul(at, felt, attention, standing, facts.note(soul.ledger, percept), steps, signals), percept
