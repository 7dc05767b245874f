"""Taking one client to a pane, and no other client with it."""

import os

from termvis.panes.survey import Client, Survey
from termvis.panes.tmux import Command, Tmux


def find_client(tmux: Tmux, survey: Survey, name: str | None = None) -> Client | None:
    """With no name, the one in which the running command was typed, or else the one that was last used."""
    if name or not survey.clients:
        return next((client for client in survey.clients if client.name == name), None)
    here, latest = os.environ.get("TMUX_PANE"), tmux.run(["display-message", "-p", "#{client_name}"]).strip()
    return max(survey.clients, key=lambda client: (client.pane == here, client.name == latest))


def go_to(survey: Survey, pane_id: str, client: Client | None) -> list[Command]:
    """Grouped sessions share their windows. Left to choose among them, tmux may turn another client's to the pane."""
    if client is None or pane_id not in survey.panes:
        return [["select-window", "-t", pane_id], ["select-pane", "-t", pane_id]]
    window, in_use = survey.panes[pane_id].window, {one.session for one in survey.clients}
    session = max(survey.sessions[window], key=lambda one: (one == client.session, one not in in_use))
    return [["switch-client", "-c", client.name, "-t", f"{session}:{window}.{pane_id}"]]
