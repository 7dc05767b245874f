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
from termvis.soul_bios.standing import rules_out_good_news

_MARKS: dict[str, tuple[str, str]] = {
    Kind.TOOL_START: ("►", "accent"),
    Kind.HOST_ERROR: ("✗", "error"),
    Kind.HOST_FLAG: ("!", "warn"),
    Kind.APPROVAL_PENDING: ("▲", "warn"),
    Kind.QUESTION_PENDING: ("?", "warn"),
    Kind.FILE_EDIT: ("±", "accent"),
    Kind.TURN_COMPLETE: ("●", "muted"),
    Kind.USER_SUBMIT: ("›", "dream"),
    Kind.USER_INTERRUPT: ("■", "muted"),
    Kind.USER_DENY: ("■", "muted"),
}
_DIALOGS = (Kind.APPROVAL_PENDING, Kind.QUESTION_PENDING)
#: The events that a verdict's own rows tell of.
_TOLD_BY = {Verdict.ERROR: (Kind.HOST_ERROR,), Verdict.STOPPED: (Kind.USER_INTERRUPT, Kind.USER_DENY)}
_FEW = 3


def mark(it: Event) -> tuple[str, str]:
    """With its style. A command that has merely succeeded is no good news."""
    if it.is_failure:
        return "✗", "error"
    return _MARKS.get(it.kind, ("•" if it.is_check else "·", "muted"))


def happenings(scene: Scene, width: int) -> Block:
    """The newest first."""
    if not (view := scene.view) or (scene.soul.enabled and scene.soul.mode == "minimal"):
        return NOTHING
    events, good = list(_untold(scene, view)), _standing_pass(view)
    if not events:
        return NOTHING

    def draw(rows: int) -> list[Row]:
        heading: list[Row] = [scene.heading("heading.lately", width)] * (rows > min(len(events), 2))
        shown = enumerate(events[: rows - len(heading)])
        return heading + [_row(scene, it, width, it == good, "muted" if at else "text") for at, it in shown]

    ranks = [Rank.LATEST, *(Rank.RECENT if at < _FEW else Rank.REST for at in range(1, len(events)))]
    return Block([*ranks, Rank.HEADING], draw)


def _standing_pass(view: View) -> Event | None:
    """The pass of the whole suite that nothing has put in doubt since."""
    if not (rules_out_good_news(view.frame.host) or view.frame.host.lost):
        for it in reversed(view.history()):
            if it.is_full_pass or it.may_write or it.is_failure:
                return it if it.is_full_pass else None
    return None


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
        command, words = text(it.values.get("command")), scene.say.signal(it)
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


def _row(scene: Scene, it: Event, width: int, is_good: bool, style: str) -> Row:
    ink, say = scene.ink, scene.say
    marked = ink(*(("✓", "success") if is_good else mark(it))) + blank(1)

    def draw(tens: float) -> Line:
        age = ink(say.age(tens * 10), "muted")
        room = (width - len(age) - 1 if width - len(age) > 12 else width) - len(marked)  # as `fit` drops the age
        words = say.signal(it)
        if cell_width(words) > room:  # how it went matters more than the end of a long command
            words = shorten_command(say.signal(it, max(16, room - cell_width(say.signal(it, 1)) + 1)), room)
        return fit(marked + ink(words, style), width, age)

    # An age changes on a multiple of ten seconds at most.
    return live(lambda moment: (moment.now - it.ts) // 10, draw)
