"""The regions of a screen that rules look at."""

from itertools import takewhile
from operator import not_

from termvis.data.screen import Rows, Screen
from termvis.hosts.profile import Profile, Region
from termvis.hosts.tables import compiled

Regions = dict[Region, str]


def split(screen: Screen, report: str, profile: Profile) -> Regions:
    """With an input box there are `transcript`, `draft` and `footer`. Without one there is `dialog`."""
    text = _rewritten(screen.lines, profile)
    regions: Regions = {"title": screen.title, "report": report, "screen": text, "cursor_line": _cursor_line(screen)}
    if not profile.input_boxes:
        return regions | {"transcript": text}
    box = _last_box(profile.input_boxes, text)
    if box is None:
        return regions | {"dialog": text}
    start, draft, footer = box
    return regions | {"transcript": text[:start].rstrip() + "\n", "draft": draft, "footer": footer}


def above_screen(passed: Rows, profile: Profile) -> str:
    """The transcript's rows that have just scrolled off, down to the last blank one."""
    return _rewritten(passed, profile) + "\n" * len(list(takewhile(not_, reversed(passed))))


def _rewritten(rows: Rows, profile: Profile) -> str:
    text = _trimmed("\n".join(rows).replace("\xa0", " "))
    for rewrite in profile.rewrites:
        text = _trimmed(compiled(rewrite.pattern).sub(rewrite.to, text))
    return text


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n")) + "\n"


def _last_box(patterns: tuple[str, ...], text: str) -> tuple[int, str, str] | None:
    # From the bottom up, since an earlier prompt in the transcript may look just like the box.
    start = len(text)
    while start > 0:
        start = text.rfind("\n", 0, start - 1) + 1
        for pattern in patterns:
            if box := compiled(pattern).match(text, start):
                return start, (box.groupdict().get("draft") or "").strip(" \n│┃"), text[box.end() :]
    return None


def _cursor_line(screen: Screen) -> str:
    """What stands before the cursor, with the rows that wrapped into it."""
    row = min(screen.cursor_y, len(screen.lines) - 1)
    line = screen.lines[row].ljust(screen.cursor_x)[: screen.cursor_x]
    while row > 0 and len(screen.lines[row - 1]) >= screen.cols - 1:
        row -= 1
        line = screen.lines[row].ljust(screen.cols) + line
    return line
