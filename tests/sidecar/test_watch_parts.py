"""The parts of a watch, with no tmux."""

import re

import pytest

from termvis.hosts import profile
from termvis.panes import options
from termvis.panes.survey import Pane
from termvis.sidecar.watching import faults
from termvis.sidecar.watching.pipe import Owner, Pipe
from termvis.sidecar.watching.process import HostProcess, Sighting
from termvis.sidecar.watching.unseen import Unseen
from termvis.soul_bios import HostContext, Kind, State, signal
from termvis.system.processes import Process, Processes

PROFILES = profile.Profiles({})


class Table(Processes):
    """The last process has the terminal."""

    def __init__(self, *lines, status="S"):
        self._lines, self._status = dict(enumerate(lines, 10)), status

    def get(self, pid):
        return Process(pid, pid - 1, pid, max(self._lines), self._status == "T") if pid in self._lines else None

    def arguments(self, pid):
        return self._lines[pid].split()

    def foreground(self, pid):
        yield max(self._lines)


def pane(request):
    values = dict.fromkeys(Pane._fields) | {
        "id": "%1",
        "pid": 10,
        "options": {options.WATCH: request, options.HOST: ""},
    }
    return Pane(**values)


def pipe(option=""):
    return Pipe(option, lambda _: None, lambda: None)


def test_a_host_that_is_started_and_left_in_a_watched_shell():
    process, shell = HostProcess(PROFILES), pane("0//")
    tables = [Table("-bash"), Table("-bash", "node /bin/gemini"), Table("-bash", "node /bin/gemini"), Table("-bash")]
    assert [(process.follow(shell, table), process.name, process.pid) for table in tables] == [
        (Sighting.LAUNCHED, "bash", 10),
        (Sighting.SWITCHED, "gemini", 11),
        (Sighting.SAME, "gemini", 11),
        (Sighting.SWITCHED, "bash", 10),
    ]


def test_a_launched_host_is_suspended_and_then_gone():
    process, launched = HostProcess(PROFILES), pane("11//gemini")
    process.follow(launched, Table("sh", "gemini"))
    assert (process.follow(launched, Table("sh", "gemini", status="T")), process.is_suspended) == (Sighting.SAME, True)
    assert process.follow(launched, Table("sh")) is Sighting.GONE


@pytest.mark.parametrize(
    ("option", "is_piped", "takes", "owner"),
    [
        ("", False, True, Owner.US),
        ("", True, False, Owner.OTHERS),
        ("theirs", False, False, Owner.OTHERS),
        ("ours", True, False, Owner.DEAD_SIDECAR),
        ("ours", False, True, Owner.US),
    ],
)
def test_which_pipe_is_taken(option, is_piped, takes, owner):
    one = pipe(option)
    assert (one.ask(is_piped), one.owner) == (takes, owner)


def test_a_pipe_that_was_lost_on_its_way_is_neither_taken_again_nor_ours_to_close():
    one = pipe()
    one.ask(False)
    one.follow(False)
    assert (one.ask(False), one.owner) == (False, Owner.LOST)


def test_a_recap_is_made_on_coming_back_and_goes_with_the_next_prompt():
    unseen, working, idle = Unseen(False), HostContext(state=State.WORKING), HostContext()
    unseen.follow_user(working, False, 0.0)
    unseen.note(idle, [signal(Kind.TURN_COMPLETE, 30.0)], 30.0)
    unseen.follow_user(idle, True, 60.0)
    assert (unseen.has_result, unseen.recap.values) == (True, {"seconds": 30})
    unseen.note(idle, [signal(Kind.USER_SUBMIT, 61.0)], 61.0)
    assert unseen.recap is None


def test_a_pattern_that_never_ends_is_a_fault_of_its_pane_and_is_logged_once(monkeypatch, caplog):
    monkeypatch.setattr(faults, "READING_LIMIT_S", 0.02)
    kept = faults.Faults("%1")
    for _ in range(2):
        with kept.contained("the screen"), faults.time_limit():
            re.match(r"(a+)+$", "a" * 200 + "b")
    assert (kept.latest, len(caplog.records)) == (
        "cannot read the screen: a pattern takes too long; see sidecar.log",
        1,
    )
