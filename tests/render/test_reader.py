import re
from dataclasses import replace

import pytest

from termvis.render.reader import Reader
from termvis.render.view import View
from termvis.session.report import Error, Interruption
from termvis.soul_bios import Kind, Says, State
from tests.render.scenes import Session, story
from tests.session.working import LOG, SCREEN, Work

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


def told(act):
    """All that the reader says of a real session, which is at work to begin with."""
    work, reader, lines = Work().prompt(), Reader(), []
    reader.lines(View(work.frame, review=work.observer.assessment.review))
    work.on_change = lambda: lines.extend(reader.lines(View(work.frame, review=work.observer.assessment.review)))
    act(work)
    return [re.sub(r" after \d+ seconds?", "", line).replace("claude", "gemini") for line in lines]


def test_a_state_and_its_signal_are_one_sentence(hear):
    assert hear(State.APPROVAL, Kind.APPROVAL_PENDING, detail="ls") + hear() == [ASKS]
    assert told(lambda work: work.end()) == ["gemini finished."]


def test_a_verdict_and_a_question_follow_the_end_of_the_turn():
    assert told(lambda work: work.fail().end("All tests pass. Shall I merge it?"))[1:] == [
        "gemini finished.",
        "Verdict: failing, test_rounds; it says that all tests pass; it asks you a question.",
        "gemini has a question: Shall I merge it?",
    ]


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
    assert hear(State.IDLE, stop) == [sentence]
    lines = told(lambda work: work.tell(LOG, Interruption()).end("").prompt().end())
    assert lines == ["You interrupted gemini.", READY, "gemini is working.", "gemini finished."]


def test_a_turn_that_ends_in_an_error_has_not_finished():
    lines = told(lambda work: work.tell(SCREEN, Error("429 \x1b[31mquota")).end(""))
    assert lines == ["gemini reported an error: 429 quota.", READY]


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
