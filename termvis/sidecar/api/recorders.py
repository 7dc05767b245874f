"""Sharing a pane's pipe with those who record it."""

import asyncio
from binascii import b2a_base64

from termvis.errors import TermvisError
from termvis.sidecar.api.rpc import Peer
from termvis.sidecar.souls.registry import Souls
from termvis.sidecar.watching.watch import Watch
from termvis.sidecar.watching.watcher import Watcher

PIPE_COMES_S = 5.0


async def add(peer: Peer, watch: Watch, watcher: Watcher, souls: Souls) -> None:
    """From now on `peer` is told of `output` and each `resize`, and `unpiped` if the pipe closes."""

    def tell(method: str, data: bytes) -> None:
        if method == "output":
            peer.notify(method, {"at": souls.clock(), "data": b2a_base64(data, newline=False).decode()})
        else:
            peer.notify(method, {"at": souls.clock(), "cols": watch.pane.width, "rows": watch.pane.height})

    def leave() -> None:
        watch.soul.recorders.remove(tell)
        souls.show(watch.soul)

    await _have_pipe(watch, watcher)
    watch.soul.recorders.append(tell)
    peer.on_close.append(leave)
    souls.show(watch.soul)


async def _have_pipe(watch: Watch, watcher: Watcher) -> None:
    if not watch.pipe.claim(watch.pane.piped):
        pane = watch.pane.id
        raise TermvisError(
            f"another program, such as a logger, holds the pipe of {pane}; "
            f"close it with `tmux pipe-pane -t {pane}`, or use `termvis record -- COMMAND`"
        )
    watcher.wake()
    deadline = asyncio.get_running_loop().time() + PIPE_COMES_S
    while not watch.pipe.is_read:
        if asyncio.get_running_loop().time() > deadline:
            raise TermvisError(f"tmux has not handed over the pipe of {watch.pane.id}; try again")
        await asyncio.sleep(0.02)
