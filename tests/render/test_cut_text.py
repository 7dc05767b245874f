import pytest

from termvis.cli.follow.overview import _labels
from termvis.data.text import cell_width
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


@pytest.mark.parametrize("width", [70, 110])
@pytest.mark.parametrize("project", ["shop", "a-project-with-a-very-long-name", "日本語のプロジェクト"])
def test_the_list_keeps_the_dangerous_words(width, project):
    row = {"mark": "▲", "window": "main:0", "project": project, "name": "claude", "state": "approval", "seconds": 3}
    (label,) = _labels([row | {"detail": COMMAND, "verdict": None, "flags": [], "subjects": []}], width)
    assert cell_width(label) <= width
    assert all(part in label for part in ("rm -rf", "…", "git push", "--force"))
