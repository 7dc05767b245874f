"""What each host needs, and where."""

import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from termvis.adapters.command import Command, hook_line
from termvis.adapters.parts import SERVER, HookEntries, OwnFile, Part, ServerEntry, as_json
from termvis.errors import TermvisError
from termvis.system import files, paths

ALIASES = {
    "claude-code": "claude",
    "github-copilot": "copilot",
    "copilot-cli": "copilot",
    "gh-copilot": "copilot",
    "gemini-cli": "gemini",
    "google-gemini": "gemini",
}
_ABOUT = "A living companion in the tmux pane beside this one"
#: The version is that of these files, so that an upgrade leaves them current.
_MANIFEST = {"name": SERVER, "version": "1.0.0", "description": _ABOUT}


class Adapter(NamedTuple):
    host: str
    summary: str
    folder: str
    parts: list[Part]
    snippet: str = ""  # the server alone, to paste into the host's main file
    notes: tuple[str, ...] = ()

    def path(self, part: Part) -> str:
        return os.path.join(self.folder, part.name)


def known(name: str) -> str:
    host = ALIASES.get(name.lower(), name.lower())
    if host not in ADAPTERS:
        raise TermvisError(f"there is no adapter for {name!r}; choose from list, all, {', '.join(ADAPTERS)}", status=2)
    return host


def _codex(command: Command) -> Adapter:
    passed_on = ["TMUX", "TMUX_PANE", *paths.VARIABLES]  # Codex gives a server few variables but those named here
    entry = ServerEntry("config.toml", "mcp_servers", _server(command, "codex") | {"env_vars": passed_on})
    groups = {event: group for event, (group,) in json.loads(_hooks("codex.json", command))["hooks"].items()}
    notes = (
        "At its next start, Codex asks you to review these hooks. They run once you trust them.",
        "Start it as `codex --no-daemon`. Its shared daemon cannot tell panes apart, so termvis ignores what it sends.",
    )
    parts = [entry, HookEntries("hooks.json", groups)]
    folder = _folder("CODEX_HOME", "~/.codex")
    return Adapter("codex", "entries in config.toml and hooks.json", folder, parts, entry.added(""), notes)


def _claude(command: Command) -> Adapter:
    contents = {
        ".claude-plugin/plugin.json": as_json(_MANIFEST),
        ".mcp.json": as_json({"mcpServers": {SERVER: _server(command, "claude")}}),
        "hooks/hooks.json": _hooks("claude.json", command),
    }
    folder = _folder("CLAUDE_CONFIG_DIR", "~/.claude")
    return Adapter("claude", "a plugin", folder, _own("skills/termvis", contents))  # there, it needs no marketplace


def _copilot(command: Command) -> Adapter:
    server = {"type": "local", **_server(command, "copilot"), "tools": ["*"]}  # offered, not approved
    parts = [
        ServerEntry("mcp-config.json", "mcpServers", server),
        OwnFile("hooks/termvis.json", _hooks("copilot.json", command)),
    ]
    return Adapter(
        "copilot", "an entry in mcp-config.json, and a hooks file", _folder("COPILOT_HOME", "~/.copilot"), parts
    )


def _gemini(command: Command) -> Adapter:
    contents = {
        "gemini-extension.json": as_json(_MANIFEST | {"mcpServers": {SERVER: _server(command, "gemini")}}),
        "hooks/hooks.json": _hooks("gemini.json", command),
    }
    folder = os.path.join(_folder("GEMINI_CLI_HOME", "~"), ".gemini")
    return Adapter("gemini", "an extension", folder, _own("extensions/termvis", contents))


def _opencode(command: Command) -> Adapter:
    server = {
        "type": "local",
        "command": [*command, "mcp"],
        "enabled": True,
        "environment": {"TERMVIS_HOST": "opencode"},
    }
    plugin = _hooks("opencode.js", command).replace('["termvis", "mcp"]', json.dumps(server["command"]))
    folder = _folder("OPENCODE_CONFIG_DIR", os.path.join(os.path.dirname(paths.config_dir()), "opencode"))
    return Adapter(
        "opencode", "a plugin", folder, _own("plugins", {"termvis.js": plugin}), as_json({"mcp": {SERVER: server}})
    )


ADAPTERS: dict[str, Callable[[Command], Adapter]] = {
    "codex": _codex,
    "claude": _claude,
    "copilot": _copilot,
    "gemini": _gemini,
    "opencode": _opencode,
}


def _server(command: Command, host: str) -> dict[str, Any]:
    return {"command": command[0], "args": [*command[1:], "mcp"], "env": {"TERMVIS_HOST": host}}


def _hooks(name: str, command: Command) -> str:
    """A file of `hooks/`, with the command in place of the bare `termvis`."""
    host, text = os.path.splitext(name)[0], files.read_text(os.path.join(paths.bundled("hooks"), name))
    return text.replace(json.dumps(hook_line(["termvis"], host)), json.dumps(hook_line(command, host)))


def _own(folder: str, contents: dict[str, str]) -> list[Part]:
    return [OwnFile(f"{folder}/{name}", content) for name, content in contents.items()]


def _folder(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
