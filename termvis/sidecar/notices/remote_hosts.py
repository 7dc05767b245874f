"""While the user has remotes, the sidecar follows the hub: for the marks in the status line, and for their notices."""

import asyncio
import json
import logging
from dataclasses import replace

from termvis.data.wire import Json
from termvis.sidecar import servers
from termvis.sidecar.api.rpc import MAX_BACKLOG
from termvis.sidecar.hub_address import SILENT_S, ensure_hub, greeting, hub_address
from termvis.sidecar.notices.delivery import Delivery, Notice
from termvis.sidecar.souls.views import Elsewhere
from termvis.sidecar.watching.watcher import Watcher
from termvis.soul_bios.standing import OUT_OF_REACH

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.3, 15.0
#: Before tmux 3.6, panes stand still while a message shows. So an open board gets this long to draw the news.
BOARD_FIRST_S = 0.3

log = logging.getLogger(__name__)


class RemoteHosts:
    def __init__(self, watcher: Watcher, delivery: Delivery) -> None:
        self._watcher, self._souls, self._delivery = watcher, watcher.souls, delivery
        self._pause = FIRST_PAUSE_S

    async def run(self) -> None:
        try:
            while True:
                try:
                    await asyncio.to_thread(ensure_hub)
                    await asyncio.sleep(self._pause)
                    self._pause = min(self._pause * 2, LONGEST_PAUSE_S)
                    await self._follow()
                except (OSError, EOFError, asyncio.LimitOverrunError) as error:
                    log.info("no word from the hub: %s", error)
                self._show(Elsewhere((OUT_OF_REACH,) * len(self._souls.user_settings.remotes)))
        finally:
            self._show(Elsewhere())

    async def _follow(self) -> None:
        reader, writer = await asyncio.open_unix_connection(hub_address(), limit=MAX_BACKLOG)
        try:
            params = greeting(serverId=servers.identity(self._watcher.tmux))
            writer.write(json.dumps({"jsonrpc": "2.0", "method": "marks.subscribe", "params": params}).encode() + b"\n")
            while True:
                async with asyncio.timeout(SILENT_S):
                    line = await reader.readuntil(b"\n")
                match json.loads(line):
                    case {"method": "marks", "params": {"marks": marks, "twins": twins, "waiting": waiting}}:
                        self._show(Elsewhere(tuple(marks), tuple(twins), tuple(waiting)))
                    case {"method": "notice", "params": notice}:
                        asyncio.get_running_loop().call_later(BOARD_FIRST_S, self._deliver, notice)
                    case {"method": "alive"}:
                        self._pause = FIRST_PAUSE_S
        finally:
            writer.close()

    def _show(self, elsewhere: Elsewhere) -> None:
        self._souls.elsewhere = elsewhere
        self._watcher.wake()

    def _deliver(self, notice: Json) -> None:
        """Each server shows the message. The desktop and the user's command hear from one of them."""
        wanted = self._souls.user_settings.notify
        wanted = wanted if notice["isFirst"] else replace(wanted, bell=False, desktop=False, command="")
        if not self._souls.muted:
            sent = Notice(notice["pane"], notice["text"], notice["variables"])
            self._delivery.send(sent, wanted, self._souls.survey.clients)
