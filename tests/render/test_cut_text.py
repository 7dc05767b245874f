import pytest

from termvis.render.terminal.cells import cells, wrap
from termvis.soul_bios import Kind, State
from tests.render.scenes import Session
from tests.render.test_rail import plain

COMMAND = "cd shop && rm -rf build && git push origin " + "fix/a-long-branch-name " * 12 + "--force"


@pytest.mark.usefixtures("avatars")
@pytest.mark.parametrize(("cols", "rows"), [(42, 36), (30, 24), (30, 12), (89, 4)])
def test_the_rail_never_shows_a_forced_push_as_a_plain_one(cols, rows):
    view = Session().step(State.APPROVAL, Kind.APPROVAL_PENDING, detail=COMMAND, command=COMMAND)
    shown = plain(view, cols, rows)
    assert "…" in shown
    assert "rm -rf" in shown
    assert shown.count("--force") == shown.count("push") > 0


@pytest.mark.parametrize(
    ("text", "last"),
    [("it went away in the middle of a turn", "of a turn"), ("作業の良し悪しを判断するには情報不足。", "報不足。")],
)
def test_a_last_line_of_a_few_cells_takes_some_from_the_line_before(text, last):
    lines = ["".join(cell for cell, _ in line) for line in wrap(cells(text), 34, 3)]
    assert (len(lines), lines[-1]) == (2, last)
