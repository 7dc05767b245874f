"""Where the parts go: a column beside the host, a strip under it, or a card that is printed once.

The avatar's size depends on the pane's alone, so that nothing jumps as news comes and goes.
"""

from collections.abc import Callable, Sequence

from termvis.config.rail_size import WIDEST_RAIL
from termvis.render.avatar.avatar import Avatar
from termvis.render.avatar.poses import Size
from termvis.render.rail.rhythm import Moment
from termvis.render.rail.widgets import Row, Widgets
from termvis.render.terminal.cells import Line, blank
from termvis.soul_bios.frame import Emotion

#: A column with all of its status takes this many rows. The avatar has what is left.
_STATUS_ROWS = 14
_NARROWEST_COLUMN = 12
_WIDE_COLUMN = 38
_NARROWEST_STRIP_TEXT = 37
_STRIP_PANEL_COLS = 28
_NARROWEST_CARD_TEXT, _WIDEST_CARD_TEXT, _CARD_ROWS = 20, 48, 14


def layout(parts: Widgets, avatar: Avatar, emotion: Emotion, cols: int, rows: int) -> list[Row]:
    """Exactly `rows` rows of `cols` cells."""

    def portrait(size: Size, width: int) -> list[Row]:
        return avatar.rows(emotion, size, width)

    if cols < _NARROWEST_COLUMN:
        lines = [parts.state(cols)]
    elif rows < _STATUS_ROWS - 4:
        lines = _strip(parts, _sizes(parts, avatar), portrait, cols, rows)
    else:
        width = min(cols, WIDEST_RAIL)
        size = _largest(_sizes(parts, avatar), width, rows - _STATUS_ROWS)
        lines = _column(parts, portrait(size, width) if size else [], avatar.fault, width, rows)
        lines = [_beside(line, blank(cols - width)) for line in lines] if cols > width else lines
    return _padded(lines, cols, rows)


def card(parts: Widgets, avatar: Avatar, emotion: Emotion, cols: int) -> list[Row]:
    """The soul and its persona, as high as they need. The avatar stands beside them, or else above."""
    if cols < _NARROWEST_CARD_TEXT:
        return [parts.state(cols)]
    sizes = _sizes(parts, avatar)
    beside = _largest(sizes, cols - _NARROWEST_STRIP_TEXT - 2, _CARD_ROWS)
    left = beside.cols + 2 if beside else 0
    cols = min(cols - left, _WIDEST_CARD_TEXT)
    size = beside or _largest(sizes, cols, _CARD_ROWS)
    picture = avatar.rows(emotion, size, left or cols) if size else []
    width, gap = cols - 2, blank(cols)
    lines = [
        *_inset([parts.header(width)]),
        *([] if beside else picture),
        gap,
        parts.state(cols),
        *_inset(parts.detail(width, 3)),
        gap,
        *_inset(parts.persona(width)),
        gap,
        *_inset([*parts.vital_rows(width, 0), *parts.picture_fault(avatar.fault, width, 3)]),
        *(_inset(parts.panel.box(width, 8)) if parts.soul.reply or parts.soul.narration else []),
    ]
    rows = max(len(lines), len(picture))
    columns = [(picture, left), (lines, cols)] if beside else [(lines, cols)]
    centred = [_padded([*[blank(n)] * ((rows - len(it)) // 2 + 1), *it], n, rows + 2) for it, n in columns]
    return [_beside(*pieces) for pieces in zip(*centred, strict=True)]


def _column(parts: Widgets, picture: list[Row], fault: str, cols: int, rows: int) -> list[Row]:
    width, room = cols - 2, rows - len(picture)
    gap: list[Row] = [blank(cols)]
    airy = gap if room >= _STATUS_ROWS + 4 else []
    detail_rows = 3 if room >= _STATUS_ROWS + 10 else 2 if room >= _STATUS_ROWS - 2 else 1
    has_gauges = (cols >= _WIDE_COLUMN or parts.soul.mode == "transparent") and room >= _STATUS_ROWS - 1
    gauge_rows = 0 if not has_gauges else 3 if room >= _STATUS_ROWS + 6 else 1
    vitals = parts.vital_rows(width, gauge_rows)
    top = [
        *_inset([parts.header(width)]),
        *airy,
        *picture,
        *(airy if picture else []),
        parts.state(cols),
        *_padded(_inset(parts.detail(width, detail_rows)), cols, detail_rows),
        *_inset(vitals),
        *(airy if vitals else []),
    ]
    left = rows - len(top)
    notes = [
        *parts.others(width, 3 if left >= 10 else 1),
        *parts.problem(width, 3),
        *parts.picture_fault(fault, width, 2),
    ][: left - 3]
    left -= len(notes)
    panel = parts.panel.box(cols, max(3, left - 2), 5 if left >= 12 else 3) if parts.soul.enabled else []
    left -= len(panel)
    signals = _padded(_inset(parts.signals(width, left)), cols, left) if _has_signals(parts) else []
    return [*top, *signals, *_inset(notes), *panel]


def _strip(
    parts: Widgets, sizes: Sequence[Size], portrait: Callable[[Size, int], list[Row]], cols: int, rows: int
) -> list[Row]:
    columns: list[list[Row]] = []
    if size := _largest(sizes, cols - _NARROWEST_STRIP_TEXT - 2, rows):
        columns.append(_padded(portrait(size, size.cols + 2), size.cols + 2, rows))
        cols -= size.cols + 2
    boxed = parts.soul.enabled and rows >= 3 and cols >= _NARROWEST_STRIP_TEXT + _STRIP_PANEL_COLS
    panel_cols = max(_STRIP_PANEL_COLS, cols * 2 // 5) if boxed else 0
    cols -= panel_cols
    width = cols - 2
    # Each row has a rank, and the lowest ranks stay when there are too many.
    problem = parts.problem(width, 1)
    detail = parts.detail(width, 1) if rows - len(problem) >= (4 if boxed else 6) else []
    ranked: list[tuple[int, Row]] = [
        *((4, row) for row in _inset([parts.header(width)])),
        (0, parts.state(cols, with_detail=not detail)),
        *((2, row) for row in _inset(detail)),
        *((3, row) for row in _inset([parts.vitals(width)] if parts.soul.enabled else [])),
        *((5, row) for row in _inset(parts.signals(width, rows if _has_signals(parts) else 0))),
        *((1, row) for row in _inset([*parts.others(width, 1), *problem])),
        *((2, row) for row in _inset([parts.panel.row(width)] if parts.soul.enabled and not boxed else [])),
    ]
    kept = sorted(sorted(range(len(ranked)), key=lambda index: ranked[index][0])[:rows])
    columns.append(_padded([ranked[index][1] for index in kept], cols, rows))
    if boxed:
        columns.append(list(parts.panel.box(panel_cols, rows, rows)))
    return [_beside(*pieces) for pieces in zip(*columns, strict=True)]


def _sizes(parts: Widgets, avatar: Avatar) -> Sequence[Size]:
    return avatar.sizes if parts.soul.enabled and parts.soul.mode == "companion" else ()


def _has_signals(parts: Widgets) -> bool:
    return not parts.soul.enabled or parts.soul.mode != "minimal"


def _largest(sizes: Sequence[Size], cols: int, rows: int) -> Size | None:
    return next((size for size in sizes if size.cols <= cols and size.rows <= rows), None)


def _padded(lines: Sequence[Row], cols: int, rows: int) -> list[Row]:
    return [*lines, *[blank(cols)] * (rows - len(lines))]


def _inset(lines: Sequence[Row]) -> list[Row]:
    return [_beside(blank(1), line, blank(1)) for line in lines]


def _beside(*pieces: Row) -> Row:
    if not any(map(callable, pieces)):
        return sum((piece for piece in pieces if not callable(piece)), ())
    seen: list[Line] = []
    joined: Line = ()

    def row(moment: Moment) -> Line:
        nonlocal seen, joined
        now = [piece(moment) if callable(piece) else piece for piece in pieces]
        if now != seen:
            seen, joined = now, sum(now, ())
        return joined

    return row
