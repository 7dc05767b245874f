"""A host gets the results of its own log, or of none."""

import os
import time

import pytest

from termvis.session.report import Command, Context, Hint, NewConversation, Prompt, Reply, StateChange, Title
from termvis.soul_bios.context import State
from termvis.sources.logs.prompts import shows
from tests.sources.logs.hosts import HOSTS

pytestmark = pytest.mark.usefixtures("system")
BY_PROMPT = ["codex", "gemini", "opencode"]
FAILED, PASSED = ("pytest", 1), ("pytest", 0)


@pytest.mark.parametrize("host", HOSTS)
def test_a_lone_log_is_tied_by_its_prompt(desk, host):
    log, watched = desk.log(host), desk.watch(host)
    for status in (1, 0):
        desk.turn((watched, log, "continue", status))
        assert watched.is_vouched_for
    assert watched.results == [FAILED, PASSED]
    assert (watched.turn.reply, len(watched.turn.prompts), watched.told(NewConversation)) == ("Done", 1, [])


@pytest.mark.parametrize("host", BY_PROMPT)
def test_twins_told_the_same_get_nothing_until_their_prompts_differ(desk, host):
    logs, (one, other) = [desk.log(host), desk.log(host)], [desk.watch(host), desk.watch(host)]
    desk.turn((one, logs[0], "continue", 1), (other, logs[1], "continue", 0))
    assert (one.results, other.results, one.is_vouched_for, other.is_vouched_for) == ([], [], False, False)
    assert "the same prompt" in one.follower.notes()[0]
    desk.turn((one, logs[0], "fix it", 1), (other, logs[1], "run it", 0))
    desk.turn((one, logs[0], "continue", 1), (other, logs[1], "continue", 0))
    assert (one.results, other.results) == ([FAILED] * 2, [PASSED] * 2)
    assert one.is_vouched_for and other.is_vouched_for


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_twin_that_nobody_watches_counts(desk, host):
    watched = desk.watch(host)
    desk.turn((None, desk.log(host), "continue", 0), (watched, desk.log(host), "continue", 1))
    assert watched.results == [] and not watched.is_vouched_for


@pytest.mark.parametrize(
    ("host", "variable", "value"),
    [
        ("codex", "CODEX_HOME", ".codex"),
        ("gemini", "GEMINI_CLI_HOME", ""),
        ("opencode", "XDG_DATA_HOME", ".local/share"),
        ("opencode", "OPENCODE_DB", ".local/share/opencode/opencode.db"),
    ],
)
def test_a_log_is_looked_for_where_the_hosts_own_variables_put_it(desk, host, variable, value):
    elsewhere = desk.home / "else [where]"
    own, watched = desk.log(host, elsewhere), desk.watch(host, environment={variable: str(elsewhere / value)})
    desk.turn((None, desk.log(host), "continue", 0), (watched, own, "continue", 1))
    assert watched.results == [FAILED] and watched.is_vouched_for


@pytest.mark.parametrize(("host", "argument"), [("codex", "--remote"), ("opencode", "attach")])
def test_a_host_whose_work_is_done_elsewhere_takes_no_log(desk, host, argument):
    watched = desk.watch(host, argument)
    desk.turn((None, desk.log(host), "continue", 0), (watched, None, "continue", 1))
    assert watched.results == [] and not watched.is_vouched_for


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_log_that_worked_while_the_host_rested_is_anothers(desk, host):
    theirs, watched = desk.log(host), desk.watch(host)
    desk.turn((None, theirs, "fix it", 0))
    desk.turn((None, theirs, "continue", 0), (watched, None, "continue", 1))
    assert watched.results == [] and not watched.is_vouched_for


@pytest.mark.parametrize("host", BY_PROMPT)
def test_the_same_prompt_in_another_folder_is_no_rival(desk, host):
    watched = desk.watch(host)
    desk.turn((None, desk.log(host, folder="/other"), "continue", 0), (watched, desk.log(host), "continue", 1))
    assert watched.results == [FAILED]


def test_a_gemini_log_that_a_twins_launch_deleted_counts_when_it_is_written_again(desk):
    own, theirs, watched = desk.log("gemini"), desk.log("gemini"), desk.watch("gemini")
    own.path.unlink()
    desk.turn((None, theirs, "continue", 0), (watched, own, "continue", 1))
    assert watched.results == []
    desk.turn((None, theirs, "run it", 0), (watched, own, "fix it", 1))
    assert watched.results == [FAILED] and watched.is_vouched_for


def test_a_log_that_does_not_say_its_folder_is_a_rival_and_is_never_taken(desk):
    own, watched = desk.log("codex"), desk.watch("codex")
    own.path.unlink()
    desk.turn((None, desk.log("codex"), "continue", 0), (watched, own, "continue", 1))
    desk.turn((watched, own, "fix it", 1))
    assert watched.results == []


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_log_with_other_commands_than_the_screen_is_anothers(desk, is_tied):
    theirs, watched = desk.log("opencode"), desk.watch("opencode")
    desk.turn(*[(watched, theirs, "fix it", 1)] * is_tied)
    desk.wait(4), theirs.prompt("continue"), watched.begins("continue"), theirs.command("pytest b", 0), theirs.reply()
    watched.shows(Command("pytest a")), desk.wait(1), watched.ends(), desk.wait(1.5)
    assert not watched.is_vouched_for and (is_tied or watched.results == [])


def test_codex_works_in_the_folder_that_its_argument_names(desk):
    watched, own = desk.watch("codex", "-C", "api"), desk.log("codex", folder=desk.folder / "api")
    desk.turn((None, desk.log("codex"), "continue", 0), (watched, own, "continue", 1))
    assert watched.results == [FAILED]


def test_a_twins_log_is_not_taken_when_the_screen_shows_our_prompt_very_late(desk):
    own, theirs, watched = desk.log("opencode"), desk.log("opencode"), desk.watch("opencode")
    desk.wait(1), own.prompt("continue"), desk.wait(2)
    desk.turn((None, theirs, "continue", 0), (watched, None, "continue", 1))
    assert watched.results == [] and not watched.is_vouched_for


def test_a_twins_log_vouches_for_nothing_once_our_own_has_come_very_late(desk):
    own, theirs, watched = desk.log("codex"), desk.log("codex"), desk.watch("codex")
    theirs.prompt("continue"), watched.begins("continue"), desk.wait(6)
    own.prompt("continue"), theirs.reply(), watched.ends(), desk.wait(1.5)
    assert not watched.is_vouched_for


def test_nothing_is_taken_from_a_twin_when_our_own_log_is_slow(desk):
    own, theirs, watched = desk.log("codex"), desk.log("codex"), desk.watch("codex")
    theirs.prompt("continue"), watched.begins("continue"), theirs.command("pytest", 0), theirs.reply()
    desk.wait(1.5)
    own.prompt("continue")
    desk.wait(0.5), watched.ends(), desk.wait(1.5)
    assert watched.results == [] and not watched.is_vouched_for


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_new_session_is_followed_and_the_old_log_left_to_whoever_resumes_it(desk, host):
    old, watched = desk.log(host), desk.watch(host)
    desk.turn((watched, old, "fix it", 1))
    desk.turn((watched, desk.log(host), "run it", 1), (None, old, "go on", 0))
    assert watched.results == [FAILED, FAILED] and watched.is_vouched_for
    assert watched.told(NewConversation) == [NewConversation(has_past=False)]


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_tie_is_let_go_when_a_fresh_log_gains_the_same_prompt(desk, host):
    old, watched = desk.log(host), desk.watch(host)
    desk.turn((watched, old, "fix it", 1))
    desk.turn((None, old, "continue", 0), (watched, desk.log(host), "continue", 1))
    assert watched.results == [FAILED] and not watched.is_vouched_for


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_prompt_that_a_dialog_hid_ties_the_whole_turn(desk, host):
    log, watched = desk.log(host), desk.watch(host)
    desk.wait(4), log.prompt("look into the rounding of totals"), log.command("ls", 0), desk.wait(1)
    watched.shows(StateChange(State.APPROVAL))
    desk.wait(20)
    watched.begins("look into the\n  rounding of…"), log.command("pytest", 1), log.reply()
    watched.ends(), desk.wait(1)
    assert watched.results == [("ls", 0), FAILED] and watched.is_vouched_for


@pytest.mark.parametrize(("second", "is_vouched_for"), [("continue", True), ("fix it", True), ("other words", False)])
def test_each_prompt_of_a_turn_has_to_be_in_the_log(desk, second, is_vouched_for):
    log, watched = desk.log("codex"), desk.watch("codex")
    desk.turn((watched, log, "fix it", 1))
    desk.wait(4), log.prompt("continue"), watched.begins("continue"), desk.wait(1)
    watched.shows(Prompt(second)), log.reply(), watched.ends(), desk.wait(1.5)
    assert watched.is_vouched_for == is_vouched_for


def test_work_that_the_screen_missed_altogether_is_not_taken_and_leaves_a_gap(desk):
    log, watched = desk.log("opencode"), desk.watch("opencode")
    desk.turn((watched, log, "fix it", 0))
    desk.turn((None, log, "quick", 1))
    desk.turn((watched, log, "and now look into the rounding", 0))
    assert watched.results == [PASSED, PASSED] and not watched.is_vouched_for


def test_a_tied_log_stands_in_for_a_prompt_that_the_screen_missed(desk):
    log, watched = desk.log("gemini"), desk.watch("gemini")
    desk.turn((watched, log, "fix it", 1))
    desk.wait(4), log.prompt("again"), watched.begins(""), log.command("pytest", 0), log.reply()
    desk.wait(1), watched.ends(), desk.wait(0.5)
    assert watched.results == [FAILED, PASSED] and watched.is_vouched_for


@pytest.mark.parametrize("host", ["claude", "copilot", "codex"])
def test_twins_whose_processes_name_their_logs_are_told_apart(desk, host):
    logs = [desk.log(host), desk.log(host)]
    one, other = (desk.watch(host, holds=[log.path] * (host == "codex")) for log in logs)
    if host != "codex":
        logs[0].name_for(one.process.pid), logs[1].name_for(other.process.pid)
    desk.turn((one, logs[0], "continue", 1), (other, logs[1], "continue", 0))
    assert (one.results, other.results) == ([FAILED], [PASSED]) and one.is_vouched_for and other.is_vouched_for


def test_of_the_logs_that_codex_holds_the_one_with_the_latest_prompt_is_current(desk):
    old, new = desk.log("codex"), desk.log("codex")
    watched = desk.watch("codex", holds=[old.path, new.path])
    desk.turn((watched, old, "continue", 1))
    desk.turn((watched, new, "continue", 0))
    old.command("a server", 2), desk.wait(1)
    assert watched.results == [FAILED, PASSED] and watched.is_vouched_for


@pytest.mark.parametrize("host", ["claude", "copilot"])
def test_a_resumed_session_has_a_past_which_is_no_news(desk, host):
    resumed, first, watched = desk.log(host), desk.log(host), desk.watch(host)
    first.name_for(watched.process.pid)
    desk.wait(12)
    desk.turn((None, resumed, "earlier", 0), (watched, first, "fix it", 1))
    desk.wait(4), resumed.name_for(watched.process.pid)
    desk.turn((watched, resumed, "again", 1))
    assert watched.results == [FAILED, FAILED] and watched.told(NewConversation) == [NewConversation(has_past=True)]


def test_attaching_gives_the_title_and_the_context_and_no_history(desk):
    desk.clock.now -= 60
    log = desk.log("claude")
    log.write({"type": "ai-title", "aiTitle": "Rounding"}), log.prompt("fix it"), log.command("pytest", 0), log.reply()
    desk.clock.now += 60
    watched = desk.watch("claude")
    log.name_for(watched.process.pid), watched.read()
    assert watched.told(NewConversation | Title | Context) == [NewConversation(True), Title("Rounding"), Context(7)]
    assert watched.results == watched.told(Prompt | Reply) == []


def test_a_file_left_by_a_killed_process_names_nothing(desk, system):
    stale, watched = desk.log("claude"), desk.watch("claude")
    left = stale.name_for(watched.process.pid, procStart="1")
    if system == "macos":  # where only the file's age tells
        os.utime(left, (time.time() - 60,) * 2)
    desk.turn((None, stale, "other work", 0), (watched, None, "fix it", 1))
    copilots, copilot = desk.log("copilot"), desk.watch("copilot")
    os.utime(copilots.name_for(copilot.process.pid), (1, 1))
    desk.turn((None, copilots, "other work", 0), (copilot, None, "fix it", 1))
    assert watched.results == copilot.results == []


@pytest.mark.parametrize("host", BY_PROMPT)
def test_a_hook_tells_twins_apart_until_the_session_is_left(desk, host):
    own, watched = desk.log(host), desk.watch(host)
    watched.shows(Hint(own.session, str(own.path)))
    desk.turn((None, desk.log(host), "continue", 0), (watched, own, "continue", 1))
    assert watched.results == [FAILED] and watched.is_vouched_for
    desk.turn((watched, desk.log(host), "start afresh", 0))
    assert watched.results == [FAILED, PASSED] and watched.is_vouched_for


@pytest.mark.parametrize("hint", [Hint("../../x"), Hint("*"), Hint("x", "/etc/passwd"), Hint("x", "\0")])
def test_a_hook_cannot_name_any_other_file(desk, hint):
    log, watched = desk.log("codex"), desk.watch("codex")
    watched.shows(hint)
    desk.turn((None, log, "other work", 0))
    assert watched.results == [] and watched.follower.watched == set()


def test_where_the_hosts_variables_are_hidden_only_a_distinct_prompt_makes_a_tie(desk, monkeypatch):
    monkeypatch.setattr("termvis.sources.logs.process.environment", lambda _: {})
    log, watched = desk.log("codex"), desk.watch("codex")
    desk.turn((watched, log, "continue", 0))
    desk.turn((watched, log, "look into the rounding of totals", 1))
    desk.turn((watched, log, "continue", 0))
    assert watched.results == [FAILED, PASSED]


@pytest.mark.parametrize(
    ("shown", "typed", "is_same"),
    [
        ("fix the round\n  ing", "fix the rounding", True),
        ("fix the…", "fix the rounding", True),
        ("修复\n舍入", "修复舍入", True),
        ("see [Pasted text #1 +20 lines] and fix", "see a\nb\nc and fix", True),
        ("[Pasted Content 1234 chars]", "a\nb", True),
        ("[Pasted ~3 lines]", "yes", False),
        ("see [Pasted text #1] and fix", "see a\nb and run", False),
        ("continue with the tests", "continue", False),
        ("?", "?", True),
        ("?", "!", False),
    ],
)
def test_a_screen_wraps_cuts_and_folds_a_prompt(shown, typed, is_same):
    assert shows(shown, typed) == is_same
