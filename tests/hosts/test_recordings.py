"""Every recording of a real host, read offline."""

from collections import Counter

import pytest

from tests.recorded import RECORDINGS, Recording

GRACE_S, DIALOG_S, EVENT_WINDOW_S = 0.35, 0.2, 4.0
FAILURES = {"tool.failure", "host.error"}
#: Where the screen alone does not say how a command did.
NEEDS_HOOKS = ("claude/subagent-", "copilot/quiet", "gemini/quiet", "opencode/quiet", "opencode/mixed")


@pytest.mark.parametrize("hooks", [False, True], ids=["screen", "hooks"])
@pytest.mark.parametrize("name", RECORDINGS)
def test_states_and_signals_are_the_labelled_ones(name, hooks):
    recording = Recording(name)
    changes = recording.changes(hooks)
    for begin, end, label in recording.spans():
        settled = begin + (DIALOG_S if label in ("approval", "question") else GRACE_S)
        during = [one for one in changes if one.at <= settled][-1:] + [
            one for one in changes if settled < one.at <= end
        ]
        assert {one.frame.host.state for one in during} == {label}, f"from {begin} s"
    signals = [signal for change in changes for signal in change.signals]
    for at, kind in recording.marks("event:"):
        near = [signal for signal in signals if signal.kind == kind and abs(signal.ts - at) <= EVENT_WINDOW_S]
        may_miss = name.startswith(NEEDS_HOOKS) and not (hooks and recording.hooks)
        assert len(near) == 1 or (may_miss and not near), f"{kind} at {at} s"
        signals = [signal for signal in signals if signal not in near]
    assert [signal for signal in signals if signal.kind in FAILURES] == []


@pytest.mark.parametrize("hooks", [False, True], ids=["screen", "hooks"])
@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini", "opencode"])
@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("turn", {"user.submit": 1, "turn.complete": 1}),
        ("lookalike", {"user.submit": 1, "turn.complete": 1}),
        ("api_error", {"user.submit": 1, "host.error": 1}),
        ("interrupt", {"user.submit": 1, "user.interrupt": 1}),
        ("deny", {"user.submit": 1, "approval.pending": 1, "user.deny": 1}),
        ("edit", {"user.submit": 1, "approval.pending": 1, "file.edit": 1, "turn.complete": 1}),
        ("question", {"user.submit": 1, "question.pending": 1, "turn.complete": 1}),
        ("tests", {"user.submit": 2, "user.praise": 1, "approval.pending": 2, "tool.start": 2, "tool.failure": 1,
                   "tool.success": 1, "turn.complete": 2}),
    ],
)  # fmt: skip
def test_one_happening_gives_one_signal(host, scenario, expected, hooks):
    changes = Recording(f"{host}/{scenario}-100x30").changes(hooks)
    signals = [signal for change in changes for signal in change.signals if signal.kind != "host.working"]
    assert Counter(signal.kind for signal in signals) == expected
    details = {change.frame.host.detail for change in changes if change.frame.host.state.needs_user}
    asked = {"deny": {"sh clean.sh"}, "tests": {"sh test.sh", "sh retest.sh"}}
    asked["question"] = {"Which database should the shop use?"}
    assert details == asked.get(scenario, details)
    assert scenario != "edit" or all("NOTES.md" in detail for detail in details)
