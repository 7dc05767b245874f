"""Whose a pane's pipe is. We never take it from someone else, nor back once it was closed."""

from collections.abc import Callable
from enum import Enum, auto

from termvis.sidecar.watching.pipe_reader import PipeReader


class Owner(Enum):
    NOBODY = auto()
    DEAD_SIDECAR = auto()  # tmux drops its pipe at the host's next output, and we may then take a new one
    US = auto()  # from when tmux gives it, which is before we have its descriptor
    LOST = auto()  # it was ours, and tmux has no pipe now. The next one is not ours to close
    OTHERS = auto()


#: What the pane's option says, for a sidecar that comes after us.
_OPTIONS = {Owner.NOBODY: "", Owner.DEAD_SIDECAR: "ours", Owner.US: "ours", Owner.LOST: "ours", Owner.OTHERS: "theirs"}


class Pipe:
    def __init__(self, option: str, on_output: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self.owner = {"ours": Owner.DEAD_SIDECAR, "theirs": Owner.OTHERS}.get(option, Owner.NOBODY)
        self._on_output, self._on_close = on_output, on_close
        self._reader: PipeReader | None = None

    @property
    def option(self) -> str:
        return _OPTIONS[self.owner]

    @property
    def is_read(self) -> bool:
        return self._reader is not None

    def follow(self, is_piped: bool) -> None:
        """After each survey."""
        if self.owner is Owner.US and not is_piped:
            self.owner = Owner.LOST

    def ask(self, is_piped: bool) -> bool:
        """Whether to have tmux give it to us now."""
        if self.owner is Owner.NOBODY and is_piped:
            self.owner = Owner.OTHERS
        if is_piped or self.owner not in (Owner.NOBODY, Owner.DEAD_SIDECAR):
            return False
        self.owner = Owner.US
        return True

    def refused(self) -> None:
        """tmux has not given it after all. The next survey says whether somebody else was quicker."""
        if not self.is_read:
            self.owner = Owner.NOBODY

    def claim(self, is_piped: bool) -> bool:
        """For a recording, which is the user asking anew. False if someone else holds it."""
        if self.owner is Owner.OTHERS and not is_piped:
            self.owner = Owner.NOBODY
        return self.option == "ours" or not is_piped

    def receive(self, fd: int) -> None:
        self.stop_reading()
        self._reader, self.owner = PipeReader(fd, self._on_output, self._closed), Owner.US

    def stop_reading(self) -> None:
        if self._reader:
            self._reader.close()
        self._reader = None

    def _closed(self) -> None:
        self.stop_reading()
        self.owner = Owner.OTHERS
        self._on_close()
