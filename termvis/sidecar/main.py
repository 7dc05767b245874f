"""The sidecar's process: `python -m termvis.sidecar.main SOCKET SERVER_PID`. The supervisor runs it."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import time
from contextlib import suppress

import termvis
from termvis.panes.release import release_server
from termvis.panes.tmux import Tmux, TmuxError
from termvis.sidecar import inlet, rpc
from termvis.sidecar.address import INLET, RPC, address, ensure_running
from termvis.sidecar.configurer import Configurer
from termvis.sidecar.methods import PaneMethods
from termvis.sidecar.notices import Notices
from termvis.sidecar.signal_log import keep_in_trace
from termvis.sidecar.souls import Souls
from termvis.sidecar.supervisor import RESTART
from termvis.sidecar.watcher import Watcher

HOUSEKEEPING_S = 1.0

log = logging.getLogger(__name__)


class Sidecar:
    def __init__(self, tmux: Tmux) -> None:
        self._tmux, self._souls = tmux, Souls(time.time)
        self._configurer = Configurer(self._souls)
        self._watcher = Watcher(tmux, self._souls, self._configurer.profiles)
        self._souls.listeners += [keep_in_trace, Notices(self._souls, self._watcher).on_signal]
        self._methods = PaneMethods(self._souls, self._watcher).table()
        self._clients = 0
        self._supervisor, self._installed = os.getppid(), _installation()

    async def run(self) -> int:
        """Returns the exit status."""
        terminated = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, terminated.set)
        pipes = _listen(address(self._tmux, INLET))
        server = await asyncio.start_unix_server(
            self._serve, sock=_listen(address(self._tmux, RPC)), limit=rpc.MAX_LINE
        )
        keeping = asyncio.create_task(self._keep_house())
        configuring = self._configurer.run(self._watcher.survey_soon)  # a rail may have to move
        jobs = self._watcher.run(), configuring, inlet.serve(pipes, self._watcher.receive), terminated.wait()
        done, running = await asyncio.wait([keeping, *map(asyncio.create_task, jobs)], return_when="FIRST_COMPLETED")
        server.close()
        self._stop_listening()
        for task in running:
            task.cancel()
        await asyncio.wait(running)
        for task in done:
            with suppress(TmuxError):  # the server has gone
                task.result()
        if keeping in done and keeping.result():
            if os.getppid() == self._supervisor:
                return RESTART
            ensure_running(self._tmux)
            return 0
        with suppress(TmuxError):
            release_server(self._tmux)
        return 0

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._clients += 1
        try:
            with suppress(asyncio.CancelledError):  # asyncio would log it as an error of the client's
                await rpc.Connection(reader, writer).serve(self._methods)
        finally:
            self._clients -= 1

    async def _keep_house(self) -> bool:
        """Returns when it is time to stop: whether another sidecar should follow."""
        was_idle = False
        while True:
            await asyncio.sleep(HOUSEKEEPING_S)
            self._watcher.check_for_exits()
            if os.getppid() != self._supervisor or not os.path.exists(address(self._tmux, RPC)):
                return True
            if _installation() != self._installed:
                await asyncio.sleep(HOUSEKEEPING_S * 3)  # let the installer finish
                return _installation() is not None
            is_idle = not self._clients and not self._watcher.is_busy
            if was_idle and is_idle:
                # A launcher registers its host and then looks for us. So we vanish first, and then look for hosts.
                self._stop_listening()
                await self._watcher.refresh()
                return self._watcher.is_busy
            was_idle = is_idle

    def _stop_listening(self) -> None:
        for kind in (RPC, INLET):
            with suppress(FileNotFoundError):
                os.unlink(address(self._tmux, kind))


def _listen(path: str) -> socket.socket:
    with suppress(FileNotFoundError):
        os.unlink(path)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    os.chmod(path, 0o600)
    listener.listen(128)
    return listener


def _installation() -> int | None:
    """Changes when termvis is upgraded or removed under us."""
    return os.stat(termvis.__file__).st_mtime_ns if os.path.exists(termvis.__file__) else None


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    sidecar = Sidecar(Tmux(sys.argv[1], int(sys.argv[2])))
    gc.freeze()
    sys.exit(asyncio.run(sidecar.run()))
