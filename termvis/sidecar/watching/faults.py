"""Keeping a fault in the reading of one pane from costing any other."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from termvis.data.text import excerpt

#: Of processor time, for one reading. A pattern in a user's profile can take for ever.
READING_LIMIT_S = 1.0

log = logging.getLogger(__name__)


class Faults:
    """Those of one pane. Each is logged once, and the latest is shown in its rail."""

    def __init__(self, pane: str) -> None:
        self._pane = pane
        self._logged: set[str] = set()
        self.latest = ""

    @contextmanager
    def contained(self, what: str) -> Iterator[None]:
        """Not across an `await`."""
        try:
            yield
        except Exception as error:
            self.latest = excerpt(f"cannot read {what}: {error or type(error).__name__}; see sidecar.log")
            if what not in self._logged:
                log.warning(
                    "%s: cannot read %s: %s", self._pane, what, error, exc_info=not isinstance(error, TimeoutError)
                )
            self._logged.add(what)


@contextmanager
def time_limit() -> Iterator[None]:
    """`re` checks for signals as it searches, so this also ends a pattern."""
    signal.signal(signal.SIGVTALRM, _too_slow)
    signal.setitimer(signal.ITIMER_VIRTUAL, READING_LIMIT_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _too_slow(*_: object) -> None:
    raise TimeoutError("a pattern takes too long")
