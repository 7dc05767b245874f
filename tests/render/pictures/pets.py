"""A pet to test with: a round slime with a sprout, drawn in the usual sheet."""

import json
import math

from PIL import Image, ImageDraw

#: For each row: its frames, and the colour of the body, by which a test knows the row.
ROWS = {
    "idle": (6, (90, 200, 190)),
    "running-right": (8, (10, 10, 200)),
    "running-left": (8, (10, 10, 100)),
    "waving": (4, (240, 150, 200)),
    "jumping": (5, (110, 210, 110)),
    "failed": (8, (230, 110, 120)),
    "waiting": (6, (250, 190, 80)),
    "running": (6, (110, 160, 240)),
    "review": (6, (170, 150, 230)),
}
_INK = (40, 36, 70)


def sprite(name, frame):
    count, colour = ROWS[name]
    swing = math.sin(math.pi * frame / count)
    lift, slump = 44 * swing * (name == "jumping"), swing * (40 if name == "failed" else 8)
    x, top, foot = 96 + 14 * swing * (name == "running"), 70 + slump - lift, 196 - lift
    draw = ImageDraw.Draw(cell := Image.new("RGBA", (192, 208)))
    draw.ellipse((x - 2, top - 24, x + 34, top - 4), (60, 170, 80))
    draw.line((x, top + 4, x + 4, top - 14), (60, 170, 80), 7)
    if name in ("waiting", "waving"):
        draw.ellipse((x + 50, top + 50 - 60 * swing, x + 82, top + 84 - 40 * swing), colour)
    draw.rounded_rectangle((x - 66, top, x + 66, foot), 42, colour)
    eyes = top + 34
    for side in (x - 30, x + 30):
        if name == "failed" or (name == "idle" and frame == 2):
            draw.line((side - 13, eyes + 10, side + 13, eyes + 10), _INK, 8)
        else:
            look = 12 * swing * (name == "review")
            draw.ellipse((side - 10 + look, eyes - 4, side + 10 + look, eyes + 22), _INK)
    return cell


def sheet(rows=9, scale=1.0):
    across, down = round(192 * scale), round(208 * scale)
    image = Image.new("RGBA", (8 * across, rows * down))
    for row, (name, (count, _)) in enumerate(ROWS.items()):
        for frame in range(count):
            cell = sprite(name, frame).resize((across, down), Image.Resampling.NEAREST)
            image.paste(cell, (frame * across, row * down))
    return image


def write_pet(folder, image, **manifest):
    folder.mkdir(parents=True, exist_ok=True)
    image.save(folder / "spritesheet.webp", lossless=True, method=0)
    (folder / "pet.json").write_text(json.dumps({"id": folder.name, "displayName": "Sprout"} | manifest))
    return str(folder)
