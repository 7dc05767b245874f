"""Which soul a call is about."""

import os
import re
from typing import TYPE_CHECKING
from uuid import uuid4

from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux
from termvis.sidecar.api.rpc import Peer
from termvis.sidecar.client import NO_HOST, RpcError
from termvis.sidecar.souls.registry import Souls
from termvis.sidecar.souls.soul import Soul

if TYPE_CHECKING:  # a sidecar that only watches does without them
    from termvis.sidecar.api.operations.parameters import Session

MAX_WITHOUT_PANE = 256
#: At the limit, a soul that has not been addressed for this long makes room.
ABANDONED_S = 3600.0


class Sessions:
    def __init__(self, souls: Souls, folder: str, tmux: Tmux | None = None) -> None:
        self.souls, self.tmux = souls, tmux
        self.folder = folder  # the project of a soul whose client names none
        self._used: dict[str, float] = {}

    def plain(self, session_id: str) -> str:
        """`%1@4242` is the pane %1 of the tmux server with that pid. For our own, it is `%1`."""
        return session_id.removesuffix(f"@{self.tmux.pid}") if self.tmux and session_id.startswith("%") else session_id

    def find(self, session_id: str) -> Soul | None:
        session_id = self.plain(session_id)
        souls = self.souls.by_id.values()
        named = [soul for soul in souls if soul.pane and soul.settings.life.soul.session == session_id]
        if len(named) > 1:
            panes = " and ".join(str(soul.pane) for soul in named)
            raise TermvisError(f"sessionId {session_id} is ambiguous: {panes} both have it; give a pane's id")
        return named[0] if named else self.souls.by_id.get(session_id)

    def of(self, peer: Peer, asked: "Session") -> Soul:
        """One that is unknown is made, with no pane."""
        if not asked.session_id and not peer.session:
            own = peer.session = str(uuid4())
            peer.on_close.append(lambda: self._drop(own))
        session_id = asked.session_id or peer.session
        soul = self.find(session_id) or self._create(session_id, asked.cwd)
        if soul.pane is None:
            self._used[session_id] = self.souls.clock()
        return soul

    def projects(self, soul: Soul | None = None) -> list[str]:
        """Where a client's paths start. Never a folder that a client has named, since it could name any."""
        watched = [other.folder for other in self.souls.by_id.values() if other.pane]
        return [soul.folder] if soul and soul.pane else [self.folder, *watched]

    def _create(self, session_id: str, folder: str | None) -> Soul:
        if re.fullmatch(r"%\d+(@\d+)?", session_id):
            raise RpcError(NO_HOST, f"no host is watched in pane {session_id}; `termvis status` lists those that are")
        if len(self._used) >= MAX_WITHOUT_PANE:
            oldest = min(self._used, key=self._used.__getitem__)
            if self.souls.clock() - self._used[oldest] < ABANDONED_S:
                raise TermvisError(
                    f"there are {MAX_WITHOUT_PANE} souls with no pane, which is the limit; use one again"
                )
            self._drop(oldest)
        soul = self.souls.create(session_id)
        self.souls.settle(soul, os.path.normpath(os.path.join(self.folder, folder or "")), {})
        return soul

    def _drop(self, session_id: str) -> None:
        if self._used.pop(session_id, None) is not None:
            self.souls.remove(self.souls.by_id[session_id])
