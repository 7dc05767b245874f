"""How a notice reaches the user: a tmux message, the bell, the desktop, their own command. A burst waits in line."""

import asyncio
import logging
import os
import shutil
import signal
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from typing import Any, NamedTuple

from termvis.config.settings import Notify
from termvis.panes import alerts
from termvis.panes.survey import Client
from termvis.panes.tmux import Command, TmuxError

TIMEOUT_S = 30
PROGRAMS_AT_ONCE = 32
_APPLESCRIPT = [
    "-e",
    "on run argv",
    "-e",
    'display notification (item 1 of argv) with title "termvis"',
    "-e",
    "end run",
]

log = logging.getLogger(__name__)


class Notice(NamedTuple):
    pane: str
    text: str
    variables: Mapping[str, str]  # for `notify.command`, which gets each as TERMVIS_NAME, beside PANE and TEXT


class Delivery:
    """`ask` runs tmux commands, and `complain` tells the user of a program that failed."""

    def __init__(self, ask: Callable[[Sequence[Command]], Awaitable[str]], complain: Callable[[str], None]) -> None:
        self._ask, self._complain = ask, complain
        self._tasks: set[asyncio.Task[None]] = set()
        # Each way has its own line, so that a slow command or a stuck terminal holds up no other.
        self._status_line = asyncio.Lock()
        self._terminals = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._programs = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(PROGRAMS_AT_ONCE))
        self._shown_at: dict[str, float] = {}  # by pane, the messages that nobody has had the time to read

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def send(self, notice: Notice, wanted: Notify, clients: Sequence[Client]) -> None:
        """Returns at once."""
        if wanted.message and clients:
            self._start(self._show(self._with_count(notice), clients))
        notifier = _local_notifier() if wanted.desktop else None
        sequences = {one.tty: alerts.desktop_sequence(one, notice.text) for one in clients if one.is_terminal}
        for tty, sequence in sequences.items():
            desktop = sequence or ("" if notifier else alerts.common_desktop_sequence(notice.text))
            if text := desktop * wanted.desktop + alerts.BELL * wanted.bell:
                self._start(self._write(tty, text))
        if notifier and not any(sequences.values()):
            self._start(self._run(notifier[0], [*notifier, notice.text], {}))
        if wanted.command:
            variables = {**notice.variables, "PANE": notice.pane, "TEXT": notice.text}
            environment = {f"TERMVIS_{name}": value for name, value in variables.items()}
            self._start(self._run("notify.command", ["/bin/sh", "-c", wanted.command], environment))

    def _with_count(self, notice: Notice) -> str:
        """A message replaces the one before, so it says how many other hosts' messages it hides."""
        now = time.monotonic()
        if now - max(self._shown_at.values(), default=now) > alerts.MESSAGE_MS / 1000:
            self._shown_at.clear()
        self._shown_at[notice.pane] = now
        return f"(+{hidden}) {notice.text}" if (hidden := len(self._shown_at) - 1) else notice.text

    async def _show(self, text: str, clients: Sequence[Client]) -> None:
        async with self._status_line:
            for client in clients:
                try:
                    await self._ask([alerts.message(text, client)])
                except TmuxError as error:
                    log.info("%s", error)  # it has just detached

    async def _write(self, tty: str, text: str) -> None:
        try:
            async with self._terminals[tty], asyncio.timeout(TIMEOUT_S):
                await _write_whole(tty, text.encode())
        except OSError as error:
            log.warning("cannot reach %s: %s", tty, error.strerror or "it takes no output")

    async def _run(self, name: str, argv: list[str], variables: dict[str, str]) -> None:
        async with self._programs[name]:
            failure = await _failure_of(argv, variables)
        if failure:
            log.warning("%s", complaint := f"a notice was not delivered: {name} {failure}")
            self._complain(complaint)

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)


def _local_notifier() -> list[str] | None:
    if os.environ.get("SSH_CONNECTION"):
        return None
    if shutil.which("osascript"):
        return ["osascript", *_APPLESCRIPT]
    return ["notify-send", "--"] if shutil.which("notify-send") else None  # as the title, where markup is not read


async def _write_whole(tty: str, data: bytes) -> None:
    """Straight to the terminal: tmux passes nothing through for a pane that is out of sight."""
    terminal = os.open(tty, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        while data:
            try:
                data = data[os.write(terminal, data) :]
            except BlockingIOError:  # it is behind with its output, as over a slow line
                await asyncio.sleep(0.02)
    finally:
        os.close(terminal)


async def _failure_of(argv: list[str], variables: dict[str, str]) -> str:
    silent = asyncio.subprocess.DEVNULL
    try:
        process = await asyncio.create_subprocess_exec(
            *argv, env=os.environ | variables, stdin=silent, stdout=silent, stderr=silent, start_new_session=True
        )
    except OSError as error:
        return f"could not start: {error.strerror}"
    try:
        status = await asyncio.wait_for(process.wait(), TIMEOUT_S)
    except TimeoutError:
        os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
        return f"took over {TIMEOUT_S} s"
    return {0: "", 127: "names a program that is not on tmux's PATH"}.get(status, f"ended with status {status}")
