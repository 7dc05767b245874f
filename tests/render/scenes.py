"""Views made by the real engine."""

from dataclasses import replace
from functools import cache

from termvis.config.settings import Settings, from_json
from termvis.config.values import nested
from termvis.render.events import extended
from termvis.render.view import Other, View
from termvis.session import report
from termvis.sidecar.souls import views
from termvis.soul_bios import Emotion, Engine, Fact, HostContext, Kind, Says, SignalEvent, State, signal
from tests.session.working import LOG, Work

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


class Watched(Work):
    """A real Session, seen as the sidecar would show it to a rail."""

    events, detail = (), ""

    def _hear(self, reports):
        told = self.observer.hear(reports, self.now)
        host = self.observer.context
        self.engine.host = replace(host, detail=self.detail or host.detail)
        self.engine.ingest(told.signals, self.now, told.outcomes)
        self.events = extended(self.events, told.signals, told.outcomes)
        self.on_change()

    def look(self, branch="fix/totals", **more):
        return super().look(branch, **more)

    def asks_to_run(self, command):
        self.detail = command
        return self.state(State.APPROVAL, asked={"command": command})

    def noting(self, kind, **values):
        self.engine.note({"seenBefore": "memory"}.get(kind, kind), Fact(kind, self.now, values))
        return self

    def view(self, others=()):
        assessed = self.observer.assessment
        known = {"review": assessed.review, "evidence": views.evidence(assessed), "events": self.events}
        return View(self.frame, others=others, project="shop", place="work:1", **known)


def begun():
    work = Watched().prompt("Fix the rounding of the totals")
    plan = (("Find the cause", "done"), ("Mend the rounding", "active"), ("Run the tests", "pending"))
    work.tell(LOG, report.Plan(plan)).tell(LOG, report.Context(54321, 200000)).tell(LOG, report.Quota(42))
    return work.run("grep -rn round_half shop", "", 1).run("git log --oneline -5").wait(20)


def planned(work):
    return work.tell(LOG, report.Plan((("Find the cause", "done"), ("Mend it", "done"), ("Run the tests", "done"))))


@cache
def verdicts() -> dict[str, View]:
    """Every verdict, and the flags that change what Soul Says holds."""

    def edited():
        return planned(begun()).fail().wait(30).sed("shop/cart.py").sed("shop/pricing/tax.py").wait(15)

    def later(work):
        return work.look(later=(report.FileChange("shop/cart.py", work.now, 1, 1),))

    def fresh():
        return planned(begun()).sed("shop/cart.py")

    def unchanged():
        return Watched().prompt("Where are the totals rounded?").run("grep -rn round shop")

    push = "git push --force origin fix/totals"
    works = {
        "working": begun().fail().sed("shop/cart.py").look().tell(LOG, report.Command("pytest -x", "running"), "x", 3),
        "approval": fresh().look().asks_to_run(push),
        "contradicted": edited().fail().fail().end("All tests pass."),
        "passed": edited().succeed("pytest -q").end(),
        "failing": edited().fail().end("I could not mend it."),
        "seenBefore": edited().fail().end().noting("seenBefore", secondsAgo=180000, passed=1, changed="shop/money.py"),
        "weakened": edited().succeed(output="8 passed, 1 skipped in 0.1s").end(),
        "unchecked": fresh().end("The totals are right now."),
        "partial": fresh().succeed("pytest -k rounds", "1 passed, 8 deselected in 0.1s").end(),
        "undone": later(fresh().succeed().end()),
        "unknown": fresh().succeed().tell(LOG, report.Command("pytest -x", "running"), "x").end(),
        "asks": unchanged().end("Shall I round each line, or only the total?"),
        "answered": unchanged().end("They are rounded once, in cart.py."),
        "destructive": fresh().run("git reset --hard origin/main").succeed().end(),
        "recap": edited()
        .fail()
        .end()
        .noting("recap", seconds=400, failedTimes=2, failedSubject="pytest", last="failed"),
        "limited": begun().tell(LOG, report.Limit(True, START + 5400)),
        "error": fresh().tell(LOG, report.Error("API Error: 529 overloaded")).end(""),
        "stopped": fresh().tell(LOG, report.Interruption()).end(""),
        "crashed": fresh().look().state(State.EXITED),
        "ready": Watched(),
    }
    neighbours = {"approval": "coupons", "passed": "vat", "working": "search"}
    others = tuple(
        Other(f"%{at}", f"work:{at}", replace(works[name].host, name=host), "shop", branch, counts, name == "passed")
        for at, (name, branch), host in zip((2, 3, 4), neighbours.items(), ("codex", "gemini", "claude"), strict=True)
        for counts in [works[name].observer.assessment.counts]
    )
    return {name: work.view(() if name in ("ready", "answered") else others) for name, work in works.items()}
