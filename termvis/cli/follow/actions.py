"""What the quick commands and the tmux keys do. No click here."""

from termvis.config import remembered
from termvis.config.load import load
from termvis.config.rail_size import Placement
from termvis.errors import TermvisError
from termvis.panes import options, survey, wakeup
from termvis.panes.rail import layout, preferences
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, ensure_running, is_listening, located
from termvis.sidecar.api.key_sender import hand_over_keys


def toggle(target: str | None, host: str = "") -> None:
    tmux = Tmux.current()
    pane = survey.resolve(tmux, target)
    stays_open = bool(host) and name_host(tmux, pane, host)
    if stays_open or layout.toggle(tmux, pane, _placement):
        ensure_running(tmux)
        hand_over_keys(tmux, pane, load("/").values)


def name_host(tmux: Tmux, pane_id: str, host: str) -> bool:
    """Have a pane, or a rail's host, read as `host` from now on. Returns whether that is news to an open rail."""
    found = survey.Survey.take(tmux)
    named = found.panes.get(pane_id)
    if (pane := named and found.panes.get(named.rail_of or named.id)) is None:
        raise TermvisError(f"pane {pane_id} has closed")
    request = options.Request.parse(pane.options[options.WATCH]) or options.Request()
    tmux.run(options.assign(pane.id, options.WATCH, str(request._replace(host=host))), wakeup.RING)
    return request.host != host and pane.id in found.rails


def share_keys() -> None:
    """With a sidecar that is running already, once a provider has been set up."""
    if (tmux := Tmux.from_environment()) and is_listening(located(tmux, RPC)):
        hand_over_keys(tmux, "-", load("/").values)


def _placement(pane: survey.Pane) -> Placement:
    return preferences.placement(pane, load(pane.path or "/", pane.flags).values, remembered.recall())
