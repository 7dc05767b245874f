"""Handing a provider's key to the sidecar: over its socket, and only once the user has consented to a provider."""

import os
import time
from typing import Any

from termvis.panes.tmux import Tmux
from termvis.sidecar.address import INLET, address

PATIENCE_S = 10.0


def hand_over_keys(tmux: Tmux, pane: str, settings: dict[str, Any]) -> None:
    """Returns at once. A grandchild does it, so that nobody waits for the sidecar and the host has no strange child."""
    if not settings.get("security", {}).get("network"):
        return
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        if os.fork() == 0:
            os.setsid()
            os.closerange(0, 1024)  # the terminal, and a pipeline's pipes
            _deliver(address(tmux, INLET), pane, settings)
    finally:
        os._exit(0)


def _deliver(inlet: str, pane: str, settings: dict[str, Any]) -> None:
    import json
    import socket

    from termvis.config.providers import variables

    values = {name: os.environ[name] for name in variables(settings) if name in os.environ}
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        with socket.socket(socket.AF_UNIX) as line:
            if line.connect_ex(inlet) == 0:
                line.sendall(f"keys {pane}\n{json.dumps(values)}".encode())
                return
        time.sleep(0.05)
