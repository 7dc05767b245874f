"""Find, the filter and the diff."""

import pytest
from playwright.sync_api import expect

from tests.trace.viewer.pages import at_frame, make_trace, press, red_rows, rows_with

FOUND, WRITTEN, ERASED = (0xFF, 0xE2, 0x7A), (0x8F, 0x1D, 0x38), (0x4D, 0x16, 0x28)
SCREEN = "🚀 one\r\nkeep target\r\nthree\r\nfour"
#: What comes after SCREEN; how the target is removed; and the one sequence that does it.
REMOVALS = [
    (["🚀\x1b[1H\x1b[2K\x1b[3H\x1b[2K\x1b[2H\x1b[K\x1b[4H\x1b[2K"], "erase right", r"\e[K"),
    (["\x1b[2Hkeep target!\x1b[2;3H\x1b[1K\x1b[2;7H\x1b[2X\x1b[2K"], "erase cells", r"\e[2X"),
    (["\x1b[1H\x1b[Knew\x1b[2;6Hother\x1b[1m!\x1b[3H\x1b[K"], "overwriting", r"other\e[1m!"),
    (["\x1b[1H\x1b[K\x1b[4H\r\nfive\r\nsix\r\nseven"], "scrolling", r"\n"),
    (["x" * 60], "scrolling, as text wrapped", "x" * 60),
    (["\x1b[1H\x1b[K\x1b[2S"], "scroll up", r"\e[2S"),
    (["\x1b[1H\x1b[K\x1b[2", [0.201, "o", "Jnew"]], "erase screen", r"\e[2J"),
    (["\x1b[K", [0.201, "r", "20x2"], [0.202, "o", "\x1b[2K"]], "a resize", "resize to 20×2"),
    (["\x1b[K\x1b[?1049h\x1b[2J"], "entering the alternate screen", r"\e[?1049h"),
]


def test_vanishes_names_and_marks_what_removed_the_text(tmp_path, visit):
    alternate = ["\x1b[?1049h" + SCREEN, "\x1b[K\x1b[?1049l\x1b[2K"], "leaving the alternate screen", r"\e[?1049l"
    twins = [SCREEN + " target", "\x1b[2H\x1b[2Kkeep target\x1b[4H\x1b[K"], "erase right", r"\e[K"
    cases = [*(([SCREEN, *outputs], *rest) for outputs, *rest in REMOVALS), alternate, twins]
    for number, (outputs, how, sequence) in enumerate(cases):
        page = visit(make_trace(tmp_path / f"{number}.rec", outputs, (20, 4)), link="1&find=target")
        page.get_by_role("button", name="vanishes 1").click()
        at_frame(page, 2)
        expect(page.locator("#removal b")).to_have_text(how)
        expect(page.locator("#bytes .culprit")).to_have_text([sequence])
        if how == "scrolling":
            assert page.locator("#bytes").inner_html().index("five") < page.locator("#bytes").inner_html().index(
                "culprit"
            )


def test_what_removed_the_text_is_found_far_into_a_frame(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", ["target\r\n", "\r🚀 turning" * 3000 + "\x1b[H\x1b[2K" + "\r." * 900]))
    page.fill("#find", "target")
    press(page, "Enter", 1)
    press(page, "v", 2)
    expect(page.locator("#bytes .culprit")).to_be_in_viewport()
    assert rows_with(page, 6, FOUND) == {0}  # an outline where it stood


def test_text_is_found_as_it_looks(tmp_path, claude, visit):
    page = visit(claude)
    for query, seq in [("⎿  Error", 46), ("⎿ Error", 46), ("don't ask", 21), ("Waiting...", 20)]:
        page.fill("#find", query)
        press(page, "Enter", seq)
        assert rows_with(page, 30, FOUND)
        press(page, "g", 1)
    page = visit(make_trace(tmp_path / "t.rec", ["a b ", "cafe\u0301 “x” – y ", "a\xa0b"]))
    for query, seq in [('café "x" - y', 2), (r"a\u00a0b", 3)]:
        page.fill("#find", query)
        expect(page.get_by_role("button", name="appears 1")).to_be_enabled()
        press(page, "Enter", seq)


@pytest.mark.parametrize("in_the_field", [True, False])
def test_escape_ends_the_filter(tmp_path, visit, in_the_field):
    page = visit(make_trace(tmp_path / "t.rec", ["a", "b", "c"]))
    page.keyboard.press("f")
    page.keyboard.type("nothing")
    expect(page.locator("#filtered")).to_have_text("0 of 3 frames")
    if not in_the_field:
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(page.locator("#filter")).to_have_value("")
    expect(page.get_by_role("option")).to_have_count(3)
    press(page, "j", 2)
    page.keyboard.type("/b")
    expect(page.locator("#found")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#found")).to_be_hidden()


def test_find_keeps_to_the_frames_that_the_filter_shows(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", ["\rhit a", "\rhit b", "\rhit a", "\rhit b", "\rhit c"]))
    page.fill("#find", "hit")
    page.fill("#filter", '"duplicate_of":null')
    page.get_by_role("button", name="in bytes 3 of 5").click()
    at_frame(page, 2)
    for key, seq in [("n", 5), ("n", 1), ("N", 5), ("N", 2)]:
        press(page, key, seq)
    page.get_by_role("button", name="Show all").click()
    press(page, "n", 3)


def test_the_diff_marks_only_what_can_be_seen_and_leaves_a_match_yellow(tmp_path, visit):
    first = "a b\r\nc d\r\ngone\r\n\r\ne f"
    second = "\x1b[Ha\x1b[1;31m \x1b[mb\r\nc\xa0d\r\n\x1b[Kfresh\x1b[1K\r\nnew word\r\ne\x1b[4m \x1b[mf"
    page = visit(make_trace(tmp_path / "t.rec", [first, second]), 2, "2&diff&find=word")
    expect(page.locator("#changes")).to_have_text("12 cells changed, 1 → 2")
    assert red_rows(page, 6) == {2, 3, 4}
    assert [rows_with(page, 6, colour) for colour in (FOUND, WRITTEN, ERASED)] == [{3}, {3, 4}, {2}]
    for name, colour in [("written", WRITTEN), ("erased", ERASED)]:
        expect(page.locator(f"#{name}")).to_have_css("background-color", f"rgb{colour}")
