import pytest

from tests.tmux_server import TmuxServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One for many tests, each of which has a pane of its own."""
    with TmuxServer(tmp_path_factory.mktemp("home")) as server:
        yield server
