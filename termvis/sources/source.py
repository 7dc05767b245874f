"""What every source but the screen has in common. To add one, write its file and list it in `registry.py`."""

from collections.abc import Callable
from typing import NamedTuple

from termvis.config.settings import Settings
from termvis.hosts.profile import Profile
from termvis.session.model import Session
from termvis.session.report import Report


class Subject(NamedTuple):
    """The host that a source tells of, as it stands."""

    pid: int
    profile: Profile
    folder: str  # in which it was started
    settings: Settings
    session: Session


class LiveSource:
    """There is one for each host. It lives in the event loop, which it never holds up, and knows of no other source."""

    name = ""  # for a message that it cannot be read
    reads_this_machine = True  # so it has nothing to say of a host behind a relay

    def __init__(self, deliver: Callable[[list[Report]], None], clock: Callable[[], float]) -> None:
        self._deliver, self._clock = deliver, clock

    def follow(self, subject: Subject) -> None:
        """Called at the start, and after each change of the subject."""

    async def refresh(self) -> None:
        """The user is asking how things stand, so deliver whatever is only polled for."""

    def finish(self) -> None:
        """The host has ended: deliver at once what it has left behind. It is still followed until `close`."""

    def notes(self) -> list[str]:
        """Whole sentences for `termvis explain`."""
        return []

    def close(self) -> None:
        """The host is no longer watched."""
