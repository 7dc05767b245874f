import asyncio
import socket

import pytest

from termvis.sidecar.watching import pipe_reader


@pytest.mark.parametrize(("size", "pauses"), [(4096, False), (1 << 18, True)])
def test_a_flood_is_read_in_batches_only_if_the_socket_holds_one(size, pauses, monkeypatch):
    """macOS gives a socket 8 kB, so that a pause would hold tmux's output back."""
    monkeypatch.setattr(pipe_reader, "BATCH_S", 3600)

    async def main():
        theirs, ours = socket.socketpair()
        for end in (theirs, ours):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, size)
        read = asyncio.Queue()
        reader = pipe_reader.PipeReader(ours.detach(), read.put_nowait, lambda: None)
        with theirs:
            theirs.send(b"x" * 3000)
            assert len(await read.get()) == 3000
            theirs.send(b"more")
            await asyncio.wait([more := asyncio.create_task(read.get())], timeout=0.2 if pauses else 30)
            assert more.done() != pauses
            reader.close()

    asyncio.run(main())
