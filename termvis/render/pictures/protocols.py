"""The kitty and iTerm2 protocols, which take a PNG as it is.

chafa would send raw pixels, many times the bytes, and before 1.14 it cannot get them through tmux.
"""

from base64 import b64encode
from zlib import crc32

from termvis.render.avatar.poses import Size

_CHUNK = 4096
_PLACEHOLDER = "\U0010eeee"
#: The combining marks by which the kitty protocol counts rows and columns, as ranges.
_MARK_RANGES = (
    "305 30d-30e 310 312 33d-33f 346 34a-34c 350-352 357 35b 363-36f 483-487 592-595 597-599 59c-5a1 5a8-5a9 5ab-5ac "
    "5af 5c4 610-617 657-65b 65d-65e 6d6-6dc 6df-6e2 6e4 6e7-6e8 6eb-6ec 730 732-733 735-736 73a 73d 73f-741 743 745 "
    "747 749-74a 7eb-7f1 7f3"
)
MARKS = [chr(code) for span in _MARK_RANGES.split() for code in range(int(span[:3], 16), int(span[-3:], 16) + 1)]


def iterm(png: bytes, size: Size) -> str:
    arguments = f"inline=1;size={len(png)};width={size.cols};height={size.rows};preserveAspectRatio=0"
    return f"\x1b]1337;File={arguments}:{b64encode(png).decode()}\a"


def kitty(png: bytes, size: Size) -> str:
    return "".join(_chunks(png, f"c={size.cols},r={size.rows}"))


def kitty_in_tmux(png: bytes, size: Size) -> str:
    """The pixels pass through tmux, and placeholder characters show them, so they scroll with the pane's text."""
    # The image's id is the colour of its placeholders. tmux keeps an indexed colour exact for any client.
    low, high = 16 + crc32(png) % 240, (crc32(png) >> 8) % len(MARKS)
    chunks = _chunks(png, f"U=1,i={high << 24 | low},c={size.cols},r={size.rows}")
    sent = "".join("\x1bPtmux;" + chunk.replace("\x1b", "\x1b\x1b") + "\x1b\\" for chunk in chunks)
    rest = _PLACEHOLDER * (size.cols - 1)  # each continues the one on its left
    rows = (f"\x1b[38;5;{low}m{_PLACEHOLDER}{mark}{MARKS[0]}{MARKS[high]}{rest}\x1b[39m" for mark in MARKS[: size.rows])
    return sent + "\n".join(rows)


def _chunks(png: bytes, placement: str) -> list[str]:
    data, first = b64encode(png).decode(), f"a=T,f=100,{placement},"
    return [
        f"\x1b_G{'' if at else first}q=2,m={at + _CHUNK < len(data):d};{data[at : at + _CHUNK]}\x1b\\"
        for at in range(0, len(data), _CHUNK)
    ]
