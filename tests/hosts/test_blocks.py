"""The shapes that rules can speak of, on screens of a host that does not exist."""

from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.data.screen import Screen
from termvis.hosts import profile
from termvis.hosts.profile import Detail, DialogShape, EntryRule, Rule, TranscriptShape
from termvis.soul_bios.context import State
from termvis.sources.screen import matcher
from termvis.sources.screen.regions import split
from termvis.sources.screen.transcript import entries

HOST = replace(profile.built_in("generic"), input_boxes=(r"input:(?P<draft>.*)\n",))
RULE = "─" * 12
BOX = "said\n╭────────────╮\n│ Run it?    │\n│            │\n│ > 1. Yes   │\n│   2. No    │\n╰────────────╯"


def regions(text, host=HOST):
    return split(Screen(tuple(text.split("\n")), 80), "", host)


@pytest.mark.parametrize(
    ("screen", "region", "expected"),
    [
        ("a\n  b\nc\n\n  d\ninput:", "last_block", "c\n\n  d\n"),
        ("a\n  b\nc\n\n  d\ninput:", "last_head", "c\n"),
        ("  b\n  c\ninput:", "last_block", "  b\n  c\n"),
        ("  b\n  c\ninput:", "last_head", None),
        ("a\n  b", "last_head", None),
        (f"a\n{RULE}\n b\n╌╌╌\n{RULE}\n c", "section", f"{RULE}\n b\n╌╌╌\n{RULE}\n c\n"),
        (f"{RULE}\n b\nc", "section", None),
        (" b\n c", "section", " b\n c\n"),
        (BOX, "box", " Run it?\n\n > 1. Yes\n   2. No\n"),
        (BOX, "choices", "1. Yes\n2. No\n"),
        (BOX, "selected", "1. Yes\n"),
        (BOX, "before_choices", " Run it?\n"),
        (BOX + "\na\nb\nc\nd", "box", None),
        (BOX + "\ninput:", "choices", None),
        ("  ┃ a\n\n  ┃ b\n  ┃\n  ┃ c ┃", "panel", " b\n\n c ┃\n"),
        ("  ┃ a\nb", "panel", None),
        ("Plan\n  1. old\nPick\n  1. a\n     more\n> 2. b\n\n  hint", "choices", "1. a\n2. b\n"),
        ("Plan\n  1. old\nPick\n  1. a\n     more\n> 2. b\n\n  hint", "before_choices", "Pick\n"),
        ("  1. a\n> 2. b\nlater", "choices", None),
        ("Pick\n   Tea\n > Coffee", "selected", "Coffee\n"),
    ],
)
def test_shapes(screen, region, expected):
    assert regions(screen).text(region) == expected


def test_a_host_with_no_input_box_has_every_shape():
    found = regions("Pick\n > 1. a", replace(HOST, input_boxes=()))
    assert (found.text("last_head"), found.text("selected")) == ("Pick\n", "1. a\n")


def test_a_rule_on_a_shape_shows_whole_rows_and_leaves_the_transcript_above_it():
    host = replace(HOST, rules=(Rule("asks", "approval", match={"box": "Run"}),))
    reading = matcher.read(host, regions(BOX), matcher.Circumstances(State.WORKING, 0, shell_job=False))
    assert reading.matched == {"box": " Run it?\n"}
    assert matcher.above_dialog(regions(BOX), reading) == "said\n╭────────────╮\n"


def test_only_command_and_text_leave_the_details():
    host = replace(HOST, details=(Detail("asks", {"box": r"(?P<kind>Run) (?P<command>\w+)"}),))
    assert matcher.details(host, regions(BOX)) == {"command": "it"}


@pytest.mark.parametrize(
    ("transcript", "conditions", "expected"),
    [
        ("$ a\n  1\n\n  2\n$ b\nsaid\n  3\n", {}, [(0, "a", "1\n\n2"), (4, "b", "")]),
        (" $ a\n   1\n said\n", {}, [(0, "a", "1")]),
        ("│ $ a │\n│ 1   │\n│ $ b │\n│ │ 2 │\n╰─────╯\n", {}, [(0, "a", "1"), (2, "b", "│ 2")]),
        ("$ a\n  ok\n$ b\n  not ok\n", {"body": "  ok"}, [(0, "a", "")]),
        ("$ a\n  1\ndone\n$ b\n  2\n", {"below": "done"}, [(0, "a", "1")]),
        ("said\n ┃\n ┃\n ┃ a\n", {"head": r"^said\n ┃$", "body": r"\n (?P<command>.*)"}, [(3, "a", "")]),
    ],
)
def test_entries_by_head_and_body(transcript, conditions, expected):
    usual = {"head": r"^[│ ]*\$ (?P<command>\w+)", "body": r"(?P<output>(?s:.*))"}
    host = replace(HOST, entries=(EntryRule("ran", "tool", **usual | conditions),))
    found = entries(host, transcript, 80, State.WORKING, idle=False)
    assert [(entry.row, entry.command, entry.output) for entry in found] == expected


@given(st.lists(st.sampled_from([RULE, "╌╌", "│", " ┃", "╰──╯", " > ", "1. a", "2. b", " ", "x", "\n", "\n"])))
def test_any_screen_has_shapes_that_lie_within_it(pieces):
    host = replace(HOST, input_boxes=(), entries=(EntryRule("any", "tool", head="^", body="(?P<text>.*)"),))
    found = regions("".join(pieces), host)
    height = found["screen"].count("\n")
    for shape in filter(None, map(found.shape, get_args(TranscriptShape) + get_args(DialogShape))):
        assert 0 <= shape.start <= height - len(shape.rows)
    assert all(entry.row <= height for entry in entries(host, found["screen"], 80, State.IDLE, idle=True))
