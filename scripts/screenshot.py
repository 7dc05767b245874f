"""Makes docs/termvis.png: a recording of a real host, played in kitty under Xvfb, beside the real rail.

It needs tmux, kitty, Xvfb and the JetBrains Mono font. Run it with the Python that has termvis:
`python scripts/screenshot.py [HOST [PICTURE]]`.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import tty
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageGrab

from termvis.emulator.cast import read_cast

ROOT = Path(__file__).resolve().parent.parent
RECORDING = "tests-100x30.cast.xz"
#: The host draws inline, so a higher pane shows more of what would have scrolled away.
HOST_COLS, RAIL_COLS, ROWS = 100, 42, 37
BACKGROUND = "#141826"
MARGIN = 28  # pixels
KITTY = {
    "font_family": "JetBrains Mono",
    "font_size": 13,
    "background": BACKGROUND,
    "foreground": "#dce7f7",
    "remember_window_size": "no",
    "initial_window_width": f"{HOST_COLS + 1 + RAIL_COLS}c",
    "initial_window_height": f"{ROWS}c",
}
TMUX = """
set -g status off
set -as terminal-features ",*:RGB"
set -g pane-border-style "fg=#2f3a55"
set -g pane-active-border-style "fg=#2f3a55"
"""
SETTINGS = {"theme": {"background": "dark"}, "life": {"layout": {"minRailWidth": RAIL_COLS}}}


def play(host: str) -> None:
    """At its own pace, up to the second approval, where it stays."""
    tty.setraw(0)  # or the terminal's answers to the host's questions would be echoed
    start, approvals = time.monotonic(), 0
    for event in read_cast(ROOT / "tests/recordings" / host / RECORDING).events:
        time.sleep(max(0.0, start + event.at - time.monotonic()))
        if event.code == "o":
            print(event.data, end="", flush=True)
        elif event.code == "m" and approvals == 2:
            break
        approvals += event.code == "m" and event.data == "state:approval"
    (Path.home() / "played").touch()
    signal.pause()


def shoot(host: str) -> Image.Image:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)))
        (home / "tmux.conf").write_text(TMUX)
        (home / ".config/termvis").mkdir(parents=True)
        (home / ".config/termvis/config.json").write_text(json.dumps(SETTINGS))
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1800x1200x24", "-nolisten", "tcp"]
        screen = stack.enter_context(subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        display = f":{screen.stdout.readline().strip()}"
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMUX_TMPDIR": str(home), "DISPLAY": display}
        env |= {"LANG": "C.UTF-8", "SHELL": "/bin/sh"}
        tmux = ["tmux", "-S", str(home / "socket"), "-f", str(home / "tmux.conf")]
        player = [sys.executable, str(Path(__file__).resolve()), "--play", host]
        termvis = [sys.executable, "-m", "termvis", "tmux", "--host", host, "--", *player]
        kitty = ["kitty", *(f"--override={name}={value}" for name, value in KITTY.items())]
        terminal = stack.enter_context(subprocess.Popen([*kitty, *tmux, "new", *termvis], env=env, cwd=home))
        stack.callback(terminal.terminate)
        stack.callback(subprocess.run, [*tmux, "kill-server"], env=env)
        wait_for((home / "played").exists, "the recording to play")

        def shows_a_beat() -> bool:
            rail = subprocess.check_output([*tmux, "capture-pane", "-p", "-t", "{right}"], env=env, text=True)
            return "NEEDS YOU" in rail and "▄▇▄" in rail

        wait_for(lambda: not shows_a_beat(), "a beat to end")
        wait_for(shows_a_beat, "the rail to show the approval")
        time.sleep(0.12)  # for kitty to draw it
        picture = ImageGrab.grab(xdisplay=display)
        return picture.crop(picture.getbbox())


def wait_for(check: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 90
    while not check():
        if time.monotonic() > deadline:
            sys.exit(f"timed out waiting for {what}")
        time.sleep(0.02)


def framed(window: Image.Image) -> Image.Image:
    """With a margin and round corners, in 256 colours."""
    picture = Image.new("RGB", (window.width + 2 * MARGIN, window.height + 2 * MARGIN), BACKGROUND)
    picture.paste(window, (MARGIN, MARGIN))
    picture = picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    inside = Image.new("L", picture.size)
    ImageDraw.Draw(inside).rounded_rectangle((0, 0, picture.width - 1, picture.height - 1), MARGIN // 2, fill=255)
    picture.putpalette([*picture.getpalette(), *[0] * 768][:768])
    picture.paste(255, mask=ImageChops.invert(inside))
    picture.info["transparency"] = 255
    return picture


def main(host: str = "claude", target: str = str(ROOT / "docs/termvis.png")) -> None:
    framed(shoot(host)).save(target, optimize=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        play(sys.argv[2])
    else:
        main(*sys.argv[1:])
