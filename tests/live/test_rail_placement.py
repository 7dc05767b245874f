"""A rail stays beside its host, at its size, whatever happens to the window."""

import pytest

from termvis.config import remembered
from termvis.config.rail_size import Placement
from termvis.panes.rail import geometry, layout
from termvis.panes.survey import Survey
from tests.live.test_all_day import IDLE, dialog, show, status
from tests.live.test_good_guest import with_rail
from tests.tmux_server import holds, until


def width(tmux):
    return int(tmux.format(tmux.rail(), "#{pane_width}"))


def test_zoom_is_left_alone_and_a_toggle_ends_it_to_show_the_rail(tmux):
    host = with_rail(tmux)
    tmux("resize-pane", "-Z", "-t", "%0", ";", "resize-window", "-x", 200)
    show(host, dialog(), "approval")
    holds(lambda: tmux.format("%0", "#{window_zoomed_flag}") == "1", 1.0)
    tmux.termvis("toggle", "-t", "%0")
    assert (tmux.format("%0", "#{window_zoomed_flag}"), len(tmux.rails())) == ("0", 1)
    until(lambda: width(tmux) == 44)


def test_a_small_terminal_that_comes_and_goes_during_a_zoom_is_no_drag(tmux):
    with_rail(tmux)
    tmux("resize-pane", "-Z", "-t", "%0")
    for cols in (50, 160):
        tmux("resize-window", "-x", cols)
        status(tmux)
    tmux("resize-pane", "-Z", "-t", "%0")
    until(lambda: status(tmux) and width(tmux) == 40)
    assert not remembered.recall()


def test_a_host_that_ends_does_not_end_the_zoom_of_another_pane(tmux):
    other = tmux("split-window", "-P", "-F", "#{pane_id}", "-t", "%0")
    host = with_rail(tmux)
    tmux("resize-pane", "-Z", "-t", other)
    host.order("exit", 0)
    until(lambda: not tmux.rails())
    assert tmux.format(other, "#{window_zoomed_flag} #{pane_active}") == "1 1"


def test_a_dragged_width_holds_through_resizes_and_toggles_without_a_loop(tmux):
    tmux.attach()
    host = with_rail(tmux)
    tmux("resize-pane", "-t", tmux.rail(), "-x", 33)
    until(remembered.recall)
    for cols, rows in ((200, 40), (120, 40), (260, 40), (2, 1), (180, 40)):
        tmux("resize-window", "-x", cols, "-y", rows)
        until(lambda: status(tmux) and (cols == 2 or width(tmux) == 33))  # noqa: B023
    until(lambda: host.sizes[-1] == "146x40" and "Soul Says" in tmux.screen(tmux.rail()))
    resizes = len(host.sizes)
    holds(lambda: len(host.sizes) == resizes, 1.0)
    for count, size in enumerate(["180x40", "146x40"], 1):
        tmux.termvis("toggle", "-t", "%0")
        until(lambda: host.sizes[-1] == size)  # noqa: B023
        assert len(host.sizes) == resizes + count


@pytest.mark.parametrize("move", ["break-pane -d -s %0", "join-pane -d -v -s %0 -t {}", "swap-pane -d -s %0 -t {}"])
def test_the_rail_follows_its_host_to_another_window(tmux, move):
    tmux(
        "set", "-g", "base-index", 1, ";", "set", "-g", "pane-base-index", 1, ";", "set", "-g", "renumber-windows", "on"
    )
    elsewhere, host = tmux.window(), with_rail(tmux)
    first_rail = tmux.rail()
    tmux(*move.format(elsewhere).split())
    until(lambda: tmux.rails() not in ([], [first_rail]))
    assert [tmux.format(rail, "#{window_id}") for rail in tmux.rails()] == [tmux.format("%0", "#{window_id}")]
    show(host, dialog(), "approval")


def arranged(tmux, host):
    """Where its rail is, and the host's width."""
    survey = Survey.take(tmux.handle)
    return host in survey.rails and (geometry.side_of(survey.panes[host], survey.rails[host]), survey.panes[host].width)


@pytest.mark.parametrize("one_window", [False, True])
def test_two_hosts_that_are_swapped_take_their_rails_along(tmux, one_window):
    tmux("resize-window", "-x", 301 if one_window else 150)
    other = tmux("split-window", "-h", "-P", "-F", "#{pane_id}", "-t", "%0") if one_window else tmux.window(cols=150)
    for pane in ("%0", other):
        show(tmux.puppet("termvis", "tmux", "--", name="claude", pane=pane), IDLE, "idle")
    for _ in range(2):
        until(lambda: status(tmux) and [arranged(tmux, pane) for pane in ("%0", other)] == [("right", 112)] * 2)
        rails = set(tmux.rails())
        tmux("swap-pane", "-d", "-s", "%0", "-t", other)
        until(lambda: len(set(tmux.rails()) - rails) == 2)  # noqa: B023
    assert [arranged(tmux, pane) for pane in ("%0", other)] == [("right", 112)] * 2


@pytest.mark.parametrize(("border", "side"), [("off", "left"), ("top", "right")])
def test_the_rail_becomes_a_strip_and_a_column_again_as_the_window_changes(tmux, border, side):
    tmux("set", "-g", "pane-border-status", border, ";", "set", "-g", "@termvis-side", side)
    host = with_rail(tmux)
    for cols, expected in ((80, ("below", 80)), (70, ("below", 70)), (150, (side, 112)), (50, ("below", 50))):
        status(tmux)
        tmux("resize-window", "-x", cols)
        until(lambda: status(tmux) and arranged(tmux, "%0") == expected)  # noqa: B023
    show(host, dialog(), "approval")
    assert not remembered.recall()


@pytest.mark.parametrize(
    ("cols", "preset", "main_width"),
    [(160, "even-horizontal", 80), (110, "even-horizontal", 80)]
    + [(cols, "main-vertical", main) for cols, main in ((160, 80), (130, 80), (160, 125), (160, "70%"))],
)
def test_a_preset_layout_is_left_alone_and_is_no_drag(tmux, cols, preset, main_width):
    tmux("resize-window", "-x", cols, ";", "set", "-w", "main-pane-width", main_width)
    with_rail(tmux)
    status(tmux)
    tmux("select-layout", "-t", "%0", preset)
    chosen = width(tmux)
    holds(lambda: status(tmux) and width(tmux) == chosen and not remembered.recall(), 1)


@pytest.mark.parametrize("split", ["-h -t %0", "-v -t %0", "-fh -t %0", "-fhb -t %0", "-fv -t %0"])
def test_a_pane_that_comes_and_goes_leaves_the_host_its_columns(tmux, split):
    with_rail(tmux)
    for _ in range(2):
        pane = tmux("split-window", "-P", "-F", "#{pane_id}", *split.split())
        holds(lambda: status(tmux) and not remembered.recall(), 0.8)
        tmux("kill-pane", "-t", pane)
        until(lambda: status(tmux) and arranged(tmux, "%0") == ("right", 119))


@pytest.mark.parametrize(
    "change",
    [
        "split-window -v -t %0",
        "split-window -h -t %0",
        "set -wq pane-scrollbars on ; set -wq pane-scrollbars-position left",
    ],
)
def test_the_width_holds_beside_a_split_host_and_with_scroll_bars(tmux, change):
    with_rail(tmux)
    tmux(*change.split())
    # A host that was split in two has its 60 columns only in a wider window.
    for cols, expected in ((240, 44), (172, 43) if "-h" in change else (130, 32), (200, 44)):
        status(tmux)
        tmux("resize-window", "-x", cols)
        until(lambda: width(tmux) == expected)  # noqa: B023
    assert not remembered.recall()


def test_a_strip_becomes_a_column_when_its_neighbour_goes_and_keeps_a_dragged_height(tmux):
    other = tmux("split-window", "-d", "-h", "-P", "-F", "#{pane_id}", "-t", "%0")
    with_rail(tmux)
    tmux("resize-pane", "-t", tmux.rail(), "-y", 12)
    status(tmux)
    tmux("resize-window", "-y", 60)
    until(lambda: tmux.format(tmux.rail(), "#{pane_height}") == "12")
    tmux("kill-pane", "-t", other)
    until(lambda: arranged(tmux, "%0") == ("right", 119))


def test_a_host_and_its_rail_may_change_sides(tmux):
    with_rail(tmux)
    tmux("rotate-window", "-t", "%0")
    until(lambda: arranged(tmux, "%0") == ("left", 119))
    assert not remembered.recall()


def test_a_rail_waits_while_its_host_is_where_none_fits(tmux):
    tiny = tmux.window(cols=40, rows=11)
    with_rail(tmux)
    for _ in range(2):
        tmux("swap-pane", "-d", "-s", "%0", "-t", tiny)
        holds(lambda: status(tmux) and tmux.rails(), 1)
    assert arranged(tmux, "%0") == ("right", 119)


def test_a_burst_of_resizes_leaves_the_users_split(tmux):
    tmux("resize-window", "-x", 261)
    other = tmux("split-window", "-h", "-P", "-F", "#{pane_id}", "-t", "%0")
    for pane in ("%0", other):
        show(tmux.puppet("termvis", "tmux", "--", name="claude", pane=pane), IDLE, "idle")
    for cols in (101, 241, 141, 201, 121, 261) * 3:
        tmux("resize-window", "-x", cols)
    until(lambda: status(tmux) and [arranged(tmux, pane) for pane in ("%0", other)] == [("right", 97)] * 2)


def test_a_resize_before_the_sidecar_is_up_is_caught_up_with(tmux):
    tmux("resize-window", "-x", 80)
    layout.toggle(tmux.handle, "%0", lambda _: Placement())
    tmux("resize-window", "-x", 160)
    until(lambda: status(tmux) and arranged(tmux, "%0") == ("right", 119))
