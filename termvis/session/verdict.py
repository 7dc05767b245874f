"""The verdict on a host that has stopped, as a pure function of its Session. docs/verdicts.md gives the meanings."""

from typing import NamedTuple

from termvis.session import vouching
from termvis.session.model import Session
from termvis.session.progress import Pass
from termvis.session.turn import Turn
from termvis.session.vouching import Vouched
from termvis.soul_bios.context import Reason, State, Verdict


class Judgement(NamedTuple):
    verdict: Verdict | None = None
    reason: Reason | None = None
    subjects: tuple[str, ...] = ()  # what the reason is about: tests, files, a command or an error
    passed: Pass | None = None


def judge(session: Session) -> Judgement:
    """The first that holds."""
    turn = session.turn
    if turn and turn.ending == "crashed":
        return Judgement(Verdict.CRASHED, "crashed")
    if session.details.limit:
        return Judgement(Verdict.LIMITED, "limited")
    if turn is None or not _has_stopped(session, turn):
        return Judgement()
    if turn.ending == "error":
        return Judgement(Verdict.ERROR, "error", (turn.error,))
    if turn.ending in ("interrupted", "denied"):
        return Judgement(Verdict.STOPPED, turn.ending)
    if failing := turn.progress.failures.open:
        return Judgement(Verdict.FAILING, "failing", tuple(dict.fromkeys(failure.name for failure in failing)))
    if turn.progress.weakened:
        return Judgement(Verdict.WEAKENED, "weakened", turn.progress.weakened)
    return _unchecked(turn) or _unknown(session, turn) or _passed(turn) or Judgement(Verdict.ANSWERED, "answered")


def _has_stopped(session: Session, turn: Turn) -> bool:
    if session.state not in (State.IDLE, State.EXITED):
        return False
    return turn.is_settled or (turn.ended_at is None and turn.has_worked and session.waits_for_background)


def _unchecked(turn: Turn) -> Judgement | None:
    if vouching.overall(turn) is Vouched.NO:
        changed = vouching.changed_code(turn)
        latest_first = tuple(sorted(changed, key=changed.__getitem__, reverse=True))
        return Judgement(Verdict.UNCHECKED, "changed" if changed else "changedEarlier", latest_first)
    if turn.tree and turn.progress.latest_pass and (later := vouching.code_among(turn, turn.tree.later)):
        return Judgement(Verdict.UNCHECKED, "changedSince", tuple(file.path for file in later))
    return None


def _unknown(session: Session, turn: Turn) -> Judgement | None:
    running = (step.happening for step in turn.steps if step.happening.status == "running")
    if unfinished := [one.run for one in (*session.background, *running) if one.run and one.run.is_awaited_check]:
        reason: Reason = "checkRuns" if session.background else "checkUnseen"
        return Judgement(Verdict.UNKNOWN, reason, (unfinished[-1].command,))
    if turn.progress.unsure:
        return Judgement(Verdict.UNKNOWN, "checkUnseen", (turn.progress.unsure[-1].command,))
    # How a plain command ended shows only in its summary, and a host that is at rest may yet go on by itself.
    is_silent = session.state is State.EXITED and not session.is_agent and not turn.progress.latest_pass
    if is_silent or not turn.was_seen_whole or turn.ended_at is None:
        return Judgement(Verdict.UNKNOWN, "turnUnseen")
    if turn.progress.has_gap:
        return Judgement(Verdict.UNKNOWN, "pastUnseen")
    if vouching.overall(turn) is Vouched.UNSURE or (turn.tree and turn.tree.is_overdue):
        return Judgement(Verdict.UNKNOWN, "changesUnseen")
    return None


def _passed(turn: Turn) -> Judgement | None:
    """A run of the whole suite still counts after a narrower one."""
    progress = turn.progress
    for passed in (progress.full_pass, progress.vouching_pass, progress.latest_pass):
        if passed and vouching.by_pass(turn, passed) is Vouched.YES:
            return Judgement(Verdict.PASSED, "passed", (passed.run.command or passed.run.runner,), passed)
    return None
