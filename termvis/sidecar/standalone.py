"""`termvis sidecar`, in the foreground."""

import asyncio
import logging
import os
import signal
import sys
from contextlib import suppress

from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, address
from termvis.sidecar.client import Client
from termvis.sidecar.service import Service, clear_for_socket
from termvis.sidecar.subscription import Subscription
from termvis.system import paths


def serve(path: str | None) -> None:
    """Prints the socket's path once it can be used, and stays until it is ended."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if tmux := Tmux.from_environment():
        _hold_open(tmux, path)
    else:
        logging.basicConfig(format="termvis: %(message)s")
        asyncio.run(_serve_alone(path or os.path.join(paths.runtime_dir(), f"alone-{os.getpid()}.sock")))


def _hold_open(tmux: Tmux, link: str | None) -> None:
    """A tmux server has one sidecar, which stays for as long as it has a client."""
    if link:
        clear_for_socket(link)
    feed = Subscription(tmux, "sidecar.hold", {"cwd": os.getcwd()}, Client.of(tmux))
    if link:
        os.symlink(address(tmux, RPC), link)
    try:
        print(link or address(tmux, RPC), flush=True)
        with suppress(EOFError):
            while True:
                feed.wait(None)
    finally:
        if link:
            os.unlink(link)


async def _serve_alone(path: str) -> None:
    service = Service(os.getcwd())
    server = await service.listen(path)
    work = asyncio.gather(*service.jobs())
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, work.cancel)
    try:
        await service.method("soul.tick")
        print(path, flush=True)
        with suppress(asyncio.CancelledError):
            await work
    finally:
        server.close()
        service.close()
        with suppress(FileNotFoundError):
            os.unlink(path)
