import os
import shutil
from functools import cache
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

from termvis.trace.viewer.page import write_viewer
from tests.trace.viewer.pages import at_frame, termvis, unpacked

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
VISITS = count()  # in the address, so that the same page is loaded afresh


@pytest.fixture(scope="package", params=PROGRAMS)
def browser(request, tmp_path_factory):
    """The system's own browsers. The `moz-firefox` channel drives an unpatched Firefox, through WebDriver BiDi."""
    name = request.param
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp(name))}
    channel = "moz-firefox" if name == "firefox" else None
    with sync_playwright() as playwright:
        browser = playwright[name].launch(executable_path=path, channel=channel, env=environment)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tab(browser):
    """One tab for each zoom, as a new one costs Firefox a process; and the problems that they have had."""
    problems = []

    @cache
    def at_zoom(zoom):
        page = browser.new_page(device_scale_factor=zoom)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
        return page

    return at_zoom, problems


@pytest.fixture
def visit(tab):
    """Opens a trace's page. An error in it, a breach of its policy or a request for anything else fails the test."""
    at_zoom, problems = tab
    problems.clear()

    def visit(trace, seq=1, link=None, size=(1400, 850), zoom=1):
        page = at_zoom(zoom)
        page.bring_to_front()  # Firefox gives a tab in the background no focus
        page.set_viewport_size({"width": round(size[0] / zoom), "height": round(size[1] / zoom)})
        page.goto(f"{write_viewer(trace).as_uri()}?{next(VISITS)}#{link or seq}")
        at_frame(page, seq)
        return page

    yield visit
    assert not problems


@pytest.fixture(scope="package")
def claude(tmp_path_factory):
    """Claude Code asks to run the tests, which fail; and in a second turn they pass."""
    folder = tmp_path_factory.mktemp("claude")
    cast = unpacked("claude/tests-100x30", folder / "a.cast")
    recorded = termvis("record", "--no-frames", "-o", folder / "t.rec", cast, env={"HOME": str(folder)})
    assert recorded.returncode == 0, recorded.stderr
    return folder / "t.rec"
