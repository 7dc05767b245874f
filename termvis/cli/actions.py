"""What the quick commands and the tmux keys do. No click here."""

from termvis.config.placement import Placement
from termvis.panes import layout, survey
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import ensure_running


def toggle(target: str | None) -> None:
    tmux = Tmux.current()
    if layout.toggle(tmux, survey.resolve(tmux, target), Placement()):
        ensure_running(tmux)
