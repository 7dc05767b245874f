import pytest

from termvis.cli.rail_keys import RailKeys
from termvis.config import remembered
from termvis.render.rail.rail import Rail
from tests.render.scenes import verdicts
from tests.session.working import ROUNDS


@pytest.mark.parametrize(
    ("typed", "gap", "muted", "closed"),
    [
        ("m", 0.2, True, False),
        ("q", 0.2, False, True),
        ("mz", 3, True, False),
        ("zq", 3, False, True),
        ("make my query faster", 0.2, False, False),
        ("mm? a mess", 0.2, False, False),
        ("query", 0.3, False, False),
        ("a quick mend", 0.2, False, False),
    ],
)
def test_words_for_another_pane_neither_mute_nor_close(typed, gap, muted, closed):
    keys = RailKeys(Rail({}), None, "%0")
    results = [keys.press(key, number * gap) for number, key in enumerate([*typed, "", "", "", ""])]
    assert (bool(remembered.recall().get("muted")), any(results)) == (muted, closed)


def test_the_wheel_scrolls_a_page_and_a_click_leaves_it_open():
    rail = Rail({})
    keys = RailKeys(rail, None, "%0")
    keys.press("?", 0)
    rail.paint(None, 0, 30, 3)
    keys.press("\x1b[<65;3;2M\x1b[<0;3;2M\x1b[<0;3;2m", 5)
    assert rail.page.first_line == 3


class Recording(RailKeys):
    """Notes what it would ask of tmux and the sidecar."""

    def __init__(self):
        self.asked = []
        super().__init__(Rail({}), self, "%0")
        self.follow(verdicts()["failing"])

    def run(self, command):
        self.asked.append("popup" if "display-popu" in command[-1] else command)

    def _ask(self, action, **params):
        self.asked += params.values()
        return {}


@pytest.mark.parametrize(
    ("typed", "gap", "asked"),
    [
        ("d", 0.2, ["popup"]),
        ("?d", 2, ["popup"]),
        ("x1", 1, [ROUNDS]),
        ("x", 1, []),
        ("x2", 1, []),
        ("1", 1, []),
        ("x\x1b1", 1, []),
        *((words, 0.2, []) for words in ("do it", "d\n", "heed", "add", "x1", "x11", "hex 1", "x 1", "fix 1 bug")),
        (["a long paste, and ", "d"], 0.2, []),
    ],
)
def test_only_a_key_that_stands_alone_opens_the_diff_or_dismisses(typed, gap, asked):
    keys = Recording()
    for number, key in enumerate([*typed, "", "", "", ""]):
        keys.press(key, number * gap)
    assert keys.asked == asked
