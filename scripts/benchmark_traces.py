"""The benchmark's part for traces and their viewer."""

import json
import os
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from measuring import dice, median_ms, report, timed, words

from tests.tmux_server import TERMVIS, TmuxServer


def traces(tmux: TmuxServer) -> None:
    def line(row: int) -> str:
        return f"\x1b[3{row % 8}m{words(24)[:139]}\x1b[K"

    def project(name: str, screens: Iterable[str], *options: str) -> float:
        rows = [{"version": 2, "width": 140, "height": 40}, *([at / 10, "o", text] for at, text in enumerate(screens))]
        (tmux.home / "in.cast").write_text("".join(json.dumps(row) + "\n" for row in rows))
        began = os.times()
        assert tmux.termvis("record", *options, "-o", name, "in.cast").returncode == 0
        return (sum(os.times()[2:4]) - sum(began[2:4])) * 1000 / (len(rows) - 1)

    def cell() -> str:
        return "\x1b[38;2;{};{};{}m{}".format(*dice.randbytes(3), dice.choice("abcdefgh"))

    text = ("\x1b[H" + "\r\n".join(map(line, range(40))) for _ in range(1000))
    motley = ("\x1b[H" + "".join(cell() for _ in range(140 * 40)) for _ in range(200))
    costs = project("1000.rec", text, "--frames"), project("motley.rec", motley, "--frames")
    report("Traces: CPU for a unique 140×40 frame with its PNG; of text, and with a new colour in each cell", *costs)
    project("10000.rec", ("\r\n" + line(row) for row in range(10_000)), "--no-frames")
    pages = [tmux.home / f"{count}.rec/viewer.html" for count in (1000, 10_000)]
    times = [timed(tmux, TERMVIS, "view", "--no-open", page.parent, runs=1) for page in pages]
    report("Traces: `view`, of 1,000 unique screens and of 10,000 that scroll", *times)
    report("Their viewers' sizes", *(page.stat().st_size / 1e6 for page in pages), unit="MB")
    opening, stepping = zip(*map(in_browser, pages), strict=True)
    report("Opening them in headless Chromium", *opening)
    report("A step to the next frame there", *stepping)


def in_browser(page: Path) -> tuple[float, float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_function("() => document.getElementById('frame').textContent")
        opening = (time.perf_counter() - began) * 1000
        return opening, median_ms(
            lambda: (tab.keyboard.press("j"), tab.evaluate("new Promise(requestAnimationFrame)")), 60
        )
