"""A host that runs `termvis mcp`, and speaks to it line by line."""

import json
import subprocess
from contextlib import suppress

import psutil

from tests.tmux_server import TERMVIS

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}


class McpHost:
    def __init__(self, env, folder, argv=(TERMVIS, "mcp"), **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(argv, env=env, cwd=folder, encoding="utf-8", **pipes, **options)
        self._sent = 0
        self.request("initialize", **HELLO)
        self.write({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def write(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def read(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return json.loads(line)

    def send(self, method, **params):
        self._sent += 1
        self.write({"jsonrpc": "2.0", "id": self._sent, "method": method, "params": params})
        return self._sent

    def request(self, method, **params):
        key, answer = self.send(method, **params), self.read()
        assert answer["id"] == key
        return answer["result"]

    def attempt(self, tool, **arguments):
        """Its text, and whether that is an error."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        return result["content"][0]["text"], result["isError"]

    def call(self, tool, **arguments):
        text, failed = self.attempt(tool, **arguments)
        assert not failed, text
        return text

    def close(self):
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        return self.process.wait(30)


def shared_servers(home):
    """The pids of this home's shared servers and their workers, the oldest first."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if "termvis.mcp.shared" in process.cmdline() and process.environ().get("HOME") == str(home):
                found.append((process.create_time(), process.pid))
    return [pid for _, pid in sorted(found)]
