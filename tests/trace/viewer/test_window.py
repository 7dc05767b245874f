"""Small windows, the keyboard, and links."""

import re

import pytest
from playwright.sync_api import expect

from tests.trace.viewer.pages import at_frame, make_trace, press

STAGE = "document.getElementById('stage')"


def numbered(folder, cols, rows):
    screen = "\r\n".join(f"row {row}".ljust(cols - 7) + f"end {row:03}" for row in range(1, rows + 1))
    return make_trace(folder, [screen, "\x1b[Hsecond", "\x1b[Hthird"], (cols, rows))


def cell_width(page, cols):
    return page.locator("#screen").bounding_box()["width"] / cols


def becomes(page, expression):
    """By polling from outside, as the page's policy allows no `eval`."""
    for _ in range(400):
        if page.evaluate(expression):
            return
        page.wait_for_timeout(50)
    pytest.fail(expression)


@pytest.mark.parametrize(
    ("cols", "rows", "size", "zoom", "least"),
    [(132, 44, (1366, 650), 1, 7), (132, 44, (960, 640), 1, 6), (100, 30, (960, 640), 1, 7),
     (100, 30, (1366, 650), 1.5, 6), (100, 30, (960, 640), 1.5, 6)],
)  # fmt: skip
def test_the_whole_screen_is_readable_in_a_small_window(tmp_path, visit, cols, rows, size, zoom, least):
    page = visit(numbered(tmp_path / "t.rec", cols, rows), size=size, zoom=zoom)
    for place in ("#screen", "#frame", "#find", "#timeline", "#show-help"):
        expect(page.locator(place)).to_be_in_viewport(ratio=0.999)
    assert round(cell_width(page, cols), 2) >= least


def test_panels_fold_and_the_size_is_set_by_keys_and_kept_by_a_reload(tmp_path, visit):
    page = visit(numbered(tmp_path / "t.rec", 100, 30), size=(960, 640))
    expect(page.locator("nav")).to_be_hidden()
    for key, place, is_visible in [
        ("[", "nav", True),
        ("]", "aside", True),
        ("t", "#axis", False),
        ("z", "nav", False),
    ]:
        page.keyboard.press(key)
        expect(page.locator(place)).to_be_visible(visible=is_visible)
    expect(page.locator("#screen")).to_have_css("width", "900px")
    for key in "++-+":
        page.keyboard.press(key)
    becomes(page, "history.state.layout.cellWidth === 11")
    page.reload()
    expect(page.locator("#screen")).to_have_css("width", "1100px")
    expect(page.locator("aside")).to_be_hidden()
    page.keyboard.press("0")
    expect(page.locator("#screen")).to_have_css("width", "900px")
    page.keyboard.press("f")
    expect(page.locator("#filter")).to_be_focused()


def test_a_screen_that_does_not_fit_is_scrolled_by_keys_and_by_find(tmp_path, visit):
    page = visit(numbered(tmp_path / "t.rec", 200, 120), size=(960, 640))
    for key, check in [
        ("ArrowDown", "scrollTop === 40"), ("PageDown", "scrollTop > 400"), ("Home", "scrollTop === 0"),
        ("End", f"scrollTop + {STAGE}.clientHeight === {STAGE}.scrollHeight"), ("l", "scrollLeft === 40"),
        ("h", "scrollLeft === 0"),
    ]:  # fmt: skip
        page.keyboard.press(key)
        becomes(page, f"{STAGE}.{check}")
    at_frame(page, 1)
    page.fill("#find", "end 020")
    becomes(page, f"{STAGE}.scrollTop <= 19 * 12 && {STAGE}.scrollLeft + {STAGE}.clientWidth >= 200 * 6")
    page.keyboard.press("Enter")
    press(page, "ArrowRight", 2)
    page.keyboard.press("[")
    page.locator("#list").focus()
    press(page, "ArrowDown", 3)


def test_a_link_to_no_frame_says_so(claude, visit):
    page = visit(claude, 118, "9999")
    expect(page.locator("#notice")).to_have_text("There is no frame 9999: this trace has 1 to 118.")
    press(page, "k", 117)
    expect(page.locator("#notice")).to_be_hidden()
    page.evaluate("location.hash = 'abc&pin=%'")
    at_frame(page, 1)
    expect(page.locator("#notice")).to_contain_text("no frame abc")


def test_a_link_is_followed_during_play(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", [[at, "o", "x"] for at in range(600)]))
    page.keyboard.press("Space")
    expect(page.locator("#frame")).not_to_have_text("Frame 1")
    page.evaluate("location.hash = '500'")
    at_frame(page, 500)
    expect(page.locator("#play")).to_have_text("Play")


def test_a_click_in_the_list_is_not_lost_when_the_frame_changes(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", [[at, "o", "x"] for at in range(600)]))
    page.locator("#frame-0").hover()
    page.mouse.down()
    press(page, "j", 2)  # as play would, while the button is held
    page.mouse.up()
    at_frame(page, 1)


def test_back_undoes_a_jump_and_passes_over_steps(claude, visit):
    page = visit(claude, 5)
    for key, seq in [("j", 6), ("j", 7), ("G", 118), ("k", 117)]:
        press(page, key, seq)
    page.fill("#find", "1 failed")
    press(page, "Enter", 46)
    page.get_by_role("option").filter(has_text=re.compile("^44")).click()
    at_frame(page, 44)
    for way, seq in [(-1, 46), (-1, 117), (-1, 7), (1, 117)]:
        page.evaluate(f"history.go({way})")
        at_frame(page, seq)


def test_a_reload_keeps_the_pin_the_search_and_the_filter(claude, visit):
    page, query = visit(claude, 21), "don't ask +&#%"
    page.keyboard.press("p")
    page.fill("#find", query)
    page.fill("#filter", "/./")
    page.keyboard.press("Enter")
    press(page, "j", 22)
    press(page, "b", 21)
    becomes(page, "location.hash.startsWith('#22&pin=21&before')")
    page.reload()
    at_frame(page, 21)
    expect(page.locator("#changes")).to_contain_text("21 → 22")
    expect(page.locator("#find")).to_have_value(query)
    expect(page.locator("#filtered")).to_have_text("118 of 118 frames")
    page.evaluate("location.hash = '1&find=proceed&match=vanishes'")
    expect(page.get_by_role("button", name="vanishes 2")).to_have_attribute("aria-pressed", "true")
    press(page, "n", 22)


def test_copy_gives_a_sign_and_a_frame_has_one_time(tmp_path, visit):
    page = visit(make_trace(tmp_path / "t.rec", ["a", [61.35, "o", "\x1b[2Kb"]]), 2)
    expect(page.locator("#clock")).to_have_text("1:01.25")
    expect(page.locator("[aria-selected=true] span").nth(1)).to_have_text("1:01.25")
    page.locator("#copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    page.locator("#find").focus()
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#find")).to_have_value(r"\e[2Kb")
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new DOMException()) }")
    page.locator("#copy").click()
    expect(page.locator("#copy")).to_contain_text("Refused")
