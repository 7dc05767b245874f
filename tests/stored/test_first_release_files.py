"""What the first release, 92d75f4, wrote into a home folder opens whole. `first_release/` has those very files.

Memory has its own test of this. Never write the files anew: add those of a later release beside them.
"""

import json
import shutil
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from termvis.cognition.allowance import spend
from termvis.cognition.providers import ProviderError
from termvis.config import jsonc, remembered
from termvis.panes.rail import preferences
from termvis.sidecar.api import event_files
from termvis.trace.frames.index import read_index
from tests.tmux_server import TERMVIS, environment

STORED = Path(__file__).with_name("first_release")
HOSTS = ("claude", "codex", "copilot", "gemini", "opencode")


@pytest.fixture
def run(home):
    def run(*arguments):
        done = subprocess.run([TERMVIS, *arguments], env=environment(home), cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    for folder in (STORED / "home").iterdir():
        shutil.copytree(folder, home / f".{folder.name}", copy_function=shutil.copyfile)
    return run


def leaves(value, path=()):
    if not isinstance(value, dict):
        return {path: value}
    return {key: leaf for name, inner in value.items() for key, leaf in leaves(inner, (*path, name)).items()}


def test_every_setting_that_was_stored_holds(run, home):
    file = home / ".config/termvis/config.json"
    stored, shown = leaves(jsonc.parse(file.read_text(), "")), run("settings", "--json")
    assert (len(stored), shown.stderr) == (22, "")
    assert stored.items() <= leaves(json.loads(shown.stdout)).items()
    run("settings", "--set", "life.title=Shop")
    assert stored.items() < leaves(jsonc.parse(file.read_text(), "")).items()


def test_the_profile_of_that_release_s_manual_reads_its_host(run, home):
    screens = {"approval": "Allow rm? [a]llow [d]eny", "working": "⠁ Thinking\r\n> hi", "idle": "Done.\r\n> hi"}
    events = [[2 * second, "o", f"\x1b[H\x1b[J{screen}"] for second, screen in enumerate(screens.values())]
    rows = [{"version": 2, "width": 40, "height": 8}, *events, [8, "o", ""]]
    (home / "try.cast").write_text("".join(json.dumps(row) + "\n" for row in rows))
    said = run("replay", "--host", "myagent", "try.cast")
    assert ([word for word in said.stdout.split() if word in screens], said.stderr) == (list(screens), "")


@pytest.mark.parametrize("renewed", [False, True], ids=["as they are", "after a new install"])
def test_receipts_still_undo_each_install_to_the_byte(run, home, renewed):
    for host in HOSTS if renewed else ():
        run("adapter", host, "--install")
    run("adapter", "all", "--uninstall")
    for host in ("codex", "copilot"):
        now, before = (sorted(folder.rglob("*")) for folder in (home / f".{host}", STORED / "before-adapters" / host))
        assert [(file.name, file.read_bytes()) for file in now] == [(file.name, file.read_bytes()) for file in before]
    assert not [path for name in (".claude", ".gemini", ".config/opencode") for path in (home / name).rglob("*")]


def test_the_mute_and_the_dragged_width_hold(run):
    recalled = remembered.recall()
    placement = preferences.placement(SimpleNamespace(options=defaultdict(str)), {}, recalled)
    assert (recalled["muted"], placement.preferred_width) == (True, 37)


def test_the_day_s_calls_stay_counted(run):
    noon = time.mktime((2027, 1, 2, 12, 0, 0, 0, 0, -1))
    spend(3, noon)
    with pytest.raises(ProviderError, match="spent"):
        spend(3, noon)


def test_no_line_of_an_event_file_is_taken_twice(run):
    with open(f"{event_files.folder()}/build.jsonl", "a") as file:
        file.write("{}\n")
    assert event_files.take_lines("build", time.time()) == [b"{}", b""]


def test_a_trace_is_read_and_gives_the_same_frames_again(run, home):
    def frames():
        return [(row["seq"], row["buffer"], row["ansi_input_preview"]) for row in read_index(trace / "frames")]

    trace = shutil.copytree(STORED / "trace.rec", home / "trace.rec")
    before, manifest = frames(), json.loads((trace / "manifest.json").read_text())
    run("record", "trace.rec")
    assert (frames(), len(before)) == (before, 2)
    assert manifest.items() <= json.loads((trace / "manifest.json").read_text()).items()
