"""The raw socket, for what JSON-RPC cannot carry: a pipe's file descriptor, and a hook's payload of up to 16 MiB.

A sender writes a line of words, then its body, shuts its side, and waits for us to close ours.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Callable

from termvis.sidecar.address import MAX_HOOK_BYTES

DEADLINE_S = 5.0

log = logging.getLogger(__name__)
#: Takes the words, the body, and the file descriptors, which become its own.
Receiver = Callable[[list[str], bytes, list[int]], None]


async def serve(listener: socket.socket, receive: Receiver) -> None:
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    async with asyncio.TaskGroup() as deliveries:
        while True:
            connection, _ = await loop.sock_accept(listener)
            deliveries.create_task(_deliver(connection, receive))


async def readable(fd: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(fd, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(fd)


async def _deliver(connection: socket.socket, receive: Receiver) -> None:
    message, fds = bytearray(), list[int]()
    with connection:
        try:
            async with asyncio.timeout(DEADLINE_S):
                while len(message) <= 2 * MAX_HOOK_BYTES:
                    await readable(connection.fileno())
                    data, more_fds, _, _ = socket.recv_fds(connection, 1 << 18, 1)
                    message += data
                    fds += more_fds
                    if not data:
                        break
            words, _, body = bytes(message).partition(b"\n")
            if len(body) > MAX_HOOK_BYTES:
                raise OSError("the payload is larger than the limit of 16 MiB")
        except OSError as error:
            log.warning("dropped a delivery: %s", str(error) or "it took too long")
            for fd in fds:
                os.close(fd)
            return
        try:
            receive(words.decode(errors="replace").split(), body, fds)
        except Exception:
            log.exception("a delivery failed")
