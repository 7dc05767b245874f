import pytest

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
