"""What the quick commands and the tmux keys do. No click here."""

from termvis.config import remembered
from termvis.config.load import load
from termvis.config.placement import Placement
from termvis.panes import layout, placing, survey
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import ensure_running


def toggle(target: str | None) -> None:
    tmux = Tmux.current()
    if layout.toggle(tmux, survey.resolve(tmux, target), _placement):
        ensure_running(tmux)


def _placement(pane: survey.Pane) -> Placement:
    return placing.placement(pane, load(pane.path or "/", pane.flags).values, remembered.recall())
