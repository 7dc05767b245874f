"""Affect: valence, arousal and dominance, moved by signals and relaxed by time."""

from collections.abc import Callable
from typing import NamedTuple

from termvis.soul_bios.context import HostContext, State
from termvis.soul_bios.perception import Percept
from termvis.soul_bios.signals import Kind
from termvis.soul_bios.standing import Standing, rules_out_good_news, standing


class Affect(NamedTuple):
    valence: float
    arousal: float
    dominance: float


REST = Affect(0.0, 0.2, 0.5)
#: The share of the distance from rest that survives one step.
INERTIA = Affect(0.82, 0.75, 0.80)
#: Long enough that a glance a minute later still shows what happened.
HALF_LIFE_S = Affect(120.0, 45.0, 60.0)


class Rule(NamedTuple):
    """Every rule that fits a signal adds its deltas to that signal's one step."""

    kind: str
    valence: float = 0.0
    arousal: float = 0.0
    dominance: float = 0.0
    case: str = ""
    when: Callable[[Percept], bool] = lambda _: True

    @property
    def ref(self) -> str:
        return f"mood:{self.kind}/{self.case}" if self.case else f"mood:{self.kind}"


#: The moods that a host or a client may name. Each is one more signal, and overrides nothing.
NAMED_MOODS = {
    "calm": Affect(+0.02, -0.10, +0.04),
    "focused": Affect(0.0, +0.25, +0.05),
    "curious": Affect(+0.05, +0.15, -0.05),
    "guarded": Affect(-0.12, +0.20, -0.15),
    "delighted": Affect(+0.25, +0.15, +0.08),
    "tired": Affect(-0.32, -0.10, -0.08),
}


def _names(mood: str) -> Callable[[Percept], bool]:
    return lambda it: it.signal.payload.get("mood") == mood


def _beats_within(least: int, most: int) -> Callable[[Percept], bool]:
    return lambda it: isinstance(bpm := it.signal.payload.get("heartBpm"), int | float) and least <= bpm <= most


RULES = (
    Rule(Kind.SESSION_START, +0.02, +0.06),
    Rule(Kind.SESSION_END, arousal=-0.15),
    Rule(Kind.USER_SUBMIT, arousal=+0.08),
    Rule(Kind.USER_PRAISE, valence=+0.16),
    Rule(Kind.USER_CRITIQUE, -0.14, +0.10, -0.06),
    Rule(Kind.USER_INTERRUPT, arousal=+0.06, dominance=-0.05),
    Rule(Kind.USER_DENY, -0.04, dominance=+0.06),
    Rule(Kind.HOST_WORKING, arousal=+0.10, dominance=+0.08),
    Rule(Kind.HOST_ERROR, -0.22, +0.20, -0.12),
    Rule(Kind.APPROVAL_PENDING, arousal=+0.10, dominance=-0.20),
    Rule(Kind.APPROVAL_PENDING, -0.08, +0.15, case="risky", when=lambda it: it.risk > 0),
    Rule(Kind.QUESTION_PENDING, +0.03, +0.10, -0.08),
    Rule(Kind.TOOL_START, arousal=+0.14, dominance=+0.04),
    Rule(Kind.TOOL_SUCCESS, +0.02, +0.04, +0.02),
    Rule(Kind.TOOL_SUCCESS, +0.18, dominance=+0.06, case="check", when=lambda it: it.is_check and it.is_good_news),
    Rule(Kind.TOOL_SUCCESS, +0.34, -0.06, +0.10, case="relief", when=lambda it: it.is_recovery),
    Rule(Kind.TOOL_FAILURE, -0.18, +0.22, when=lambda it: it.is_failure),
    Rule(Kind.TOOL_FAILURE, -0.14, -0.16, case="again", when=lambda it: it.failures_before >= 2),
    Rule(Kind.FILE_EDIT, arousal=+0.10, dominance=+0.04),
    Rule(Kind.TURN_COMPLETE, +0.02, -0.10, +0.04),
    Rule(Kind.TURN_COMPLETE, -0.12, +0.15, case="contradicted", when=lambda it: "contradicted" in it.flags),
    Rule(Kind.HOST_FLAG, -0.08, +0.15, -0.08),
    Rule("user.typing", arousal=+0.02),
    Rule("tool.progress", valence=+0.02),
    *(Rule("soul.external", *deltas, case=mood, when=_names(mood)) for mood, deltas in NAMED_MOODS.items()),
    Rule("soul.external", arousal=-0.08, case="slow", when=_beats_within(40, 60)),
    Rule("soul.external", arousal=+0.15, case="racing", when=_beats_within(80, 160)),
)
_RULES_BY_KIND = {rule.kind: [other for other in RULES if other.kind == rule.kind] for rule in RULES}
#: For a signal from outside whose kind we do not know, but whose sender thinks it important.
_IMPORTANT = Rule("high_priority.generic", arousal=+0.05)


def rules_for(percept: Percept) -> list[Rule]:
    unknown = [_IMPORTANT] if percept.signal.priority >= 4 else []
    return [rule for rule in _RULES_BY_KIND.get(percept.kind, unknown) if rule.when(percept)]


def step(affect: Affect, percept: Percept, rules: list[Rule]) -> Affect:
    valence, arousal, dominance = 0.0, percept.urgency * 0.2, percept.risk * -0.25
    for rule in rules:
        valence, arousal, dominance = valence + rule.valence, arousal + rule.arousal, dominance + rule.dominance
    kept, weight = _toward_rest(affect, *INERTIA), percept.signal.reliability
    return Affect(
        clamp(kept.valence + valence * weight, -1.0),
        clamp(kept.arousal + arousal * weight),
        clamp(kept.dominance + dominance * weight),
    )


def relax(affect: Affect, seconds: float) -> Affect:
    return _toward_rest(affect, *[0.5 ** (seconds / half_life) for half_life in HALF_LIFE_S])


def tags(affect: Affect, host: HostContext, dormant: bool) -> tuple[str, ...]:
    """Words for the mood, in the order in which they claim the face."""
    state, stands = host.state, standing(host)
    if dormant and stands is not Standing.BAD:
        return ("sleepy",)
    valence, arousal, dominance = affect
    holds = {
        # Someone who has had enough is tired, and no longer on guard against the next failure.
        "guarded": state is State.APPROVAL
        or dominance < 0.25
        or (valence > -0.3 and (valence <= -0.1 or stands is Standing.BAD)),
        "tired": valence <= -0.3,
        # An open question outranks an earlier joy, which would otherwise hide it.
        "delighted": valence >= 0.15 and state is not State.QUESTION and not rules_out_good_news(host),
        "curious": state is State.QUESTION or stands is Standing.ASKS,
        "focused": state is State.WORKING and arousal >= 0.42,
        "attentive": arousal >= 0.3,
    }
    return tuple(tag for tag, true in holds.items() if true) or ("calm",)


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def _toward_rest(affect: Affect, keep_valence: float, keep_arousal: float, keep_dominance: float) -> Affect:
    return Affect(
        affect.valence * keep_valence,
        REST.arousal + (affect.arousal - REST.arousal) * keep_arousal,
        REST.dominance + (affect.dominance - REST.dominance) * keep_dominance,
    )
