"""Calling the user to a host that they are not looking at."""

import asyncio
import logging
import os
import shutil
import signal as signals
from collections.abc import Coroutine
from typing import Any

from termvis.config.settings import Notify
from termvis.data.text import excerpt
from termvis.panes import alerts
from termvis.panes.survey import Client
from termvis.panes.tmux import TmuxError
from termvis.sidecar.souls.registry import Soul, Souls
from termvis.sidecar.watching.watcher import Watcher
from termvis.soul_bios.signals import Kind, SignalEvent

COMMAND_TIMEOUT_S = 30
MAX_AT_ONCE = 32
_SENTENCES = {
    Kind.APPROVAL_PENDING: "read.approval",
    Kind.QUESTION_PENDING: "read.question",
    Kind.HOST_ERROR: "read.host.error",
    Kind.TURN_COMPLETE: "read.finished",
}
_APPLESCRIPT = [
    "-e",
    "on run argv",
    "-e",
    'display notification (item 1 of argv) with title "termvis"',
    "-e",
    "end run",
]

log = logging.getLogger(__name__)


class Notices:
    def __init__(self, souls: Souls, watcher: Watcher) -> None:
        self._souls, self._watcher = souls, watcher
        self._tasks: set[asyncio.Task[None]] = set()

    def on_signal(self, soul: Soul, signal: SignalEvent | None) -> None:
        pane = self._souls.survey.panes.get(soul.pane or "")
        if not (signal and pane and signal.kind in _SENTENCES):
            return
        if self._souls.muted or self._souls.survey.is_looked_at(pane.id):
            return
        from termvis.render.words import words
        from termvis.render.words.phrases import Phrases

        say, name = Phrases(words(soul.settings.ui.language)), soul.engine.host.name
        detail = str(signal.payload.get("command") or signal.payload.get("text") or "")
        text = excerpt(f"[{pane.place}] " + say.about(say(_SENTENCES[Kind(signal.kind)], host=name), detail), 160)
        variables = {"EVENT": signal.kind, "HOST": name, "PANE": pane.id, "PROJECT": soul.folder, "TEXT": text}
        self._deliver(soul.settings.notify, text, {f"TERMVIS_{key}": value for key, value in variables.items()})

    def _deliver(self, wanted: Notify, text: str, variables: dict[str, str]) -> None:
        clients = [client for client in self._souls.survey.clients if client.tty]
        if wanted.message and clients:
            self._start(self._show(text, clients))
        notifier = _local_notifier() if wanted.desktop else None
        for client in clients:
            sequence = alerts.desktop_sequence(client, text) if wanted.desktop else ""
            if sequence is None:
                sequence = "" if notifier else alerts.common_desktop_sequence(text)
            elif sequence:
                notifier = None
            if sequence or wanted.bell:
                try:
                    alerts.write_to(client, sequence + alerts.BELL * wanted.bell)
                except OSError as error:
                    log.warning("cannot reach %s: %s", client.tty, error)
        if notifier:
            self._start(self._run(notifier[0], [*notifier, text], {}))
        if wanted.command:
            self._start(self._run("notify.command", ["/bin/sh", "-c", wanted.command], variables))

    async def _show(self, text: str, clients: list[Client]) -> None:
        try:
            await self._watcher.ask([alerts.message(text, client) for client in clients])
        except TmuxError as error:
            log.info("%s", error)  # a client has just detached

    async def _run(self, name: str, argv: list[str], variables: dict[str, str]) -> None:
        """The notice was about a host that is out of sight, so every rail and reader tells of a failure."""
        if failure := await _failure_of(argv, variables):
            log.warning("%s", complaint := f"a notice was not delivered: {name} {failure}")
            for soul in self._souls.by_id.values():
                self._souls.complain(soul, complaint)

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        if len(self._tasks) >= MAX_AT_ONCE:
            log.warning("dropped a notice: %d are still being delivered", MAX_AT_ONCE)
            job.close()
            return
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)


def _local_notifier() -> list[str] | None:
    if os.environ.get("SSH_CONNECTION"):
        return None
    if shutil.which("osascript"):
        return ["osascript", *_APPLESCRIPT]
    return ["notify-send", "--"] if shutil.which("notify-send") else None  # as the title, where markup is not read


async def _failure_of(argv: list[str], variables: dict[str, str]) -> str:
    silent = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(
        *argv, env=os.environ | variables, stdin=silent, stdout=silent, stderr=silent, start_new_session=True
    )
    try:
        status = await asyncio.wait_for(process.wait(), COMMAND_TIMEOUT_S)
    except TimeoutError:
        os.killpg(process.pid, signals.SIGKILL)
        await process.wait()
        return f"took over {COMMAND_TIMEOUT_S} s"
    return {0: "", 127: "names a program that is not on tmux's PATH"}.get(status, f"ended with status {status}")
