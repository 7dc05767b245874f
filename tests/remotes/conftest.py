import os

import pytest

from tests.live.test_settings import configure
from tests.sshd import SSHD, Sshd
from tests.tmux_server import TmuxServer


@pytest.fixture
def sshd(tmp_path):
    if not SSHD:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("sshd is not installed")
    with Sshd(tmp_path) as server:
        yield server


@pytest.fixture
def box(sshd, tmp_path_factory):
    """A tmux server behind the sshd."""
    with TmuxServer(tmp_path_factory.mktemp("box")) as server:
        sshd.leads_to(server.home)
        yield server


@pytest.fixture
def told(home):
    """The notices so far."""
    (log := home / "notices").touch()
    configure(home, {"notify": {"command": f'echo "$TERMVIS_PANE|$TERMVIS_TEXT" >>{log}'}})
    return lambda: log.read_text().splitlines()
