"""The latest happenings: those that no other row tells of already."""

from collections.abc import Iterator

from termvis.checks.shorten import shorten_command
from termvis.data.text import cell_width
from termvis.render.rail.widgets import NOTHING, Block, Row, Scene, live
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, fit
from termvis.render.view import Event, View
from termvis.render.words.phrases import text
from termvis.soul_bios.context import Flag, Verdict
from termvis.soul_bios.signals import Kind

_MARKS: dict[str, tuple[str, str]] = {
    Kind.TOOL_START: ("►", "accent"),
    Kind.HOST_ERROR: ("✗", "error"),
    Kind.HOST_FLAG: ("!", "warn"),
    Kind.APPROVAL_PENDING: ("▲", "muted"),
    Kind.QUESTION_PENDING: ("?", "muted"),
    Kind.FILE_EDIT: ("±", "accent"),
    Kind.TURN_COMPLETE: ("●", "muted"),
    Kind.USER_SUBMIT: ("›", "dream"),
    Kind.USER_INTERRUPT: ("■", "muted"),
    Kind.USER_DENY: ("■", "muted"),
}
_DIALOGS = (Kind.APPROVAL_PENDING, Kind.QUESTION_PENDING)
#: The events that a verdict's own rows tell of.
_TOLD_BY = {Verdict.ERROR: (Kind.HOST_ERROR,), Verdict.STOPPED: (Kind.USER_INTERRUPT, Kind.USER_DENY)}
_FEW = 2


def mark(it: Event) -> tuple[str, str]:
    """With its style. No command earns a ✓: only a verdict does."""
    if it.is_failure:
        return "✗", "error"
    return _MARKS.get(it.kind, ("•" if it.is_check else "·", "muted"))


def happenings(scene: Scene, width: int) -> Block:
    """The newest first."""
    if not (view := scene.view) or (scene.soul.enabled and scene.soul.mode == "minimal"):
        return NOTHING
    if not (events := list(_untold(scene, view))):
        return NOTHING

    def draw(rows: int) -> list[Row]:
        heading: list[Row] = [scene.heading("heading.lately", width)] * (rows > min(len(events), 2))
        shown = enumerate(events[: rows - len(heading)])
        return heading + [_row(scene, it, width, "muted" if at else "text") for at, it in shown]

    ranks = [Rank.LATEST, *(Rank.RECENT if at < _FEW else Rank.REST for at in range(1, len(events)))]
    return Block([*ranks, Rank.HEADING], draw)


def _untold(scene: Scene, view: View) -> Iterator[Event]:
    """Of happenings that read the same, only the latest."""
    host, changes = view.frame.host, view.review.changes
    told = {("file", text(path)) for path in (changes.files if changes else ())}
    commands = [host.detail, view.evidence.flags.get(Flag.DESTRUCTIVE)]
    told_once = {*_TOLD_BY.get(host.verdict, ()), Kind.HOST_VERDICT} if host.verdict else set()
    told_once |= set(_DIALOGS if host.state.needs_user and host.detail else ())
    told_once |= {Kind.HOST_ERROR} if scene.says("hostError") else set()
    told |= {("command", text(command)) for command in commands if command}
    passed = host.subjects[:1] if host.verdict is Verdict.PASSED else ()
    for it in reversed(view.history()):
        command = text(it.values.get("command"))
        words = it.kind if it.kind == Kind.TURN_COMPLETE else scene.say.signal(it)  # however long each took
        is_told = (
            it.kind in told_once
            or ("words", words) in told
            or (it.kind == Kind.FILE_EDIT and ("file", text(it.values.get("file"))) in told)
            or (it.kind == Kind.HOST_FLAG and it.values.get("flag") in host.flags)
            or (it.kind == Kind.TOOL_SUCCESS and command in passed)
            or (not (it.is_failure or it.is_check) and ("command", command) in told)
        )
        told_once.discard(it.kind)
        told |= {("words", words), ("command", command or words)}
        if not is_told:
            yield it


def _row(scene: Scene, it: Event, width: int, style: str) -> Row:
    ink, say = scene.ink, scene.say
    marked = ink(*mark(it)) + blank(1)

    def draw(tens: float) -> Line:
        age = ink(say.age(tens * 10), "muted")
        room = (width - len(age) - 1 if width - len(age) > 12 else width) - len(marked)  # as `fit` drops the age
        words = say.signal(it)
        if cell_width(words) > room:  # how it went matters more than the end of a long command
            words = shorten_command(say.signal(it, max(16, room - cell_width(say.signal(it, 1)) + 1)), room)
        return fit(marked + ink(words, style), width, age)

    # An age changes on a multiple of ten seconds at most.
    return live(lambda moment: (moment.now - it.ts) // 10, draw)
