"""Logs that are large, damaged, locked or changed."""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing
from dataclasses import replace

import pytest

from termvis.cli.set_up.checkups import _logs
from termvis.config.check import check_text
from termvis.config.settings import Security, Settings
from termvis.data.wire import iso
from termvis.session.model import Session
from termvis.session.report import Command, Plan, Prompt, Reply, Title
from termvis.sources.logs import files
from termvis.sources.logs.source import LogSource
from termvis.sources.source import Subject
from tests.sources.logs.hosts import HOSTS, profile

pytestmark = pytest.mark.usefixtures("system")


def tied(desk, host):
    log, watched = desk.log(host), desk.watch(host)
    desk.turn((watched, log, "fix it", 1))
    desk.wait(4), log.prompt("again"), watched.begins("again"), desk.wait(0.5)
    return log, watched


def end(desk, log, watched):
    log.reply(), desk.wait(0.25), watched.ends(), desk.wait(1.5)


def peak_while(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("host", HOSTS)
def test_a_result_that_is_too_long_costs_one_turn_and_little_memory(desk, host):
    log, watched = tied(desk, host)
    log.command("pytest", 1, "x" * 12_000_000), log.command("ls", 0)
    assert peak_while(watched.read) < 4_000_000
    end(desk, log, watched)
    assert watched.results[1:] == [("ls", 0)] and not watched.is_vouched_for
    assert "could not vouch for this turn" in watched.follower.notes()[1]
    desk.turn((watched, log, "once more", 0))
    assert watched.is_vouched_for


def test_long_bulk_and_unknown_records_are_passed_over(desk):
    log, watched = tied(desk, "claude")
    log.write({"type": "api-request-blob", "text": "x" * 2_000_000}, {"type": "unheard-of"}), log.append("\n[1]\n")
    end(desk, log, watched)
    assert watched.is_vouched_for


def test_a_huge_log_is_joined_at_its_end(desk):
    desk.clock.now -= 60
    log = desk.log("codex")
    os.truncate(log.path, 1 << 36), log.append("\n"), log.reply()
    desk.clock.now += 60
    watched = desk.watch("codex")
    assert peak_while(lambda: desk.turn((watched, log, "fix it", 1))) < 5_000_000
    assert watched.results == [("pytest", 1)] and watched.turn.progress.has_gap


def test_half_a_line_waits_for_the_rest(desk):
    log, watched = tied(desk, "copilot")
    line = json.dumps({"type": "assistant.message", "data": {"content": "Hi"}, "timestamp": iso(desk.clock())})
    log.append(line[:30]), watched.read(), log.append(line[30:] + "\n"), watched.read()
    assert watched.told(Reply)[-1] == Reply("Hi") and len(watched.follower.notes()) == 1


def test_a_log_that_is_written_anew_is_no_news(desk):
    log, watched = tied(desk, "gemini")
    (copy := desk.home / "copy").write_bytes(log.path.read_bytes())
    copy.replace(log.path), watched.read(), end(desk, log, watched)
    assert watched.results == [("pytest", 1)] and not watched.is_vouched_for


def test_a_pid_file_that_is_caught_empty_changes_nothing(desk):
    log, watched = desk.log("claude"), desk.watch("claude")
    path = log.name_for(watched.process.pid)
    watched.read(), path.write_text("")
    desk.turn((None, desk.log("claude"), "continue", 0), (watched, log, "continue", 1))
    assert watched.results == [("pytest", 1)]


def test_copilots_plan_is_read_without_a_lock_and_its_title_beside_it(desk):
    log, watched = tied(desk, "copilot")
    log.path.with_name("workspace.yaml").write_text('id: 1\nname: "Fix: \\"it\\""\n')
    with closing(sqlite3.connect(path := log.path.with_name("session.db"), isolation_level=None)) as database:
        database.executescript("CREATE TABLE todos (title, status); INSERT INTO todos VALUES ('Fix', 'in_progress')")
        os.utime(path, (desk.clock(), desk.clock()))
        database.execute("BEGIN EXCLUSIVE")
        watched.read()
    assert watched.told(Title | Plan) == [Title('Fix: "it"'), Plan((("Fix", "active"),))]


def test_opencodes_database_is_left_as_it_was_and_only_its_events_are_read(desk, monkeypatch):
    log, watched = tied(desk, "opencode")
    tables, connect = set(), sqlite3.connect

    def spying(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_authorizer(lambda action, table, *_: (action == sqlite3.SQLITE_READ and tables.add(table)) or 0)
        return database

    monkeypatch.setattr(sqlite3, "connect", spying)
    log.command("ls", 0), watched.read(), log.command("pytest", 0), log.reply(), log.database.close()
    watched.read(is_last=True)
    assert watched.results[-1] == ("pytest", 0)
    assert (os.listdir(log.path.parent), tables) == (["opencode.db"], {"event"})


def test_a_database_of_another_shape_is_told_of(desk):
    log, watched = tied(desk, "opencode")
    log.reply(), log.database.execute("ALTER TABLE event RENAME TO other")
    watched.ends(), desk.wait(1.5)
    assert not watched.is_vouched_for and "no such table: event" in watched.follower.notes()[-1]


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "opencode"])
def test_a_subagents_own_log_adds_its_commands(desk, host):
    log, watched = tied(desk, host)
    agent = desk.log(host)
    if host in ("claude", "gemini"):
        place = log.path.parent / log.session / ("subagents/agent-1.jsonl" if host == "claude" else "1.jsonl")
        place.parent.mkdir(parents=True)
        agent.path = agent.path.rename(place)
    task = {"tool": "task", "state": {"metadata": {"sessionId": agent.session}}}
    log.write({"part": task, "payload": {"item": {"type": "SubAgentActivity", "agent_thread_id": agent.session}}})
    agent.prompt("look"), agent.command("make", 2), agent.reply("Looked"), desk.wait(0.5), end(desk, log, watched)
    assert watched.results[-1] == ("make", 2) and watched.is_vouched_for
    assert watched.told(Prompt | Reply)[2:] == [Prompt("again"), Reply("Done")]


def test_a_format_that_has_changed_is_told_of_and_vouches_for_nothing(desk):
    log, watched = tied(desk, "copilot")
    assert [one.status for one in _logs(Settings())] == ["ok"]
    log.write({"type": "tool.execution_start", "data": {"toolCallId": "1", "toolName": "bash", "input": "pytest"}})
    end(desk, log, watched)
    assert not watched.is_vouched_for and "format may have changed" in watched.follower.notes()[1]
    assert [(one.status, "format may have changed" in one.detail) for one in _logs(Settings())] == [("warn", True)]


def test_a_command_that_only_the_screen_has_is_a_sign_of_that_too(desk):
    log, watched = desk.log("claude"), desk.watch("claude")
    log.prompt("fix it"), watched.begins("fix it"), watched.shows(Command("pytest", "failed")), end(desk, log, watched)
    assert not watched.is_vouched_for and "format may have changed" in watched.follower.notes()[1]


def test_the_verdict_waits_for_a_reply_that_is_late(desk):
    log, watched = tied(desk, "copilot")
    watched.ends(), desk.wait(0.25)
    assert not watched.turn.is_settled
    log.command("pytest", 0), log.reply(), watched.read()
    assert watched.is_vouched_for and watched.results[-1] == ("pytest", 0)


def test_an_output_file_gives_both_ends_and_a_link_or_a_pipe_nothing(tmp_path):
    (path := tmp_path / "out").write_text("first" + "." * 1_000_000 + "last")
    (tmp_path / "link").symlink_to(path), os.mkfifo(tmp_path / "pipe")
    output = files.read_output(str(path))
    assert (output[:5], output[-4:], len(output) < 70_000) == ("first", "last", True)
    assert [files.read_output(str(tmp_path / name)) for name in ("link", "pipe", "none", "\0", "x" * 999)] == [""] * 5


def test_the_source_hears_of_growth_reads_once_more_at_the_end_and_can_be_turned_off(desk):
    log, process = desk.log("claude"), desk.watch("claude").process
    log.clock = time.time
    log.name_for(process.pid)
    subject = Subject(process.pid, profile("claude"), str(desk.folder), Settings(), Session())

    async def follow():
        heard = asyncio.Queue()
        source = LogSource(lambda reports: [heard.put_nowait(one.news) for one in reports], time.time)
        source.follow(subject)
        for text in ("one", "two"):
            log.prompt(text)
            while await heard.get() != Prompt(text):
                pass
        log.reply("Bye"), source.finish()
        assert Reply("Bye") in [heard.get_nowait() for _ in range(heard.qsize())]
        source.follow(subject._replace(settings=replace(Settings(), security=Security(host_logs=False))))
        log.prompt("three"), source.finish()
        assert not (await heard.get()).is_on and heard.empty() and "hostLogs" in source.notes()[0]
        source.close()

    asyncio.run(asyncio.wait_for(follow(), 20))


def test_a_project_cannot_set_whether_logs_are_read():
    text = '{"security": {"hostLogs": false}}'
    assert check_text(text, "a.json", trusted=False).values == {} != check_text(text, "a.json", trusted=True).values


def test_a_host_without_a_log_loads_none_of_this():
    code = """if True:
        import sys, threading
        from termvis.config.settings import Settings
        from termvis.hosts.profile import built_in
        from termvis.session.model import Session
        from termvis.sources.logs.source import LogSource, Subject
        LogSource(print, float).follow(Subject(1, built_in("generic"), "/", Settings(), Session()))
        print({"sqlite3", "watchdog", "termvis.sources.logs.reader"} & set(sys.modules), threading.active_count())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set() 1\n"
