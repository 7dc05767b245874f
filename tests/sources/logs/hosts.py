"""Stand-ins for hosts: a real process with a host's name, and logs that a test writes, on a clock that it turns."""

import json
import lzma
import os
import sqlite3
import subprocess
import sys
import time
from functools import cache
from itertools import count
from pathlib import Path

from termvis.config.settings import Settings
from termvis.data.wire import iso
from termvis.hosts.profile import built_in
from termvis.session.reconciler import Reconciler
from termvis.session.report import Command, Prompt, Report, StateChange
from termvis.soul_bios.context import State
from termvis.sources.logs.follower import Follower
from termvis.sources.logs.reader import LOG
from termvis.sources.logs.saved import saved_reports
from termvis.sources.screen.source import SCREEN
from termvis.sources.source import Subject

HOSTS = ["claude", "codex", "copilot", "gemini", "opencode"]
DAYS = Path(__file__).parents[2] / "recordings/days"
profile = cache(built_in)
_serial = count()


def day_reports(host: str, name: str = "day") -> list[Report]:
    return list(saved_reports(profile(host).log, str(DAYS / host / f"{name}.jsonl.xz"), "/home/dev/shop"))


def day_records(host: str, name: str = "day") -> list[dict]:
    return [json.loads(line) for line in lzma.decompress((DAYS / host / f"{name}.jsonl.xz").read_bytes()).splitlines()]


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


class Log:
    """Writes records as one of the hosts does."""

    def __init__(self, host, home, folder, clock, session=None):
        self.host, self.folder, self.clock = host, str(folder), clock
        self.session = name = session or f"s{next(_serial)}"
        self.path = Path(home) / {
            "claude": f".claude/projects/shop/{name}.jsonl",
            "codex": f".codex/sessions/2027/01/02/rollout-x-{name}.jsonl",
            "copilot": f".copilot/session-state/{name}/events.jsonl",
            "gemini": f".gemini/tmp/{Path(folder).name}/chats/session-{name}.jsonl",
            "opencode": ".local/share/opencode/opencode.db",
        }[host]  # fmt: skip
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._seq = count()
        if host == "gemini":
            (self.path.parents[1] / ".project_root").write_text(self.folder)
        if host == "opencode":
            self.database = sqlite3.connect(self.path, isolation_level=None)
            self.database.executescript("""
                PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
                CREATE TABLE IF NOT EXISTS event (id, aggregate_id TEXT, seq INTEGER, type TEXT, data TEXT);
                CREATE UNIQUE INDEX IF NOT EXISTS by_session ON event (aggregate_id, seq)""")
        self._as(
            claude=[{"type": "mode", "sessionId": name}],
            codex=[{"type": "session_meta", "payload": {"id": name, "cwd": self.folder}}],
            copilot=[{"type": "session.start", "data": {"sessionId": name, "context": {"cwd": self.folder}}}],
            gemini=[{"sessionId": name, "projectHash": "e828ac"}],
            opencode=[{"type": "session.created.1", "info": {"id": name, "directory": self.folder, **self._created}}],
        )

    def prompt(self, text):
        human = {"origin": {"kind": "human"}, "turnOrigin": "human", "cwd": self.folder}
        self._as(
            claude=[{"type": "user", "message": {"content": text}, **human}],
            codex=[_item("UserMessage", content=[{"text": text}])],
            copilot=[{"type": "user.message", "data": {"content": text}}],
            gemini=[{"type": "user", "id": _id(), "content": [{"text": text}]}],
            opencode=[
                {"info": {"role": "user", **self._created}},
                {"part": {"id": _id(), "type": "text", "text": text}},
            ],
        )

    def command(self, text, status, output=""):
        call = _id()
        use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": text}}
        said = f"Exit code {status}\n{output}" if status else output
        result = {"type": "tool_result", "tool_use_id": call, "is_error": bool(status), "content": said}
        start = {"toolCallId": call, "toolName": "bash", "arguments": {"command": text}}
        end = {"toolCallId": call, "shellExecution": {"exitCode": status}, "result": {"content": output}}
        response = {"output": f"Output: {output}\n" + f"Exit Code: {status}\n" * bool(status) + "Process Group PGID: 9"}
        tool = {"id": call, "name": "run_shell_command", "args": {"command": text}, "status": "success"}
        state = {"status": "completed", "input": {"command": text}, "output": output, "metadata": {"exit": status}}
        self._as(
            claude=[
                {"type": "assistant", "message": {"content": [use]}},
                {"type": "user", "message": {"content": [result]}},
            ],
            codex=[
                _item("CommandExecution", id=call, command=["sh", text], exit_code=status, aggregated_output=output)
            ],
            copilot=[{"type": "tool.execution_start", "data": start}, {"type": "tool.execution_complete", "data": end}],
            gemini=[
                {"type": "gemini", "toolCalls": [tool | {"result": [{"functionResponse": {"response": response}}]}]}
            ],
            opencode=[{"part": {"tool": "bash", "callID": call, "state": state | {"time": {"end": self._ms}}}}],
        )

    def reply(self, text="Done"):
        message = {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": {"input_tokens": 7}}
        self._as(
            claude=[{"type": "assistant", "message": message}],
            codex=[_item("AgentMessage", content=[{"text": text}]), {"payload": {"type": "task_complete"}}],
            copilot=[{"type": "assistant.message", "data": {"content": text, "toolRequests": []}}],
            gemini=[{"type": "gemini", "id": _id(), "content": text, "model": "gemini"}],
            opencode=[
                {"part": {"id": _id(), "type": "text", "text": text, "time": {"end": self._ms}}},
                {"info": {"finish": "stop", "time": {"completed": self._ms}}},
            ],
        )

    def write(self, *records):
        for record in records:
            if self.host == "opencode":
                row = [
                    _id(),
                    self.session,
                    next(self._seq),
                    record.get("type", "message.updated.1"),
                    json.dumps(record),
                ]
                self.database.execute("INSERT INTO event VALUES (?, ?, ?, ?, ?)", row)
                os.utime(f"{self.path}-wal", (self.clock(), self.clock()))
            else:
                self.append(json.dumps(record | {"timestamp": iso(self.clock())}, separators=(",", ":")) + "\n")

    def append(self, text):
        with open(self.path, "a") as file:
            file.write(text)
        os.utime(self.path, (self.clock(), self.clock()))

    def name_for(self, pid, **more):
        """As Claude Code and Copilot say which session a process has."""
        home = self.path.parents[2]
        path = home / (f"sessions/{pid}.json" if self.host == "claude" else f"logs/process-1-{pid}.log")
        path.parent.mkdir(exist_ok=True)
        with open(path, "w" if self.host == "claude" else "a") as file:
            line = f"[INFO] Registering foreground session: {self.session}\n"
            file.write(json.dumps({"sessionId": self.session, **more}) if self.host == "claude" else line)
        os.utime(path, (self.clock(), self.clock()))
        return path

    @property
    def _ms(self):
        return int(self.clock() * 1000)

    @property
    def _created(self):
        return {"time": {"created": self._ms}}

    def _as(self, **by_host):
        self.write(*by_host[self.host])


def _program(host):
    path = Path.home() / "stand-ins" / host
    path.parent.mkdir(exist_ok=True)
    path.write_text("import sys; print(flush=True); sys.stdin.read()")
    return str(path)


def start(host, folder, *arguments, environment=None, holds=()):
    """It waits for its input to end."""
    files = [os.open(path, os.O_RDONLY) for path in holds]
    # Not sh, whose variables macOS hides.
    argv = [sys.executable, "-IS", _program(host), *arguments]
    env = os.environ | (environment or {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen(argv, cwd=folder, env=env, pass_fds=files, **pipes)
    process.stdout.readline()
    for file in files:
        os.close(file)
    return process


class Watched:
    """A host with a follower and a session, whose screen the test speaks for."""

    def __init__(self, host, process, folder, clock):
        self.clock, self.process, self.reconciler, self.reports = clock, process, Reconciler(), []
        self._subject = Subject(process.pid, profile(host), str(folder), Settings(), self.reconciler.session)
        self.follower = Follower(self._subject, profile(host).log, self._hear, clock)
        self.shows(StateChange(State.IDLE))

    @property
    def turn(self):
        return self.reconciler.session.turn

    @property
    def is_vouched_for(self):
        assert self.turn.is_settled and not self.reconciler.session.awaited
        return LOG.name in self.turn.followed_by

    @property
    def results(self):
        return [(one.text, one.exit_code) for one in self.told(Command) if one.status != "running"]

    def told(self, kind):
        return [one.news for one in self.reports if one.source == LOG and isinstance(one.news, kind)]

    def shows(self, *news):
        self._hear([Report(SCREEN, self.clock(), one) for one in news])
        self.read()

    def begins(self, prompt):
        self.shows(*[Prompt(prompt)] * bool(prompt), StateChange(State.WORKING))

    def ends(self):
        self.shows(StateChange(State.IDLE))

    def read(self, is_last=False):
        for _ in self.follower.read(is_last):
            pass
        self._hear([])

    def _hear(self, reports):
        self.reports += reports
        for report in reports:
            self.reconciler.add(report, self.clock())
        self.reconciler.take(self.clock())
        self.follower.see(self._subject._replace(session=self.reconciler.session))


class Desk:
    """One folder, and the hosts that work in it."""

    def __init__(self, home):
        self.home, self.folder, self.clock, self.watched = home, home / "shop", Clock(), []
        self.folder.mkdir()
        self._logs = []

    def log(self, host, home=None, folder=None, session=None):
        self._logs.append(Log(host, home or self.home, folder or self.folder, self.clock, session))
        return self._logs[-1]

    def watch(self, host, *arguments, **how):
        self.watched.append(Watched(host, start(host, self.folder, *arguments, **how), self.folder, self.clock))
        return self.watched[-1]

    def wait(self, seconds):
        for _ in range(round(seconds / 0.25)):
            self.clock.now += 0.25
            for one in self.watched:
                one.read()

    def turn(self, *parts):
        """Each part is a watched host or None, a log or None, a prompt, and the exit status of its one command."""
        self.wait(4)
        for watched, log, prompt, _ in parts:
            _ = log and log.prompt(prompt), watched and watched.begins(prompt)
        self.wait(1)
        for _, log, _, status in parts:
            _ = log and (log.command("pytest", status), log.reply())
        self.wait(0.25)
        for watched, *_ in parts:
            _ = watched and watched.ends()
        self.wait(1.5)

    def close(self):
        for one in self.watched:
            one.process.communicate()
        for log in self._logs:
            if log.host == "opencode":
                log.database.close()


def _id():
    return f"id{next(_serial)}"


def _item(kind, **fields):
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": kind, **fields}}}
