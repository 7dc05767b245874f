import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from termvis.data import wire
from termvis.hosts import catalog, profile
from termvis.hosts.recognise import recognise, recognise_name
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
    for rules in (ours.details, ours.rules, ours.entries, ours.context, ours.hooks):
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
        ("pi", "pi"),
        ("node /x/.bin/pi --model local/scripted", "pi"),
        ("npx @earendil-works/pi-coding-agent", "pi"),
        ("pi 1000", None),
        ("cline --auto-approve false", "cline"),
        ("node --expose-gc /x/node_modules/@qwen-code/qwen-code/cli.js", "qwen"),
        ("node /x/.bin/kilo", "kilo"),
        ("/x/@kilocode/cli/bin/.kilo", "kilo"),
        ("kilo ../shop", "kilo"),
        ("kilo main.c", None),
        ("kimi-code", "kimi"),
        ("node /x/.bin/cn --config config.yaml", "cn"),
        ("/usr/local/bin/cn cluster start", None),
        ("goose", "goose"),
        ("goose session --resume", "goose"),
        ("goose up", None),
        ("goose -dir migrations postgres dbname=shop status", None),
        ("crush", "crush"),
        ("/home/x/.cargo/bin/crush", None),
        ("/x/bin/python /x/bin/aider --model sonnet", "aider"),
        ("python -m aider", "aider"),
        ("uvx --from aider-chat aider", "aider"),
        ("/x/site-packages/vibe/_bin/vibe-rs", "vibe"),
        ("/x/bin/agent --use-system-ca /x/share/cursor-agent/versions/2026.07.16/index.js", "cursor"),
        ("cursor-agent", "cursor"),
        ("/opt/datadog-agent/bin/agent run", None),
        ("agy", "agy"),
        ("amp threads continue", "amp"),
        ("node /x/.bin/amp", "amp"),
        ("amp src/main.rs", None),
        ("node /x/@augmentcode/auggie/augment.mjs", "auggie"),
        ("droid", "droid"),
        ("grok", "grok"),
        ("/home/x/.grok/bin/agent", "grok"),
        ("grok -f patterns.conf", None),
        ("kiro-cli chat", "kiro"),
        ("kiro-cli-term", None),
        ("kiro .", None),
        ("vim claude", None),
        ("less /tmp/gemini", None),
        ("python -m pytest tests/codex", None),
        ("node /x/copilot.vim/dist/language-server.js", None),
        ("-bash", None),
    ],
)
def test_recognition(command, host):
    for arguments in (command.split(), [command]):
        assert recognise(arguments, profile.Profiles({}).programs) == host


def test_a_name_alone_is_not_enough_where_another_program_has_it():
    assert [recognise_name(name, profile.Profiles({}).programs) for name in ("qwen", "goose")] == ["qwen", None]


def test_one_of_ours_is_read_only_when_it_is_asked_for(home, monkeypatch):
    read = []
    monkeypatch.setattr(profile, "built_in", lambda name: read.append(name) or BUILT_IN[name])
    profiles, _ = profile.load_all()
    assert (recognise(["codex"], profiles.programs), sorted(profiles), read) == ("codex", catalog.names(), [])
    assert (profiles["codex"], profiles.get("codex"), profiles.get("nope")) == (*[BUILT_IN["codex"]] * 2, None)
    assert read == ["codex"]


def test_a_users_own_profile_of_a_host_is_not_displaced_by_ours(home):
    profiles, _ = load(home, "pair.toml", "version = 1\nprograms = ['aider$']")
    assert recognise(["python", "/bin/aider"], profiles.programs) == "pair"


def test_a_users_rule_replaces_ours_by_name_and_a_new_one_goes_first(home):
    profiles, problems = load(home, "claude.toml", "version = 1\n" + RULE.format("spinner") + RULE.format("mine"))
    names = [rule.name for rule in profiles["claude"].rules]
    assert (problems, names) == ([], ["mine", *(rule.name for rule in BUILT_IN["claude"].rules)])
    assert profiles["claude"].rules[names.index("spinner")].match == {"screen": "busy"}


def test_replay_as_a_host_whose_file_is_bad_names_the_cause(home):
    load(home, "mine.toml", "version = 2")
    (home / "empty.cast").write_text('{"version": 2, "width": 80, "height": 24}\n')
    argv = [sys.executable, "-m", "termvis", "replay", "--host", "mine", home / "empty.cast"]
    done = subprocess.run(argv, capture_output=True, text=True)
    cause, refusal = done.stderr.splitlines()
    assert (done.returncode, "mine.toml" in cause, "cannot be used" in refusal) == (1, True, True)


def test_a_new_host_from_a_file_saved_on_windows(home):
    text = "version = 1\nprograms = ['mine$']\n" + RULE.format("busy")
    profiles, problems = load(home, "Mine.TOML", text.replace("\n", "\r\n"), "utf-8-sig")
    assert (problems, recognise(["python", "/bin/mine"], profiles.programs)) == ([], "mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 1\nprogram = []", "program: unknown key"),
        ("version = 1\nprograms = ['(']", "not a regular expression"),
        ("version = 1\nprograms = ['a{99999999999}']", "not a regular expression"),
        ("version = 2", "version"),
        ("version = 1\n[[rules]]\nname = 'x'\nstate = 'busy'", "rules.0.state"),
        ("version = 1\nrules = [", "not valid TOML"),
        ("version = 1\ndetails = ['(']", "not a regular expression"),
        ("version = 1\nprograms = ['(?&nope)']", "no fragment called 'nope'"),
        ("version = 1\nfragments.spinner = '(?&spinning)'", "in a circle"),
        ("version = 1\nfragments.spinner = '('", "fragments.spinner: not a regular expression"),
        ("version = 1\nfragments.spinner = 3", "fragments.spinner"),
        (
            "version = 1\nfragments.f0 = 'x'\n"
            + "".join(f"fragments.f{n + 1} = '(?&f{n})(?&f{n})'\n" for n in range(40)),
            "characters long",
        ),
        ("version = 1\nextends = 'codex'", "patches our claude"),
        ("version = 1\n[[entries]]\nname = 'x'\nkind = 'tool'", "either `pattern` or `head`"),
    ],
)
def test_a_bad_file_is_named_and_leaves_ours_in_force(home, text, cause):
    profiles, (problem,) = load(home, "claude.toml", text)
    assert profiles["claude"] == BUILT_IN["claude"]
    assert "claude.toml" in problem
    assert cause in problem


def test_a_fork_takes_all_but_the_programs_and_the_id_and_follows_a_patch(home):
    load(home, "claude.toml", "version = 1\n" + RULE.format("patched"))
    profiles, problems = load(home, "fork.toml", "version = 1\nextends = 'Claude'\n" + RULE.format("own"))
    fork = profiles["fork"]
    assert (problems, fork.programs, fork.frame_host) == ([], (), "fork")
    assert (fork.rules[0].name, fork.rules[1].name, fork.rules[2:]) == ("own", "patched", BUILT_IN["claude"].rules)
    assert profiles["claude"].frame_host == "claude-code"


def test_a_circle_of_files_is_told_once(home):
    load(home, "a.toml", "version = 1\nextends = 'b'")
    profiles, (problem,) = load(home, "b.toml", "version = 1\nextends = 'a'")
    assert (profiles, "in a circle through a, b" in problem) == (BUILT_IN, True)


def test_an_unknown_base_is_named(home):
    _, (problem,) = load(home, "fork.toml", "version = 1\nextends = 'cloud'")
    assert "fork.toml: extends: no host is called 'cloud'; choose from " in problem


def test_a_users_fragment_changes_our_rules_that_use_it(home):
    profiles, _ = load(home, "claude.toml", "version = 1\nfragments.spinner = '@ '")
    (spinner,) = (rule for rule in profiles["claude"].rules if rule.name == "spinner")
    assert [bool(re.search(spinner.match["last_head"], f"{mark} Musing…\n")) for mark in "@✢"] == [True, False]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("(?&word){2}", "a bc"),
        ("(?x) (?&word) !", "a b!"),
        ("{{word}}", "{{word}}"),
        ("[(?&word)]", "&"),
        ("[](?&word)]", "&"),
        (r"(\(?&word)", "(&word"),
    ],
)
def test_a_fragment_is_a_group_and_plain_patterns_keep_their_meaning(home, pattern, text):
    profiles, _ = load(home, "mine.toml", f"version = 1\nprograms = ['{pattern}']\nfragments.word = 'a b|c'")
    assert re.fullmatch(profiles["mine"].programs[0], text)
