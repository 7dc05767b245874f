"""Where the parts go: a column beside the host, or a strip under it. `ranking.py` decides which of them have room.

The avatar's size depends on the pane's alone, so that nothing jumps as news comes and goes.
"""

from collections.abc import Sequence
from math import ceil

from termvis.config.rail_size import WIDEST_RAIL
from termvis.render.avatar.avatar import Avatar
from termvis.render.avatar.poses import Size
from termvis.render.rail import panel, status, vitals, work
from termvis.render.rail.happenings import happenings
from termvis.render.rail.others import keys, others
from termvis.render.rail.widgets import NOTHING, Block, Row, Scene, beside, inset, padded, single
from termvis.render.ranking import Rank, share
from termvis.render.terminal.cells import blank
from termvis.soul_bios.context import State
from termvis.soul_bios.frame import Emotion

_NARROWEST_COLUMN, _LOWEST_COLUMN = 12, 10
_LOWEST_WITH_AVATAR, _LOWEST_WITH_GAP, _LOWEST_WITH_MARGIN, _LOWEST_ROOMY = 16, 26, 38, 43
NARROWEST_TEXT = 37
_NARROWEST_PANEL, _WIDEST_PANEL = 28, 56
_STATE_COLS, _LEAST_HEADER = 30, 28
#: Where the rows that nothing wants go. What follows it keeps to the bottom.
_SPRING = Block((), lambda _: ())


def layout(scene: Scene, avatar: Avatar, cols: int, rows: int) -> list[Row]:
    """Exactly `rows` rows of `cols` cells."""
    if cols < _NARROWEST_COLUMN:
        return padded([status.state(scene, cols)], cols, rows)
    if rows < _LOWEST_COLUMN:
        return _strip(scene, avatar, cols, rows)
    width = min(cols, WIDEST_RAIL)
    lines = _column(scene, avatar, width, rows)
    return [beside(line, blank(cols - width)) for line in lines] if cols > width else lines


def largest(scene: Scene, avatar: Avatar, cols: int, rows: int) -> Size | None:
    sizes = avatar.sizes if scene.soul.enabled and scene.soul.mode == "companion" else ()
    return next((size for size in sizes if size.cols <= cols and size.rows <= rows), None)


def portrait(scene: Scene, avatar: Avatar, size: Size | None, width: int) -> list[Row]:
    emotion = scene.view.frame.expression.emotion if scene.view else Emotion.IDLE
    is_working = scene.view is not None and scene.view.frame.host.state is State.WORKING
    return avatar.rows(emotion, size, width, is_working) if size else []


def _column(scene: Scene, avatar: Avatar, cols: int, rows: int) -> list[Row]:
    size = largest(scene, avatar, cols, ceil(rows / 4) * (rows >= _LOWEST_WITH_AVATAR))
    picture, width = portrait(scene, avatar, size, cols), cols - 2
    picture = [blank(cols), *picture] if picture and rows >= _LOWEST_WITH_MARGIN else picture

    def gap(lowest: int) -> Block:
        return single(blank(cols), Rank.PULSE) if rows >= lowest and scene.soul.enabled else NOTHING

    def spaced(*blocks: Block) -> list[Block]:
        """With a blank row above, if there is room."""
        return [single(blank(cols), Rank.AIR), *map(inset, blocks)] if any(it.ranks for it in blocks) else []

    blocks = [
        inset(single(status.header(scene, width), Rank.HEADER)),
        Block([Rank.STATE] * len(picture), lambda _: picture),
        inset(vitals.pulse(scene, width)),
        inset(vitals.figures(scene, width)),
        gap(_LOWEST_WITH_GAP),
        single(status.state(scene, cols), Rank.STATE),
        *_why(scene, cols),
        gap(_LOWEST_ROOMY),
        panel.boxed(scene, cols),
        gap(_LOWEST_ROOMY),
        *map(inset, status.problems(scene, width, avatar.fault)),
        *map(inset, work.progress(scene, width)),
        *spaced(work.changes(scene, width)),
        *spaced(happenings(scene, width)),
        _SPRING,
        *spaced(others(scene, width)),
        *spaced(keys(scene, width)),
    ]
    return _stack(blocks, cols, rows)


def _strip(scene: Scene, avatar: Avatar, cols: int, rows: int) -> list[Row]:
    """From the left: the avatar, how it stands, the work if there is room for a second column, and Soul Says."""
    columns: list[list[Row]] = []
    if size := largest(scene, avatar, cols - NARROWEST_TEXT - 2, rows):
        left = min(avatar.width(size) + 2, cols - NARROWEST_TEXT)
        columns.append(padded(portrait(scene, avatar, size, left), left, rows))
        cols -= left
    is_boxed = scene.soul.enabled and rows >= 3 and cols >= NARROWEST_TEXT + _NARROWEST_PANEL
    thirds = cols >= NARROWEST_TEXT * (2 + is_boxed)
    panel_cols = min(_WIDEST_PANEL, cols // 3 if thirds else cols - max(NARROWEST_TEXT, cols // 2)) * is_boxed
    work_cols = (cols - panel_cols) // 2 * thirds
    cols -= panel_cols + work_cols
    width, work_width = cols - 2, (work_cols or cols) - 2
    status_blocks = [
        *_top_of_strip(scene, cols, rows),
        *_why(scene, cols, is_in_state_row=rows < 3),
        *([] if is_boxed else [panel.bare(scene, cols)]),
        *map(inset, (*status.problems(scene, width), vitals.pulse(scene, width), vitals.figures(scene, width))),
    ]
    about_work = (*work.progress(scene, work_width), work.changes(scene, work_width), happenings(scene, work_width))
    work_blocks = [*map(inset, about_work), inset(others(scene, work_width))]
    if work_cols:
        columns += [_stack(status_blocks, cols, rows), _stack(work_blocks, work_cols, rows)]
    else:
        columns.append(_stack(status_blocks + work_blocks, cols, rows))
    if is_boxed:
        columns.append(list(panel.box(scene, panel_cols, rows, rows)))
    return [beside(*pieces) for pieces in zip(*columns, strict=True)]


def _top_of_strip(scene: Scene, cols: int, rows: int) -> list[Block]:
    """Rows are few, so the state shares its row where it can: with the heading, or else with its reason."""
    if rows >= 3 and cols >= _STATE_COLS + _LEAST_HEADER:
        header = status.header(scene, cols - _STATE_COLS - 2)
        return [single(beside(status.state(scene, _STATE_COLS), blank(1), header, blank(1)), Rank.STATE)]
    header = status.header(scene, cols - 2)
    return [inset(single(header, Rank.HEADER)), single(status.state(scene, cols, with_reason=rows < 3), Rank.STATE)]


def _why(scene: Scene, cols: int, is_in_state_row: bool = False) -> list[Block]:
    """The reason, the failing tests and the flags."""
    host = scene.view.frame.host if scene.view else None
    names_test = is_in_state_row and host is not None and host.reason == "failing" and not host.detail
    reason = NOTHING if is_in_state_row else status.reason(scene, cols - 2)
    failing = NOTHING if names_test else status.failing(scene, cols - 2)
    return list(map(inset, (reason, failing, *status.flags(scene, cols - 2))))


def _stack(blocks: Sequence[Block], cols: int, rows: int) -> list[Row]:
    """Each block in its place, with its share of the rows."""
    shares = share([block.ranks for block in blocks], rows)
    drawn = [block.draw(count) if count else () for block, count in zip(blocks, shares, strict=True)]
    spring = [blank(cols)] * (rows - sum(map(len, drawn)))
    lines = [row for block, own in zip(blocks, drawn, strict=True) for row in (spring if block is _SPRING else own)]
    return padded(lines, cols, rows)
