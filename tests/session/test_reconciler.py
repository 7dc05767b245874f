"""One signal for each thing that happened, however many sources tell of it, and however late."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.hosts import profile
from termvis.session import report
from termvis.session.report import Command, Edit, Source
from termvis.soul_bios import Kind, State, signal
from termvis.soul_bios.recap import Absence
from termvis.sources import hooks
from tests.session.working import FAILS, HOOK, LOG, PASSES, SCREEN, Work


def plain():
    return Work(log=False, tree=False)


def outcomes(work):
    return [
        (one.kind, one.payload.get("command")) for one in work.signals if one.kind in ("tool.success", "tool.failure")
    ]


def facts(work):
    return [(fact.kind, fact.values.get("times")) for fact in work.frame.facts if fact.kind != "turn"]


@pytest.mark.parametrize("delay", [0.1, 25, 3600])
def test_a_screen_that_shows_a_success_late_does_not_repeat_it(delay):
    work = plain().prompt().tell(SCREEN, Command("make", "running"))
    work.tell(HOOK, Command("make", exit_code=0), wait=delay).tell(SCREEN, Command("make", "passed"), wait=1)
    assert work.kinds() == ["user.submit", "tool.start", "tool.success"]


def test_commands_that_begin_alike_are_not_one():
    first, second = (f"cd {'deep/' * 30} && make {target}" for target in ("a", "b"))
    work = plain().prompt().tell(HOOK, Command(first, exit_code=0)).tell(LOG, Command(second, exit_code=2), wait=1)
    assert outcomes(work) == [("tool.success", first), ("tool.failure", second)]


def test_an_id_joins_ends_to_their_starts_in_any_order():
    work = plain().prompt()
    for id in "ab":
        work.tell(HOOK, Command("make", "running"), id)
    work.tell(HOOK, Command("", exit_code=2), "b", wait=1).tell(LOG, Command("make", exit_code=2), "b")
    work.tell(HOOK, Command("", exit_code=0), "a", wait=1)
    assert outcomes(work) == [("tool.failure", "make"), ("tool.success", "make")]


@given(st.lists(st.tuples(st.sampled_from(["make", "make all", "ls"]), st.booleans()), max_size=8), st.randoms())
def test_any_interleaving_of_exact_sources_tells_each_command_once(commands, random):
    work, further = plain().prompt(), Source("further", 5, True)
    queues = {source: list(commands) for source in (HOOK, LOG, further)}
    while waiting := [source for source, queue in queues.items() if queue]:
        text, ok = queues[source := random.choice(waiting)].pop(0)
        work.tell(source, Command(text, exit_code=int(not ok)), wait=random.choice([0.01, 30]))
    assert sorted(outcomes(work.wait(1))) == sorted(
        ("tool.success" if ok else "tool.failure", text) for text, ok in commands
    )


def test_beside_an_exact_source_the_screen_adds_no_repeat_and_no_pass():
    work = Work().prompt().fail()
    for status, output in [("failed", FAILS)] * 3 + [("passed", PASSES)]:
        work.tell(SCREEN, Command("pytest", status, output), wait=1)
    assert (outcomes(work), work.end().result) == ([("tool.failure", "pytest")], "failing")


def test_a_better_source_can_still_turn_a_success_into_a_failure():
    work = (
        plain()
        .prompt()
        .tell(SCREEN, Command("./ci", "passed"), wait=2)
        .tell(LOG, Command("./ci", "passed", FAILS), wait=1)
    )
    assert (work.kinds()[-1], len(work.host.failing)) == ("tool.failure", 1)


def test_the_same_prompt_in_the_next_turn_is_another():
    work = plain().tell(HOOK, report.Prompt("continue")).state(State.WORKING).state(State.IDLE)
    assert work.prompt("continue").kinds() == ["user.submit", "turn.complete", "user.submit"]


def test_edits_at_one_moment_stay_apart_and_keep_their_folders():
    work, paths = plain().prompt(), ["a/__init__.py", "b/__init__.py", "__init__.py"]
    for source, start in ((SCREEN, ""), (HOOK, "/shop/")):
        for path in paths:
            work.tell(source, Edit(start + path), wait=0)
    assert [one.payload["file"] for one in work.wait(1).frame.signals if one.kind == "file.edit"] == paths


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat pytest.ini", "[pytest]"),
        ("ls tests", "test_cart.py"),
        ("ruff check .", "All checks passed!"),
        ("pytest tests/test_coupon.py", "2 passed in 0.10s"),
        ("cd ../api && pytest", PASSES),
        ("STRICT=0 pytest", PASSES),
    ],
)
def test_what_does_not_cover_a_failure_is_no_recovery(command, output):
    work = Work().prompt().fail().fail().fail().fail().succeed(command, output)
    assert (facts(work), "delighted" in work.frame.mood.tags) == ([("failed", 4)], False)
    assert (facts(work.succeed()), "delighted" in work.frame.mood.tags) == ([("recovered", 4)], True)


def test_a_search_with_no_match_is_no_failure_in_a_row():
    work, absence = Work().prompt().fail().run("grep -rn TODO .", exit_code=1).fail(), Absence(Work().host, 0.0)
    work.run("rg missing", exit_code=1)
    absence.note(work.host, [*work.signals, signal(Kind.TOOL_FAILURE, 0.0, command="./deploy")], 1.0)
    values = absence.recap(2.0).values
    assert (facts(work), values["failedTimes"], values["failedSubject"]) == ([("failed", 2)], 2, "pytest")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Output: built\nProcess Group PGID: 7", "tool.success"),
        ("Output: Error: 0 found\nSignal: none of them\nProcess Group PGID: 7", "tool.success"),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 7", "tool.failure"),
        ("Output: half\nSignal: SIGKILL\nBackground PIDs: 8\nProcess Group PGID: 7", "tool.failure"),
        ("Output: (empty)\nError: spawn bash ENOENT", "tool.failure"),
        ("Command was automatically cancelled because it exceeded the timeout of 5.0 minutes", "tool.failure"),
    ],
)
def test_geminis_hook_tells_a_command_that_broke_off(content, kind):
    payload = {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": "./go"}}
    payload["tool_response"] = {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>"}
    work = plain().prompt()
    for one in hooks.reports(profile.built_in("gemini"), payload, work.now):
        work.tell(one.source, one.news, wait=1)
    assert outcomes(work) == [(kind, "./go")]


@pytest.mark.parametrize("is_seen_first", [True, False])
def test_upkeep_is_no_turn(is_seen_first):
    work = Work().prompt().succeed().end()
    if not is_seen_first:
        work.state(State.WORKING)
    work.tell(SCREEN, report.Upkeep())
    work.state(State.WORKING).state(State.IDLE).wait(3)
    assert (work.kinds().count("turn.complete"), work.result) == (1, "passed")


@pytest.mark.parametrize("is_told_late", [False, True])
def test_a_new_conversation_starts_with_no_failures(is_told_late):
    work = Work().prompt().fail().fail().end()
    if not is_told_late:
        work.tell(SCREEN, report.NewConversation())
    work.prompt("next").tell(LOG, report.NewConversation()).fail().end()
    assert (facts(work), work.kinds().count("user.submit"), work.observer.assessment.review.task) == (
        [("failed", 1)],
        2,
        "next",
    )


def test_a_long_turn_keeps_what_its_early_steps_add_up_to():
    work = Work().prompt().fail()
    for number in range(450):
        work.run(f"ls {number}")
    assert (work.end().result, len(work.observer.session.turn.steps)) == ("failing", 200)


def test_a_suspended_host_has_not_finished():
    work = plain().prompt()
    assert (work.observer.stop(State.IDLE, work.now).signals, work.wait(5).result) == ([], "none")
