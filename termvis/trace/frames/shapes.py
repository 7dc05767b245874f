"""The characters that must meet their neighbours. No font fills a cell to the pixel, so they are drawn here.

So are a few marks that agents show all the time, and that most systems have only as emoji or not at all.
"""

import re
import unicodedata

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 9, 18
_X, _Y = WIDTH // 2, HEIGHT // 2
_WEIGHTS = {"LIGHT": 1, "SINGLE": 1, "HEAVY": 2, "DOUBLE": 3}
_ARMS = {"LEFT": "l", "RIGHT": "r", "UP": "u", "DOWN": "d", "HORIZONTAL": "lr", "VERTICAL": "ud"}
_DASHES = {"DOUBLE": 2, "TRIPLE": 3, "QUADRUPLE": 4}
#: Each character's place is its pattern: a bit for each part, from the top left.
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_SEXTANTS = [bits for bits in range(1, 63) if bits not in (21, 42)]  # those two are ▌ and ▐
_BRAILLE = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
#: Left, top, right and bottom, in eighths.
_BARS = {
    **{char: (0, 8 - n, 8, 8) for n, char in enumerate("▁▂▃▄▅▆▇", 1)},
    **{char: (0, 0, n, 8) for n, char in enumerate("▏▎▍▌▋▊▉", 1)},
    "▔": (0, 0, 8, 1),
    "▕": (7, 0, 8, 8),
}
_SHADES = {"░": 64, "▒": 128, "▓": 192}
_POWERLINE = {"\ue0b0": (0, WIDTH - 1), "\ue0b2": (WIDTH - 1, 0)}  # the columns of a triangle's base and tip


def draw(char: str) -> Image.Image | None:
    """None if the character is left to the fonts."""
    mask, code = Image.new("L", (WIDTH, HEIGHT), _SHADES.get(char, 0)), ord(char)
    pen = ImageDraw.Draw(mask)
    if char in _QUADRANTS:
        _mosaic(mask, _QUADRANTS.index(char), 2)
    elif 0 <= code - 0x1FB00 < len(_SEXTANTS):
        _mosaic(mask, _SEXTANTS[code - 0x1FB00], 3)
    elif char in _BARS:
        _fill(mask, *(eighths / 8 for eighths in _BARS[char]))
    elif 0x2800 <= code <= 0x28FF:
        for x, y in (dot for bit, dot in enumerate(_BRAILLE) if code >> bit & 1):
            left, top = 1 + x * 5, 1 + y * HEIGHT // 4
            mask.paste(255, (left, top, left + 2, top + 2))
    elif char in "╱╲╳":
        for x in [0] * (char != "╱") + [WIDTH - 1] * (char != "╲"):
            pen.line((x, 0, WIDTH - 1 - x, HEIGHT - 1), 255)
    elif char in "╭╮╯╰":
        x, y = _X if char in "╭╰" else _X - 99, _Y if char in "╭╮" else _Y - 99
        pen.rounded_rectangle((x, y, x + 99, y + 99), _X, outline=255)
    elif 0x2500 <= code <= 0x257F:
        _box(mask, unicodedata.name(char))
    elif char in _POWERLINE:
        base, tip = _POWERLINE[char]
        pen.polygon([(base, 0), (tip, _Y - 1), (tip, _Y), (base, HEIGHT - 1)], 255)
    elif char == "⎿":
        pen.line([(_X, 0), (_X, HEIGHT - 5), (WIDTH, HEIGHT - 5)], 255)
    elif char in "⏺⏵⏴⏸⏹":
        _button(mask, char)
    elif char not in _SHADES:
        return None
    return mask


def _button(mask: Image.Image, char: str) -> None:
    """Drawn large and then shrunk, for smooth edges."""
    large = Image.new("L", (70, 70))
    pen = ImageDraw.Draw(large)
    if char == "⏺":
        pen.ellipse((0, 0, 69, 69), 255)
    elif char in "⏵⏴":
        base, tip = (10, 69) if char == "⏵" else (59, 0)
        pen.polygon([(base, 0), (tip, 35), (base, 69)], 255)
    else:
        large.paste(255, (0, 0, 70, 70))
        large.paste(255 * (char == "⏹"), (20, 0, 50, 70))
    mask.paste(large.reduce(10), (1, _Y - 3))


def _fill(mask: Image.Image, left: float, top: float, right: float, bottom: float) -> None:
    mask.paste(255, (round(left * WIDTH), round(top * HEIGHT), round(right * WIDTH), round(bottom * HEIGHT)))


def _mosaic(mask: Image.Image, bits: int, rows: int) -> None:
    for y, x in (divmod(part, 2) for part in range(2 * rows) if bits >> part & 1):
        _fill(mask, x / 2, y / rows, (x + 1) / 2, (y + 1) / rows)


def _box(mask: Image.Image, name: str) -> None:
    """Its name says what it is: BOX DRAWINGS DOWN LIGHT AND RIGHT HEAVY."""
    dashed = re.search(r"(\w+) DASH", name)
    arms, weight = dict[str, int](), 1
    for part in re.sub(r"\w+ DASH", "", name).split(" AND "):
        weight = next((_WEIGHTS[word] for word in part.split() if word in _WEIGHTS), weight)
        arms |= {arm: weight for word in part.split() for arm in _ARMS.get(word, "")}
    across, upright = (max(arms.get(arm, 1) for arm in pair) for pair in ("lr", "ud"))

    def stroke(arm: str, thickness: int, reach: int, ink: int) -> None:
        """From the edge, through a middle that is `reach` pixels wide."""
        wide, high = (reach, thickness) if arm in "lr" else (thickness, reach)
        box = [_X - wide // 2, _Y - high // 2, _X + (wide + 1) // 2, _Y + (high + 1) // 2]
        box["lurd".index(arm)] = (0, 0, WIDTH, HEIGHT)["lurd".index(arm)]
        mask.paste(ink, (box[0], box[1], box[2], box[3]))

    for arm, weight in arms.items():
        stroke(arm, weight, upright if arm in "lr" else across, 255)
    for arm in (arm for arm, weight in arms.items() if weight == 3):  # a double line is a thick one, hollowed
        stroke(arm, 1, 1 if across == upright or arms.keys() >= set("lr" if arm in "lr" else "ud") else -1, 0)
    for dash in range(count := _DASHES[dashed[1]] if dashed else 0):
        x, y = WIDTH * dash // count, HEIGHT * dash // count
        mask.paste(0, (x, 0, x + 1, HEIGHT) if "l" in arms else (0, y, WIDTH, y + 2))
