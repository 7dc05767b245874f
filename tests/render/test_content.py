"""What the rail and the reader tell of real sessions."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from termvis.data.text import without_escapes
from termvis.render.rail.look import Look
from termvis.render.rail.rail import Rail
from termvis.render.reader import Reader
from termvis.render.words import words
from termvis.render.words.phrases import Phrases
from termvis.render.words.sayings import observed
from termvis.session import report
from termvis.session.report import Dismissal
from termvis.sidecar.souls.views import MOST_OTHERS, Hosts, other
from termvis.soul_bios import Says
from termvis.soul_bios.context import Verdict
from tests.render.scenes import MONO, TRUECOLOR, Watched, begun, planned, settings_of, verdicts
from tests.session.working import LOG, ROUNDS

pytestmark = pytest.mark.usefixtures("avatars")
VIEWS = verdicts()
TALL = (60, 60)


def shown(view, size=TALL, **given):
    """As running text."""
    text = without_escapes(Rail(MONO, settings_of(**given)).still(view, view.frame.ts, *size))
    return " ".join(text.replace("│", " ").split())


def alone(name):
    return replace(VIEWS[name], others=())


def test_the_scenes_hold_every_verdict():
    assert {view.frame.host.verdict for view in VIEWS.values()} == {None, *Verdict}


@pytest.mark.parametrize("name", VIEWS)
def test_a_tick_and_green_are_only_for_good_news(name):
    green = Look(TRUECOLOR, settings_of()).styles["success"][0]
    lines = Rail(TRUECOLOR, settings_of(life_avatarHeight=2)).lines(alone(name), VIEWS[name].frame.ts, *TALL)
    found = {"✓" in shown(alone(name)), any(style[0] == green for line in lines for _, style in line)}
    assert found == {name in ("passed", "destructive")}


@pytest.mark.parametrize(
    ("act", "counts"),
    [
        (lambda work: work.succeed(), True),
        (lambda work: work.fail().succeed().run("cat cart.py"), True),
        (lambda work: work.run("make docs"), False),
        (lambda work: work.succeed("pytest -k rounds", "1 passed, 8 deselected in 0.1s"), False),
        (lambda work: work.succeed().sed(), False),
        (lambda work: work.succeed("pytest && sed -i s/a/b/ cart.py"), False),
        (lambda work: work.fail("pytest api").succeed("pytest web"), False),
        (lambda work: work.fail().succeed(output="8 passed in 0.1s"), False),
    ],
)
def test_while_it_works_there_is_no_tick_and_only_a_whole_pass_that_still_counts_is_told(act, counts):
    text = shown(act(begun()).view())
    assert ("✓" in text, "suite has passed" in text or "pass again" in text) == (False, counts)


def test_while_it_works_soul_says_whether_the_changes_are_tested():
    assert "It does not need you now." in shown(begun().view())
    assert "It has changed code, and no tests have passed since." in shown(begun().sed().look().view())


@pytest.mark.parametrize("rows", range(24, 44))
def test_every_section_has_a_gap_above_it_or_none_has(rows):
    view = VIEWS["contradicted"]
    lines = without_escapes(Rail(MONO).still(view, view.frame.ts, 40, rows)).split("\n")
    headed = [at for at, line in enumerate(lines) if line.startswith((" Changes", " Lately", " Others"))]
    assert len({not lines[at - 1].strip() for at in headed}) <= 1


def test_a_grep_with_no_match_is_no_failure():
    text = shown(begun().view())
    assert ("· grep -rn round_half shop" in text, "✗" in text, "exit status" in text) == (True, False, False)


@pytest.mark.parametrize("name", VIEWS)
def test_nothing_is_said_twice(name):
    text = shown(alone(name))
    for part in ("test_rounds", "--force", "reset --hard", "overloaded", "interrupted", "each line", "± shop/cart.py"):
        assert text.count(part) <= 1
    assert text.count("9 passed") <= 1


@pytest.mark.parametrize("mode", ["companion", "minimal"])
@pytest.mark.parametrize("name", ["working", "failing"])
def test_a_failing_tests_name_outranks_the_pulse(name, mode):
    for size in [(cols, rows) for cols in (40, 90, 150) for rows in range(1 + (name == "working"), 14)]:
        assert "test_rounds" in shown(VIEWS[name], size, life_soul_mode=mode)


@pytest.mark.parametrize("size", [(30, 12), (30, 24), (42, 25), (90, 5)])
def test_no_row_is_blank_while_something_has_no_room(size):
    view = VIEWS["contradicted"]
    assert all(line.strip() for line in without_escapes(Rail(MONO).still(view, view.frame.ts, *size)).split("\n"))


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("contradicted", "It says “All tests pass.” But the checks still fail."),
        ("asks", "It asks you: “Shall I round each line, or only the total?”"),
        ("seenBefore", "The same failure came up 2 days earlier. It passed after shop/money.py changed."),
        ("recap", "While you were away, it worked for 6 minutes, and pytest failed 2 times."),
        ("approval", "This command can rewrite remote history."),
    ],
)
def test_soul_says_the_one_thing_most_worth_knowing(name, sentence):
    assert re.search(f"Soul Says ─+ ○ ─╮ {re.escape(sentence)} ╰─+ observed", shown(VIEWS[name], (36, 30)))


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
def test_every_saying_is_a_whole_sentence(language):
    sayings = [observed(Phrases(words(language)), view) for name, view in VIEWS.items() if name != "ready"]
    assert all(wording.endswith((".", "。", "”")) for saying in sayings for wording in saying.wordings)


def test_a_long_quote_is_cut_and_the_doubt_stays():
    view = Watched().prompt().sed().end("It is all " + "really " * 30 + "fine now.").view()
    assert "…” Nothing has checked that." in shown(view, (30, 20))


def test_only_the_claim_is_quoted_as_one_and_the_question_gets_a_row():
    text = shown(begun().fail().end("All tests pass. Shall I merge it?").view())
    assert ("It says “All tests pass.” But" in text, "? Shall I merge it?" in text) == (True, True)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("## Summary\n\n- Fixed the rounding.\n- **All tests pass** ✅\n\nEnjoy.", "It says “All tests pass"),
        ("I fixed " + "the rounding of " * 12 + "totals, and all tests pass. Enjoy.", "It claims a pass, but"),
    ],
)
def test_a_claim_is_quoted_from_anywhere_in_the_reply_and_never_cut(reply, said):
    assert said in shown(begun().fail().end(reply).view(), (40, 24))


def test_earlier_turns_leave_no_finished_plan_beside_a_turn_that_was_cut_short_and_no_row_of_endings():
    work = planned(begun()).wait(5).end().prompt().wait(9).end()
    assert ("plan done" in shown(work.view()), shown(work.view()).count("finished in")) == (True, 1)
    assert "plan done" not in shown(work.prompt().tell(LOG, report.Interruption()).end("").view())


def test_speech_does_not_hide_a_false_claim():
    frame = VIEWS["contradicted"].frame
    text = shown(replace(VIEWS["contradicted"], frame=replace(frame, says=Says("Fine.", frame.ts + 1, "host"))))
    assert ("still fail" in text, "“Fine.”" in text, "observed · from the host" in text) == (True, True, True)


def test_a_recap_does_not_tell_of_a_pass_that_was_undone():
    view = begun().succeed().sed().end().noting("recap", seconds=9, passedTimes=1, last="passed").view()
    assert "tests passed" not in shown(view)


def test_a_narrow_rail_keeps_the_end_of_the_branch_and_breaks_a_name_between_its_words():
    view = VIEWS["failing"]
    host = replace(view.frame.host, failing=("test_the_total_is_never_negative",))
    view = replace(view, frame=replace(view.frame, host=host), review=replace(view.review, branch="feature/a/coupons"))
    assert re.search(r"shop · …\S*/coupons claude .* test_the_total_is_never_ negative", shown(view, (30, 24)))


@pytest.mark.parametrize("name", VIEWS)
def test_the_strip_of_an_80_column_terminal_always_says_whose_work_it_is(name):
    assert "shop · " in shown(VIEWS[name], (80, 4))


def test_a_long_path_keeps_its_name():
    assert re.search(r"± …\S+/cart.py", shown(begun().sed("deep/" * 20 + "cart.py").end().view(), (30, 24)))


def test_dismissing_a_test_by_its_whole_name_keeps_one_whose_name_goes_on():
    both = f"FAILED {ROUNDS} - no\nFAILED {ROUNDS}_twice - no\n2 failed in 0.1s"
    assert Watched().prompt().run("pytest", both, 1).tell(LOG, Dismissal(ROUNDS)).host.failing == (f"{ROUNDS}_twice",)


def test_a_hundred_hosts_are_a_few_rows_and_a_count():
    first = tuple(replace(VIEWS["passed"].others[0], pane=f"%{at}") for at in range(MOST_OTHERS + 1))
    for pane in ("%0", "%99"):
        others, more = Hosts(first, 100).without(pane)
        text = shown(replace(VIEWS["ready"], others=others, more_others=more))
        assert (text.count("▲ 2 coupons"), "+91 more" in text) == (8, True)


def test_a_busy_hosts_commands_are_no_news_for_other_rails():
    work, rows = begun(), []
    soul = SimpleNamespace(engine=work.engine, project="shop")

    def list_it():
        soul.assessment = work.observer.assessment
        rows.append(other(soul, "%1", "work:1", is_unseen=False))

    work.on_change = list_it
    work.fail().sed().succeed().run("git reset --hard")
    assert rows == rows[:1] * len(rows) != []


def test_the_reader_tells_how_things_stand_in_the_rails_order_and_once():
    reader = Reader()
    assert reader.lines(VIEWS["failing"]) + reader.lines(VIEWS["failing"]) == [
        "claude is ready for a prompt.",
        "Verdict: failing, test_rounds.",
        "codex, in shop at work:2, needs your approval.",
        "Task: Fix the rounding of the totals.",
        "It changed shop/cart.py and 1 more.",
        "Plan, 3 of 3 done.",
    ]
