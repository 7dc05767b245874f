"""Leaving nothing behind."""

from termvis.panes import options, pipe, tmux_hooks
from termvis.panes.rail import layout, window_name
from termvis.panes.survey import Survey
from termvis.panes.tmux import Tmux


def release_pane(tmux: Tmux, pane_id: str, request: str, holds_pipe: bool) -> bool:
    """Close the rail and the pipe of a host that has ended. False if another host has been launched there since."""
    with layout.exclusive():
        survey = Survey.take(tmux)
        if pane := survey.panes.get(pane_id):
            if pane.options[options.WATCH] not in (request, ""):
                return False
            # The state stays for a moment, to say "exited".
            removals = [options.assign(pane_id, name, "") for name in options.ALL if name != options.STATE]
            tmux.run(*removals, *([pipe.close(pane_id)] if holds_pipe and not pane.dead else []))
        if rail := survey.rails.get(pane_id):
            layout.close_rail(tmux, survey, rail)
    return True


def release_shell(tmux: Tmux, pane_id: str, request: str, holds_pipe: bool) -> bool:
    """Stop watching a shell whose rail has closed. False if a rail has opened or a host been launched there since."""
    with layout.exclusive():
        survey = Survey.take(tmux)
        pane = survey.panes.get(pane_id)
        if pane is None or pane.options[options.WATCH] != request or pane_id in survey.rails:
            return False
        removals = [options.assign(pane_id, name, "") for name in options.ALL]
        tmux.run(*removals, *([pipe.close(pane_id)] if holds_pipe else []))
    return True


def release_server(tmux: Tmux) -> None:
    """With no sidecar, nothing that it published is true for long. The requests stay, for the next one."""
    published = (*options.PUBLISHED, options.TAB, options.STATUS)
    survey = Survey.take(tmux)
    for pane in survey.panes.values():
        if stale := [options.assign(pane.id, name, "") for name in published if pane.options[name]]:
            tmux.run(*stale)
    tmux.run(*tmux_hooks.REMOVE, *(window_name.release("-t", rail.id) for rail in survey.rails.values() if rail.active))
