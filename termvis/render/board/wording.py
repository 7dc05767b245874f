"""What the board says of a host, and of all of them together. The screen and the plain form both use it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from termvis.data.text import cell_width
from termvis.render.board.entries import Entry, Old
from termvis.render.figures import context_used
from termvis.render.words import standings, verdicts
from termvis.render.words.phrases import Phrases, text
from termvis.render.words.sayings import time_of_day
from termvis.render.words.standings import STYLES, Headline
from termvis.soul_bios.context import Flag, State, Verdict
from termvis.soul_bios.standing import OUT_OF_REACH, Standing, of_verdict

#: The flags that a headline does not already tell of, the gravest first.
_WARNINGS = (Flag.DESTRUCTIVE, Flag.COLLISION, Flag.LOOP, Flag.UNFINISHED, Flag.CONTEXT)
#: In cells. A longer one would push the failing test out of the row.
_LONGEST_CLAIM = 32


class Fact(NamedTuple):
    label: str  # a key of the words, after "board."
    words: str
    style: str = "text"


class Group(NamedTuple):
    """The hosts that stand alike."""

    mark: str
    style: str
    words: str  # with their number
    entries: list[Entry]


def headline(say: Phrases, entry: Entry) -> Headline:
    """As on the host's rail, except that a false claim or a question takes the place of the verdict."""
    if entry.old:
        key = "connecting" if not entry.old.problem else "old" if entry.old.state else "unreachable"
        return Headline(OUT_OF_REACH, say(f"board.{key}").upper(), "muted")
    stands = entry.standing
    if entry.is_contradicted or stands is Standing.ASKS:
        word = say("gist.contradicted" if entry.is_contradicted else "verdict.asks")
        return Headline(stands.value, word.upper(), STYLES[stands])
    usual = standings.headline(say, entry.host)
    return usual._replace(mark=stands.value) if stands is Standing.NEEDS_YOU else usual


def gist(say: Phrases, entry: Entry, now: float) -> str:
    """The one thing to know beside the headline."""
    host, review = entry.host, entry.review
    if entry.old:
        unreachable = say("board.isUnreachable", server=text(entry.server))
        last = _last(say, entry.old)
        return say("clauses").join([unreachable, *filter(None, [last])]) if entry.old.state else text(entry.old.problem)
    if host.state.needs_user:
        return say.about(say(f"need.{host.state}"), text(host.detail))
    if entry.is_contradicted:
        failing = verdicts.subjects(say, host) or say("tool")
        is_short = 0 < cell_width(claim := text(review.claim)) <= _LONGEST_CLAIM
        return say("board.claim.quoting" if is_short else "board.claim", text=claim, failing=failing)
    if entry.standing is Standing.ASKS:
        return _quoted(say, review.reply) or say("flag.asks")
    if entry.standing is Standing.GOOD:
        outcome = say.counts(entry.counts) or verdicts.reason(say, host)
        has_work = review.changes and review.changes.files
        return say.about(say("board.ready"), outcome) if has_work and not tags(say, entry) else outcome
    if host.verdict is Verdict.LIMITED and review.limit and review.limit.resets_at:
        return say("until", time=time_of_day(review.limit.resets_at, now))
    if host.verdict is Verdict.ANSWERED and review.reply:
        return _quoted(say, review.reply)
    return verdicts.reason(say, host) or text(host.detail) or text(review.plan and review.plan.current)


def tags(say: Phrases, entry: Entry) -> list[str]:
    """A word for each warning that the headline leaves out."""
    host = entry.host
    words = [say(f"board.flag.{flag}") for flag in _WARNINGS if flag in host.flags]
    if entry.standing is Standing.ASKS and of_verdict(host) not in (Standing.GOOD, Standing.NEUTRAL):
        words.append(standings.headline(say, host).word.lower())
    if entry.standing is Standing.BAD and Flag.ASKS in host.flags:
        words.append(say("verdict.asks"))
    if host.failing and entry.standing is not Standing.BAD:
        words.append(say("verdict.failing"))
    return words + [say("board.flag.lost")] * bool(host.lost and host.verdict is not Verdict.WEAKENED)


def facts(say: Phrases, entry: Entry, now: float) -> Iterator[Fact]:
    """All that is known of one host but its files, with what matters most first."""
    host, review = entry.host, entry.review
    if entry.old and entry.old.problem:
        why = say.about(say("board.isUnreachable", server=text(entry.server)), text(entry.old.problem))
        yield Fact("warning", why, "text bold")
    if entry.old and (last := _last(say, entry.old)):
        yield Fact("state", last, "muted")
    if host.state.needs_user:
        yield Fact(host.state, text(host.detail) or say("says.waits"), "text bold")
    if entry.hazard:
        yield Fact("warning", say.term("hazard", entry.hazard), "warn")
    if host.state is State.WORKING and host.detail:
        yield Fact("running", text(host.detail))
    if said := say.sentences(*(_quoted(say, one) for one in dict.fromkeys((review.claim, review.reply)) if one)):
        yield Fact("reply", said, "text bold" if Flag.ASKS in host.flags else "text")
    if host.verdict:
        yield Fact("verdict", _verdict(say, entry), STYLES[of_verdict(host)])
    if host.failing:
        yield Fact("failing", say("list").join(map(text, host.failing)), "error")
    for flag in (flag for flag in _WARNINGS if flag in host.flags):
        yield Fact("warning", say.about(say(f"flag.{flag}"), text(entry.flag_details.get(flag))), "warn")
    if host.lost and host.verdict is not Verdict.WEAKENED:
        lost = say.some(list(map(verdicts.test_name, host.lost)))
        yield Fact("warning", say("reason.weakened", subject=lost), "warn")
    if review.task:
        yield Fact("task", text(review.task))
    if (plan := review.plan) and plan.total:
        step = say("plan.done") if plan.done == plan.total else text(plan.current)
        yield Fact("plan", f"{plan.done}/{plan.total} {step}".rstrip())
    if usage := say("list").join(_usage(say, entry, now)):
        yield Fact("usage", usage)


def groups(say: Phrases, entries: Iterable[Entry]) -> list[Group]:
    """The most urgent first. False claims are counted apart from other bad news."""
    found: dict[tuple[Standing, bool], list[Entry]] = {(one, lies): [] for one in Standing for lies in (True, False)}
    old: list[Entry] = []
    for entry in entries:
        (old if entry.old else found[entry.standing, entry.is_contradicted]).append(entry)
    kinds = [
        (stands.value, STYLES[stands], "contradicted" if lies else stands.name.lower(), alike)
        for (stands, lies), alike in found.items()
    ]
    return [
        Group(mark, style, say(f"board.count.{key}", n=len(alike)), alike)
        for mark, style, key, alike in [*kinds, (OUT_OF_REACH, "muted", "old", old)]
        if alike
    ]


def matches(say: Phrases, entry: Entry, wanted: str) -> bool:
    """Whether each word is somewhere in its names, task, state, verdict or flags, in English or as shown."""
    host, review = entry.host, entry.review
    known = [entry.project, review.branch, review.task, host.name, entry.place, entry.pane, host.state, host.verdict]
    shown = [*known, entry.server, *host.flags, headline(say, entry).word, *tags(say, entry)]
    words = " ".join(filter(None, shown)).casefold()
    return all(word in words for word in wanted.casefold().split())


def _last(say: Phrases, old: Old) -> str:
    """Being at rest is not worth telling."""
    if old.state and old.state.needs_user:
        return say("board.lastSeen", what=say(f"need.{old.state}"))
    if old.verdict or old.state is State.WORKING:
        return say("board.lastSeen", what=say(f"verdict.{old.verdict}" if old.verdict else "state.working").lower())
    return ""


def _verdict(say: Phrases, entry: Entry) -> str:
    """Failing tests are named in a fact of their own."""
    host = entry.host
    if entry.is_contradicted:
        return say("board.contradicted")
    reason = "" if host.verdict is Verdict.FAILING and host.failing else verdicts.reason(say, host)
    counts = say.counts(entry.counts) if host.verdict is Verdict.PASSED else ""
    return say("list").join(filter(None, [say(f"verdict.{host.verdict}"), say.about(reason, counts)]))


def _usage(say: Phrases, entry: Entry, now: float) -> Iterator[str]:
    context, limit = entry.review.context, entry.review.limit
    if context:
        used = context_used(context)
        yield f"{say('label.context')} {used if context.window else say('tokens', count=used)}"
    if limit and (limit.used_percent is not None or limit.resets_at):
        percent = "" if limit.used_percent is None else f"{limit.used_percent}%"
        until = say("until", time=time_of_day(limit.resets_at, now)) if limit.resets_at else ""
        yield " ".join(filter(None, [say("label.limit"), percent, until]))


def _quoted(say: Phrases, words: str | None) -> str:
    return say("quote", text=text(words)) if words else ""
