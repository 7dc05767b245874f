"""Every recording of a real host, read offline."""

from collections import Counter

import pytest

from tests.recorded import RECORDINGS, Recording

HOSTS = ("claude", "codex", "copilot", "gemini", "opencode")
EVENT_WINDOW_S = 4.0
FAILURES = {"tool.failure", "host.error"}
#: Where the screen alone does not say how a command did, or says it only much later.
NEEDS_HOOKS = (
    *("claude/subagent-", "claude/batch_fullscreen", "claude/repeats", "copilot/quiet", "copilot/repeats"),
    *("gemini/quiet", "gemini/batch", "gemini/quotes"),
    *("opencode/quiet", "opencode/mixed", "opencode/batch", "opencode/quotes", "opencode/unasked"),
)
#: A recording with `signal:` labels has one for every signal but these.
UNLISTED = ("tool.", "host.", "user.praise", "user.critique")


def near(signals, at, kind):
    return [signal for signal in signals if signal.kind == kind and abs(signal.ts - at) <= EVENT_WINDOW_S]


@pytest.mark.parametrize("hooks", [False, True], ids=["screen", "hooks"])
@pytest.mark.parametrize("name", RECORDINGS)
def test_states_and_signals_are_the_labelled_ones(name, hooks):
    recording = Recording(name)
    changes = recording.changes(hooks)
    assert recording.wrong_spans(changes) == []
    signals = [signal for change in changes for signal in change.signals]
    if listed := [kind for _, kind in recording.marks("signal:")]:
        assert [signal.kind for signal in signals if not signal.kind.startswith(UNLISTED)] == listed
    events, may_miss = recording.marks("event:"), name.startswith(NEEDS_HOOKS) and not (hooks and recording.hooks)
    for at, kind in events:
        if found := near(signals, at, kind):
            signals.remove(found[0])
        assert found or may_miss, f"{kind} at {at} s"
    assert [signal for at, kind in events for signal in near(signals, at, kind)] == [], "told twice"
    assert [signal for signal in signals if signal.kind in FAILURES] == []


@pytest.mark.parametrize("host", HOSTS)
def test_a_turn_that_reaches_a_dialog_between_two_looks_is_told_in_order(host):
    """As a polled host can be seen: at rest, then in the dialog, then at rest again."""
    recording = Recording(f"{host}/edit-100x30")
    spans, stream, events = recording.spans(), recording.stream(), recording.events
    kinds, shown = [], 0.0
    for _, end, _ in (spans[0], next(span for span in spans if span[2] == "approval"), spans[-1]):
        stream.emulator.feed("".join(data for at, code, data in events if code == "o" and shown <= at < end).encode())
        changes, shown = [*stream.look(end), *stream.advance(end + 1)], end
        kinds += [signal.kind for change in changes for signal in change.signals]
    assert [kind for kind in kinds if kind != "file.edit"] == ["user.submit", "approval.pending", "turn.complete"]


@pytest.mark.parametrize("hooks", [False, True], ids=["screen", "hooks"])
@pytest.mark.parametrize("host", HOSTS)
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
    signals = [
        signal for change in changes for signal in change.signals if signal.kind not in ("host.working", "host.verdict")
    ]
    assert Counter(signal.kind for signal in signals) == expected
    details = {change.frame.host.detail for change in changes if change.frame.host.state.needs_user}
    asked = {"deny": {"sh clean.sh"}, "tests": {"sh test.sh", "sh retest.sh"}}
    asked["question"] = {"Which database should the shop use?"}
    assert details == asked.get(scenario, details)
    assert scenario != "edit" or all("NOTES.md" in detail for detail in details)
