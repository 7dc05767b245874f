"""From a change in the Session to its signals. All text is redacted here, and a prompt's words stay out."""

from collections.abc import Iterator
from typing import Any

from termvis.checks.shorten import command_excerpt
from termvis.data.text import excerpt
from termvis.session.assessment import relative
from termvis.session.happening import Happening, Settled
from termvis.session.model import Session
from termvis.session.reactions import reaction
from termvis.session.reconciler import Change
from termvis.session.report import Command, Dismissal, Edit, Error, Interruption, NewConversation, Prompt, StateChange
from termvis.session.turn import Turn
from termvis.soul_bios.context import State
from termvis.soul_bios.signals import Kind, SignalEvent, signal

_STATE_KINDS = {
    State.WORKING: Kind.HOST_WORKING,
    State.APPROVAL: Kind.APPROVAL_PENDING,
    State.QUESTION: Kind.QUESTION_PENDING,
    State.EXITED: Kind.SESSION_END,
}
_ENDING_KINDS = {"interrupted": Kind.USER_INTERRUPT, "denied": Kind.USER_DENY, "error": Kind.HOST_ERROR}

_Told = tuple[Kind, dict[str, Any]]


def signals(change: Change, folder: str, now: float) -> list[SignalEvent]:
    """Paths are given from `folder`."""
    return [signal(kind, now, **payload) for kind, payload in _told(*change, folder)]


def _told(happening: Happening, before: Session, after: Session, folder: str) -> Iterator[_Told]:
    turn = after.turn
    match news := happening.news:
        case StateChange() if news.state in _STATE_KINDS:
            yield _STATE_KINDS[news.state], news.asked
        case Settled() if (
            turn and turn.ended_at is not None and turn.ending == "complete" and (turn.has_worked or turn.prompts)
        ):
            yield Kind.TURN_COMPLETE, {"seconds": round(turn.ended_at - turn.began_at, 1)}
        case Prompt() if not (before.turn and any(one.number == happening.number for one in before.turn.prompts)):
            yield Kind.USER_SUBMIT, {}
            if kind := reaction(news.text):
                yield kind, {}
        case Interruption() | Error() if turn and _is_newly_cut(before.turn, turn):
            yield _ENDING_KINDS[turn.ending], {"text": excerpt(news.text)} if isinstance(news, Error) else {}
        case Command() | Edit():
            earlier = before.turn and before.turn.step(happening.number)
            if (told := _step(happening, folder)) and not (earlier and _kind(earlier.happening, folder) == told[0]):
                yield told
        case Dismissal():
            yield Kind.USER_DISMISS, {"text": excerpt(news.name)}
        case NewConversation() if len(before.turns) > len(after.turns):
            yield Kind.SESSION_START, {}


def _is_newly_cut(before: Turn | None, after: Turn) -> bool:
    return before is None or (before.began_at, before.ending) != (after.began_at, after.ending)


def _kind(happening: Happening, folder: str) -> Kind | None:
    told = _step(happening, folder)
    return told and told[0]


def _step(happening: Happening, folder: str) -> _Told | None:
    """None where nothing says how a command did."""
    news, run = happening.news, happening.ended_run
    if isinstance(news, Edit):
        return Kind.FILE_EDIT, {"file": excerpt(relative(news.path, folder))}
    if isinstance(news, Command) and news.status == "running":
        return Kind.TOOL_START, {"command": command_excerpt(news.text)}
    if run is None or run.ok is None:
        return None
    payload = {key: _redacted(value) for key, value in run.payload().items()}
    payload |= {"command": command_excerpt(run.command)} if run.command else {}
    return Kind.TOOL_SUCCESS if run.ok else Kind.TOOL_FAILURE, payload


def _redacted(value: object) -> object:
    if isinstance(value, list):
        return list(map(_redacted, value))
    return excerpt(value) if isinstance(value, str) else value
