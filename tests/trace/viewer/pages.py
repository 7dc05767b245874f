"""Traces for the viewer, and looking at its page."""

import base64
import io
import json
import lzma
import subprocess
import sys

from PIL import Image
from playwright.sync_api import expect

from tests.recorded import FOLDER

START = 1_700_000_000
expect.set_options(timeout=20_000)


def termvis(*arguments, **options):
    command = [sys.executable, "-m", "termvis", *map(str, arguments)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=90, **options)


def make_trace(folder, outputs, size=(40, 6), command="demo"):
    """An output is a text, which comes 0.1 s after the last, or a whole event."""
    folder.mkdir()
    rows, at = [{"version": 2, "width": size[0], "height": size[1], "timestamp": START, "command": command}], 0
    for output in outputs:
        rows.append([at + 0.1, "o", output] if isinstance(output, str) else output)
        at = rows[-1][0]
    write_lines(folder / "session.cast", rows)
    return folder


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def unpacked(name, path):
    path.write_bytes(lzma.decompress((FOLDER / f"{name}.cast.xz").read_bytes()))
    return path


def feeling(at, mood, *signals, **more):
    ts = round((START + at) * 1000)
    causes = [{"kind": kind, "ts": ts, "payload": payload} for kind, payload in signals]
    felt = {"state": "working", "mood": mood, "valence": 0, "arousal": 0.5, "dominance": 0.5, "bpm": 70}
    return {"ts": ts, **felt, "signals": causes, "rules": [f"mood:{kind}" for kind, _ in signals], **more}


def at_frame(page, seq):
    expect(page.locator("#frame")).to_have_text(f"Frame {seq}")


def press(page, key, seq):
    page.keyboard.press(key)
    at_frame(page, seq)


def picture(page):
    """Not a screenshot, for which Playwright adds a style that the page's policy refuses."""
    png = page.locator("#screen").evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    return Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")


def colours_by_row(page, rows):
    image = picture(page)
    bands = [
        image.crop((0, y * image.height // rows, image.width, (y + 1) * image.height // rows)) for y in range(rows)
    ]
    return [{colour for _, colour in band.getcolors(1 << 24)} for band in bands]


def rows_with(page, rows, colour):
    return {y for y, colours in enumerate(colours_by_row(page, rows)) if colour in colours}


def red_rows(page, rows):
    bands = enumerate(colours_by_row(page, rows))
    return {y for y, colours in bands if any(red > 2 * green + 10 for red, green, _ in colours)}
