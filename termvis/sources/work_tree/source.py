"""The work tree as a source: when to look. The rest is imported only inside a repository."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from termvis.errors import TermvisError
from termvis.session.model import Session
from termvis.session.report import CaughtUp, Following, News, Report, Source, Tree
from termvis.sources.source import LiveSource, Subject
from termvis.sources.work_tree import git
from termvis.sources.work_tree.polling import Poller
from termvis.sources.work_tree.repository import Repository

if TYPE_CHECKING:
    from termvis.sources.work_tree.follower import Follower

TREE = Source("work tree", rank=1, is_exact=False)
#: The looks within a turn take no more than this share of a core.
CPU_SHARE = 0.02
#: A user's question waits no longer than this for a look.
PATIENCE_S = 3.0

log = logging.getLogger(__name__)


class _Stage(NamedTuple):
    """A change of any of these calls for a look at once."""

    folder: str
    began_at: float | None
    ended_at: float | None


class WorkTreeSource(LiveSource):
    name = "the work tree"

    def __init__(self, deliver: Callable[[list[Report]], None], clock: Callable[[], float]) -> None:
        super().__init__(deliver, clock)
        self.follower: Follower | None = None
        self.session = Session()
        self._stage = _Stage("", None, None)
        self._steps: object = ()
        self._tree: Tree | None = None
        self._is_following = self._is_due = self._is_closed = self._awaits_steps = self._finds_later = False
        self._problem = ""
        self._cost_s = self._rests_until = 0.0
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._poller: Poller | None = None

    def follow(self, subject: Subject) -> None:
        self.session, turn = subject.session, subject.session.turn
        folder = subject.session.folder or subject.folder
        stage = _Stage(folder, turn.began_at if turn else None, turn.ended_at if turn else None)
        steps = [step.happening.number for step in turn.steps if step.happening.status != "running"] if turn else []
        has_all_steps = self._awaits_steps and not _lacks_steps(subject.session)
        is_urgent = steps != self._steps and (stage.ended_at is not None or self._has_delete_to_judge())
        if stage != self._stage or has_all_steps or is_urgent:
            self._stage, self._awaits_steps = stage, False
            self._look_now()
        elif steps != self._steps and self.follower and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(self._rests_until - time.monotonic(), self._look_now)
        self._steps = steps
        self._poll_if_wanted()

    async def refresh(self) -> None:
        look = self._poller.look() if self._poller else None
        if look:
            await asyncio.wait([look], timeout=PATIENCE_S)
        if self._stage.ended_at is not None:
            await self.settled()
        if look and self._tree and not (look.done() and (self._task is None or self._task.done())):
            self._send(self._clock(), replace(self._tree, is_overdue=True))  # an edit may have undone the pass
            self._look_later()

    async def settled(self) -> None:
        """Until the looks that are due have been made."""
        if self._task:
            await asyncio.wait([self._task], timeout=PATIENCE_S)

    async def look(self) -> None:
        self._look_now()
        await self.settled()

    def notes(self) -> list[str]:
        if self._problem:
            return [f"The work tree cannot be read: {self._problem}."]
        if not self._is_following:
            return ["The folder is not in a git work tree, so only the edits that the host reports are known."]
        cut = " Not all of this turn's changes could be listed." if self._tree and self._tree.is_cut else ""
        return [f"The work tree is read through git, at about {self._cost_s * 1000:.0f} ms of CPU a look.{cut}"]

    def close(self) -> None:
        self._is_closed, self.follower = True, None
        self._poll_if_wanted()
        for pending in (self._timer, self._task):
            if pending:
                pending.cancel()

    def _has_delete_to_judge(self) -> bool:
        return self._tree is not None and any(path not in self._tree.is_ignored for path in self.session.deleted)

    def _look_now(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._is_due = None, True
        if self._stage.folder and not self._is_closed and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._look_while_due())

    def _look_later(self) -> None:
        self._finds_later = True
        self._look_now()

    async def _look_while_due(self) -> None:
        while self._is_due:
            self._is_due = False
            try:
                await self._look(self.session, self._stage)
                self._problem = ""
            except (TermvisError, OSError) as error:
                self._give_up(error.strerror or "" if isinstance(error, OSError) else str(error))
            except Exception:
                log.exception("reading the work tree failed")
                self._give_up("termvis failed, and sidecar.log in its state folder says how")
            self._poll_if_wanted()

    async def _look(self, session: Session, stage: _Stage) -> None:
        repository = Repository.around(stage.folder)
        had_changes = False
        if self.follower is None or self.follower.repository != repository:
            had_changes = self._leave(stage)
        if repository is None:
            self._stop_following()
            return
        if not self._is_following:  # before the first snapshot, so that a quick turn's verdict waits for it
            self._is_following = True
            self._send(self._clock(), Following(True))
        at, follower = max(self._clock(), stage.ended_at or 0.0), self.follower
        finds_later, self._finds_later = self._finds_later, False

        def read() -> "tuple[Follower, Tree]":
            from termvis.sources.work_tree.follower import Follower

            found = follower or Follower(repository, self._clock, has_missed_some=had_changes)
            return found, found.look(session, stage.folder, finds_later)

        (self.follower, tree), cost_s = await git.in_thread(read)
        self._cost_s = max(cost_s, self._cost_s / 2)  # some looks read no files
        self._rests_until = time.monotonic() + self._cost_s / CPU_SHARE
        self._tree = tree
        self._awaits_steps = _lacks_steps(session)
        self._send(at, tree, *[CaughtUp()] * (stage.ended_at is not None and not self._awaits_steps))

    def _leave(self, stage: _Stage) -> bool:
        """Returns whether this turn has changed anything in the work tree that is left."""
        self.follower, tree = None, self._tree
        self._poll_if_wanted()
        return tree is not None and tree.turn_began_at == stage.began_at and bool(tree.files or tree.is_cut)

    def _give_up(self, problem: str) -> None:
        self._problem, self.follower = problem, None
        self._stop_following()

    def _stop_following(self) -> None:
        """What we have told of this turn is no longer the whole of it."""
        tree, self._tree = self._tree, None
        if self._is_following:
            self._is_following = False
            self._send(self._clock(), *([replace(tree, is_cut=True)] if tree else []), Following(False))

    def _poll_if_wanted(self) -> None:
        if self.follower and self.session.wants_tree:
            self._poller = self._poller or Poller.of(self.follower.repository.root)
            self._poller.add(self._look_later, self.follower.fingerprint, self._cost_s)
        elif self._poller:
            self._poller.remove(self._look_later)
            self._poller = None

    def _send(self, at: float, *news: News) -> None:
        self._deliver([Report(TREE, at, one) for one in news])


def _lacks_steps(session: Session) -> bool:
    """Whether more may be told of the turn that has ended: a check or a delete, on which our report depends."""
    return any(source != TREE for source in session.awaited)
