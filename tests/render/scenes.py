"""Views made by the real engine."""

from dataclasses import replace

from termvis.config.settings import Settings, from_json
from termvis.config.values import nested
from termvis.render.view import View
from termvis.soul_bios import Emotion, Engine, HostContext, Kind, Says, SignalEvent, State, signal

START = 1_800_000_000.0
TRUECOLOR = {"COLORTERM": "truecolor"}
MONO = {"NO_COLOR": "1"}
ASCII = {"LC_ALL": "C", **TRUECOLOR}


def settings_of(**given) -> Settings:
    """By their keys, with underscores for the dots."""
    return from_json(nested({key.replace("_", "."): value for key, value in given.items()}))


class Session:
    def __init__(self, state: State = State.IDLE) -> None:
        self.now = START
        self.engine = Engine("test", START, HostContext("gemini", "gemini", state, START))

    def step(self, state: State | None = None, *signals: Kind | SignalEvent, detail: str = "", **payload) -> View:
        """Six seconds on. Each signal that is given as a kind gets the payload."""
        self.now += 6
        host = self.engine.host
        if state:
            since = host.since if state is host.state else self.now
            self.engine.host = replace(host, state=state, since=since, detail=detail)
        batch = [signal(it, self.now, **payload) if isinstance(it, Kind) else it for it in signals]
        self.engine.ingest(batch, self.now)
        return View(self.engine.tick(self.now))


def story() -> dict[str, View]:
    """A turn with an approval, a failure and a fix."""
    session, tests = Session(), {"command": "sh test.sh", "runner": "pytest"}
    views = {
        "ready": session.step(None, Kind.SESSION_START),
        "thinking": session.step(State.WORKING, Kind.USER_SUBMIT, Kind.HOST_WORKING, text="fix the rounding bug"),
        "running": session.step(State.WORKING, Kind.TOOL_START, detail="sh test.sh", command="sh test.sh"),
        "failed": session.step(State.WORKING, Kind.TOOL_FAILURE, **tests, failed=1, passed=11, text="test_total"),
        "approval": session.step(State.APPROVAL, Kind.APPROVAL_PENDING, detail="rm -r build", command="rm -r build"),
        "passed": session.step(State.WORKING, Kind.TOOL_SUCCESS, **tests, passed=12),
        "finished": session.step(State.IDLE, Kind.TURN_COMPLETE, seconds=72),
    }
    session.engine.says = Says("Same failure as on Tuesday, and the same fix.", session.now + 6, "model")
    return views | {"speaking": replace(session.step(), model="ready")}


def feeling(view: View, emotion: Emotion) -> View:
    return replace(view, frame=replace(view.frame, expression=replace(view.frame.expression, emotion=emotion)))
