"""The signals for a change of the verdict or the flags."""

from dataclasses import replace

from termvis.session.assessment import Assessment
from termvis.soul_bios.context import Flag, Verdict
from termvis.soul_bios.signals import Kind, SignalEvent, signal

#: `user.interrupt`, `user.deny` and `host.error` have said as much.
_TOLD_ALREADY = (Verdict.STOPPED, Verdict.ERROR)
#: A command has a key of its own, since less of it is stored or sent to a model than of other text.
_ABOUT_A_COMMAND = ("passed", "checkRuns", "checkUnseen", Flag.DESTRUCTIVE, Flag.LOOP)
#: These can rise while the host works.
_EARLY_FLAGS = (Flag.LOOP, Flag.DESTRUCTIVE, Flag.COLLISION, Flag.CONTEXT)


def with_verdict(signals: list[SignalEvent], before: Assessment, after: Assessment, now: float) -> list[SignalEvent]:
    """`turn.complete` carries its turn's verdict. Any other change of it is a signal of its own."""
    judged = {
        "verdict": str(after.verdict or ""),
        "flags": list(map(str, after.flags)),
        "command" if after.reason in _ABOUT_A_COMMAND else "text": next(iter(after.subjects), ""),
    }
    judged = {key: value for key, value in judged.items() if value != ""}
    told = [replace(one, payload=one.payload | judged) if one.kind == Kind.TURN_COMPLETE else one for one in signals]
    for flag in _EARLY_FLAGS:
        if flag in after.flags and flag not in before.flags:
            evidence = {"command" if flag in _ABOUT_A_COMMAND else "text": after.flags[flag]}
            told.append(signal(Kind.HOST_FLAG, now, flag=flag.value, **evidence))
    is_told = any(one.kind == Kind.TURN_COMPLETE for one in signals) or after.verdict in (None, *_TOLD_ALREADY)
    if after.verdict is not before.verdict and (not is_told or before.verdict is Verdict.LIMITED):
        told.append(signal(Kind.HOST_VERDICT, now, **judged))
    return told
