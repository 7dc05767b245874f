"""The general reader on recordings: of agents whose profiles are left out, and of programs that are no agents."""

import pytest

from tests.recorded import Recording, recordings

FIVE = [name for scene in ("tests", "question", "lookalike", "trust") for name in recordings(f"*/{scene}-100x30")]
OLDER = recordings("*/older/*")
#: Its progress bar goes on for half a second after the last word, so one rest is noticed that much later.
LINGERS = ("more_hosts/kilo/lookalike-100x30", "more_hosts/kilo/tests-100x30")


@pytest.mark.parametrize("name", [*FIVE, *recordings("more_hosts/*/*"), *recordings("unknown_agents/*/*"), *OLDER])
def test_an_agent_is_read_with_no_profile(name):
    recording = Recording(name, host="generic")
    changes = recording.changes()
    wrong = recording.wrong_spans(changes)
    failures = sum(signal.kind == "tool.failure" for change in changes for signal in change.signals)
    assert failures <= sum(kind == "tool.failure" for _, kind in recording.marks("event:"))
    assert [label for _, _, label in wrong] == ["idle"] * (name in LINGERS)


@pytest.mark.parametrize("name", OLDER)
def test_it_stands_in_for_a_profile_that_was_written_for_another_release(name):
    recording = Recording(name)
    assert recording.wrong_spans(recording.changes()) == []


@pytest.mark.parametrize("name", recordings("no_agents/*/*"))
def test_it_is_quiet_on_what_is_no_agent(name):
    changes = Recording(name, host="generic").changes()
    assert {change.frame.host.state for change in changes} == {"idle"}
    assert [signal.kind for change in changes for signal in change.signals] == []


@pytest.mark.parametrize("name", recordings("*/menus/pickers*"))
def test_a_picker_is_neither_a_dialog_nor_the_end_of_the_turn(name):
    recording = Recording(name)
    changes = recording.changes()
    assert recording.wrong_spans(changes) == []
    assert not any(change.frame.host.state.needs_user for change in changes)
    assert sum(signal.kind == "turn.complete" for change in changes for signal in change.signals) == 1


def test_a_plan_says_that_it_is_one_and_still_waits_behind_the_viewer():
    recording = Recording("claude/menus/plan-100x30")
    changes = recording.changes()
    assert recording.wrong_spans(changes) == []
    assert [one.frame.host.detail for one in changes if one.frame.host.state.needs_user] == ["Approve the plan"]
