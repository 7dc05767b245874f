"""The sidecar with its code for macOS. On Linux, the calls that only macOS has are stand-ins."""

import json
import sys

import psutil
import pytest

from tests.live.test_relays import DIALOG, SCRIPT, row
from tests.sources.test_observer import claude
from tests.tmux_server import AS_ON_MACOS, ENDED, TmuxServer, until


@pytest.fixture
def tmux(tmp_path_factory):
    with TmuxServer(tmp_path_factory.mktemp("Application Support"), PYTHONPATH=AS_ON_MACOS) as server:
        yield server


def test_a_host_whose_path_has_a_space_is_found_and_followed_to_its_end(tmux):
    tmux.termvis("plugin", "load")
    host = tmux.puppet(name="claude")
    host.paint(DIALOG)
    host.reaches("approval")
    assert row(tmux)["host"] == "claude"
    (sidecar,) = tmux.sidecar_pids("main")
    assert sys.platform != "linux" or any("_psutil" in one.path for one in psutil.Process(sidecar).memory_maps())
    host.order("exit", 0)
    until(lambda: host.state in ENDED)


def test_a_wrapper_is_followed_into_its_hosts_folder(tmux):
    (tmux.home / "script").write_text(SCRIPT)
    (tmux.home / "shop").mkdir()
    tmux.termvis("plugin", "load")
    tmux.puppet(sys.executable, str(tmux.home / "script"), str(tmux.home / "shop"), name="claude").paint(claude())
    until(lambda: [row(tmux).get(key) for key in ("host", "project")] == ["claude", "shop"])


def test_settings_and_event_files_are_followed(tmux):
    tmux.attach()
    tmux.puppet("termvis", "tmux", "--host", "claude", "--").paint(claude())
    rail = tmux.rail()
    until(lambda: tmux.screen(rail).strip())
    (config := tmux.home / ".config/termvis/config.json").parent.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(("Pip", "Juniper")):
        config.write_text(json.dumps({"life": {"soul": {"persona": {"name": name}}}}))
        until(lambda name=name: name in tmux.screen(rail))
        with open(tmux.home / ".local/state/termvis/soul-events/%0.jsonl", "a") as file:
            file.write(json.dumps({"narration": f"line {number}"}) + "\n")
        until(lambda number=number: f"line {number}" in tmux.screen(rail))
