"""All that the board does beyond its own screen. Nothing here sends a key to a host."""

import os
import signal
import sys

from termvis.errors import TermvisError
from termvis.panes.jump import find_client, go_to
from termvis.panes.survey import Survey
from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client


class BoardActions:
    """`client_name` is that of the client whose popup this is."""

    def __init__(self, tmux: Tmux, client_name: str | None) -> None:
        self._tmux, self._client_name = tmux, client_name
        #: A popup of the user's own is in tmux, but in no pane.
        self.is_popup = bool(client_name or (os.environ.get("TMUX") and not os.environ.get("TMUX_PANE")))

    def jump(self, pane: str) -> None:
        if not pane.startswith("%"):
            from termvis.cli.follow.jump_elsewhere import jump_to

            return jump_to(self._tmux, pane, self._client_name)
        survey = Survey.take(self._tmux)
        if pane not in survey.panes:
            with Client.of(self._tmux) as client:  # a host that crashed with its pane has now been seen
                client.call("host.dismiss", {"pane": pane})
            raise TermvisError(f"pane {pane} has closed")
        self._tmux.run(*go_to(survey, pane, find_client(self._tmux, survey, self._client_name)))
        return None

    def diff(self, pane: str) -> None:
        """On this terminal, since tmux cannot open one popup over another."""
        import subprocess

        before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the pager
        subprocess.run([sys.executable, "-P", "-m", "termvis.cli.diff_popup", pane])
        signal.signal(signal.SIGINT, before)
