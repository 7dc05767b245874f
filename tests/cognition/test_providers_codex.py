"""The Codex provider, against a program that stands in for `codex` and checks how it is run."""

import asyncio
import json
import os
import sys

import pytest

from termvis.cognition.providers import ProviderError, Request, connect
from termvis.cognition.providers.calls import LASTING_S, PASSING_S
from termvis.config.settings import from_json
from termvis.system.processes import Processes

SCHEMA = {"type": "object", "properties": {"main": {"type": "string", "maxLength": 9}}}
REQUEST = Request("draft", "Be brief.", "测试 failed. " * 20_000, SCHEMA, 0.4)  # more than a pipe holds
STAND_IN = """
import argparse, json, os, subprocess, sys, time
from pathlib import Path

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("command", choices=["exec"])
parser.add_argument("prompt", choices=["-"])
parser.add_argument("--sandbox", choices=["read-only"], required=True)
for flag in "ephemeral", "skip-git-repo-check", "ignore-user-config", "ignore-rules", "json":
    parser.add_argument(f"--{flag}", action="store_true", required=True)
for option in "cd", "output-schema", "color":
    parser.add_argument(f"--{option}", required=True)
for option in "disable", "config":
    parser.add_argument(f"--{option}", action="append")
parser.add_argument("--model")
given = parser.parse_intermixed_args()
assert "shell_tool" in given.disable
assert os.path.samefile(given.cd, ".") and not os.listdir(".")
schema = json.loads(Path(given.output_schema).read_text())
assert schema["additionalProperties"] is False and schema["required"] == list(schema["properties"])

def note(**more):
    seen = {"argv": sys.argv, "environ": dict(os.environ), "folder": given.cd, "model": given.model, **more}
    (Path.home() / "new").write_text(json.dumps(seen))
    (Path.home() / "new").rename(Path.home() / "seen")

def event(type, **fields):
    print(json.dumps({"type": type, **fields}))

def say(text):
    note(prompt=sys.stdin.buffer.read().decode())
    event("thread.started", thread_id="thread-1")
    event("error", message="Reconnecting... 1/5")
    event("item.completed", item={"type": "agent_message", "text": "Let me see."})
    event("item.completed", item={"type": "agent_message", "text": text})
    event("turn.completed", usage={"input_tokens": 100, "cached_input_tokens": 50, "output_tokens": 20})

def hang():
    note(pids=[os.getpid(), subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid])
    time.sleep(60)
"""


@pytest.fixture
def codex(home):
    def make(script, spend=lambda: None, **llm):
        (home / "codex").write_text(f"#!{sys.executable}{STAND_IN}{script}\n")
        (home / "codex").chmod(0o755)
        environ = {"PATH": str(home), "HOME": str(home), "TMUX": "x", "TMUX_PANE": "%1", "MINE": "shapeless"}
        settings = from_json({"security": {"network": True}, "cognition": {"llm": {"provider": "codex", **llm}}})
        return connect(settings, environ, spend).complete(REQUEST)

    return make


def seen(home):
    return json.loads((home / "seen").read_text())


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.01)


def test_it_runs_shut_in_and_its_last_message_is_the_reply(codex, home):
    reply = asyncio.run(codex("""say('{"main": "Hello."}')""", model="small", apiKeyEnv="MINE"))
    assert reply == ({"main": "Hello."}, "thread-1", 120)
    run = seen(home)
    assert (run["prompt"], run["model"]) == (f"{REQUEST.system}\n\n{REQUEST.user}", "small")
    assert not {"TMUX", "TMUX_PANE", "MINE"} & set(run["environ"])
    assert run["environ"]["CODEX_API_KEY"] == "shapeless" and "shapeless" not in str(run["argv"])
    assert not os.path.exists(os.path.dirname(run["folder"]))


@pytest.mark.parametrize(
    ("script", "cause", "retry_in_s"),
    [
        ("""say('{"main": "Far too long."}')""", "maxLength", 0),
        ("say(' ')", "blank", 0),
        ("event('turn.failed', error={'message': '401 for shapeless'}); sys.exit(1)", r"401 for \[red", LASTING_S),
        ("event('turn.failed', error={'message': 'stream disconnected'}); sys.exit(1)", "disconnected", PASSING_S),
        ("sys.exit('WARNING: old\\nerror: unexpected argument\\nUsage: codex')", "unexpected argument", LASTING_S),
        ("print('garbage')", "garbage", PASSING_S),
        ("sys.exit(3)", "exit status 3", PASSING_S),
        ("while True: print('x' * 9999)", "more than 1 MiB", PASSING_S),
    ],
)
def test_a_failure_is_one_line(codex, script, cause, retry_in_s):
    with pytest.raises(ProviderError, match=cause) as caught:
        asyncio.run(codex(script, apiKeyEnv="MINE"))
    assert caught.value.retry_in_s == retry_in_s


def test_the_cap_stops_it_before_it_starts(codex, home):
    def spend():
        raise ProviderError("capped")

    with pytest.raises(ProviderError, match="capped"):
        asyncio.run(codex("say('{}')", spend))
    assert not (home / "seen").exists()


def test_it_has_a_deadline(codex):
    with pytest.raises(ProviderError, match="timed out"):
        asyncio.run(codex("hang()", timeoutMs=300))


def test_cancelling_leaves_no_process_and_no_folder(codex, home):
    async def cancel():
        call = asyncio.create_task(codex("hang()"))
        await until((home / "seen").exists)
        assert all(map(Processes().get, seen(home)["pids"]))
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        await until(lambda: not any(map(Processes().get, seen(home)["pids"])))

    asyncio.run(cancel())
    assert not os.path.exists(seen(home)["folder"])
