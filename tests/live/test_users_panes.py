"""The rail gives way, and never a pane of the user's."""

import itertools

import pytest

from termvis.config import remembered
from termvis.config.rail_size import Placement
from termvis.panes.rail import layout, swaps
from termvis.panes.survey import Survey
from tests.live.test_all_day import IDLE, dialog, show, status
from tests.live.test_good_guest import with_rail
from tests.live.test_rail_placement import arranged, width
from tests.tmux_server import holds, until


def split(tmux, *how):
    return tmux("split-window", "-d", "-P", "-F", "#{pane_id}", *how)


def places(tmux):
    """The user's panes in tmux's order, each with the room that it and its rail have."""
    survey = Survey.take(tmux.handle)
    found = []
    for pane in (pane for pane in survey.panes.values() if not pane.rail_of):
        boxes = [one.box for one in (pane, survey.rails.get(pane.id, pane))]
        cols = max(box.left + box.width for box in boxes) - min(box.left for box in boxes)
        rows = max(box.top + box.height for box in boxes) - min(box.top for box in boxes)
        found.append((pane.id, (cols, rows)))
    return found


@pytest.mark.parametrize(
    ("before", "now", "wanted"),
    [
        ("AaS", "aSA", "SaA"),
        ("AaS", "SAa", "SaA"),
        ("SAa", "aSA", "ASa"),
        ("AaBbS", "aBbSA", "BaSbA"),
        ("AaBb", "bAaB", "BaAb"),
        ("AaST", "STAa", "TaAS"),
        ("AaS", "ASa", "SaA"),
        ("Aa", "aA", "Aa"),
    ],
)
def test_a_swap_means_what_it_would_with_no_rails(before, now, wanted):
    assert "".join(swaps.intended(list(before), list(now), {"a": "A", "b": "B"})) == wanted


def test_any_shuffle_gives_the_rails_their_cells_back_and_loses_no_pane():
    for now in itertools.permutations("AaSbB"):
        wanted = swaps.intended(list("AaSbB"), list(now), {"a": "A", "b": "B"})
        assert (wanted[1::2], sorted(wanted)) == (["a", "b"], sorted(now))


@pytest.mark.parametrize(("side", "way"), [("right", "-U"), ("right", "-D"), ("left", "-U")])
def test_rotating_turns_the_users_panes_among_their_own_places(tmux, side, way):
    tmux("resize-window", "-x", 240, "-y", 60, ";", "set", "-g", "@termvis-side", side)
    lower = split(tmux, "-v", "-t", "%0")
    split(tmux, "-h", "-l", 80, "-t", lower)
    order, rooms = map(list, zip(*places(tmux), strict=True))
    for pane in ("%0", lower):
        show(tmux.puppet("termvis", "tmux", "--", name="claude", pane=pane), IDLE, "idle")
    for _ in order:
        status(tmux)
        tmux("rotate-window", way, "-t", "%0")
        order = order[1:] + order[:1] if way == "-U" else order[-1:] + order[:-1]
        until(lambda: len(tmux.rails()) == 2 and places(tmux) == list(zip(order, rooms, strict=True)))  # noqa: B023
        assert tmux.format("main", "#{pane_id}") in order
    assert not remembered.recall()


def test_a_shell_swaps_its_way_past_a_rail(tmux):
    shell = split(tmux, "-v", "-t", "%0")
    with_rail(tmux)
    tmux("select-pane", "-t", shell, ";", "swap-pane", "-U", "-t", shell)
    until(lambda: tmux.rails() and places(tmux) == [(shell, (160, 20)), ("%0", (160, 19))])
    assert tmux.format("main", "#{pane_id}") == shell


@pytest.mark.parametrize("how", ["-h", "-h -l 25", "-hb", "-v"])
def test_in_a_narrowing_window_the_rail_takes_nothing_from_a_neighbour(tmux, how):
    with_rail(tmux)
    shell = split(tmux, *how.split(), "-t", "%0")
    status(tmux)
    left_by_tmux = int(tmux("resize-window", "-x", 85, ";", "display", "-p", "-t", shell, "#{pane_width}"))
    until(lambda: (found := arranged(tmux, "%0")) and found[0] == "below")
    assert int(tmux.format(shell, "#{pane_width}")) >= left_by_tmux


@pytest.mark.parametrize(("cols", "rows", "host"), [(75, 12, "60x12"), (80, 13, "80x10")], ids=["column", "strip"])
def test_with_no_room_for_both_it_is_the_rail_that_shrinks(tmux, cols, rows, host):
    tmux("resize-window", "-x", 160 if cols == 75 else 80)
    with_rail(tmux)
    size = "#{pane_width}x#{pane_height}"
    whole = tmux.format("%0", size)
    tmux("resize-window", "-x", cols, "-y", rows)
    until(lambda: status(tmux) and tmux.format("%0", size) == host)
    status(tmux)
    tmux("resize-window", "-x", 160 if cols == 75 else 80, "-y", 40)
    until(lambda: tmux.format("%0", size) == whole)
    assert not remembered.recall()


@pytest.mark.parametrize("blip", ["resize-window -x 100 ; resize-window -x 200", "split-window -fh ; kill-pane"])
def test_what_is_undone_at_once_is_no_drag(tmux, blip):
    tmux("resize-window", "-x", 200)
    with_rail(tmux)
    assert tmux(*blip.split(), ";", "display", "-p", "-t", tmux.rail(), "#{pane_width}") != "44"
    until(lambda: width(tmux) == 44)
    assert not remembered.recall()


@pytest.mark.parametrize("leaving", ["select-pane -t %0", "kill-pane"])
def test_a_focused_rail_leaves_the_window_its_name(tmux, leaving):
    tmux.attach()
    tmux("set", "-g", "automatic-rename-format", "#{?#{==:#{pane_id},%0},host,other}")
    layout.toggle(tmux.handle, "%0", lambda _: Placement())  # no sidecar is up yet
    until(lambda: tmux.type("%0", "") or tmux.format("%0", "#W") == "host")
    before = tmux("show-options", "-w", "-t", "%0")
    tmux("select-pane", "-t", tmux.rail())
    holds(lambda: tmux.format("%0", "#W") == "host", 1.2)
    tmux(*leaving.split())
    until(lambda: tmux("show-options", "-w", "-t", "%0") == before)


@pytest.mark.parametrize("how", ["key", "list", "command"])
def test_with_grouped_sessions_a_jump_moves_only_the_client_that_asked(tmux, how):
    tmux.termvis("plugin", "load")
    host, elsewhere = tmux.puppet(name="claude", pane=tmux.window()), tmux.window()
    show(host, dialog(), "approval")
    tmux("new-session", "-d", "-t", "main", "-s", "twin")
    tmux("select-window", "-t", f"twin:{tmux.format(elsewhere, '#{window_id}')}")
    mine, _the_latest = tmux.attach(), tmux.attach(session="twin")
    if how == "command":
        tmux.termvis("jump", pane="%0")
    else:
        mine.type("\x02A" if how == "key" else "\x02G")
    if how == "list":
        until(lambda: mine.shows("NEEDS YOU"))
        mine.type("\r")
    expected = [f"main {host.pane}", f"twin {elsewhere}"]
    until(lambda: tmux("list-clients", "-F", "#{session_name} #{pane_id}").splitlines() == expected)
