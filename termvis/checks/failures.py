"""The failures that stand, and what each further run does to them."""

import re
from dataclasses import dataclass, field, replace

from termvis.checks.run import Run

_MOST_OPEN = 100
_MOST_STREAKS = 32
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
        def kept(failures: tuple[Failure, ...]) -> tuple[Failure, ...]:
            return tuple(failure for failure in failures if name not in failure.name)

        return Failures(kept(self.open), kept(self.weakened), kept(self.streaks), kept(self.unconfirmed))

    def after(self, run: Run) -> Outcome:
        if run.kind == "lookup":
            return Outcome(run, self)
        streak = next((one for one in self.streaks if one.name == run.command), None)
        streaks = tuple(one for one in self.streaks if one is not streak or run.ok is None)
        if run.ok is False and not run.is_check:
            streaks = (*streaks, _again(streak, run) if streak else Failure(run.command, run))[-_MOST_STREAKS:]
        outcome = Outcome(run, replace(self, streaks=streaks), streak.times if streak else 0)
        for part in run.checks:
            if part.is_check or part.ok:
                outcome = _after_check(outcome, part, self)
        is_recovery = run.ok is True and bool(outcome.fixed or streak) and not outcome.weakened
        return replace(outcome, is_recovery=is_recovery)


NONE = Failures()


def _after_check(outcome: Outcome, run: Run, before: Failures) -> Outcome:
    from termvis.checks.covers import ran_none, runs_again, same_place

    names = [*run.failing, *([] if run.names_every_failure else [run.name])] if run.ok is False else []
    standing: list[Failure] = []
    fixed: list[Failure] = []
    weakened: list[Failure] = []
    times = outcome.failures_before
    for failure in outcome.failures.open:
        is_rerun = any(runs_again(run, one, failure.test, outcome.run.ok is True) for one in failure.runs)
        name = failure.test or run.name
        is_same = name in names and (is_rerun or (bool(failure.test) and same_place(run, failure.run)))
        if not any(failure is old for old in before.open):  # another check of this line has just counted it
            names = [one for one in names if not (is_same and one == name)]
            standing.append(failure)
            continue
        if is_rerun or is_same or (failure.name in run.failing):
            times = max(times, failure.times)
        if is_same:
            names.remove(name)
            standing.append(replace(_again(failure, run), name=name))
        elif not is_rerun or run.ok is None:
            standing.append(failure)
        elif run.ok and _is_weaker(run, failure):
            weakened.append(failure)
        elif run.ok:
            (standing if run.kind == "tests" and ran_none(run) else fixed).append(failure)
        elif not failure.test:
            continue  # the tests that now fail take its place
        elif run.names_every_failure and not run.stopped_early and not _is_weaker(run, failure):
            fixed.append(failure)
        else:
            standing.append(failure)
    first_times = 1 + max(
        (one.times for one in outcome.failures.open if not one.test and one not in standing), default=0
    )
    standing += [Failure(name, run, first_times if run.ok is False and not fixed else 1) for name in names]
    state = outcome.failures
    weakened += [one for one in state.unconfirmed if run.ok and _is_whole_rerun(run, one) and _is_weaker(run, one)]
    unconfirmed = [one for one in (*state.unconfirmed, *fixed) if one.test and not _is_whole_rerun(run, one)]
    lost = [one for one in state.weakened if not _is_back(run, one)] + weakened
    state = Failures(_bounded(standing), tuple(lost[-_MOST_OPEN:]), state.streaks, tuple(unconfirmed[-_MOST_OPEN:]))
    newly = tuple(dict.fromkeys((*outcome.weakened, *(failure.name for failure in weakened))))
    return Outcome(outcome.run, state, times, (*outcome.fixed, *fixed), newly)


def _again(failure: Failure, run: Run) -> Failure:
    def error(one: Run) -> str:
        return re.sub(r"\d+", "0", one.culprit)

    is_same = bool(failure.test) or error(run) == error(failure.run)
    earlier = tuple(one for one in failure.runs if one.selection != run.selection)[: _MOST_SELECTIONS - 1]
    return Failure(failure.name, run, failure.times + 1, failure.repeats + 1 if is_same else 1, earlier)


def _is_whole_rerun(run: Run, failure: Failure) -> bool:
    from termvis.checks.covers import runs_again

    return run.ok is not None and all(runs_again(run, one) for one in failure.runs)


def _is_weaker(run: Run, failure: Failure) -> bool:
    """Fewer tests in a selection that is no narrower, or more of them skipped in one that is no wider."""
    from termvis.checks.covers import runs_again

    for old in failure.runs:
        if run.kind != "tests" or run.total is None or old.total is None:
            continue
        if run.total < old.total and runs_again(run, old):
            return True
        # A run that stopped early never met the tests that are always skipped.
        is_comparable = not old.stopped_early or run.total <= old.total
        if run.counts.get("skipped", 0) > old.counts.get("skipped", 0) and is_comparable and runs_again(old, run):
            return True
    return False


def _is_back(run: Run, lost: Failure) -> bool:
    from termvis.checks.covers import covers

    if lost.name in run.failing:
        return True
    if run.total is None or not covers(run, lost.run, lost.test):
        return False
    skipped = run.counts.get("skipped", 0)
    if any(lost.name.endswith(word) for word in (*run.selection[0].paths, *run.selection[0].names)):
        return not skipped
    is_restored = any(skipped <= old.counts.get("skipped", 0) for old in lost.runs)
    return is_restored and _is_whole_rerun(run, lost) and not _is_weaker(run, lost)


def _bounded(failures: list[Failure]) -> tuple[Failure, ...]:
    """The oldest become one failure, which only a pass of all their targets covers."""
    if len(failures) <= _MOST_OPEN:
        return tuple(failures)
    oldest, rest = failures[: 1 - _MOST_OPEN], failures[1 - _MOST_OPEN :]
    targets = tuple(dict.fromkeys(target for failure in oldest for target in failure.run.selection))
    run = Run(kind=oldest[0].run.kind, ok=False, selection=targets[:_MOST_OPEN])
    return (Failure(_OVERFLOW, run, max(failure.times for failure in oldest), 0), *rest)
