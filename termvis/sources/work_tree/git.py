"""The one place that runs git. It blocks, so it is called in a thread."""

import asyncio
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import IO, TypeVar

from termvis.data.text import excerpt
from termvis.errors import TermvisError

#: git waits for ever on a named pipe where it expects a .gitignore.
TIMEOUT_S = 30.0
_CHUNK = 1 << 16
#: The rest of our environment could name another repository, a trace file or more configuration.
_INHERITED = ("PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")

T = TypeVar("T")


@dataclass
class _Job:
    running: set[int] = field(default_factory=set)
    cpu_s: float = 0.0
    is_cancelled: bool = False


_job: ContextVar[_Job] = ContextVar("job")


class GitError(TermvisError):
    """git is missing, has refused, or has failed."""


@contextmanager
def started(
    arguments: Iterable[str | bytes],
    variables: Mapping[str, str],
    folder: bytes = b"/",
    given: IO[bytes] | None = None,
    good_statuses: tuple[int, ...] = (0,),
) -> Iterator[IO[bytes]]:
    """Gives git's output, which must be read to its end."""
    if (job := _job.get(_Job())).is_cancelled:
        raise GitError("it is no longer wanted")
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {"LC_ALL": "C", **variables}
    # With `.` on the PATH, a file named git in the work tree would be run.
    environment["PATH"] = os.pathsep.join(filter(os.path.isabs, os.get_exec_path(environment)))
    try:
        git = subprocess.Popen(
            ["git", "--no-pager", "--no-optional-locks", *arguments],
            stdin=given or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed" if error.filename == "git" else "the folder has gone") from None
    assert git.stdout and git.stderr
    complaints = bytearray()
    guard = threading.Thread(target=_guard, args=(git.pid, git.stderr, complaints), daemon=True)
    job.running.add(git.pid)
    guard.start()
    try:
        yield git.stdout
    except BaseException:
        os.kill(git.pid, signal.SIGKILL)
        raise
    finally:
        git.stdout.close()
        guard.join()
        git.stderr.close()
        job.running.discard(git.pid)
        _, status, usage = os.wait4(git.pid, 0)
        git.returncode = os.waitstatus_to_exitcode(status)
        job.cpu_s += usage.ru_utime + usage.ru_stime
    if git.returncode == -signal.SIGKILL:
        raise GitError(f"git did not answer within {TIMEOUT_S:g} s")
    if git.returncode not in good_statuses:
        lines = complaints.decode(errors="replace").splitlines() or [f"status {git.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
        raise GitError(f'git says "{excerpt(cause.removeprefix("fatal: "))}"')


def records(output: IO[bytes]) -> Iterator[bytes]:
    """Those of `-z`, a few at a time."""
    return split(iter(lambda: output.read(_CHUNK), b""))


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\0")
        yield from whole


async def in_thread(work: Callable[[], T]) -> tuple[T, float]:
    """With the CPU time that it took, git's included. Cancelling it stops its git, so that a sidecar can end."""
    job = _Job()

    def run() -> tuple[T, float]:
        _job.set(job)
        began = time.thread_time()
        return work(), time.thread_time() - began + job.cpu_s

    try:
        return await asyncio.to_thread(run)
    except asyncio.CancelledError:
        job.is_cancelled = True
        for pid in list(job.running):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        raise


def _guard(pid: int, errors: IO[bytes], complaints: bytearray) -> None:
    """Keeps the end of what git complains of, and stops a git that takes too long."""
    deadline, poll = time.monotonic() + TIMEOUT_S, select.poll()
    poll.register(errors)
    while (left := deadline - time.monotonic()) > 0 and poll.poll(left * 1000):
        if not (data := os.read(errors.fileno(), _CHUNK)):
            return
        complaints[:] = (complaints + data)[-2000:]
    os.kill(pid, signal.SIGKILL)
