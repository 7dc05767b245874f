import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from termvis.adapters import command
from termvis.adapters.hosts import ADAPTERS, ALIASES
from termvis.cli.group import termvis
from termvis.cli.set_up import checkups
from termvis.errors import TermvisError
from tests.tmux_server import TERMVIS

FOREIGN = {"hooks": [{"type": "command", "command": "notify-send done && termvis hook codex"}]}
CODEX_PASSES = ["TMUX", "TMUX_PANE", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"]
SETTINGS = {
    ".codex/config.toml": '\ufeff# mine\r\nnotify = ["x"]\r\n\r\n[mcp_servers.a] # first\r\ncommand = "a"',
    ".codex/hooks.json": json.dumps({"z": 1, "hooks": {"PreToolUse": [FOREIGN], "Interrupt": []}}, indent="\t"),
    ".copilot/mcp-config.json": '\ufeff{\r\n  // mine\r\n  "mcpServers": {\r\n    "a": {},\r\n  },\r\n}\r\n',
    ".claude/settings.json": "{}",
    ".gemini/extensions/termvis/gemini-extension.json": '{"name": "termvis", "version": "0.1.10"}',
}


def adapter(*arguments):
    return CliRunner().invoke(termvis, ["adapter", *arguments], catch_exceptions=False).output


def save(home, texts):
    for name, text in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text.encode(errors="surrogateescape"))


def tree(home):
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in home.rglob("*")}


@pytest.mark.parametrize("name", [*ADAPTERS, *ALIASES, "Codex"])
def test_printing_gives_the_server_and_the_hooks_and_writes_nothing(home, name):
    printed, host = json.loads(adapter(name, "--json")), ALIASES.get(name, name.lower())
    text = adapter(name)
    assert (printed["host"], printed["kind"]) == (host, "snippet" if host in ("codex", "opencode") else "files")
    assert all(file["path"] in text and file["content"] in text for file in printed["files"])
    assert (command.find_in(text), "TERMVIS_HOST" in text, tree(home)) == (command.current(), True, {})
    assert '"termvis hook' not in text
    assert '["termvis", "mcp"]' not in text


def test_codex_is_given_the_pane_and_its_user_is_told_what_to_do():
    server = tomllib.loads(json.loads(adapter("codex", "--json"))["content"])["mcp_servers"]["termvis"]
    assert (server["args"][-1], server["env_vars"]) == ("mcp", CODEX_PASSES)
    said = adapter("codex", "--install")
    assert all(words in said for words in ("review", "--no-daemon", "+[mcp_servers.termvis]"))


def test_the_command_works_from_any_folder_with_no_path(home):
    (home / "termvis.py").write_text("raise SystemExit(3)")
    assert subprocess.run([*command.current(), "--version"], cwd=home, env={}, capture_output=True).returncode == 0


@pytest.mark.parametrize("host", ADAPTERS)
def test_an_awkward_path_is_run_and_is_harmless_once_gone(home, host):
    program = home / """it's "$(a)" é\\""" / "termvis"
    save(home, {program: '#!/bin/sh\necho "$@" > "$0.ran"; echo noise; exit 2'})
    program.chmod(0o755)
    assert command.find_in("".join(part.added("") for part in ADAPTERS[host]([str(program)]).parts)) == [str(program)]
    for _ in range(2):
        done = subprocess.run(command.hook_line([str(program)], host), shell=True, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        program.unlink(missing_ok=True)
    assert program.with_suffix(".ran").read_text() == f"hook {host}\n"


def test_a_package_managers_link_is_preferred(home):
    (home / "termvis").symlink_to(TERMVIS)
    printed = subprocess.check_output([TERMVIS, "adapter", "claude"], env=os.environ | {"PATH": str(home)}, text=True)
    assert command.find_in(printed) == [str(home / "termvis")]


@pytest.mark.parametrize("texts", [{}, SETTINGS, dict.fromkeys(SETTINGS, "")], ids=["new", "used", "empty"])
def test_install_can_be_repeated_and_uninstall_gives_everything_back(home, texts):
    save(home, texts)
    before = tree(home)
    for host in ADAPTERS:
        adapter(host, "--install")
    installed = tree(home)
    assert {row["state"] for row in json.loads(adapter("list", "--json"))} == {"installed"}
    assert (adapter("all", "--install").count("already installed"), tree(home)) == (5, installed)
    adapter("all", "--uninstall")
    assert tree(home) == before
    assert adapter("all", "--uninstall").count("not installed") == 5


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_a_link(home, exists):
    save(home, {"dotfiles/other": "", ".codex/other": ""})
    target = home / "dotfiles/codex.toml"
    if exists:
        target.write_text("a = 1\n")
        target.chmod(0o640)
    (home / ".codex/config.toml").symlink_to(target)
    before = tree(home)
    adapter("codex", "--install")
    assert "mcp_servers" in target.read_text()
    adapter("codex", "--uninstall")
    assert tree(home) == before


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("codex", "CODEX_HOME"),
        ("claude", "CLAUDE_CONFIG_DIR"),
        ("copilot", "COPILOT_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("opencode", "OPENCODE_CONFIG_DIR"),
        ("opencode", "XDG_CONFIG_HOME"),
    ],
)
def test_a_hosts_own_variable_decides_the_folder(home, monkeypatch, host, variable):
    monkeypatch.setenv(variable, str(home / "else/where"))
    adapter(host, "--install")
    assert os.listdir(home) == ["else"]
    adapter(host, "--uninstall")
    assert tree(home) == {}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".codex/hooks.json", '{"hooks": ', "line 1"),
        (".codex/hooks.json", "[]", "an object"),
        (".codex/hooks.json", '{"hooks": null}', "hooks should be an object"),
        (".codex/hooks.json", '{"hooks": {"Interrupt": {}}}', "hooks.Interrupt should be an array"),
        (".codex/config.toml", "\r\na =\xa01", "line 2.*no-break space"),
        (".codex/config.toml", "a = ", "not valid TOML"),
        (".codex/config.toml", "a = " + "[" * 5000, "nested"),
        (".codex/config.toml", "[[mcp_servers]]", "mcp_servers should be"),
        (".copilot/mcp-config.json", "\udcff\udcfe{", "UTF-8"),
        (".copilot/termvis-install.json", '{"version": 2}', "newer termvis"),
    ],
    ids=lambda value: value[:20].encode(errors="replace").decode(),
)
def test_an_invalid_file_is_refused_and_nothing_is_touched(home, name, text, cause):
    save(home, SETTINGS | {name: text})
    before = tree(home)
    with pytest.raises(TermvisError, match=f"{name}.*{cause}"):
        adapter("all", "--install")
    assert tree(home) == before


def test_a_failed_write_undoes_the_others(home):
    save(home, SETTINGS | {".copilot/hooks": "a file where a folder belongs"})
    before = tree(home)
    with pytest.raises(TermvisError, match="cannot write"):
        adapter("all", "--install")
    assert tree(home) == before


@pytest.mark.parametrize("has_receipt", [True, False])
def test_only_our_entries_go_from_files_that_have_changed_since(home, has_receipt):
    adapter("codex", "--install")
    hooks, config = home / ".codex/hooks.json", home / ".codex/config.toml"
    data = json.loads(hooks.read_text())
    data["hooks"]["Interrupt"][0]["hooks"] += FOREIGN["hooks"]
    hooks.write_text(json.dumps(data, sort_keys=True))
    later = '\n# reviewed\n[hooks.state."x"]\ntrusted_hash = "1"\n'
    config.write_text(f'model = "m"\n\n{config.read_text()}{later}\n[mcp_servers."termvis".tools.x]\ny = 1\n')
    if not has_receipt:
        (home / ".codex/termvis-install.json").unlink()
    adapter("codex", "--uninstall")
    left = json.loads(hooks.read_text())["hooks"]
    assert {event: groups for event, groups in left.items() if groups or has_receipt} == {"Interrupt": [FOREIGN]}
    assert config.read_text() == f'model = "m"\n{later}'


def test_a_comment_keeps_the_container_that_we_made(home):
    adapter("copilot", "--install")
    path = home / ".copilot/mcp-config.json"
    path.write_text(path.read_text().replace('"mcpServers": {', '"mcpServers": { // mine'))
    adapter("copilot", "--uninstall")
    assert ("// mine" in path.read_text(), "termvis" in path.read_text()) == (True, False)


def test_reinstalling_keeps_what_the_user_put_in_our_entry(home):
    theirs = {"command": "old", "tools": ["termvis_probe"], "timeout": 5, "env": {"A": "1"}}
    save(home, {".copilot/mcp-config.json": json.dumps({"mcpServers": {"termvis": theirs}})})
    adapter("copilot", "--install")
    server = json.loads((home / ".copilot/mcp-config.json").read_text())["mcpServers"]["termvis"]
    assert (server["command"], server["tools"], server["timeout"]) == (command.current()[0], ["termvis_probe"], 5)
    assert server["env"] == {"A": "1", "TERMVIS_HOST": "copilot"}


def test_reinstalling_keeps_the_variables_that_the_user_has_codex_pass_on(home):
    save(home, {".codex/config.toml": '[mcp_servers.termvis]\ncommand = "old"\nenv_vars = ["NO_COLOR", "TMUX"]\n'})
    adapter("codex", "--install")
    server = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]["termvis"]
    assert server["env_vars"] == ["NO_COLOR", *CODEX_PASSES]
    assert "already installed" in adapter("codex", "--install")


def test_the_change_shown_has_no_key_and_no_escape(home):
    key = "ghp_" + "a1B2" * 9
    save(home, {".copilot/mcp-config.json": f'/* \x1b[2J */ {{"mcpServers": {{"a": {{"env": {{"T": "{key}"}}}}}}}}'})
    shown = json.loads(adapter("copilot", "--install", "--json"))[0]["changes"][0]["diff"]
    assert ("mcpServers" in shown, key in shown, "\x1b" in shown) == (True, False, False)
    assert key not in (home / ".copilot/termvis-install.json").read_text()


@pytest.mark.parametrize("host", ADAPTERS)
def test_doctor_follows_an_installation_that_moves(home, monkeypatch, host):
    def finding():
        (found,) = (one for one in checkups._hosts() if one.name == "hooks")
        return found

    save(home, SETTINGS)
    (home / host).symlink_to("/bin/sh")
    monkeypatch.setenv("PATH", str(home))
    before = tree(home)
    assert (finding().status, finding().fix) == ("note", f"termvis adapter {host} --install")
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/old place/python")
        adapter(host, "--install")
    assert (finding().status, "/old place/python is gone" in finding().detail) == ("warn", True)
    adapter(host, "--install")
    assert finding().status == "ok"
    assert not any(b"/old place" in (data or b"") for _, data in tree(Path(ADAPTERS[host](["x"]).folder)).values())
    adapter(host, "--uninstall")
    assert tree(home) == before
