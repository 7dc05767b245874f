import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termvis.adapters.hosts import ADAPTERS
from termvis.adapters.receipt import Patch
from termvis.config import jsonc
from termvis.errors import TermvisError

CONFIG, HOOKS = ADAPTERS["codex"](["/new/termvis"]).parts
SERVERS = ADAPTERS["copilot"](["/new/termvis"]).parts[0]
OLD = "/old/termvis hook codex >/dev/null 2>&1 || true"

TOML_LINES = [
    "",
    "# [mcp_servers.termvis] 'a",
    "n = nan",
    'model = "a # [" # "',
    's = """\n[mcp_servers.termvis]\n\\""" """"',
    "t = '''\n# ''x'''''",
    'list = [\n  ["mcp_servers"], # ]\n]',
    '"a=b".c = 1',
    'mcp_servers.a.command = "a"',
    'mcp_servers . "termvis".command = "old"',
    "mcp_servers = {}",
    'mcp_servers = { a = { command = "a" } } # inline',
    'mcp_servers = {termvis = {command = "old"}, b.command = "b"}',
    'mcp_servers = {termvis.command = "old", termvis.args = []}',
    "[mcp_servers]",
    'termvis = { command = "old" }',
    "  [ mcp_servers.b ] # b",
    "[mcp_servers.termvis]",
    "[mcp_servers.'termvis'.tools.x]",
    "[[hooks.Stop]]",
]
keys = st.sampled_from(["hooks", "Interrupt", "PreToolUse", "command", "mcpServers", "termvis", "env", "a"])
values = st.recursive(
    st.sampled_from([None, 1, "x", OLD, [{"hooks": [{"command": OLD}]}], [{"hooks": [{"command": OLD}, {}] * 2}]]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


@st.composite
def saved(draw, lines):
    text = draw(st.sampled_from(["", "\ufeff"])) + "\n".join(draw(lines)) + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@st.composite
def json_lines(draw):
    document = draw(
        st.fixed_dictionaries({}, optional=dict.fromkeys(["hooks", "mcpServers"], st.dictionaries(keys, values)))
    )
    lines = json.dumps(document, indent=draw(st.sampled_from([None, 2, "\t"]))).split("\n")
    return [line + draw(st.sampled_from(["", "", "", ' // "}'])) for line in lines]


def round_trip(part, text):
    added = part.added(text)
    assert ("/new/termvis" in added, part.added(added)) == (True, added)
    assert added.startswith("\ufeff") == text.startswith("\ufeff")
    stripped = part.removed(added, part.missing(text))
    assert "/new/termvis" not in stripped
    assert Patch.between(stripped, text).applied(stripped) == text
    return added, stripped


@settings(max_examples=600)
@given(saved(st.lists(st.sampled_from(TOML_LINES), max_size=6, unique=True)))
def test_any_valid_toml_is_edited_and_keeps_the_rest(text):
    def others(text):
        data = tomllib.loads(text.removeprefix("\ufeff"), parse_float=str)
        return data | {"mcp_servers": {k: v for k, v in data.get("mcp_servers", {}).items() if k != "termvis"}}

    try:
        before = others(text)
    except tomllib.TOMLDecodeError:
        with pytest.raises(TermvisError, match="not valid TOML"):
            CONFIG.added(text)
        return
    for edited in round_trip(CONFIG, text):
        assert others(edited) == before
        assert edited.count("# [mcp_servers") == text.count("# [mcp_servers")
        assert edited.count("\r\n") in (0, edited.count("\n"))


@settings(max_examples=300)
@given(saved(json_lines()), st.sampled_from([HOOKS, SERVERS]))
def test_json_of_any_shape_is_edited_or_its_wrong_part_is_named(text, part):
    try:
        added, stripped = round_trip(part, text)
    except TermvisError as error:
        assert "should be an" in str(error)
        return
    if "termvis" not in text:
        assert jsonc.parse(stripped, "it") == jsonc.parse(text, "it")
        assert added.count("//") == stripped.count("//") == text.count("//")


@settings(max_examples=600)
@given(st.sampled_from([CONFIG, HOOKS, SERVERS]), st.data())
def test_damaged_files_are_edited_or_refused(part, data):
    text = part.added("").replace("/new/", "/old/")
    for _ in range(data.draw(st.integers(1, 3))):
        at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 8))
        text = text[:at] + data.draw(st.text("{}[]\"',:=./*#\\\r\n a\ufeff\0", max_size=3)) + text[at + length :]
    try:
        round_trip(part, text)
    except TermvisError as error:
        assert "\n" not in str(error)
