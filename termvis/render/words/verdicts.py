"""A verdict, its reason and its flags in words. None of them quotes a prompt or a reply."""

import re

from termvis.render.words.phrases import Phrases, text
from termvis.soul_bios.context import Flag, HostContext, Verdict

#: The flags that are worth a clause when a turn has ended, the gravest first.
TOLD_FLAGS = (Flag.CONTRADICTED, Flag.DESTRUCTIVE, Flag.COLLISION, Flag.LOOP, Flag.UNFINISHED, Flag.ASKS)


def test_name(name: str) -> str:
    """Without its file, or the module that unittest puts before its class."""
    return text(name.partition("::")[2] or re.sub(r"^[a-z_][a-z0-9_.]*\.(?=[A-Z]\w*\.test)", "", name))


def subjects(say: Phrases, host: HostContext) -> str:
    """The first by name, and how many more."""
    is_test = host.verdict in (Verdict.FAILING, Verdict.WEAKENED)
    return say.some(list(map(test_name if is_test else text, host.subjects)))


def reason(say: Phrases, host: HostContext) -> str:
    """Such as "test_total", or "cart.py changed after the last check"."""
    if host.reason is None:
        return ""
    key = "partial" if Flag.PARTIAL in host.flags else host.reason
    return say(f"reason.{key}", subject=subjects(say, host) or say("tool"))


def summary(say: Phrases, host: HostContext) -> str:
    """Such as "failing, test_total; it says that all tests pass"."""
    if host.verdict is None:
        return ""
    head = say("list").join(filter(None, [say(f"verdict.{host.verdict}"), reason(say, host)]))
    return say("clauses").join([head, *(say(f"flag.{flag}") for flag in TOLD_FLAGS if flag in host.flags)])
