"""Which host a screen shows, with no process to go by."""

import pytest

from termvis.emulator.terminal import Emulator
from termvis.hosts.profile import Profiles
from termvis.sources.screen.inner_window import inner_window
from termvis.sources.screen.recognition import COVERED_S, ShownHost, identify, may_have_past
from tests.recorded import Recording

PROFILES = Profiles({})
HOSTS = ("claude", "codex", "copilot", "gemini", "opencode")
RULE, ALTERNATE = "─" * 60, "\x1b[?1049h"
BOX = f"{RULE}\n❯ \n{RULE}\n  ⏸ manual mode on · ? for shortcuts"
IDLE = f"{BOX}\x1b[2A\x1b[3G"
PROMPT = "dev@box:~/shop$ "


def drawn(text, cols=100, rows=30):
    emulator = Emulator(cols, rows)
    emulator.feed(text.replace("\n", "\r\n").encode())
    return emulator.screen(0)


def labelled_screens(name):
    recording = Recording(name)
    emulator = Emulator(recording.cast.cols, recording.cast.rows)
    for at, code, data in recording.events:
        if code == "o":
            emulator.feed(data.encode(), at)
        elif code == "m" and data in ("state:idle", "state:working", "state:approval", "state:question"):
            yield at, emulator.screen(0)


def name_of(screen):
    found = identify(inner_window(screen).screen, PROFILES)
    return found and found.name


def follow(*steps, named=""):
    shown = ShownHost(PROFILES, named)
    for at, text in steps:
        shown.see(inner_window(drawn(text)), at, takes_unknown=True)
    return shown


@pytest.mark.parametrize("scenario", ["tests-64x24", "question-100x30"])
@pytest.mark.parametrize("host", HOSTS)
def test_a_host_is_named_at_any_moment_and_keeps_its_name_without_a_title(host, scenario):
    shown = ShownHost(PROFILES)
    for at, screen in labelled_screens(f"{host}/{scenario}"):
        shown.see(inner_window(screen._replace(title="")), at, takes_unknown=True)
        assert (name_of(screen), shown.name, inner_window(screen).number) == (host, host, None), f"at {at} s"


@pytest.mark.parametrize("host", HOSTS)
def test_a_printed_screen_under_its_stale_title_is_no_host(host):
    for _, screen in labelled_screens(f"{host}/tests-64x24"):
        text = f"\x1b]2;{screen.title}\a" + "\n".join(screen.lines).rstrip()
        pager, editor = f"{ALTERNATE}{text}\n(END)", f"{ALTERNATE}{text}\n~\n~\x1b[5;3H"
        for printed in (f"{text}\n", f"{text}\n{PROMPT}", f"{text}\n{PROMPT}ls", f"{text}\n❯ ", pager, editor):
            assert name_of(drawn(printed)) is None, printed


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Run it?\n\n\x1b[7m❯ Allow once\x1b[0m\n  Always allow\n  Reject\n\n↑↓ enter to select\x1b[?25l", "generic"),
        ("Run it? [y]es, [n]o, don't ask again: ", "generic"),
        ("Do you want to continue? [Y/n] ", None),
        ("[sudo] password for dev: ", None),
        (f"the guide says to always allow it\n{PROMPT}", None),
        (f"\x1b]2;✳ Shop work\a{ALTERNATE}\x1b[?25l  PID USER\n    1 root", None),
    ],
)
def test_what_counts_as_an_agent_with_no_profile(text, name):
    assert name_of(drawn(text)) == name


@pytest.mark.parametrize(
    ("after", "seconds", "name", "may_live_on"),
    [
        (f"{BOX}\n{PROMPT}", 0.5, "claude", False),
        (f"{BOX}\n{PROMPT}", 1.0, "", False),
        (f"{BOX}\nbash-5.2# ", 1.0, "", False),
        (f"{BOX}\n~/shop2$ ", 1.0, "", False),
        (f"{IDLE}Killed\n{PROMPT}", 1.0, "", False),
        (f"{BOX}\n[1]+  Stopped   claude\n{PROMPT}", 1.0, "", True),
        (f"{ALTERNATE}a prompt in an editor\n~\n~\x1b[H", 10.0, "claude", False),
        (f"{ALTERNATE}a prompt in an editor\n~\n~\x1b[H", COVERED_S, "", True),
    ],
)
def test_when_a_host_has_gone(after, seconds, name, may_live_on):
    shown = follow((0, IDLE), (1, after), (1 + seconds, after))
    assert (shown.name, shown.may_live_on) == (name, may_live_on)


def test_a_named_host_holds_until_it_has_been_and_gone_and_then_comes_back():
    unsigned = IDLE.replace("⏸ manual mode on", "")
    steps = [(0, PROMPT), (5, PROMPT), (6, unsigned), (7, PROMPT), (9, PROMPT), (10, unsigned)]
    assert [follow(*steps[:count], named="claude").name for count in (2, 5, 6)] == ["claude", "", "claude"]


@pytest.mark.parametrize("at_top", [False, True])
@pytest.mark.parametrize(
    "status",
    [
        '\x1b[42m[work] 0:claude* 1:bash-      "✳ Shop work" 12:00 02-Jan-27',
        "\x1b[48;5;236m work  1 claude  2 bash                   box ♥ 12:00",
        "0*$ claude  1-$ bash",
    ],
)
def test_an_inner_status_line_is_left_out(status, at_top):
    text = f"{ALTERNATE}\x1b[{1 if at_top else 30}H{status}\x1b[0m\x1b[{1 + at_top}H{IDLE}"
    inner, bare = inner_window(drawn(text)).screen, drawn(IDLE)
    assert (inner.lines, inner.cursor_y) == (bare.lines, bare.cursor_y)
    assert inner.title == ("✳ Shop work" if '"' in status else "")


@pytest.mark.parametrize("left", [0, 65])
def test_of_inner_panes_side_by_side_the_active_one_is_read(left):
    border = "".join(f"\x1b[{row};65H│" for row in range(1, 30))
    rows = "".join(f"\x1b[{row};{left + 1}H{line}" for row, line in enumerate(BOX.split("\n"), 1))
    other = f"\x1b[2;{66 - left}H$ echo 你好"
    screen = drawn(f"{ALTERNATE}\x1b[30H[work] 0:claude*{border}{other}{rows}\x1b[2;{left + 3}H", cols=129)
    inner, alone = inner_window(screen).screen, drawn(IDLE, cols=64)
    assert (inner.lines, inner.cols, inner.cursor_x) == (alone.lines, 64, alone.cursor_x)
    assert name_of(screen) == "claude"


@pytest.mark.parametrize(("host_row", "shell_row"), [(1, 20), (16, 3)], ids=["above", "below"])
def test_of_stacked_inner_panes_too(host_row, shell_row):
    border = f"\x1b[15H\x1b[32m{'─' * 30}\x1b[0m{'─' * 30}"
    shell = f"\x1b[{shell_row}H$ ls\nREADME.md\n$ "
    screen = drawn(f"{ALTERNATE}\x1b[30H[work] 0:claude*{border}{shell}\x1b[{host_row}H{IDLE}", cols=60)
    inner, alone = inner_window(screen).screen, drawn(IDLE, cols=60)
    assert (inner.lines, inner.cursor_y, name_of(screen)) == (alone.lines, alone.cursor_y, "claude")


def test_another_inner_window_is_another_session_though_it_shows_the_same_host():
    first, second = (f"{ALTERNATE}\x1b[30H[work] {windows}\x1b[H{IDLE}" for windows in ("0:a* 1:b", "0:a- 1:b*"))
    shown = follow((0, first), (1, second))
    assert (follow((0, first), (1, first)).name, shown.name, shown.may_live_on) == ("claude", "", True)


def test_a_host_that_is_first_seen_with_a_full_screen_may_have_a_past():
    reply = "  and so on\n" * 25
    assert [may_have_past(drawn(text), PROFILES["claude"]) for text in (IDLE, reply + IDLE)] == [False, True]
