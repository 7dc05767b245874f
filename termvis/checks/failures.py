"""The failures that stand, and what each further run does to them."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from termvis.checks.run import Run

_Fate = Literal["stands", "fixed", "weakened", "replaced"]

_MOST_OPEN = 100
_MOST_STREAKS = 16
_LONGEST_NAME = 200
#: A failure remembers its latest run of this many different selections.
_MOST_SELECTIONS = 4
_OVERFLOW = "earlier failures"


@dataclass(frozen=True)
class Failure:
    name: str  # the test's id, or else a short name of the check
    run: Run  # the latest in which it failed
    times: int = 1  # since it last passed
    repeats: int = 1  # in this turn, and in the same way
    earlier: tuple[Run, ...] = ()  # of other selections

    @property
    def test(self) -> str:
        return self.name if self.name in self.run.failing else ""

    @property
    def runs(self) -> tuple[Run, ...]:
        return (self.run, *self.earlier)


@dataclass(frozen=True)
class Outcome:
    run: Run
    failures: "Failures"  # after it
    failures_before: int = 0  # how many times in a row what this run concerns had failed
    fixed: tuple[Failure, ...] = ()
    weakened: tuple[str, ...] = ()
    is_recovery: bool = False


@dataclass(frozen=True)
class Failures:
    open: tuple[Failure, ...] = ()  # of checks, the oldest first
    weakened: tuple[Failure, ...] = ()
    streaks: tuple[Failure, ...] = ()  # of other commands, by their text
    #: Fixed in this turn by a narrower run, which cannot show that a test has been deleted.
    unconfirmed: tuple[Failure, ...] = field(default=(), compare=False)

    @property
    def lost(self) -> tuple[str, ...]:
        """The tests that were skipped or deleted while they failed, and have not run since."""
        return tuple(dict.fromkeys(failure.name for failure in self.weakened))

    @property
    def repeats(self) -> int:
        return max((failure.repeats for failure in self.open + self.streaks), default=0)

    def new_turn(self) -> "Failures":
        return Failures(tuple(replace(failure, repeats=0) for failure in self.open), self.weakened)

    def dismissed(self, name: str = "") -> "Failures":
        """`name` is a part of a failure's name. A whole name drops that failure alone."""
        is_whole = any(failure.name == name for failure in self.open)

        def kept(failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
            return tuple(one for one in failures if (name != one.name if is_whole else name not in one.name))

        return Failures(kept(self.open), kept(self.weakened), kept(self.streaks), kept(self.unconfirmed))

    def after(self, run: Run) -> Outcome:
        if run.kind == "lookup":
            return Outcome(run, self)
        command = run.command[:_LONGEST_NAME]
        streak = next((one for one in self.streaks if one.run.command == run.command), None)
        streaks = tuple(one for one in self.streaks if one is not streak or run.ok is None)
        if run.ok is False and not run.is_check:
            streaks = (*streaks, _again(streak, run) if streak else Failure(command, run))[-_MOST_STREAKS:]
        outcome = Outcome(run, replace(self, streaks=streaks), streak.times if streak else 0)
        for part in run.checks:
            if part.is_check or part.ok:
                outcome = _after_check(outcome, part, self)
        is_recovery = run.ok is True and bool(outcome.fixed or streak) and not outcome.weakened
        return replace(outcome, is_recovery=is_recovery)


NONE = Failures()


def _after_check(outcome: Outcome, run: Run, before: Failures) -> Outcome:
    """Takes in one check of `outcome.run`. `before` is the state before the whole line."""
    from termvis.checks.covers import runs_again, same_place
    from termvis.checks.weakening import is_weaker, is_whole_rerun, runs_lost_test

    state, times = outcome.failures, outcome.failures_before
    # The check itself stands for the failures that it does not name.
    names = [*run.failing, *([] if run.failing and run.names_every_failure else [run.name])] if run.ok is False else []
    fates: dict[_Fate, list[Failure]] = {"stands": [], "fixed": [], "weakened": [], "replaced": []}
    for failure in state.open:
        is_rerun = any(runs_again(run, old, failure.test, outcome.run.ok is True) for old in failure.runs)
        name = failure.test or run.name
        fails_again = name in names and (is_rerun or (bool(failure.test) and same_place(run, failure.run)))
        if fails_again:
            names.remove(name)
        if not any(failure is old for old in before.open):  # an earlier check of this line has counted it
            fates["stands" if fails_again or not is_rerun else _fate(failure, run)].append(failure)
            continue
        if is_rerun or fails_again:
            times = max(times, failure.times)
        if fails_again:
            fates["stands"].append(replace(_again(failure, run), name=name))
        else:
            fates[_fate(failure, run) if is_rerun else "stands"].append(failure)
    whole_times = max((failure.times for failure in fates["replaced"]), default=0)
    standing = fates["stands"] + [Failure(name, run, whole_times + 1) for name in names]
    confirmed = [one for one in state.unconfirmed if run.ok and is_whole_rerun(run, one.runs)]
    weakened = fates["weakened"] + [one for one in confirmed if is_weaker(run, one.runs)]
    unconfirmed = [one for one in state.unconfirmed if one not in confirmed and one.name not in run.failing]
    unconfirmed += [one for one in fates["fixed"] if one.test and not is_whole_rerun(run, one.runs)]
    lost = [one for one in state.weakened if not runs_lost_test(run, one.test, one.runs)] + weakened
    state = Failures(_bounded(standing), tuple(lost[-_MOST_OPEN:]), state.streaks, tuple(unconfirmed[-_MOST_OPEN:]))
    newly = tuple(dict.fromkeys((*outcome.weakened, *(failure.name for failure in weakened))))
    return Outcome(outcome.run, state, times, (*outcome.fixed, *fates["fixed"]), newly)


def _fate(failure: Failure, run: Run) -> _Fate:
    """Of a failure that this run's selection holds, and that it does not name."""
    from termvis.checks.weakening import is_weaker

    if run.ok is None:
        return "stands"
    if run.ok:
        return "weakened" if is_weaker(run, failure.runs) else "stands" if run.ran_none else "fixed"
    # Another reporter, or a narrow screen, gives more or less of the same id.
    has_other_id = any(one.endswith(failure.name) or failure.name.endswith(one) for one in run.failing)
    if not failure.test or has_other_id:
        return "replaced"
    is_sure = run.names_every_failure and not run.stopped_early and not is_weaker(run, failure.runs)
    return "fixed" if is_sure else "stands"


def _again(failure: Failure, run: Run) -> Failure:
    def error(one: Run) -> str:
        return re.sub(r"\d+", "0", one.culprit)

    is_same = bool(failure.test) or error(run) == error(failure.run)
    earlier = tuple(one for one in failure.runs if one.selection != run.selection)[: _MOST_SELECTIONS - 1]
    return Failure(failure.name, run, failure.times + 1, failure.repeats + 1 if is_same else 1, earlier)


def _bounded(failures: list[Failure]) -> tuple[Failure, ...]:
    """The oldest become one failure, which only a pass of all their targets covers."""
    if len(failures) <= _MOST_OPEN:
        return tuple(failures)
    oldest, rest = failures[: 1 - _MOST_OPEN], failures[1 - _MOST_OPEN :]
    targets = tuple(dict.fromkeys(target for failure in oldest for target in failure.run.selection))
    run = Run(kind=oldest[0].run.kind, ok=False, selection=targets[:_MOST_OPEN])
    return (Failure(_OVERFLOW, run, max(failure.times for failure in oldest), 0), *rest)
