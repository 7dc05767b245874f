"""A host at work, told to the real Observer as the sources would tell it."""

from termvis.hosts import profile
from termvis.session import report
from termvis.session.report import Command, FileChange, Report, Source, StateChange
from termvis.soul_bios import Engine, State
from termvis.sources.hooks import HOOK
from termvis.sources.observer import Observer
from termvis.sources.screen.source import SCREEN

LOG, TREE = Source("log", 3, True), Source("work tree", 0, False)
PROFILES = profile.built_in("claude"), profile.built_in("generic")
ROUNDS = "tests/test_cart.py::test_rounds"
FAILS = f"FAILED {ROUNDS} - assert 1 == 2\n1 failed, 8 passed in 0.10s"
PASSES = "9 passed in 0.10s"

__all__ = ["HOOK", "SCREEN"]


class Work:
    def __init__(self, log=True, tree=True, first=State.IDLE):
        self.now, self.signals, self.has_log, self.has_tree = 1_800_000_000.0, [], log, tree
        self.observer = Observer(*PROFILES, "claude", self.now)
        self.observer.configure("/shop")
        self.engine, self._files, self._touched, self._ids = Engine("test", self.now), {}, {}, 0
        self.on_change = lambda: None
        self.state(first)
        for source in [LOG] * log + [TREE] * tree:
            self.tell(source, report.Following(True))
        if tree:
            self.tell(TREE, report.Tree("/shop", "main"))

    @property
    def host(self):
        return self.engine.host

    @property
    def frame(self):
        return self.engine.tick(self.now)

    @property
    def result(self):
        return " ".join([self.host.verdict or "none", *self.host.flags])

    def kinds(self):
        return [signal.kind for signal in self.signals if signal.kind != "host.working"]

    def tell(self, source, news, id="", wait=0.1, ago=0.0):
        self._hear([Report(source, self.now - ago, news, id)])
        return self.wait(wait)

    def wait(self, seconds):
        self.now += seconds
        self._hear([])
        return self

    def state(self, state, **more):
        self.observer.screen.resume(state, self.now)
        return self.tell(SCREEN, StateChange(state, **more))

    def prompt(self, text="go on"):
        self._files, self._touched = {}, {}
        for source in [SCREEN] + [LOG] * self.has_log:
            self.tell(source, report.Prompt(text))
        return self.state(State.WORKING)

    def run(self, command, output="", exit_code=0, changes=(), creates=()):
        """It changes these files as it runs."""
        source, self._ids = LOG if self.has_log else SCREEN, self._ids + 1
        id = f"call-{self._ids}" * self.has_log
        self.tell(source, Command(command, "running"), id, wait=1)
        self.change(*changes).change(*creates, is_untracked=True)
        return self.tell(source, Command(command, "finished", output, exit_code), id, wait=2)

    def start(self, command, wait=1, id="open"):
        return self.tell(LOG, Command(command, "running"), id, wait=wait)

    def finish(self, output="", id="open"):
        return self.tell(LOG, Command("", "finished", output, 0), id, wait=1)

    def edit(self, path):
        return self.change(path).tell(LOG, report.Edit(f"/shop/{path}"))

    def fail(self, command="pytest"):
        return self.run(command, FAILS, 1)

    def succeed(self, command="pytest", output=PASSES, **files):
        return self.run(command, output, **files)

    def sed(self, path="cart.py"):
        return self.run(f"sed -i s/a/b/ {path}", changes=[path])

    def change(self, *paths, is_untracked=False):
        self._files |= {path: FileChange(path, self.now, 1, 1, is_untracked) for path in paths}
        return self.wait(0.1)

    def put_back(self, path):
        self._touched[self._files.pop(path).path] = FileChange(path, self.now)
        return self.wait(0.1)

    def end(self, reply="Done.", saw_all=False, state=State.IDLE, **tree):
        if self.has_log and reply:
            self.tell(LOG, report.Reply(reply))
        self.state(state, saw_all=saw_all).look(**tree)
        for source in [LOG] * self.has_log + [TREE] * self.has_tree:
            self.tell(source, report.CaughtUp())
        return self

    def look(self, branch="main", **more):
        began_at = self.observer.session.turn.began_at
        files, touched = tuple(self._files.values()), tuple(self._touched.values())
        return (
            self.tell(TREE, report.Tree("/shop", branch, began_at, files, touched, **more)) if self.has_tree else self
        )

    def _hear(self, reports):
        told = self.observer.hear(reports, self.now)
        self.engine.host = self.observer.context
        self.engine.ingest(told.signals, self.now, told.outcomes)
        self.signals += told.signals
        self.on_change()
