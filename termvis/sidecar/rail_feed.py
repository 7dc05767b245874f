"""A rail's views: those of its own host, or of the one that the sidecar names while the rail is shared."""

import os
from typing import Any

from termvis.panes.tmux import Tmux
from termvis.sidecar.subscription import Subscription


class RailFeed:
    def __init__(self, tmux: Tmux, host: str) -> None:
        self._tmux, self._own = tmux, host
        self._subscribe(host)

    @property
    def is_lost(self) -> bool:
        return self._feed.is_lost

    def wait(self, timeout: float | None, *also: int) -> list[tuple[str, Any]]:
        """As `Subscription.wait`. A "show" says that the views are of another host from now on."""
        news = self._feed.wait(timeout, *also)
        for method, params in news:
            if method == "show" or (method == "ended" and self._shown != self._own):
                self._feed.close()
                self._subscribe(params.get("pane", self._own))
                return [("show", {"pane": self._shown})]
        return news

    def _subscribe(self, host: str) -> None:
        self._shown = host
        self._feed = Subscription(self._tmux, "view.subscribe", {"pane": host, "viewer": os.environ.get("TMUX_PANE")})
