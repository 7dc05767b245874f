"""The work: its task, its plan, what it has used up, and the files to review."""

from termvis.data.review import Review
from termvis.render.figures import context_used, file_row, line_counts, path, plan_steps
from termvis.render.rail.widgets import NOTHING, Block, Scene, single, wrapped
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, cut_start, fit, hanging
from termvis.render.view import View
from termvis.render.words.phrases import text
from termvis.render.words.sayings import time_of_day
from termvis.soul_bios.context import Flag, Verdict

_METER_CELLS = 6
_HIGH_PERCENT = 85
_FEW_FILES, _MOST_FILES = 3, 12
_NOT_FINISHED = (None, Verdict.CRASHED, Verdict.LIMITED, Verdict.ERROR, Verdict.STOPPED)


def progress(scene: Scene, width: int) -> list[Block]:
    if not (view := scene.view):
        return []
    ink, task = scene.ink, text(view.review.task)
    return [
        wrapped(
            lambda rows: hanging(ink("›", "dream"), ink(task, "text bold"), width, rows), Rank.TASK, Rank.MORE_FLAG
        ),
        _plan(scene, view, width),
        _usage(scene, view, width),
    ]


def changes(scene: Scene, width: int) -> Block:
    """With one row, that row sums them up. With more, it is their heading."""
    if not (scene.view and (changed := scene.view.review.changes) and changed.files):
        return NOTHING
    ink, say, count = scene.ink, scene.say, len(changed.files)
    total = line_counts(scene.styles, changed.added, changed.removed)

    def draw(rows: int) -> list[Line]:
        if rows == 1:
            more = ink(f" {say('more', n=count - 1)}", "muted") if count > 1 else ()
            name = cut_start(path(scene.styles, changed.files[0]), max(8, width - len(more) - len(total) - 3))
            return [fit(ink("± ", "accent") + name + more, width, total)]
        summary = ink(say("files", n=count), "muted") + blank(bool(total)) + total if count > 1 else ()
        shown = range(min(count, rows - 1))
        return [
            scene.heading("heading.changes", width, summary),
            *(file_row(scene.styles, changed, at, width) for at in shown),
        ]

    ranks = [Rank.FILES if at < _FEW_FILES else Rank.MORE_FILES for at in range(min(count, _MOST_FILES))]
    return Block((Rank.CHANGES, *(ranks if count > 1 else [Rank.HEADING])), draw)


def _plan(scene: Scene, view: View, width: int) -> Block:
    if not (plan := view.review.plan) or not plan.total:
        return NOTHING
    ink, steps = scene.ink, plan_steps(scene.styles, plan, Flag.UNFINISHED in view.frame.host.flags)
    if plan.done < plan.total:
        return single(fit(blank(2) + steps + ink(f" {text(plan.current)}", "text"), width), Rank.PLAN)
    if view.frame.host.verdict in _NOT_FINISHED:  # the plan is probably an earlier turn's
        return NOTHING
    return single(fit(blank(2) + steps + ink(f" {scene.say('plan.done')}", "muted"), width), Rank.MORE_FILES)


def _usage(scene: Scene, view: View, width: int) -> Block:
    """The context and the limit share a row. One that is nearly used up ranks as a flag."""
    meters = _meters(scene, view.review, view.frame.ts)
    if not meters:
        return NOTHING

    def line(with_bars: bool) -> Line:
        left, *right = (_meter(scene, *meter, with_bars) for meter in meters)
        return blank(2) + left + (blank(max(2, width - 2 - len(left) - len(right[0]))) + right[0] if right else ())

    is_high = any((percent or 0) >= _HIGH_PERCENT for _, percent, _ in meters)
    return single(fit(line(len(line(True)) <= width), width), Rank.FIGURES if is_high else Rank.USAGE)


def _meters(scene: Scene, review: Review, now: float) -> list[tuple[str, int | None, str]]:
    """Each as a label, a percentage if that is known, and any words after it."""
    say, context, limit, meters = scene.say, review.context, review.limit, list[tuple[str, int | None, str]]()
    if context and context.window:
        meters.append((say("label.context"), context.tokens * 100 // context.window, ""))
    elif context:
        meters.append((say("label.context"), None, say("tokens", count=context_used(context))))
    if limit:
        is_near = limit.used_percent is None or limit.used_percent >= _HIGH_PERCENT
        resets_at = limit.resets_at if is_near and not scene.says("limit") else None
        until = say("until", time=time_of_day(resets_at, now)) if resets_at else ""
        meters += [(say("label.limit"), limit.used_percent, until)] * bool(until or limit.used_percent is not None)
    return meters


def _meter(scene: Scene, label: str, percent: int | None, words: str, with_bar: bool) -> Line:
    ink, style = scene.ink, "warn" if (percent or 0) >= _HIGH_PERCENT else "muted"
    line = ink(label, "muted")
    if percent is not None:
        full = min(_METER_CELLS, max(0, round(percent * _METER_CELLS / 100)))
        bar = ink(" " + "━" * full, "accent" if style == "muted" else style) + ink(
            "─" * (_METER_CELLS - full), "border"
        )
        line += (bar if with_bar else ()) + ink(f" {percent}%", style)
    return line + ink(f" {words}" if words else "", "muted")
