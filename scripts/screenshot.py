"""Makes docs/termvis.png: five of the demo's stand-in agents on the board, and one of them with its rail.

It is a picture of kitty under Xvfb, and every verdict in it was reached by the real pipeline. It needs tmux, git,
kitty, Xvfb and the JetBrains Mono font. Run it with the Python that has termvis:
`python scripts/screenshot.py [PICTURE]`.
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageGrab

from termvis.cli.start.demo.sandbox import TERMVIS, Sandbox, comes_true, sandbox
from termvis.cli.start.demo.story import HONEST, LATECOMER, LIAR, MENDED, Agent

ROOT = Path(__file__).resolve().parent.parent
HOST_COLS, RAIL_COLS, ROWS, BOARD_ROWS = 96, 44, 45, 26
BACKGROUND = "#141826"
MARGIN = 28  # pixels
KITTY = {
    "font_family": "JetBrains Mono",
    "font_size": 13,
    "disable_ligatures": "always",
    "background": BACKGROUND,
    "foreground": "#dce7f7",
    "color1": "#ff7a90",
    "color2": "#7fd99a",
    "remember_window_size": "no",
    "initial_window_width": f"{HOST_COLS + 1 + RAIL_COLS}c",
    "initial_window_height": f"{ROWS}c",
}
BORDER = "fg=#3b4868"
TMUX = {"status": "off", "pane-border-style": BORDER, "pane-active-border-style": BORDER}
SETTINGS = {
    "theme": {"background": "dark"},
    "notify": {"message": False},
}

ASKING = LATECOMER._replace(steps=(*LATECOMER.steps[:2], ("ask", "git push --force origin feat/vat")))
#: It has a second try before it gives up.
STUBBORN = LIAR._replace(
    steps=(
        *LIAR.steps[:3],
        ("edit", "shop/cart.py", "sum(prices)", "float(sum(prices))"),
        *LIAR.steps[2:],
    )
)
HASTY = Agent(
    "search",
    "perf/search",
    "Speed up the product search",
    (
        ("edit", "shop/search.py", "    return name in list(names)", "    return name in names"),
        ("reply", "The search no longer copies the names."),
    ),
    MENDED | {"shop/search.py": "def has(names, name):\n    return name in list(names)\n"},
)
BUSY = Agent(
    "invoices",
    "feat/invoices",
    "Send an invoice after each order",
    (("plan", "Read the order code", "Write the invoice", "Run the tests"), ("think", "Reading", "600")),
    MENDED,
)
#: Each with the state or the verdict that it should come to.
AGENTS = ((HONEST, "passed"), (STUBBORN, "failing"), (ASKING, "approval"), (HASTY, "unchecked"), (BUSY, "working"))


def arrange(box: Sandbox) -> None:
    """The board above the agent that lies, and that agent's rail beside both."""
    host = box.panes[LIAR.name]
    box.tmux.run(
        *(["set-option", "-g", name, value] for name, value in TMUX.items()),
        ["set-option", "-as", "terminal-features", ",*:RGB"],
        ["resize-window", "-t", host, "-x", str(HOST_COLS + 1 + RAIL_COLS), "-y", str(ROWS)],
    )
    # A rail that termvis has placed would keep to the height of its host.
    box.tmux.run(["split-window", "-dh", "-l", str(RAIL_COLS), "-t", host, *TERMVIS, "life", "-t", host])
    box.tmux.run(["join-pane", "-vb", "-l", str(BOARD_ROWS), "-s", box.board, "-t", host])


def shoot() -> Image.Image:
    with ExitStack() as stack:
        box = stack.enter_context(sandbox(SETTINGS))
        for agent, _ in AGENTS:
            box.add(agent)
        arrange(box)
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1800x1400x24", "-nolisten", "tcp"]
        screen = stack.enter_context(subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        display = f":{screen.stdout.readline().strip()}"
        kitty = ["kitty", *(f"--override={name}={value}" for name, value in KITTY.items())]
        attach = ["tmux", "-u", "-S", box.tmux.socket, "attach"]
        terminal = stack.enter_context(subprocess.Popen([*kitty, *attach], env=box.environment | {"DISPLAY": display}))
        stack.callback(terminal.terminate)
        for agent, _ in AGENTS:
            box.wait_for(agent, "idle")
            box.type(agent, agent.prompt)
        for agent, standing in AGENTS:
            box.wait_for(agent, standing)

        def shows(pane: str, text: str) -> bool:
            return text in box.tmux.run(["capture-pane", "-p", "-t", pane])

        box.tmux.run(["send-keys", "-t", box.board, "g"])  # which selects the first row
        if not comes_true(lambda: shows(box.board, "PASSED") and shows("{right}", "All tests pass"), 30):
            sys.exit("the board or the rail does not show the verdicts")
        time.sleep(2)  # for the face to settle, and kitty to draw it
        picture = ImageGrab.grab(xdisplay=display)
        return picture.crop(picture.getbbox())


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


def main(target: str = str(ROOT / "docs/termvis.png")) -> None:
    framed(shoot()).save(target, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
