"""A soul with no host, for commands that print one frame."""

from termvis.config.settings import Settings
from termvis.errors import TermvisError
from termvis.render.view import View
from termvis.soul_bios import Engine, HostContext, Kind, Says, State, signal

#: What a soul would have heard on its way into each state.
_ARRIVALS = {
    State.WORKING: Kind.HOST_WORKING,
    State.APPROVAL: Kind.APPROVAL_PENDING,
    State.QUESTION: Kind.QUESTION_PENDING,
}
_OTHER_NAMES = {
    State.STARTING: ("awakening",),
    State.IDLE: ("listening", "observing", "dormant", "reflecting", "succeeded", "failed"),
    State.WORKING: ("reasoning", "acting"),
    State.APPROVAL: ("waiting",),
}
STATE_NAMES = {state.value: state for state in State} | {
    name: state for state, names in _OTHER_NAMES.items() for name in names
}


def state_named(name: str) -> State:
    if state := STATE_NAMES.get(name.strip().lower()):
        return state
    raise TermvisError(f"there is no state {name!r}; give one of {', '.join(State)}")


def still_view(settings: Settings, state: State, now: float) -> View:
    engine = Engine("still", now, HostContext(name="", state=state))
    if state in _ARRIVALS:
        engine.ingest([signal(_ARRIVALS[state], now)], now)
    if reply := settings.life.soul.reply:
        engine.says = Says(reply, now, "user")
    return View(engine.tick(now))
