"""How a host stands, in one word and one mark: for status lines, lists, the order of jumps, and the face."""

from enum import Enum

from termvis.soul_bios.context import Flag, HostContext, State, Verdict


class Standing(Enum):
    """The most urgent first. Each value is its mark."""

    NEEDS_YOU = "▲"
    BAD = "✗"
    ASKS = "?"
    LIMITED = "◷"
    UNCHECKED = "◇"
    GOOD = "✓"
    NEUTRAL = "•"
    WORKING = "►"


#: The mark of a server that cannot be reached, and of its hosts, which have no standing.
OUT_OF_REACH = "⊘"
_OF_VERDICT = {
    **dict.fromkeys((Verdict.CRASHED, Verdict.ERROR, Verdict.FAILING, Verdict.WEAKENED), Standing.BAD),
    **dict.fromkeys((Verdict.UNCHECKED, Verdict.UNKNOWN), Standing.UNCHECKED),
    Verdict.LIMITED: Standing.LIMITED,
}


def of_verdict(host: HostContext) -> Standing:
    """Only a pass that is not partial is good news."""
    if host.verdict is Verdict.PASSED:
        return Standing.UNCHECKED if Flag.PARTIAL in host.flags else Standing.GOOD
    return _OF_VERDICT.get(host.verdict, Standing.NEUTRAL) if host.verdict else Standing.NEUTRAL


def standing(host: HostContext) -> Standing:
    if host.state.needs_user:
        return Standing.NEEDS_YOU
    judged = of_verdict(host)
    if host.state is State.WORKING and judged is not Standing.LIMITED:
        return Standing.WORKING
    return Standing.ASKS if Flag.ASKS in host.flags and judged is not Standing.BAD else judged


def marked_standing(host: HostContext, is_unseen: bool) -> Standing | None:
    """A result has a mark until the user has seen it."""
    stands = standing(host)
    is_live = stands in (Standing.NEEDS_YOU, Standing.WORKING, Standing.LIMITED)
    return stands if is_live or (is_unseen and not host.is_finishing) else None


def wants_user(marked: Standing | None, is_unseen: bool) -> bool:
    return marked not in (None, Standing.WORKING) and (marked is not Standing.LIMITED or is_unseen)


def rules_out_good_news(host: HostContext) -> bool:
    return (
        bool(host.failing or host.is_unchecked)
        or host.verdict is Verdict.STOPPED
        or of_verdict(host) not in (Standing.GOOD, Standing.NEUTRAL)
    )
