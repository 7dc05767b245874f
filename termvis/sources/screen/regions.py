"""The regions of a screen that rules look at."""

from itertools import takewhile
from operator import not_
from typing import get_args

from termvis.data.screen import Rows, Screen
from termvis.hosts.profile import DialogShape, Profile, Region, Sign, TranscriptShape
from termvis.hosts.tables import compiled
from termvis.soul_bios.context import State
from termvis.sources.screen.blocks import Blocks, Part
from termvis.sources.screen.general.reader import GeneralReader, Signs

_TRANSCRIPT_SHAPES, _DIALOG_SHAPES, _SIGNS = get_args(TranscriptShape), get_args(DialogShape), get_args(Sign)


class Regions(dict[Region, str]):
    """The plain regions by name. The shapes in them are parsed once, and only if a rule asks."""

    def __init__(self, texts: dict[Region, str], profile: Profile, signs: Signs) -> None:
        super().__init__(texts)
        self.signs = signs
        self._texts: dict[Region, str | None] = {**texts}
        self._blocks = Blocks(texts.get("transcript") or texts["dialog"], profile.selection_mark)
        self._shapes = _DIALOG_SHAPES if "dialog" in texts else _TRANSCRIPT_SHAPES
        if not profile.input_boxes:  # so nothing tells a dialog from the transcript
            self._shapes += _DIALOG_SHAPES

    def of(self, profile: Profile) -> "Regions":
        """The same screen, as another profile divides it."""
        return split(self.signs.screen, self["report"], profile, self.signs)

    def shape(self, region: Region) -> Part | None:
        return getattr(self._blocks, region) if region in self._shapes else None

    def text(self, region: Region) -> str | None:
        """None if the screen has no such region now."""
        if region in _SIGNS:
            sign: str | None = getattr(self.signs, region)
            return sign if sign is None or sign.endswith("\n") else sign + "\n"
        if region not in self._texts:
            shape = self.shape(region)
            self._texts[region] = shape.text if shape else None
        return self._texts[region]


def split(screen: Screen, report: str, profile: Profile, signs: Signs | None = None) -> Regions:
    """With an input box there are `transcript`, `draft` and `footer`. Without one there is `dialog`."""
    text = _rewritten(screen.lines, profile)
    texts: dict[Region, str] = {"title": screen.title, "report": report, "screen": text}
    texts["cursor_line"] = _cursor_line(screen)
    if not profile.input_boxes:
        texts["transcript"] = text
    elif box := _last_box(profile.input_boxes, text):
        start, draft, footer = box
        texts |= {"transcript": text[:start].rstrip() + "\n", "draft": draft, "footer": footer}
    else:
        texts["dialog"] = text
    return Regions(texts, profile, signs or GeneralReader().see(screen, State.STARTING, 0.0))


def above_screen(passed: Rows, profile: Profile) -> str:
    """The transcript's rows that have just scrolled off, down to the last blank one."""
    return _rewritten(passed, profile) + "\n" * len(list(takewhile(not_, reversed(passed))))


def _rewritten(rows: Rows, profile: Profile) -> str:
    text = _trimmed("\n".join(rows).replace("\xa0", " "))
    for rewrite in profile.rewrites:
        changed, count = compiled(rewrite.pattern).subn(rewrite.to, text)
        text = _trimmed(changed) if count else text
    return text


def _trimmed(text: str) -> str:
    return "\n".join(map(str.rstrip, text.rstrip().split("\n"))) + "\n"


def _last_box(patterns: tuple[str, ...], text: str) -> tuple[int, str, str] | None:
    # From the bottom up, since an earlier prompt in the transcript may look just like the box.
    start, matchers = len(text), [compiled(pattern).match for pattern in patterns]
    while start > 0:
        start = text.rfind("\n", 0, start - 1) + 1
        for match in matchers:
            if box := match(text, start):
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
