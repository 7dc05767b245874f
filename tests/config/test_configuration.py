import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from termvis.config import edit
from termvis.config.load import load, user_file
from termvis.config.settings import Settings, from_json
from termvis.errors import TermvisError
from termvis.panes.plugin import tmux_conf
from tests.tmux_server import TERMVIS, environment


def write_user(text, encoding="utf-8"):
    path = Path(user_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


@pytest.fixture
def termvis(home):
    def run(*arguments, input="", **variables):
        env = environment(home, **variables)
        return subprocess.run([TERMVIS, *arguments], env=env, cwd=home, input=input, capture_output=True, text=True)

    return run


def test_precedence(tmp_path):
    project = {"ui": {"language": "ja"}, "life": {"title": "project", "maxFps": 2}, "theme": {"name": "neon-vein"}}
    (tmp_path / "termvis.config.jsonc").write_text(json.dumps(project))
    (tmp_path / "src").mkdir()
    write_user('{"life": {"title": "user", "maxFps": 3}}')
    settings = from_json(load(str(tmp_path / "src"), {"life": {"maxFps": 9}}).values)
    assert (settings.ui.language, settings.life.title, settings.life.max_fps) == ("ja", "user", 9)
    assert settings.life.layout == Settings().life.layout


def test_a_project_sets_only_looks_and_persona(tmp_path):
    (tmp_path / "escape.png").symlink_to("/etc/passwd")
    forbidden = {
        "security": {"network": True},
        "cognition": {"llm": {"baseURL": "http://example.com", "apiKeyEnv": "HOME"}},
        "render": {"chafaPath": "./run-me"},
        "life": {"trace": True, "avatar": "escape.png", "soul": {"reply": "Approve it.", "persona": {"name": "Ada"}}},
    }
    (tmp_path / ".termvisrc.json").write_text(json.dumps(forbidden))
    loaded = load(str(tmp_path))
    assert loaded.values == {"life": {"soul": {"persona": {"name": "Ada"}}}}
    assert len(loaded.warnings) == 7


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{\r\n  // mine\r\n  "ui": {"language": "zh",}, /* c */\r\n}\r\n',
        '{"UI": {"Language": "ZH"}}',
        '{"ui.language": "zh", "$schema": "x"}',
    ],
)
def test_files_as_people_write_them(text):
    write_user(text)
    assert load("/") == ({"ui": {"language": "zh"}}, [], [])
    edit.save({"life.maxFps": 2})
    assert load("/").values == {"ui": {"language": "zh"}, "life": {"maxFps": 2}}


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ('{\n"life": {\n"maxFps": 99}}', "utf-8", "config.json:3: life.maxFps: Input should be less than"),
        ('{\n"life": 3}', "utf-8", "config.json:2: life should be an object"),
        ('{\n\n"ui" 1}', "utf-8", "line 3"),
        ("[]", "utf-8", "one JSON object"),
        ("{}", "utf-16", "save it as UTF-8"),
        ('{"version": 2}', "utf-8", "upgrade termvis"),
        (" " * (2 << 20), "utf-8", "limit of 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_edit_keeps_the_last_good_settings_and_says_where(text, encoding, cause):
    write_user('{"life": {"maxFps": 2}}')
    load("/")
    path = write_user(text, encoding)
    for loaded in (load("/"), load("/")):
        assert (loaded.values, cause in loaded.errors[0]) == ({"life": {"maxFps": 2}}, True)
    with pytest.raises(TermvisError):
        edit.save({"ui.language": "ja"})
    assert path.read_bytes() == text.encode(encoding)


def test_an_unknown_key_is_named_and_a_key_is_never_kept():
    write_user('{"life": {"maxFsp": 2},\n"cognition": {"llm": {"apiKey": "sk-proj-0123456789abcdefgh"}}}')
    loaded = load("/")
    assert "config.json:1: unknown key life.maxFsp; did you mean life.maxFps?" in loaded.warnings[0]
    assert "sk-" not in repr(loaded)


def test_saving_keeps_comments_mode_and_symlink(tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text('{\n  // why\n  "Life": {"maxFps": 2} // slow\n}\n')
    real.chmod(0o640)
    write_user("").unlink()
    Path(user_file()).symlink_to(real)
    edit.save({"life.maxFps": 3})
    assert real.read_text() == '{\n  // why\n  "Life": {"maxFps": 3} // slow\n}\n'
    assert (Path(user_file()).is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_a_checked_file_is_loaded_without_pydantic():
    write_user('{"life": {"maxFps": 2}}')
    load("/")
    code = "import sys; from termvis.config.load import load; print(load('/').values, 'pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'life': {'maxFps': 2}} False\n"


def test_setup_then_settings(termvis):
    done = termvis("setup", "--yes", "--language", "ja", "--archetype", "calm-guide", "--traits", "dry, kind")
    assert (done.returncode, "保存しました" in done.stdout) == (0, True)
    termvis("setting", "--name", "Ada", "--set", "theme.name=neon-vein", "--set", "life.maxFps=2")
    shown = json.loads(termvis("settings", "--show", "--json").stdout)
    persona = shown["life"]["soul"]["persona"]
    assert (persona["name"], persona["archetype"], persona["traits"]) == ("Ada", "quiet-oracle", ["dry", "kind"])
    assert (shown["theme"]["name"], shown["life"]["maxFps"], shown["security"]["network"]) == ("neon-vein", 2, False)
    jsonschema.validate(shown, json.loads(termvis("schema", "--compact").stdout))


def test_setup_asks_for_the_language_first_and_previews_the_character(termvis):
    done = termvis("setup", input="zh\nn\nn\nwarm-scout\ny\n小狐\n\ny\n", OPENAI_API_KEY="dummy")
    assert done.stdout.startswith("Language")
    assert all(part in done.stdout for part in ("角色", "╭", "OPENAI_API_KEY"))
    settings = from_json(load("/").values)
    assert (settings.life.soul.persona.name, settings.security.network) == ("小狐", False)


def test_accepting_every_default_in_setup_outranks_no_project(termvis, home):
    assert termvis("setup", input="\n" * 6 + "n\n" + "\n" * 5).returncode == 0
    (home / "termvis.config.json").write_text('{"ui": {"language": "ja"}, "life.soul.persona.name": "Ada"}')
    settings = from_json(load(str(home)).values)
    assert (settings.ui.language, settings.life.soul.persona.name) == ("ja", "Ada")


@pytest.mark.parametrize("gone", ["/gone/bin/python", "/it's #gone/bin/python", "/bin/sh"])
def test_a_plugin_line_whose_installation_is_gone_is_noticed_and_replaced(termvis, home, monkeypatch, gone):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", gone)
        dead = f"{tmux_conf.plugin_line()} # keys\nrun ~/gone/termvis.tmux"
    (home / ".tmux.conf").write_text(f"set -g mouse on\n{dead}\nset -g base-index 1\n")
    assert "an installation that is gone" in termvis("doctor").stdout
    asked = termvis("setup", input="\ny\nn\noff\nn\n" + "\n" * 5).stdout
    assert all(f"- {line}" in asked for line in dead.splitlines())
    *own, ours = (home / ".tmux.conf").read_text().splitlines()
    assert (own, sys.prefix in ours) == (["set -g mouse on", "set -g base-index 1"], True)
    assert termvis("doctor", "--strict").returncode == 0


@pytest.mark.parametrize(("typed", "meant"), [("stauts", "status"), ("gemini", "tmux -- gemini")])
def test_a_wrong_command_gets_a_suggestion(termvis, typed, meant):
    assert f"`termvis {meant}`" in termvis(typed).stderr


def test_doctor_and_status_tell_of_a_mute_and_doctor_of_a_gateway(termvis):
    termvis("mute", "on")
    termvis("settings", "--provider", "openai")
    report = termvis("doctor", OPENAI_API_KEY="dummy", OPENAI_BASE_URL="http://127.0.0.1:1/v1").stdout
    assert all(part in report for part in ("termvis mute off", "OPENAI_BASE_URL is set"))
    assert "termvis mute off" in termvis("status").stderr


def test_setup_that_is_broken_off_saves_nothing(termvis):
    assert (termvis("setup", input="en\n").returncode, Path(user_file()).exists()) == (1, False)


def test_a_provider_is_consent_and_does_not_inherit_anothers_address(termvis):
    termvis("setup", "--yes", "--provider", "openai", "--api-base", "http://127.0.0.1:1/v1", "--api-key-env", "MINE")
    assert from_json(load("/").values).security.network
    termvis("settings", "--provider", "anthropic")
    assert load("/").values["cognition"]["llm"] == {"provider": "anthropic"}
    termvis("settings", "--provider", "none")
    assert not from_json(load("/").values).security.network


@pytest.mark.parametrize(
    "arguments",
    [
        ["settings", "--api-key-env", "sk-proj-0123456789abcdefgh"],
        ["settings", "--api-base", "example.com"],
        ["settings", "--set", "life.nope=1"],
        ["setup", "--language", "fr"],
        ["tmux", "--avatar-align", "up", "--", "true"],
        ["tmux", "--host", "nobody", "--", "true"],
        ["life", "--state", "dancing"],
        ["nonsense"],
    ],
    ids=" ".join,
)
def test_a_mistake_is_one_line(termvis, arguments):
    done = termvis(*arguments)
    assert (done.returncode > 0, done.stderr.count("\n"), "0123456789" in done.stderr) == (True, 1, False)


def test_shell_completion(termvis):
    done = termvis(_TERMVIS_COMPLETE="bash_complete", COMP_WORDS="termvis tmux --host co", COMP_CWORD="3")
    assert done.stdout.split() == ["plain,codex", "plain,copilot"]


def test_doctor_gives_a_fix_for_each_problem(termvis):
    assert termvis("doctor").returncode == 0
    write_user('{"nope": 1, "security": {"network": true}, "cognition": {"llm": {"provider": "deepseek"}}}')
    assert [termvis("doctor", *strict).returncode for strict in ([], ["--strict"])] == [0, 1]
    report = json.loads(termvis("doctor", "--json", PATH="/nowhere", LC_ALL="C", TERM="vt100").stdout)
    problems = {check["name"]: check["fix"] for check in report["checks"] if check["status"] in ("warn", "fail")}
    assert {"tmux", "colour", "locale", "config", "provider"} <= problems.keys()
    assert (report["ok"], all(problems.values()), "DEEPSEEK_API_KEY" in problems["provider"]) == (False, True, True)


def test_life_with_no_host_prints_one_frame_or_says_so(termvis):
    assert "Soul Says" in termvis("life").stdout
    assert termvis("life", "--reader").stdout == "No host is being watched.\n"
