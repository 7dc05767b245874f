import subprocess
import tempfile

import pytest

from termvis.sidecar.client import Client
from tests.tmux_server import TERMVIS, environment


class Alone:
    """`termvis sidecar`, with no tmux."""

    def __init__(self, home, folder, path, **variables):
        self.path, self.errors = path, folder / "errors"
        argv, env = [TERMVIS, "sidecar", "--socket", path], environment(home, **variables)
        self.process = subprocess.Popen(argv, env=env, cwd=folder, stdout=subprocess.PIPE, stderr=self.errors.open("a"))
        assert self.process.stdout.readline().decode().strip() == path
        self.client = Client(path)

    def call(self, method, **params):
        return self.client.call(method, params)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(20) == 0
        assert "Traceback" not in self.errors.read_text()


@pytest.fixture
def start_sidecar(home, tmp_path):
    started = []
    with tempfile.TemporaryDirectory(prefix="tv-", dir="/tmp") as sockets:

        def start(**variables):
            started.append(Alone(home, tmp_path, f"{sockets}/{len(started)}", **variables))
            return started[-1]

        yield start
        for sidecar in started:
            sidecar.stop()


@pytest.fixture
def sidecar(start_sidecar):
    return start_sidecar()
