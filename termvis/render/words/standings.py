"""How a host stands, as a mark, a word, a style and a short reason: for a rail's state row, and for lists of hosts."""

from collections.abc import Mapping
from typing import NamedTuple

from termvis.render.words import verdicts
from termvis.render.words.phrases import Phrases, text
from termvis.soul_bios.context import Flag, HostContext, State, Verdict
from termvis.soul_bios.standing import Standing, of_verdict, standing

#: Names of a theme's inks. Only good news is green, and only a host that needs the user is amber.
STYLES = {
    Standing.NEEDS_YOU: "warn",
    Standing.BAD: "error",
    Standing.ASKS: "accent",
    Standing.LIMITED: "muted",
    Standing.UNCHECKED: "dream",
    Standing.GOOD: "success",
    Standing.NEUTRAL: "text",
    Standing.WORKING: "accent",
}
_STATES = {
    State.STARTING: ("◌", "muted"),
    State.IDLE: ("●", "text"),
    State.WORKING: ("►", "accent"),
    State.APPROVAL: ("▲", "warn"),
    State.QUESTION: ("?", "warn"),
    State.EXITED: ("■", "muted"),
}


class Headline(NamedTuple):
    mark: str
    word: str
    style: str


def headline(say: Phrases, host: HostContext) -> Headline:
    """The state, or once the host has stopped, its verdict."""
    if host.state.needs_user or not host.verdict:
        mark, style = _STATES[host.state]
        return Headline(mark, say(f"state.{host.state}"), style)
    if host.verdict is Verdict.ANSWERED and Flag.ASKS in host.flags:
        return Headline(Standing.ASKS.value, say("verdict.asks").upper(), STYLES[Standing.ASKS])
    stands = of_verdict(host)
    word = say("verdict.partial" if _is_partial(host) else f"verdict.{host.verdict}")
    return Headline(stands.value, word.upper(), STYLES[stands])


def gist(say: Phrases, host: HostContext, counts: Mapping[str, int]) -> str:
    """A few words for a list, beside the standing's mark: "rm -rf build", "failing: test_total", "9 passed"."""
    stands = standing(host)
    if stands is Standing.NEEDS_YOU:
        return text(host.detail) or say(f"need.{host.state}")
    if stands is Standing.ASKS:
        return say("verdict.asks")
    if Flag.CONTRADICTED in host.flags:
        return say("gist.contradicted")
    word = headline(say, host).word.lower()
    if host.verdict is Verdict.FAILING:
        return verdicts.subjects(say, host) or word
    return (say.counts(counts) if stands is Standing.GOOD else "") or word


def _is_partial(host: HostContext) -> bool:
    return host.verdict is Verdict.PASSED and Flag.PARTIAL in host.flags
