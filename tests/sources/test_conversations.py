"""Clearing, resuming, compacting, limits and edits, in recordings of the real hosts, from the screen alone.

A `news:` marker is something that the driving script did.
"""

import time
from collections import Counter
from functools import cache

import pytest

from termvis.replay.recording import replay
from termvis.session.report import Command, Edit, Error, Limit, NewConversation, Prompt, StateChange
from tests.recorded import Recording

HOSTS = ("claude", "codex", "copilot", "gemini", "opencode")
CONVERSATIONS = [f"{host}/news/{name}-90x30" for host in HOSTS for name in ("sessions", "continued")]
LABELS = {Prompt: "prompt", Command: "failure", Error: "error"}


def listen(stream):
    """A list that gains the screen's Reports."""
    source, reports = stream.observer.screen, []
    see = source.see

    def see_and_keep(screen, now):
        reports.extend(found := see(screen, now))
        return found

    source.see = see_and_keep
    return reports


@cache
def watched(name):
    recording = Recording(name)
    reports = listen(stream := recording.stream())
    signals = [signal for change in replay(stream, recording.events) for signal in change.signals]
    return recording, reports, signals


def polled(recording, times):
    """With no pipe there are no OSC reports, and only a look now and then."""
    reports, events = listen(stream := recording.stream()), list(reversed(recording.events))
    signals = []
    for now in times:
        while events and events[-1].at <= now:
            if (event := events.pop()).code == "o":
                stream.emulator.feed(event.data.encode())
            elif event.code == "r":
                stream.emulator.resize(*event.size)
        signals += [signal for change in stream.look(now) for signal in change.signals]
    return reports, signals


def label(news):
    if isinstance(news, NewConversation):
        return "resumed" if news.has_past else "new"
    return None if isinstance(news, Command) and news.status == "running" else LABELS.get(type(news))


def done(recording):
    """A fork goes on from all that we have seen, so it is the same conversation to us."""
    marks = [kind for _, kind in recording.marks("news:") if kind != "forked"]
    return ["resumed"] * ("continued" in recording.path.name) + marks


@pytest.mark.parametrize("name", [*CONVERSATIONS, "codex/news/continued_slowly-90x30"])
def test_only_what_the_user_did_is_news_and_only_work_is_a_turn(name):
    """Between the marks are a Ctrl-L and two resizes. `turn` is a slash command that does real work."""
    recording, reports, signals = watched(name)
    marks = done(recording)
    assert list(filter(None, (label(one.news) for one in reports))) == [
        kind for kind in marks if kind not in ("upkeep", "turn")
    ]
    completed = marks.count("prompt") + marks.count("turn") - marks.count("error")
    assert sum(signal.kind == "turn.complete" for signal in signals) == completed


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_a_polled_host_is_seen_to_change_its_conversation(name):
    recording = Recording(name)
    reports, _ = polled(recording, range(1, int(recording.events[-1].at) + 3))
    seen = [label(one.news) for one in reports if isinstance(one.news, NewConversation)]
    assert seen == [kind for kind in done(recording) if kind in ("new", "resumed")]


@pytest.mark.parametrize("host", HOSTS)
def test_a_failure_outlasts_ctrl_l_and_compaction_but_not_clear(host):
    recording = Recording(f"{host}/news/sessions-90x30")
    cleared_at = next(at for at, kind in recording.marks("news:") if kind == "new")
    for until, fails in ((cleared_at, True), (cleared_at + 5, False)):
        list(replay(stream := recording.stream(), [event for event in recording.events if event.at < until]))
        assert bool(stream.observer.context.failing) == fails


def test_three_failures_among_commands_that_begin_alike_are_three():
    _, reports, _ = watched("copilot/news/day-110x36")
    starts = [index for index, one in enumerate(reports) if isinstance(one.news, Prompt)]
    assert len(starts) == 12
    commands = [one.news for one in reports[starts[2] : starts[3]] if isinstance(one.news, Command)]
    runs = Counter(
        (one.text, one.status) for one in commands if one.text.startswith("pytest") and one.status != "running"
    )
    assert runs == {("pytest -q", "failed"): 3, ("pytest -q tests/test_coupon.py", "passed"): 1}


@pytest.mark.parametrize("hooks", [False, True], ids=["screen", "hooks"])
def test_a_success_is_told_once_though_the_model_takes_25_s_to_answer(hooks):
    changes = Recording("copilot/news/edits-90x30").changes(hooks)
    assert sum(signal.kind == "tool.success" for change in changes for signal in change.signals) == 1


@pytest.mark.parametrize("in_one_look", [False, True])
@pytest.mark.parametrize("host", HOSTS)
def test_three_edits_are_three_with_as_much_of_their_paths_as_shows(host, in_one_look):
    recording, reports, signals = watched(f"{host}/news/edits-90x30")
    paths = [kind.removeprefix("edit ") for _, kind in recording.marks("news:") if kind.startswith("edit ")]
    if in_one_look:
        began = next(one.at for one in reports if isinstance(one.news, Prompt))
        last = max(one.at for one in reports if isinstance(one.news, Edit))
        reports, signals = polled(recording, [began - 1, began + 0.1, last + 0.1, last + 1])
        paths = paths[host == "opencode" :]  # its screen has room for only two
    shown = ["__init__.py"] * 3 if host in ("copilot", "gemini") else paths
    assert [one.news.path for one in reports if isinstance(one.news, Edit)] == shown
    assert [signal.payload["file"] for signal in signals if signal.kind == "file.edit"] == shown


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("claude/news/limits", "prompt limit free  prompt error limit  prompt free"),
        ("claude/news/limits_plan", "prompt limit free  prompt error limit  prompt free"),
        ("codex/news/limits", "prompt limit free  prompt error limit  prompt free  prompt error limit"),
        ("copilot/news/limits", "prompt  prompt error limit  prompt free"),  # it shows no retry
        ("gemini/news/limits", "prompt limit free  prompt limit error  prompt free"),
        ("opencode/news/limits", "prompt limit free  prompt limit free  prompt"),  # it waits until it is interrupted
    ],
)
def test_a_429_that_is_retried_and_then_a_usage_limit(name, expected):
    told, holds = [], False
    for one in watched(f"{name}-90x30")[1]:
        if isinstance(one.news, Limit) and one.news.holds != holds:
            told.append("limit" if (holds := one.news.holds) else "free")
        told += filter(None, [label(one.news)])
    assert told == expected.split()


@pytest.mark.parametrize("name", ["claude/news/limits_plan-90x30", "codex/news/limits-90x30"])
def test_a_reset_at_a_time_of_day_is_when_the_local_clock_next_shows_it(name):
    last = max(one.news.resets_at or 0 for one in watched(name)[1] if isinstance(one.news, Limit))
    assert time.localtime(last)[3:6] == (20, 50, 0)
    assert last < 24 * 3600


def test_a_long_wait_for_a_retry_is_work_with_a_reset():
    _, reports, _ = watched("opencode/news/limits-90x30")
    long = next(one for one in reports if isinstance(one.news, Limit) and (one.news.resets_at or 0) > one.at + 60)
    assert long.news.resets_at - long.at == pytest.approx(7200, abs=90)
    assert [one for one in reports if isinstance(one.news, StateChange) and long.at - 0.9 < one.at < long.at + 10] == []


@pytest.mark.parametrize(
    ("name", "saw_all"),
    [
        ("claude/tests-100x30", True),
        ("gemini/tests-100x30", True),
        ("claude/subagent-100x30", False),
        ("claude/fullscreen-100x30", False),
        ("codex/tests-100x30", False),
        ("copilot/tests-100x30", False),
        ("opencode/tests-100x30", False),
    ],
)
def test_whether_the_screen_saw_all_of_a_turn(name, saw_all):
    changes = [one.news for one in watched(name)[1] if isinstance(one.news, StateChange)]
    first_work = next(index for index, one in enumerate(changes) if one.state == "working")
    assert {one.saw_all for one in changes[first_work:] if one.state == "idle"} == {saw_all}
