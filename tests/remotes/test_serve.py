"""A remote's end of a link, in front of a sidecar that answers when the test lets it."""

import asyncio
import json
import os
import socket

from termvis.panes.tmux import Tmux
from termvis.remotes import link, serve
from termvis.remotes.conversation import NO_ANSWER, Conversation
from termvis.sidecar import servers


def test_a_server_that_answers_late_is_old_only_until_it_has_answered(monkeypatch, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    monkeypatch.setattr(servers, "running", lambda: [Tmux("default", os.getpid())])
    monkeypatch.setattr(link, "address", lambda *_: path)
    monkeypatch.setenv("PATH", os.environ["PATH"])
    listing = {"hosts": [], "screens": [], "hasClient": False}
    may_answer, heard = asyncio.Event(), asyncio.Queue()

    async def sidecar(reader, writer):
        def send(**message):
            writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

        async for line in reader:
            request = json.loads(line)
            if request["method"] == "host.list":
                await may_answer.wait()
            elif request["method"] == "host.subscribe":
                send(method="hosts", params=listing)
            send(id=request["id"], result=listing)
        writer.close()

    async def problem():
        while True:
            method, params = await heard.get()
            if method == "servers":
                return params["servers"][0]["problem"]

    async def converse():
        ours, theirs = socket.socketpair()
        listener = await asyncio.start_unix_server(sidecar, path)
        reader, writer = await asyncio.open_unix_connection(sock=ours)
        hub = Conversation(reader, writer, lambda *news: heard.put_nowait(news))
        listening, serving = asyncio.create_task(hub.listen()), asyncio.create_task(serve._Served().run(theirs))
        await hub.call("servers.subscribe")
        assert await problem() == ""
        assert (await hub.call("servers.list"))["servers"][0]["problem"] == NO_ANSWER
        may_answer.set()
        while await problem():
            pass
        listening.cancel()
        writer.close()
        await serving
        listener.close()

    asyncio.run(asyncio.wait_for(converse(), 20))
