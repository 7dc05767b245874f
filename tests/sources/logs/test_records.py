"""What the real hosts' records mean. `day` is a working day, and `oddities` has the rarer kinds of command."""

import json
import random

import pytest

from termvis.data import wire
from termvis.hosts.log_rules import LogFormat
from termvis.session import report
from termvis.session.report import Command, Context, Edit, Error, Interruption, Limit, Plan, Prompt, Quota, Reply
from termvis.sources.logs.reader import Reader
from tests.sources.logs.hosts import HOSTS, day_records, day_reports, profile


def told(reports, kind):
    return [one.news for one in reports if isinstance(one.news, kind)]


def turns(reports):
    by_prompt = {}
    for one in reports:
        if isinstance(one.news, Prompt):
            assert one.news.text not in by_prompt
            by_prompt[one.news.text] = []
        elif by_prompt:
            by_prompt[next(reversed(by_prompt))].append(one)
    return by_prompt


def outcomes(reports):
    return [(one.text, one.status, one.exit_code) for one in told(reports, Command) if one.status != "running"]


def read(host, *records):
    reader = Reader(profile(host).log, "/shop")
    return [one for record in records for one in reader.read(record)]


@pytest.mark.parametrize("host", HOSTS)
def test_a_day(host):
    reports = day_reports(host)
    day = turns(reports)
    assert len(day) == 12
    assert outcomes(day["run the tests"]) == [("pytest -q", "failed", 1), ("cat pyproject.toml", "passed", 0)]
    ended = [one for one in told(reports, Command) if one.status != "running"]
    runs = [one for one in ended if one.text.startswith(("pytest", "python"))]
    assert [one.exit_code for one in runs] == [1, 1, 1, 1, 0, 0, 0, 1, 0]
    assert all(" passed" in one.output and one.folder == "/home/dev/shop" for one in runs)
    assert told(reports, Edit) == [Edit("/home/dev/shop/shop/vat.py")]
    assert told(day["check it"], Reply) == [Reply("The suite is green. Which rate should I use for Italy?")]
    assert told(day["check it"], report.TurnEnd) and not told(day["try once more"], report.TurnEnd)
    assert [one.tokens for one in told(reports, Context)][:33] == list(range(20_500, 37_000, 500))
    assert told(reports, Interruption) == told(day["explain everything"], Interruption) == [Interruption()]
    assert len(told(reports, Error)) == len(told(day["summarise the repository"], Error)) == 1
    plans = [[status for _, status in one.steps] for one in told(reports, Plan)]
    assert plans == ([] if host == "copilot" else [["done", "active", "pending"], ["done"] * 3])  # its own is beside


@pytest.mark.parametrize("host", HOSTS)
def test_each_command_has_one_start_and_then_one_end(host):
    calls = {}
    for one in day_reports(host):
        if isinstance(one.news, Command):
            calls.setdefault(one.id, []).append(one)
    assert len(calls) == 21
    assert all(start.news.status == "running" and 0 < end.at - start.at < 10 for start, end in calls.values())


@pytest.mark.parametrize("host", HOSTS)
def test_edits_denials_and_the_users_own_command(host):
    odd = turns(day_reports(host, "oddities"))
    assert list(odd)[-3:] == ["deny this", "interrupt this", "after that"]  # and none that a compaction wrote
    assert told(odd["after that"], Reply) == [Reply("Fine")]
    assert told(odd["edit the file"], Edit) == [Edit(f"/home/dev/shop/{'b' if host == 'codex' else 'a'}.py")]
    failed = next(one for one in told(odd["edit the file"], Command) if one.exit_code == 3)
    assert failed.folder == "/home/dev/shop" + "/api" * (not failed.text.startswith("cd api"))
    assert outcomes(odd["deny this"]) == [("touch denied", "stopped", None)]
    *stopped, own = outcomes(odd["interrupt this"])
    assert stopped in ([], [("sh bad.sh 8", "stopped", None)]) and told(odd["interrupt this"], Interruption)
    assert own == (("sh bad.sh", "finished", None) if host in ("claude", "opencode") else ("sh bad.sh", "failed", 3))
    assert "1 failed" in told(odd["interrupt this"], Command)[-1].output


@pytest.mark.parametrize("host", ["claude", "codex", "copilot"])
def test_a_background_command_ends_with_its_status_and_output(host):
    reader = Reader(profile(host).log, read_output=lambda path: "1 failed" * path.endswith(".output"))
    turn = turns([one for record in day_records(host, "oddities") for one in reader.read(record)])["in the background"]
    first = next(one.id for one in turn if isinstance(one.news, Command))
    command = [one.news for one in turn if one.id == first]
    assert list(dict.fromkeys(one.status for one in command)) == ["running", "background", "failed"]
    assert command[-1].exit_code == 3 and "1 failed" in command[-1].output


def test_signals_and_timeouts_are_failures():
    assert ("echo hi; kill -9 $$", "failed", None) in outcomes(day_reports("gemini", "oddities"))
    assert outcomes(turns(day_reports("opencode", "oddities"))["time out"]) == [("sh bad.sh 6", "failed", None)]


def test_a_subagent_adds_its_work_and_not_its_words():
    turn = turns(day_reports("copilot", "oddities"))["delegate"]
    assert outcomes(turn) == [("sh bad.sh", "failed", 3)]
    assert told(turn, Edit | Reply) == [Edit("/home/dev/shop/sub.py"), Reply("Delegated")]


@pytest.mark.parametrize(
    ("output", "status", "exit_code"),
    [
        ("Output: a\nExit Code: 2\nmore\nProcess Group PGID: 7", "passed", 0),
        ("Output: a\nExit Code: 2\nBackground PIDs: 8, 9\nProcess Group PGID: 7", "failed", 2),
        ("Output: (empty)\nError: spawn bash ENOENT\nExit Code: 1", "failed", 1),
        ("Output: (empty)\nError: spawn bash ENOENT", "failed", None),
        ("Command was automatically cancelled because it exceeded the timeout of 5.0 minutes", "failed", None),
        ("Output: a\nStatus 2", "finished", None),
    ],
)
def test_geminis_status_is_in_the_last_lines(output, status, exit_code):
    response = {"response": {"output": f"<untrusted_context>\n{output}\n</untrusted_context>"}}
    call = {"id": "1", "name": "run_shell_command", "args": {"command": "x"}, "status": "success"}
    record = {"toolCalls": [call | {"result": [{"functionResponse": response}]}]}
    assert outcomes(read("gemini", record, record)) == [("x", status, exit_code)]


def test_a_gemini_reply_that_gets_calls_ends_no_turn():
    reply = {"id": "1", "type": "gemini", "model": "m", "content": "Let me look", "timestamp": "2027-01-02T00:00:00Z"}
    later = {"timestamp": "2027-01-02T00:00:09Z"}
    assert told(read("gemini", reply, later), report.TurnEnd)
    assert not told(read("gemini", reply, reply | {"toolCalls": [{"name": "read_file"}]}, later), report.TurnEnd)


def test_limits():
    limits = {
        "primary": {"used_percent": 100.0, "resets_at": 1798910547},
        "secondary": {"used_percent": 13.0, "resets_at": 1},
    }
    error = {"message": "You’ve hit your usage limit.", "codex_error_info": "usage_limit_exceeded"}
    codex = [{"type": "token_count", "rate_limits": limits}, {"type": "task_complete", "error": error}]
    assert [one.news for one in read("codex", *({"payload": one} for one in codex))] == [
        Quota(100.0, 1798910547), Limit(resets_at=1798910547), Error(error["message"]),
    ]  # fmt: skip
    claude = {"isApiErrorMessage": True, "error": "rate_limit", "quotaLimits": {"resetsAt": 1798910468}}
    assert told(read("claude", claude), Limit) == [Limit(resets_at=1798910468)]
    for host, record in {
        "copilot": {"type": "session.error", "data": {"errorType": "rate_limit", "statusCode": 429}},
        "gemini": {"type": "error", "content": "[API Error: You have exhausted your daily quota on this model.]"},
        "opencode": {"info": {"time": {"completed": 1}, "error": {"name": "APIError", "data": {"statusCode": 429}}}},
    }.items():
        assert [type(one.news) for one in read(host, record)] == [Limit, Error]


def test_claudes_tasks_add_up_to_a_plan():
    plan = told(day_reports("claude", "oddities"), Plan)[-1]
    assert plan.steps == (("One", "done"), ("Two", "pending"))


@pytest.mark.parametrize("host", HOSTS)
def test_our_formats_pass_the_checks_that_a_users_must(host):
    assert wire.validate(LogFormat, wire.encode(profile(host).log), host) == profile(host).log


@pytest.mark.parametrize("host", HOSTS)
def test_no_record_of_any_shape_breaks_the_reader(host):
    chance, records = random.Random(host), day_records(host, "oddities")
    junk = [
        None,
        True,
        -1,
        10**400,
        1e308,
        float("nan"),
        "",
        "\ud800\0",
        "0001-01-01",
        "-5",
        [],
        [[]],
        {},
        {"a": [None]},
    ]

    def damaged(value):
        if chance.random() < 0.06:
            return chance.choice(junk)
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items() if chance.random() > 0.02}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    reader, count = Reader(profile(host).log, "/shop"), 0
    for record in (damaged(record) for _ in range(10) for record in records):
        for one in reader.read(record) if isinstance(record, dict) else ():
            json.dumps([one.at, one.id, vars(one.news)], allow_nan=False)
            assert not isinstance(one.news, Edit) or one.news.path.startswith("/")
            count += 1
    assert count > 50
