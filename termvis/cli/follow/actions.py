"""What the quick commands and the tmux keys do. No click here."""

from termvis.config import remembered
from termvis.config.load import load
from termvis.config.rail_size import Placement
from termvis.panes import survey
from termvis.panes.rail import layout, preferences
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import RPC, ensure_running, is_listening, located
from termvis.sidecar.api.key_sender import hand_over_keys


def toggle(target: str | None) -> None:
    tmux = Tmux.current()
    pane = survey.resolve(tmux, target)
    if layout.toggle(tmux, pane, _placement):
        ensure_running(tmux)
        hand_over_keys(tmux, pane, load("/").values)


def share_keys() -> None:
    """With a sidecar that is running already, once a provider has been set up."""
    if (tmux := Tmux.from_environment()) and is_listening(located(tmux, RPC)):
        hand_over_keys(tmux, "-", load("/").values)


def _placement(pane: survey.Pane) -> Placement:
    return preferences.placement(pane, load(pane.path or "/", pane.flags).values, remembered.recall())
