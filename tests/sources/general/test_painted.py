"""The general reader on screens that we paint, in styles that no recorded host has."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.test_observer import DIALOG, RULE, SPINNING, Scene, claude

HIDE = "\x1b[?25l"


def styled(code, text):
    return f"\x1b[{code}m{text}\x1b[0m"


def agent(above="", draft="", footer="model"):
    return f"{HIDE}{above}\n\n{RULE}\n> {draft}\n{RULE}\n{styled(2, footer)}"


def at_work(host="generic", around=agent):
    scene = Scene(host, around())
    for glyph in "◰◳◲◱◰":
        scene.paint(around(f"{glyph} Pondering (3s)"), wait=0.2)
    assert scene.state == "working"
    return scene


APPROVALS = [
    f"┏━ Run this? ━┓\n┃ {styled(7, '▸ Allow')}\n┃   Always allow\n┃   Reject\n┗━ ↑↓ choose · enter confirm ━┛",
    f"Run this command?\n {styled(36, '→ Run (once) (y)')}\n   Add it to the list (tab)\n   Skip (esc or n)",
    f"{HIDE}Permission required\n\n  {styled(44, ' Allow ')}   Allow for session   Deny",
    f"{HIDE}Permission required\n\n  Allow   {styled(44, 'Allow for session')}   Deny",
    f"{HIDE}Apply this edit?\n\n  {styled(32, '[A] Approve')}  {styled(31, '[D] Deny')}",
    f"{HIDE}Go on?\n  {styled(32, '● Yes')} / ○ No",
    f"{HIDE}Go on?\n  {styled(7, '[ Yes ]')} [ No ]",
    f"{HIDE}是否执行?\n{styled(36, '❯ 允许')}\n  拒绝",
    f"{HIDE}Edit a.py?\n  Yes\n  Yes, always\n{styled(36, '> No')}",
    f"{HIDE}Edit a.py?\n\n{styled(36, '> Approve')}\n    this once\n  Reject\n    and say why",
    f"{HIDE}Edit a.py?\n│ {styled(36, '> Approve')}\n│\n│   Reject\n",
    f"{HIDE}Run it?\n❯ 1. Yes\n  2. No\n\nenter to confirm",
    agent(f"Run it?\n{styled(36, '❯ 1. Yes')}\n  2. No"),
    agent(f"Run it?\n{styled(36, '❯ 1. Yes')}\n  2. No").removeprefix(HIDE),
    "\x1b[?25hRun it?\n1) Yes\n2) No\nYour choice: ",
    "\x1b[?25hAllow this action? [y/n/t]:\n\n> ",
    "\x1b[?25h  Run this code? (y/n)\n\n  ",
    f"{HIDE}│ Run make? (y/n) │\n╰─────╯",
    f"{HIDE}make deploy\n\ny approve · n deny",
]


@pytest.mark.parametrize("dialog", APPROVALS)
def test_approvals(dialog):
    assert at_work().paint("\x1b[?25h" + dialog, wait=0.2).state == "approval"


@pytest.mark.parametrize("dialog", APPROVALS[:-1])
def test_a_redesigned_dialog_is_found_behind_a_profile(dialog):
    assert Scene("claude", SPINNING).paint(dialog, wait=0.2).state == "approval"


@pytest.mark.parametrize(
    "dialog",
    [
        f"Which database?\n{styled(36, '❯ 1. SQLite')}\n  2. Postgres",
        f"Which database?\n{styled(7, 'SQLite')}\n Postgres\n\n↑↓ move".replace("\n\x1b", "\n \x1b"),
        f"Which database?\n{styled(36, '◉ SQLite')}\n○ Postgres\n○ Other",
        f"Add tests too?\n{styled(36, '❯ 1. Yes')}\n  2. No\n  3. Type your own answer",
    ],
)
def test_questions(dialog):
    scene = at_work().paint(HIDE + dialog, wait=0.2)
    assert (scene.state, scene.stream.observer.context.detail) == ("question", dialog.partition("\n")[0])


@pytest.mark.parametrize(
    "words",
    [
        "Run it?\n❯ 1. Yes\n  2. No\n\nenter to confirm",
        f"Run it?\n1. {styled(1, 'Yes')} (recommended)\n2. No",
        f"{styled(32, '●')} 1. Yes\n  2. No",
        f"{styled(100, '> yes')}\n\n● No, that is all",
        f"{styled(32, '+ Allow from all')}\n{styled(31, '- Deny from all')}",
        f"{styled(36, 'Working… (esc to interrupt)')}\n\nThat is what it says.",
    ],
)
def test_words_in_a_reply_are_no_state(words):
    assert set(Scene("generic", agent()).paint(agent(words), wait=5).states) == {"idle"}


def test_a_dialog_that_its_program_has_left_behind_is_over():
    scene = at_work().paint(APPROVALS[1])
    assert scene.write("\x1b[?25h\ndev@box:~$ ").state == "idle"


@pytest.mark.parametrize(
    "frames",
    [
        [f"12:00:0{second}" for second in range(8)],
        ["● ready", "  ready"] * 4,
        ["⣠⣤⣄\n⠻⠿⠟", "⣴⣶⣦\n⠙⠛⠋"] * 4,
        ["Tip: try this", "Tip: or else that"] * 4,
    ],
    ids=["clock", "blink", "mascot", "tips"],
)
def test_motion_that_is_no_work(frames):
    scene = Scene("generic", agent())
    for frame in frames:
        scene.paint(agent(frame), wait=0.5)
    assert set(scene.states) == {"idle"}


@pytest.mark.parametrize(
    "frames",
    [
        ["| Thinking", "/ Thinking", "- Thinking", "\\ Thinking"],
        ["Thinking.", "Thinking..", "Thinking...", "Thinking."],
        ["Thinking", "Thinking.", "Thinking..", "Thinking..."],
        ["[=   ] Thinking", "[ =  ] Thinking", "[  = ] Thinking", "[   =] Thinking"],
        ["▰▱▱▱", "▰▰▱▱", "▰▰▰▱", "▰▰▰▰"],
        [styled(1, "Thinking…"[:end]) + "Thinking…"[end:] for end in (2, 4, 6, 8)],
    ],
)
def test_spinners(frames):
    scene = Scene("generic", agent())
    for frame in frames * 4:
        scene.paint(agent(frame), wait=0.13)
    assert scene.states == ["idle", "working"]
    assert scene.paint(agent("Done"), wait=1.2).kinds() == ["turn.complete"]


@pytest.mark.parametrize("sign", ["🦆 ", "   ", " "], ids=["emoji", "blank", "dropped"])
def test_a_turn_lasts_until_a_prompt_with_a_placeholder_is_back(sign):
    prompt = f"{sign}{styled(2, 'Say something')}\r\x1b[3C"
    scene = Scene("generic", prompt).write("\n")
    for glyph in "⠋⠙⠹⠸":
        scene.write(f"\r{glyph} Pondering", wait=0.2)
    assert scene.write("\r\x1b[K$ make\n", wait=10).state == "working"
    assert scene.write(f"Done\n{prompt}", wait=1).state == "idle"


def test_a_hint_holds_a_silent_turn_unless_it_is_always_there():
    hint = "esc to interrupt"
    assert at_work().paint(agent("$ make", footer=hint), wait=20).state == "working"
    scene = Scene("generic", agent(footer=hint)).wait(5)
    for glyph in "◰◳◲◱◰":
        scene.paint(agent(f"{glyph} Pondering", footer=hint), wait=0.2)
    assert (scene.state, scene.paint(agent("Done", footer=hint), wait=2).state) == ("working", "idle")


@pytest.mark.parametrize(("began", "state"), [(0.1, "working"), (-2.0, "idle")], ids=["runs", "in-the-background"])
def test_a_silent_command_is_work_unless_the_agent_has_written_since(began, state):
    scene = at_work()
    start, general = scene.now + began, scene.stream.observer.screen.general
    general.child_age = lambda: general.memory.screen and scene.stream._now - start
    assert scene.paint(agent("I will now build all of it: make"), wait=10).state == state
    general.child_age = lambda: None
    assert scene.wait(2).state == "idle"


def test_a_profile_that_keeps_missing_the_work_looks_stale():
    scene = Scene("claude", claude())
    looks_stale = []
    for _ in range(3):
        for glyph in "◰◳◲◱" * 3:
            scene.paint(claude(f"{glyph} Pondering (3s)"), wait=0.2)
        looks_stale.append(scene.paint(claude("Done"), wait=2).stream.observer.screen.looks_stale)
    assert (looks_stale, scene.kinds()) == ([False, False, True], ["turn.complete"] * 3)


def test_a_dialog_is_not_held_across_a_screen_that_no_rule_knows():
    scene = Scene("claude", SPINNING).paint(DIALOG)
    assert scene.paint("", wait=0.3).paint(DIALOG).kinds() == ["approval.pending"]
    assert scene.paint("something quite new", wait=20).state == "working"


def test_a_dialog_that_comes_while_a_slash_command_is_typed_is_no_picker():
    scene = Scene("claude", claude("✢ Musing…", draft="/mod"))
    assert scene.paint(DIALOG.replace("❯ 1. Yes", styled(36, "❯ 1. Yes"))).state == "approval"


def gemini(above):
    return f"{above}\n{RULE}\n Shift+Tab\n{'▄' * 40}\n > \n{'▀' * 40}\n {styled(36, 'workspace')}"


@pytest.mark.parametrize(
    ("last_row", "state"), [("Overwrite? [y/N]", "approval"), ("Password:", "question"), ("Compiling", "working")]
)
def test_a_command_that_asks_in_geminis_shell(last_row, state):
    shell = f"╭{RULE}╮\n│ ⊶  Shell sh a.sh │\n│ {last_row}   │\n╰{RULE}╯\n\n ! Shell awaiting input (Tab to focus)"
    scene = Scene("gemini", gemini(shell))
    assert scene.state == state
    assert scene.stream.observer.context.detail == last_row or state == "working"


def codex(row):
    return f"› go\n\n{row}\n\n• Working (4s • esc to interrupt)\n\n{RULE}\n› \n{RULE}\n  {styled(36, 'model')}"


def gemini_at_work(row):
    return gemini(f"{row}\n\n ⠸ Thinking... (esc to cancel, 1s)")


def claude_at_work(row):
    return claude(f"● Reading\n{row}\n\n✢ Musing…", footer=styled(36, "  ⏸ manual mode on"))


@pytest.mark.parametrize(
    ("host", "around", "mark", "rest", "kind"),
    [
        ("codex", codex, "    ▸", " Ran make (exit 2)", "tool.failure"),
        ("gemini", gemini_at_work, "  x", "  ReadFile a.py", "tool.failure"),
        ("gemini", gemini_at_work, "  ✓", "  WriteFile a.py → Accepted\n\n    1 one", "file.edit"),
        ("claude", claude_at_work, "  ⎿", "  $ make", "tool.start"),
        ("claude", claude_at_work, "  ⎿", "  Interrupted · What should Claude do instead?", "user.interrupt"),
    ],
)
def test_a_row_that_is_quoted_to_the_letter_is_told_from_a_real_one_by_its_style(host, around, mark, rest, kind):
    assert Scene(host, around("")).paint(around(mark + rest), wait=3).kinds() == []
    assert Scene(host, around("")).paint(around(styled(90, mark) + rest), wait=3).kinds() == [kind]


pieces = [
    "❯ ",
    "1. ",
    "2. ",
    "Yes",
    "No",
    "  ",
    "│",
    "\n",
    "?",
    "⠋",
    "日本",
    "e\u0301",
    "esc to cancel",
    "/model",
    RULE,
]
pieces += ["Working…", "↑↓", "[y]", "\x1b[7m", "\x1b[0m", HIDE, "\x1b[3;5H"]


@given(st.lists(st.lists(st.sampled_from(pieces), max_size=30), max_size=4))
def test_no_screen_breaks_it_or_keeps_it_looking(screens):
    scene = Scene("generic", cols=20, rows=6)
    for parts in screens:
        scene.paint("".join(parts), wait=0.2)
    assert scene.wait(40).stream.observer.due == float("inf")
