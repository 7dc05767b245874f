import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from termvis.data import wire
from termvis.hosts import catalog, profile
from termvis.hosts.recognise import recognise
from termvis.system import paths

BUILT_IN = {name: profile.built_in(name) for name in catalog.built_in()}
RULE = '[[rules]]\nname = "{}"\nstate = "working"\nmatch.screen = "busy"\n'


def load(home, name, text, encoding="utf-8"):
    folder = home / ".config/termvis/hosts"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    return profile.load_all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_ours_are_valid_and_every_rule_says_where_it_was_seen(name):
    ours = BUILT_IN[name]
    assert wire.validate(profile.Profile, wire.encode(ours), name) == ours
    for rules in (ours.rules, ours.entries, ours.context, ours.hooks):
        assert all(rule.seen for rule in rules)
        assert len({rule.name for rule in rules}) == len(rules)


@pytest.mark.parametrize("name", ["claude", "codex", "copilot", "gemini"])
def test_only_the_hook_events_that_are_used_are_registered(name):
    registered = json.loads(Path(paths.bundled("hooks"), f"{name}.json").read_text())["hooks"]
    assert set(registered) == {re.sub(r"\W", "", rule.match["hook_event_name"]) for rule in BUILT_IN[name].hooks}


@pytest.mark.parametrize(
    ("command", "host"),
    [
        ("node --max-old-space-size=8192 /usr/local/bin/gemini", "gemini"),
        ("npm exec @google/gemini-cli@latest", "gemini"),
        ("npx -y @openai/codex", "codex"),
        ("/x/@openai/codex/vendor/codex-aarch64-apple-darwin", "codex"),
        ("/home/x/.local/share/claude/versions/2.1.34 --resume", "claude"),
        ("2.1.34", "claude"),
        ("/nix/store/abc/bin/.claude-unwrapped", "claude"),
        ("node /x/node_modules/@anthropic-ai/claude-code/cli.js", "claude"),
        ("/bin/sh /home/x/bin/claude", "claude"),
        ("node /x/.bin/copilot", "copilot"),
        ("bunx opencode-ai", "opencode"),
        ("vim claude", None),
        ("less /tmp/gemini", None),
        ("python -m pytest tests/codex", None),
        ("node /x/copilot.vim/dist/language-server.js", None),
        ("-bash", None),
    ],
)
def test_recognition(command, host):
    for arguments in (command.split(), [command]):
        assert getattr(recognise(arguments, BUILT_IN.values()), "name", None) == host


def test_a_users_rule_replaces_ours_by_name_and_a_new_one_goes_first(home):
    profiles, problems = load(home, "claude.toml", "version = 1\n" + RULE.format("spinner") + RULE.format("mine"))
    names = [rule.name for rule in profiles["claude"].rules]
    assert (problems, names) == ([], ["mine", *(rule.name for rule in BUILT_IN["claude"].rules)])
    assert profiles["claude"].rules[names.index("spinner")].match == {"screen": "busy"}


def test_replay_as_a_host_whose_file_is_bad_names_the_cause(home):
    load(home, "aider.toml", "version = 2")
    (home / "empty.cast").write_text('{"version": 2, "width": 80, "height": 24}\n')
    argv = [sys.executable, "-m", "termvis", "replay", "--host", "aider", home / "empty.cast"]
    done = subprocess.run(argv, capture_output=True, text=True)
    cause, refusal = done.stderr.splitlines()
    assert (done.returncode, "aider.toml" in cause, "cannot be used" in refusal) == (1, True, True)


def test_a_new_host_from_a_file_saved_on_windows(home):
    text = "version = 1\nprograms = ['aider$']\n" + RULE.format("busy")
    profiles, problems = load(home, "Aider.TOML", text.replace("\n", "\r\n"), "utf-8-sig")
    assert (problems, recognise(["python", "/bin/aider"], profiles.values()).name) == ([], "aider")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 1\nprogram = []", "program: unknown key"),
        ("version = 1\nprograms = ['(']", "not a regular expression"),
        ("version = 1\nprograms = ['a{99999999999}']", "not a regular expression"),
        ("version = 2", "version"),
        ("version = 1\n[[rules]]\nname = 'x'\nstate = 'busy'", "rules.0.state"),
        ("version = 1\nrules = [", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_and_leaves_ours_in_force(home, text, cause):
    profiles, (problem,) = load(home, "claude.toml", text)
    assert profiles["claude"] == BUILT_IN["claude"]
    assert "claude.toml" in problem
    assert cause in problem
