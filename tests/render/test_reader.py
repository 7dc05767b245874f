from dataclasses import replace

import pytest

from termvis.render.reader import Reader
from termvis.soul_bios import Kind, Says, State
from tests.render.scenes import Session, story

READY = "gemini is ready for a prompt."
ASKS = "gemini needs your approval: ls."


@pytest.fixture
def hear():
    """Takes a step in a session whose host is at work, and gives what the reader says."""
    session, reader = Session(State.WORKING), Reader()
    reader.lines(session.step())
    return lambda *args, **payload: reader.lines(session.step(*args, **payload))


def test_a_turn_is_told_step_by_step():
    reader = Reader()
    assert [reader.lines(view) + reader.lines(view) for view in story().values()] == [
        [READY],
        ["gemini is working."],
        [],
        ["Failed: pytest, with 1 failed, 11 passed: test_total."],
        ["gemini needs your approval: rm -r build.", "Take care: this command deletes files."],
        ["gemini is working.", "Passed: pytest, with 12 passed."],
        ["gemini finished after 1 minute 12 seconds."],
        ["Termvis Soul says: Same failure as on Tuesday, and the same fix."],
    ]


def test_the_first_view_replays_nothing():
    assert Reader().lines(story()["speaking"]) == [READY]


def test_mood_and_ordinary_successes_are_not_news(hear):
    assert hear(None, Kind.USER_PRAISE) + hear(None, Kind.TOOL_SUCCESS, command="ls") + hear() == []


def test_a_state_and_its_signal_are_one_sentence_in_either_order(hear):
    assert hear(State.APPROVAL, detail="ls") + hear(None, Kind.APPROVAL_PENDING) == [ASKS]
    hear(State.WORKING)
    assert hear(None, Kind.APPROVAL_PENDING) + hear(State.APPROVAL, detail="ls") == [ASKS]
    hear(State.WORKING)
    assert hear(None, Kind.TURN_COMPLETE) + hear(State.IDLE) == ["gemini finished."]
    hear(State.WORKING)
    assert hear(State.IDLE) + hear(None, Kind.TURN_COMPLETE) == [READY]


def test_each_dialog_in_a_row_is_told(hear):
    assert hear(State.APPROVAL, Kind.APPROVAL_PENDING, detail="ls") == [ASKS]
    assert hear(State.APPROVAL, Kind.APPROVAL_PENDING, detail="ls") == [ASKS]
    assert hear(State.APPROVAL, detail="pwd") == ["gemini needs your approval: pwd."]
    assert hear(State.QUESTION, Kind.QUESTION_PENDING, detail="Which?") == ["gemini has a question: Which?"]


def test_a_turn_between_two_views_is_told(hear):
    hear(State.IDLE)
    assert hear(State.IDLE, Kind.USER_SUBMIT, Kind.TURN_COMPLETE, seconds=1) == ["gemini finished after 1 second."]


@pytest.mark.parametrize(
    ("stop", "sentence"),
    [
        (Kind.USER_INTERRUPT, "You interrupted gemini, and it is ready for a prompt."),
        (Kind.USER_DENY, "You denied the request, and gemini is ready for a prompt."),
    ],
)
def test_a_stopped_turn_has_not_finished_but_the_next_one_has(hear, stop, sentence):
    assert hear(State.IDLE, stop, Kind.TURN_COMPLETE) == [sentence]
    hear(State.WORKING)
    assert hear(State.IDLE, Kind.TURN_COMPLETE) == ["gemini finished."]


def test_a_turn_that_ends_in_an_error_has_not_finished(hear):
    assert hear(None, Kind.HOST_ERROR, text="429 \x1b[31mquota") == ["gemini reported an error: 429 quota."]
    assert hear(State.IDLE, Kind.TURN_COMPLETE) == [READY]


def test_odd_values_are_left_out(hear):
    assert hear(None, Kind.TOOL_FAILURE, command=["x"], failed=float("nan"), exitCode=2) == [
        "Failed: a tool, with exit status 2."
    ]


def test_a_problem_and_speech_are_said_once():
    session, reader = Session(), Reader()
    reader.lines(session.step())
    session.engine.says = Says("Hello.", session.now, "host")
    first, second = (reader.lines(replace(session.step(), problem="no pipe")) for _ in range(2))
    assert (first, second) == (["gemini says: Hello.", "termvis has a problem: no pipe."], [])
