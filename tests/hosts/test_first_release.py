"""`first_release/` has the profiles as they were before blocks and fragments. Users' files are written like them."""

import shutil
import tomllib
from pathlib import Path

import pytest

from termvis.data.screen import Screen
from termvis.hosts import catalog, profile
from termvis.replay.recording import open_stream, replay
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.regions import split
from tests.recorded import Recording

FOLDER = Path(__file__).with_name("first_release")
HOSTS = ("claude", "codex", "copilot", "gemini", "opencode")
as_patch_and_as_new_host = pytest.mark.parametrize("prefix", ["", "my-"], ids=["patch", "new-name"])


def install(host, name):
    Path(catalog.user_folder()).mkdir(parents=True)
    shutil.copy(FOLDER / f"{host}.toml", Path(catalog.user_folder(), f"{name}.toml"))
    profiles, problems = profile.load_all()
    assert problems == []
    return profiles


@as_patch_and_as_new_host
@pytest.mark.parametrize("host", HOSTS)
def test_they_still_read_a_turn_with_commands_and_dialogs(home, host, prefix):
    recording = Recording(f"{host}/tests-44x30")
    stream = open_stream(recording.cast, install(host, prefix + host), prefix + host)
    changes = list(replay(stream, recording.events))
    for begin, end, label in recording.spans():
        assert [one.frame.host.state for one in changes if one.at <= end][-1] == label, f"from {begin} s"
    signals = [signal for change in changes for signal in change.signals]
    outcomes = [(one.kind, one.payload["command"]) for one in signals if one.kind in ("tool.failure", "tool.success")]
    assert outcomes == [("tool.failure", "sh test.sh"), ("tool.success", "sh retest.sh")]
    assert {one.frame.host.detail for one in changes if one.frame.host.state.needs_user} == {
        "sh test.sh",
        "sh retest.sh",
    }


@as_patch_and_as_new_host
def test_the_generic_one_still_reads_a_question(home, prefix):
    generic, asks = install("generic", f"{prefix}generic")[f"{prefix}generic"], "Go on? [Y/n]"
    regions = split(Screen((asks,), 80, cursor_x=len(asks) + 1), "", generic)
    reading = matcher.read(generic, regions, matcher.Circumstances(State.WORKING, 0, shell_job=False))
    assert (reading.rule.state, matcher.details(generic, regions)) == ("approval", {"text": asks})


@pytest.mark.parametrize("host", [*HOSTS, "generic"])
def test_the_names_that_users_replace_are_all_still_there(host):
    first, ours = tomllib.loads((FOLDER / f"{host}.toml").read_text()), profile.built_in(host)
    for key in ("rewrites", "rules", "entries", "context"):
        assert {table["name"] for table in first.get(key, [])} <= {table.name for table in getattr(ours, key)}
