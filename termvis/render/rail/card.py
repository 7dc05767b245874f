"""The soul with its persona, printed once."""

from termvis.render.avatar.avatar import Avatar
from termvis.render.rail import panel, status, vitals
from termvis.render.rail.layout import NARROWEST_TEXT, largest, portrait
from termvis.render.rail.widgets import Block, Row, Scene, beside, inset, padded
from termvis.render.terminal.cells import Line, blank, fit, wrap
from termvis.render.words.phrases import text

_NARROWEST, _WIDEST, _AVATAR_ROWS = 20, 48, 14


def card(scene: Scene, avatar: Avatar, cols: int) -> list[Row]:
    """As high as it needs. The avatar stands beside the text, or else above it."""
    if cols < _NARROWEST:
        return [status.state(scene, cols)]
    at_side = largest(scene, avatar, cols - NARROWEST_TEXT - 2, _AVATAR_ROWS)
    left = at_side.cols + 2 if at_side else 0
    cols = min(cols - left, _WIDEST)
    picture = portrait(scene, avatar, at_side or largest(scene, avatar, cols, _AVATAR_ROWS), left or cols)
    width, gap = cols - 2, blank(cols)
    lines = [
        beside(blank(1), status.header(scene, width), blank(1)),
        *([] if at_side else picture),
        gap,
        status.state(scene, cols),
        *_whole(status.reason(scene, width)),
        gap,
        *(blank(1) + line + blank(1) for line in _persona(scene, width)),
        gap,
        *_whole(vitals.pulse(scene, width), vitals.figures(scene, width), *status.problems(scene, width, avatar.fault)),
        *(panel.box(scene, cols, 8) if scene.soul.reply or scene.soul.narration else []),
    ]
    rows = max(len(lines), len(picture))
    columns = [(picture, left), (lines, cols)] if at_side else [(lines, cols)]
    centred = [padded([*[blank(n)] * ((rows - len(it)) // 2 + 1), *it], n, rows + 2) for it, n in columns]
    return [beside(*pieces) for pieces in zip(*centred, strict=True)]


def _whole(*blocks: Block) -> list[Row]:
    return [row for block in blocks if block.ranks for row in inset(block).draw(len(block.ranks))]


def _persona(scene: Scene, width: int) -> list[Line]:
    ink, say, it = scene.ink, scene.say, scene.soul.persona
    given = {"archetype": it.archetype, "role": it.role, "style": it.style, "traits": say("list").join(it.traits)}
    labels = {name: ink(say(f"persona.{name}"), "muted") for name in given}
    indent = max(map(len, labels.values())) + 3
    return [
        fit(fit(() if index else ink("· ", "dream") + labels[name], indent) + line, width)
        for name, value in given.items()
        for index, line in enumerate(wrap(ink(text(value), "text"), width - indent, 3))
    ]
