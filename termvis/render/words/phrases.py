"""Signals, facts and times in words. Payloads come from outside, so any value may be of any type."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from termvis.data.text import ELLIPSIS, printable
from termvis.render.words import Words
from termvis.soul_bios.frame import Fact
from termvis.soul_bios.perception import perceive
from termvis.soul_bios.signals import Kind, SignalEvent

Values = Mapping[str, object]

_LONGEST_TEXT = 1000
_UNITS = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))
_COUNTS = ("failed", "errors", "passed", "warnings", "skipped")


class Event(NamedTuple):
    """A signal, under our own name for its kind."""

    kind: str
    ts: float
    values: Values
    is_check: bool
    is_failure: bool


def event(signal: SignalEvent) -> Event:
    percept = perceive(signal)
    return Event(percept.kind, signal.ts, signal.payload, percept.is_check, percept.is_failure)


def text(value: object) -> str:
    return printable(value[:_LONGEST_TEXT]) + ELLIPSIS * (len(value) > _LONGEST_TEXT) if isinstance(value, str) else ""


def number(value: object) -> int:
    """A count or a number of seconds. Anything else is 0, which is never shown."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return 0
    return round(value) if 0 < value < 1e9 else 0


def clock(seconds: float) -> str:
    minutes, second = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{second:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{second:02}"


class Phrases:
    def __init__(self, words: Words) -> None:
        self.words = words

    def __call__(self, key: str, **values: object) -> str:
        singular = self.words.get(f"{key}.one") if values.get("n") == 1 else None
        return (singular or self.words[key]).format(**values)

    def term(self, group: str, name: object) -> str:
        """The word for a name that the table may not know."""
        return self.words.get(f"{group}.{name}") or text(name)

    def about(self, subject: str, detail: str) -> str:
        return self("about", subject=subject, detail=detail) if subject and detail else subject or detail

    def age(self, seconds: float) -> str:
        """Coarse, so that a list of ages is at rest most of the time."""
        if seconds < 10:
            return self("age.now")
        unit, size = next(unit for unit in _UNITS if seconds >= unit[1])
        return self(f"short.{unit}", n=int(seconds // size if size > 1 else seconds // 10 * 10))

    def duration(self, seconds: int, form: str = "short") -> str:
        """In its largest unit and the next."""
        parts = []
        for unit, size in [unit for unit in _UNITS if seconds >= unit[1]][:2]:
            count, seconds = divmod(seconds, size)
            parts += [self(f"{form}.{unit}", n=count)] if count else []
        return self("time.gap").join(parts)

    def subject(self, values: Values) -> str:
        return text(values.get("runner")) or text(values.get("command"))

    def counts(self, values: Values) -> str:
        def known(keys: tuple[str, ...]) -> list[str]:
            return [self(f"count.{key}", n=n) for key in keys if (n := number(values.get(key)))]

        return self("list").join(known(_COUNTS) or known(("exitCode",)))

    def signal(self, event: Event) -> str:
        key, values = f"signal.{event.kind}", event.values
        if event.kind not in Kind.__members__.values():
            return self.about(text(event.kind), text(values.get("text")))
        if event.kind in (Kind.HOST_VERDICT, Kind.HOST_FLAG):
            group = event.kind.removeprefix("host.")
            return self.about(
                self.term(group, values.get(group)), text(values.get("command") or values.get("text"))
            ) or self(key)
        if event.kind.startswith("tool."):
            return self.about(self.subject(values), self.counts(values)) or self(key)
        if event.kind == Kind.TURN_COMPLETE and (seconds := number(values.get("seconds"))):
            return self(f"{key}.timed", time=self.duration(seconds))
        if detail := text(values.get("command")) or text(values.get("file")) or text(values.get("text")):
            return self.about(self(key), detail)
        return self.words.get(f"{key}.bare") or self(key)

    def fact(self, fact: Fact) -> Iterator[str]:
        """The fact, then its details."""
        values, subject = fact.values, self.subject(fact.values) or self("tool")
        times, counts = number(values.get("times")), self.counts(values)
        if fact.kind == "hazard":
            yield self.term("hazard", values.get("hazard"))
        elif fact.kind == "turn":
            if seconds := number(values.get("seconds")):
                yield self("fact.turn", time=self.duration(seconds))
        elif fact.kind == "recap":
            yield from self._recap(values)
        elif fact.kind == "seenBefore":
            yield self("fact.seenBefore", time=self.duration(max(1, number(values.get("secondsAgo")))))
            if changed := text(values.get("changed")):
                yield self("fact.seenBefore.changed", files=changed)
            elif values.get("passed"):
                yield self("fact.seenBefore.passed")
        elif fact.kind == "recovered":
            yield self("fact.recovered", subject=subject, n=times)
        elif fact.kind == "passed":
            yield self.about(subject, counts) if counts else self("fact.passed", subject=subject)
        elif fact.kind == "failed":
            yield self.about(subject, counts) if counts else self("fact.failed", subject=subject)
            if times > 1:
                yield self("fact.failed.times", n=times)
            if detail := text(values.get("text")):
                yield detail
        else:
            yield self.about(self.term("fact", fact.kind), text(values.get("text")))

    def _recap(self, values: Values) -> Iterator[str]:
        seconds = number(values.get("seconds"))
        yield self("fact.recap.timed", time=self.duration(seconds)) if seconds else self("fact.recap")
        for outcome in sorted(("failed", "passed"), key=lambda outcome: outcome == values.get("last")):
            if times := number(values.get(f"{outcome}Times")):
                subject = text(values.get(f"{outcome}Subject")) or self("tool")
                more = self("fact.recap.more", n=times - 1) if times > 1 else ""
                yield self(f"fact.{outcome}", subject=subject) + more
        if waiting := text(values.get("waiting")):
            yield self("fact.recap.waiting", need=self.term("need", waiting))
