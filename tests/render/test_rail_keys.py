import pytest

from termvis.cli.rail_keys import RailKeys
from termvis.config import remembered
from termvis.render.rail.rail import Rail


@pytest.mark.parametrize(
    ("typed", "gap", "muted", "closed"),
    [
        ("m", 0.2, True, False),
        ("q", 0.2, False, True),
        ("mx", 3, True, False),
        ("xq", 3, False, True),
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
