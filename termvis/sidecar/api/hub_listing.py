"""The list as the hub gets it: with what it needs to find twins, and to give another machine's notices."""

from collections.abc import Callable

from termvis.data.wire import Json
from termvis.panes import remote_window
from termvis.sidecar.watching.watcher import Watcher


class HubListing:
    def __init__(self, watcher: Watcher, rows: Callable[[], list[Json]], arrivals: Callable[[], int]) -> None:
        self._watcher, self._rows, self._arrivals = watcher, rows, arrivals

    def listing(self) -> Json:
        rows, listed, shown = self._rows(), self._watcher.listed, self._shown()
        for row in rows:
            assessed = listed[row["pane"]].soul.assessment
            sizes = [size for pane, size in shown if pane == row["pane"]]
            row |= {"shownAt": sizes, "unapproved": assessed.unapproved, "repeats": assessed.repeats}
        return {"hosts": rows, "screens": self._screens(), "hasClient": bool(shown), "arrivals": self._arrivals()}

    def made_of(self) -> object:
        """All that the listing has beyond its rows."""
        return self._shown(), self._screens(), self._arrivals()

    def _shown(self) -> list[tuple[str, tuple[int, int]]]:
        """For each client, the host that it is in, and its size."""
        survey = self._watcher.souls.survey
        active = ((survey.panes.get(client.pane), client) for client in survey.clients)
        return [(pane.shows or pane.id, client.size) for pane, client in active if pane]

    def _screens(self) -> list[Json]:
        survey, watches, screens = self._watcher.souls.survey, self._watcher.watches, []
        for pane in survey.panes.values():
            target = remote_window.target_of(pane)
            if leads_to := target[0] if target else pane.id in watches and watches[pane.id].soul.place:
                size, is_looked_at = [pane.width, pane.height], survey.is_looked_at(pane.id)
                screens.append({"pane": pane.id, "leadsTo": leads_to, "size": size, "isLookedAt": is_looked_at})
        return screens
