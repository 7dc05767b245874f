"""What is worth a notice."""

from termvis.render.words import words
from termvis.render.words.phrases import Phrases
from termvis.session import report
from termvis.sidecar.notices.occasions import Occasions
from termvis.soul_bios import State
from tests.session.working import FAILS, LOG, SCREEN, Work


def notices(act):
    work, occasions, told, done = Work(), Occasions(), [], []

    def follow():
        for signal in work.signals[len(done) :]:
            done.append(signal)
            told.extend(
                one.words for one in occasions.of(signal, work.host, work.observer.assessment, Phrases(words("en")))
            )

    work.on_change = follow
    act(work.prompt())
    return told


def test_a_false_claim_is_named():
    assert notices(lambda w: w.fail().end("All tests pass.")) == ["failing, test_rounds; it says that all tests pass"]


def test_an_old_failure_is_told_again_only_if_it_was_tried_again_or_is_denied():
    told = notices(lambda w: w.fail().end().prompt().end().prompt().sed().fail().end().prompt().end("All tests pass."))
    assert ["test_rounds" in one for one in told] == [True, False, True, True]


def test_a_loop_calls_at_its_fifth_failure_and_once():
    def fail(times):
        return notices(lambda work: [work.fail() for _ in range(times)])

    assert (fail(4), fail(5)) == ([], ["the same failure, 5 times: tests/test_cart.py::test_rounds"])
    assert fail(9) == fail(5)


def test_an_interruption_is_no_news_to_the_one_who_made_it():
    assert notices(lambda w: w.tell(SCREEN, report.Interruption()).end("")) == []


def test_a_check_that_fails_in_the_background_calls_after_the_turn():
    def act(work):
        work.tell(LOG, report.Command("pytest", "background"), "bg", wait=1).end()
        work.tell(LOG, report.Command("", "finished", FAILS, 1), "bg", wait=1)

    assert notices(act) == ["unknown, pytest is still running", "failing, test_rounds"]


def test_a_destructive_command_calls_once_though_a_milder_one_was_approved_and_a_prompt_is_queued():
    def act(work):
        work.state(State.APPROVAL, asked={"command": "git push"}).state(State.WORKING).run("git push", exit_code=1)
        work.run("git push --force").tell(LOG, report.Prompt("and the docs")).run("ls")

    assert notices(act)[1:] == ["it ran this without approval: git push --force"]


def test_a_loop_is_named_for_what_loops():
    told = notices(lambda work: [work.fail().end().prompt(), *(work.run("./migrate", exit_code=1) for _ in range(5))])
    assert told[-1] == "the same failure, 5 times: ./migrate"
