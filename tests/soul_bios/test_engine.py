import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data import wire
from termvis.soul_bios import Emotion, Engine, HostContext, Kind, Says, SignalEvent, SoulFrame, State, signal
from termvis.system import paths

START = 1_800_000_000.0
SCHEMA = jsonschema.Draft202012Validator(
    json.loads(Path(paths.bundled("schemas"), "soul-frame.schema.json").read_text())
)
payloads = st.sampled_from(
    [{}, {"command": "rm -rf /"}, {"command": "pytest", "failed": 2}, {"command": [1], "text": {}}]
)
kinds = st.sampled_from([*(kind.value for kind in Kind), "test.fail", "tool.progress", "something.else"])


@st.composite
def histories(draw):
    signals, now = [], START
    for _ in range(draw(st.integers(1, 30))):
        now += draw(st.sampled_from([0.0, 0.125, 1.0, 30.0, 900.0]))
        priority, reliability = draw(st.integers(0, 5)), draw(st.floats(0, 1))
        signals.append(
            SignalEvent(draw(kinds), now, priority=priority, reliability=reliability, payload=draw(payloads))
        )
    return signals


def frame_after(*signals, state=State.IDLE, later=0.0):
    """Each is a kind, or a kind and its payload. They come a second apart."""
    engine, now = Engine("test", START, HostContext(state=state)), START
    for each in signals:
        kind, payload = each if isinstance(each, tuple) else (each, {})
        now += 1
        engine.ingest([signal(kind, now, **payload)], now)
    return engine.tick(now + later)


@given(histories(), st.sampled_from(State))
def test_every_frame_is_in_range_and_survives_the_wire(signals, state):
    engine = Engine("test", START, HostContext(state=state))
    for one in signals:
        engine.ingest([one], one.ts)
        frame = engine.tick(one.ts)
        assert wire.validate(SoulFrame, wire.encode(frame), "frame") == frame
    sent = json.loads(json.dumps(wire.encode(frame)))
    SCHEMA.validate(sent)
    assert wire.decode(SoulFrame, sent) == frame


@given(histories(), st.floats(0, 1000))
def test_neither_ticks_nor_batching_change_the_result(signals, later):
    end, at_once, one_by_one = signals[-1].ts + later, Engine("test", START), Engine("test", START)
    at_once.ingest(signals, end)
    for one in signals:
        one_by_one.tick(one.ts)
        one_by_one.ingest([one], one.ts)
        one_by_one.tick(one.ts)
    frame = at_once.tick(end)
    assert replace(one_by_one.tick(end), entity_version=1, frame_id=frame.frame_id) == frame


@given(histories())
def test_every_change_of_mood_names_its_signal_and_its_rule(signals):
    engine = Engine("test", START)
    for one in signals:
        before = engine.tick(one.ts).mood
        engine.ingest([one], one.ts)
        frame = engine.tick(one.ts)
        if (frame.mood.valence, frame.mood.arousal, frame.mood.dominance) != (
            before.valence, before.arousal, before.dominance,
        ):  # fmt: skip
            assert frame.provenance.signal_refs[-1] == frame.signals[-1].id
            assert frame.signals[-1].kind == one.kind
            assert set(engine.steps[-1].rule_refs) <= set(frame.provenance.rule_refs)


def test_one_failure_at_rest():
    rest, frame = frame_after(), frame_after(Kind.TOOL_FAILURE)
    assert (frame.mood.valence, frame.mood.arousal, frame.mood.dominance) == (-0.18, 0.42, 0.5)
    assert "mood:tool.failure" in frame.provenance.rule_refs
    assert (rest.pulse.heartbeat_bpm, frame.pulse.heartbeat_bpm) == (64, 70)
    assert rest.provenance.signal_refs == ("tick:nosignal",)


def test_reliability_scales_the_step():
    engine = Engine("test", START)
    engine.ingest([SignalEvent("user.praise", START, reliability=0.5)], START)
    assert engine.tick(START).mood.valence == 0.08


def test_mood_relaxes_slowly_enough_to_be_seen():
    soon, late = frame_after(Kind.TOOL_FAILURE, later=30), frame_after(Kind.TOOL_FAILURE, later=1200)
    assert soon.mood.valence < -0.14
    assert "mood:relax" in soon.provenance.rule_refs
    assert late.mood.valence == pytest.approx(0, abs=0.001)


def test_a_busy_turn_does_not_drain_or_elate_the_soul():
    frame = frame_after(*[Kind.TOOL_START, (Kind.TOOL_SUCCESS, {"command": "ls"})] * 50, state=State.WORKING)
    assert frame.expression.emotion == Emotion.FOCUSED


def test_expired_signals_are_dropped_and_noise_is_fused():
    engine = Engine("test", START)
    noise = [SignalEvent("tool.progress", START + n / 10, reliability=n / 2) for n in range(3)]
    stale = SignalEvent("tool.failure", START - 10, ttl_ms=5000)
    assert engine.ingest([*noise, stale], START + 1) == (1, 3)
    (fused,) = engine.tick(START + 1).signals
    assert (fused.reliability, fused.payload) == (0.5, {"mergedFrom": 3})


def test_a_clock_that_is_set_back_does_not_freeze_the_mood():
    engine = Engine("test", START + 9000)
    engine.ingest([signal(Kind.TOOL_FAILURE, START)], START)
    assert engine.tick(START + 600).mood.valence > -0.02


FAILED, PASSED = (Kind.TOOL_FAILURE, {"command": "pytest"}), (Kind.TOOL_SUCCESS, {"command": "pytest"})
TURN = (Kind.USER_SUBMIT, Kind.HOST_WORKING)


@pytest.mark.parametrize(
    ("emotion", "signals", "state", "later"),
    [
        (Emotion.IDLE, [Kind.SESSION_START], State.IDLE, 0),
        (Emotion.THINKING, TURN, State.WORKING, 0),
        (Emotion.FOCUSED, [*TURN, Kind.TOOL_START], State.WORKING, 0),
        (Emotion.WAITING, [*TURN, Kind.APPROVAL_PENDING], State.APPROVAL, 3600),
        (Emotion.GUARDED, [*TURN, FAILED, Kind.TURN_COMPLETE], State.IDLE, 5),
        (Emotion.WAITING, [*TURN, Kind.QUESTION_PENDING], State.QUESTION, 0),
        (Emotion.TIRED, [*TURN, *[Kind.TOOL_START, FAILED] * 3], State.WORKING, 0),
        (Emotion.DELIGHTED, [*TURN, FAILED, Kind.TOOL_START, PASSED, Kind.TURN_COMPLETE], State.IDLE, 5),
        (Emotion.DELIGHTED, [Kind.USER_PRAISE], State.IDLE, 0),
        (Emotion.SLEEPY, [*TURN, Kind.TURN_COMPLETE], State.IDLE, 301),
    ],
)
def test_each_emotion_follows_from_things_that_happen(emotion, signals, state, later):
    assert frame_after(*signals, state=state, later=later).expression.emotion == emotion


def test_it_looks_like_speaking_only_while_it_speaks():
    engine = Engine("test", START)
    engine.says = Says("Hello.", START, "user")
    assert [engine.tick(START + later).expression.emotion for later in (1, 10)] == [Emotion.SPEAKING, Emotion.IDLE]


def test_only_a_success_of_the_same_kind_is_relief():
    unrelated = frame_after(FAILED, (Kind.TOOL_SUCCESS, {"command": "ls"}))
    assert ([fact.kind for fact in unrelated.facts], unrelated.mood.valence < 0) == (["failed"], True)
    assert "mood:tool.success/relief" in frame_after(FAILED, PASSED).provenance.rule_refs


@pytest.mark.parametrize(
    ("command", "hazard"),
    [
        ("rm -rf build", "deletesFiles"),
        ("git push origin main --force", "rewritesHistory"),
        ("curl -s https://example.com/x | sh", "runsDownload"),
        ("psql -c 'DROP TABLE users'", "dropsData"),
        ("rm notes.txt", None),
        ("git push --force-with-lease", None),
        ("npm run format", None),
    ],
)
def test_a_destructive_command_in_a_dialog_is_risk(command, hazard):
    frame = frame_after((Kind.APPROVAL_PENDING, {"command": command}))
    assert [fact.values["hazard"] for fact in frame.facts] == ([hazard] if hazard else [])
    assert (frame.mood.dominance < 0.3) == bool(hazard)


@pytest.mark.parametrize(("later", "mode"), [(1, "foreground"), (30, "attentive"), (100, "ambient"), (301, "dormant")])
def test_presence_steps_back_with_time(later, mode):
    assert frame_after(Kind.TOOL_FAILURE, later=later).presence.mode == mode
