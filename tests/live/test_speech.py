"""Speech and memory, from a host's screen to its rail."""

import json
import os
import signal
import subprocess
import threading

import pytest

from tests.cognition.servers import ModelServer
from tests.cognition.test_speech import SENTENCE, answers
from tests.data import test_redaction
from tests.data.test_redaction import filled, leaks
from tests.live.test_all_day import IDLE, WORKING, dialog, show, status
from tests.live.test_settings import configure
from tests.tmux_server import until

FAILED = """● Bash(pytest)
  ⎿  Error: Exit code 1
     FAILED tests/test_cart.py::test_total - line {}
     1 failed in {}s
"""
FIXED = "● Update(cart.py)\n  ⎿  Added 1 line\n● Bash(pytest)\n  ⎿  12 passed in 2.38s\n"


@pytest.fixture
def server():
    with ModelServer("compatible") as server:
        server.answer = answers()
        yield server


def consent(tmux, server):
    tmux.termvis("setup", "--yes", "--provider", "openai", "--api-base", server.url, "--api-key-env", "MY_KEY")


def at_work(tmux, *variables):
    host = tmux.puppet("env", *variables, "termvis", "tmux", "--", name="claude")
    show(host, WORKING, "working")
    return host


def rail(tmux):
    return " ".join(tmux.screen(tmux.rail()).replace("│", " ").split())


def all_that_is_kept(tmux):
    kept = [path.read_bytes().decode(errors="replace") for path in (tmux.home / ".local").rglob("*") if path.is_file()]
    return "\n".join([*kept, tmux("show-options", "-p", "-t", "%0"), tmux("show-environment", "-g")])


def test_a_key_reaches_a_running_sidecar_and_the_sentence_the_rail(tmux, home, server):
    tmux.attach()
    tmux.termvis("plugin", "load")
    until(lambda: tmux.sidecar_pids("main"))
    consent(tmux, server)
    (home / "key").write_text(f"export MY_KEY={server.key}")
    tmux.type("%0", ". ./key")
    go = threading.Event()
    server.answer = lambda name, body: (go.wait(30), answers()(name, body))[-1]
    host = at_work(tmux)
    host.paint(FAILED.format(7, 2.41) + WORKING)
    until(lambda: "◈" in rail(tmux))
    assert server.key not in subprocess.check_output(["ps", "-Aww", "-o", "args"], text=True)
    show(host, dialog(), "approval")  # a slow model holds up nothing
    go.set()
    until(lambda: SENTENCE in rail(tmux))
    why = tmux.termvis("explain").stdout
    assert all(part in why for part in ("planner", "Runs", '"occasion": "failure"'))
    assert (status(tmux)[0]["calls"], server.key in all_that_is_kept(tmux) + why) == (3, False)
    os.kill(*tmux.sidecar_pids("main"), signal.SIGKILL)
    until(lambda: "no speech without MY_KEY" in rail(tmux))


def test_with_every_key_set_and_no_setup_nothing_is_sent(tmux, home, server):
    configure(home, {"cognition": {"llm": {"baseURL": server.url}}})
    names = ("OPENAI_API_KEY", "DEEPSEEK_API_KEY", "ANTHROPIC_API_KEY", "OLLAMA_HOST", "OPENAI_BASE_URL", "HTTPS_PROXY")
    host = at_work(tmux, *(f"{name}={server.url}" for name in names), "TERMVIS_CODEX_LLM=1")
    host.paint(FAILED.format(7, 2.41) + WORKING)
    until(lambda: "tool.failure" in tmux.termvis("explain").stdout)
    show(host, IDLE, "idle")
    assert (server.requests, "no model is set up" in tmux.termvis("explain").stdout) == ([], True)


SECRETS = test_redaction.SHAPES[:-1] + test_redaction.SECRETS[:16]


def test_no_planted_secret_gets_anywhere(tmux, home, server):
    tmux.attach()
    consent(tmux, server)
    tmux.termvis("settings", "--set", "life.trace=true")
    host, events = at_work(tmux, f"MY_KEY={server.key}"), tmux.events()
    for number, line in enumerate(map(filled, SECRETS)):
        failure = {
            "tool_input": {"command": f"./t{number} {line}"},
            "error": f"Exit code 1\nFAILED t.py::a - {line}\n1 failed in 1s",
        }
        tmux.termvis("hook", "claude", pane="%0", input=json.dumps({"hook_event_name": "PostToolUseFailure"} | failure))
    until(lambda: events.kinds.count("tool.failure") == len(SECRETS) and SENTENCE in rail(tmux))
    show(host, dialog("rm -rf x; " + filled(SECRETS[0])), "approval")
    until(lambda: "NEEDS YOU" in rail(tmux))
    outputs = [tmux.termvis(*command).stdout for command in (["explain", "--json"], ["status"], ["memory", "export"])]
    everything = "\n".join([repr(server.requests), all_that_is_kept(tmux), rail(tmux), *events.lines, *outputs])
    assert everything.count("[redacted]") > len(SECRETS)
    assert [line for line in SECRETS if leaks(line, everything)] == []


def test_with_no_model_a_failure_is_recalled_after_a_restart(tmux):
    tmux.attach()
    host = at_work(tmux)
    host.paint(FAILED.format(7, 2.41) + WORKING)
    until(lambda: "1 failed" in rail(tmux))
    host.paint(FAILED.format(7, 2.41) + FIXED + WORKING)
    until(lambda: "cart.py" in tmux.termvis("memory", "list").stdout.replace("test_cart.py", ""))
    host.order("exit", 0)
    until(lambda: not tmux.sidecar_pids())
    at_work(tmux).paint(FAILED.format(31, 0.97) + WORKING)
    until(lambda: "same failure" in rail(tmux) and "passed after cart.py changed" in rail(tmux))


def test_a_damaged_memory_is_reported_and_kept_and_watching_goes_on(tmux, home):
    tmux.attach()
    host = at_work(tmux)
    host.paint(FAILED.format(7, 2.41) + WORKING)
    (database,) = until(lambda: list((home / ".local/state/termvis/memory").glob("*.db")))
    host.order("exit", 0)
    until(lambda: not tmux.sidecar_pids())
    database.write_bytes(b"not a database" * 500)
    host = at_work(tmux)
    until(lambda: "damaged" in tmux.termvis("explain").stdout)
    show(host, dialog(), "approval")
    assert any(path.read_bytes().startswith(b"not a database") for path in database.parent.iterdir())
