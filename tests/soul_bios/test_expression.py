from itertools import product

import pytest

from termvis.soul_bios import Emotion, Engine, HostContext, Kind, Says, State, signal
from termvis.soul_bios.context import Flag, Verdict

PASS = (Kind.TOOL_SUCCESS, {"command": "pytest", "runner": "pytest", "passed": 3})
FAILURE = (Kind.TOOL_FAILURE, {"command": "pytest", "runner": "pytest", "failed": 1})
EDIT, PRAISE = (Kind.FILE_EDIT, {"file": "a.py"}), (Kind.USER_PRAISE, {})
MOODS = ([], [FAILURE], [FAILURE] * 4, [FAILURE, PASS], [PRAISE] * 3)
STANDINGS = [
    (Emotion.WAITING, HostContext(state=State.APPROVAL, failing=("test_a",))),
    (Emotion.WAITING, HostContext(state=State.QUESTION)),
    *((Emotion.FAILING, HostContext(verdict=Verdict(it))) for it in ("failing", "weakened", "error", "crashed")),
    (Emotion.FAILING, HostContext(verdict=Verdict.FAILING, flags=(Flag.ASKS,))),
    (Emotion.UNCHECKED, HostContext(verdict=Verdict.UNCHECKED)),
    (Emotion.UNCHECKED, HostContext(verdict=Verdict.UNKNOWN)),
    (Emotion.UNCHECKED, HostContext(verdict=Verdict.PASSED, flags=(Flag.PARTIAL,))),
    (Emotion.PASSED, HostContext(verdict=Verdict.PASSED)),
    (Emotion.CURIOUS, HostContext(verdict=Verdict.UNCHECKED, flags=(Flag.ASKS,))),
    (Emotion.LIMITED, HostContext(state=State.WORKING, verdict=Verdict.LIMITED)),
]


def face(host, heard, later=0, speaks=False):
    engine = Engine("test", 0, host)
    for at, (kind, payload) in enumerate(heard, 1):
        engine.ingest([signal(kind, at, **payload)], at)
    now = len(heard) + later
    engine.says = Says("Hello.", now, "model") if speaks else None
    return engine.tick(now).expression


def faces(host):
    return {face(host, *it) for it in product(MOODS, (0, 3600), (False, True))}


@pytest.mark.parametrize(("emotion", "host"), STANDINGS)
def test_no_mood_speech_or_sleep_hides_the_standing(emotion, host):
    (only,) = faces(host)
    assert (only.emotion, only.face == "smile") == (emotion, emotion is Emotion.PASSED)


@pytest.mark.parametrize(
    "host", [HostContext(), HostContext(state=State.WORKING), HostContext(verdict=Verdict.ANSWERED)]
)
def test_no_mood_borrows_the_face_of_a_standing(host):
    emotions = {it.emotion for it in faces(host)}
    assert {Emotion.GUARDED, Emotion.SPEAKING} <= emotions
    assert not emotions & {emotion for emotion, _ in STANDINGS}


@pytest.mark.parametrize(
    "host", [HostContext(state=State.WORKING), HostContext(is_finishing=True), HostContext(verdict=Verdict.ANSWERED)]
)
def test_no_mood_smiles_ahead_of_a_verdict_or_in_spite_of_one(host):
    assert "smile" not in {it.face for it in faces(host)}


def test_an_edit_ends_the_smile_of_a_pass():
    heard = [FAILURE, PASS, EDIT, PASS]
    assert [face(HostContext(), heard[:count]).emotion is Emotion.DELIGHTED for count in (2, 3, 4)] == [
        True,
        False,
        True,
    ]
