"""Expression: the face that goes with a mood."""

from termvis.soul_bios.context import State
from termvis.soul_bios.frame import Emotion, Expression, Mood

_EXPRESSIONS = {
    expression.emotion.value: expression
    for expression in (
        Expression(Emotion.IDLE, "idle", "none", 1),
        Expression(Emotion.THINKING, "think", "none", 1),
        Expression(Emotion.SPEAKING, "speak", "glow", 2),
        Expression(Emotion.GUARDED, "warn", "pulse-ring", 2),
        Expression(Emotion.TIRED, "idle", "none", 0),
        Expression(Emotion.DELIGHTED, "smile", "nod", 2),
        Expression(Emotion.CURIOUS, "smile", "nod", 1),
        Expression(Emotion.FOCUSED, "think", "cursor-tail", 1),
        Expression(Emotion.SLEEPY, "idle", "none", 0),
    )
}


def expression(mood: Mood, state: State, speaking: bool) -> Expression:
    if speaking:
        return _EXPRESSIONS[Emotion.SPEAKING]
    plain = Emotion.THINKING if state is State.WORKING else Emotion.IDLE
    return _EXPRESSIONS.get(mood.tags[0], _EXPRESSIONS[plain])
