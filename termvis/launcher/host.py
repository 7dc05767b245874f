"""The host's command, and becoming it."""

import errno
import os
import signal
import sys
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from termvis.errors import TermvisError

T = TypeVar("T")
Environment = dict[bytes, bytes]


class Host(NamedTuple):
    path: str
    argv: list[str]
    environment: Environment

    @classmethod
    def find(cls, argv: list[str]) -> "Host":
        """Fails as a shell would, and before anything has been opened."""
        name = argv[0]
        candidates = [name] if "/" in name else [os.path.join(folder, name) for folder in os.get_exec_path()]
        present = [path for path in candidates if os.path.isfile(path) or ("/" in name and os.path.exists(path))]
        for path in present:
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return cls(path, argv, _original_environment(path))
        if present:
            raise TermvisError(f"{present[0]!r} is not executable; check its permissions", status=126)
        raise TermvisError(f"command not found: {name!r}; install it, or give its path", status=127)

    def become(self) -> NoReturn:
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        self.run_by(lambda path, argv: os.execve(path, argv, self.environment))
        raise AssertionError("execve returned")

    def run_by(self, run: Callable[[str, list[str]], T]) -> T:
        """Runs it as a shell would, and fails as one would."""
        try:
            try:
                return run(self.path, self.argv)
            except OSError as error:
                if error.errno != errno.ENOEXEC:
                    raise
                return run("/bin/sh", ["sh", self.path, *self.argv[1:]])  # a script with no #! line
        except FileNotFoundError:
            raise TermvisError(f"cannot run {self.path!r}: the interpreter on its #! line is missing", 127) from None
        except OSError as error:
            raise TermvisError(f"cannot run {self.path!r}: {error.strerror}", status=126) from None


def end_as(status: int) -> NoReturn:
    """Exit as a child did. A negative status is a signal's number."""
    if status < 0 and -status in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL, signal.SIGPIPE):
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)  # so that a script's loop stops at Ctrl-C, as it would without us
    sys.exit(status if status >= 0 else 128 - status)


def _original_environment(host_path: str) -> Environment:
    environment = dict(os.environb)
    # With no locale, Python has set LC_CTYPE (PEP 538) and turned on its UTF-8 mode.
    if os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            given = [entry[9:] for entry in file.read().split(b"\0") if entry.startswith(b"LC_CTYPE=")]
        environment.pop(b"LC_CTYPE", None)
        if given:
            environment[b"LC_CTYPE"] = given[0]
    # From 3.15 that mode is always on, and tells nothing. A locale too many does less harm than one too few.
    elif sys.version_info < (3, 15) and sys.flags.utf8_mode and not os.environ.keys() & {"PYTHONUTF8", "LC_ALL"}:
        environment.pop(b"LC_CTYPE", None)
    if b"_" in environment:  # the shell's note of what it ran
        environment[b"_"] = os.fsencode(host_path)
    return environment
