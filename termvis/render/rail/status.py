"""The top of the rail: whose work it is, how it stands, and why."""

from termvis.checks.shorten import shorten_command
from termvis.config.settings import Persona
from termvis.data.text import shorten
from termvis.render.rail import vitals
from termvis.render.rail.widgets import NOTHING, Block, Row, Scene, live, wrapped
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, cut_start, fit, hanging, hanging_command
from termvis.render.words import standings, verdicts
from termvis.render.words.phrases import clock, text
from termvis.soul_bios.context import Flag, Verdict
from termvis.soul_bios.standing import Standing

_MOST_FAILING, _LEAST_BRANCH = 3, 6
#: The others show elsewhere: `partial` in the verdict, `unfinished` in the plan, and `context` in its meter.
_FLAG_MARKS = {
    Flag.CONTRADICTED: ("!", "error"),
    Flag.ASKS: ("?", "accent"),
    Flag.DESTRUCTIVE: ("!", "warn"),
    Flag.COLLISION: ("!", "warn"),
    Flag.LOOP: ("!", "warn"),
}


def header(scene: Scene, width: int) -> Row:
    """The soul's name shows if the user has chosen it, or if there is no project to name."""
    ink, view, settings = scene.ink, scene.view, scene.settings
    name, project = text(scene.soul.persona.name), text(view.project) if view else ""
    title = text(settings.life.title) or ("" if project and name == Persona.name else name)
    left = ink(" " + " · ".join(dict.fromkeys(filter(None, (title, project)))), "text bold")
    profile = "" if settings.profile == "default" else shorten(text(settings.profile), 16)
    host = shorten(text(view.frame.host.name), 16) if view else ""
    right = ink(" · ".join(filter(None, (scene.say("muted") * bool(view and view.muted), profile, host))), "muted")
    keep = 8
    if view and view.recording:  # it takes the host's place, so that a narrow rail has room for it
        right, keep = ink(f"● {scene.say('recording')}", "error bold"), 0
    if branch := ink(text(view.review.branch) if view else "", "accent"):
        # Branches differ at their ends: feat/vat, feat/coupons.
        left += ink(" · ", "muted") + cut_start(branch, max(_LEAST_BRANCH, width - len(left) - len(right) - 5))
    return vitals.beating(scene, lambda tick: fit(vitals.heart(scene, "●", tick) + left, width, right, keep=keep))


def state(scene: Scene, width: int, with_reason: bool = False) -> Row:
    """It reaches one cell further on each side than the other rows, so that it can be a bar.

    A host that needs the user gets the whole bar, and a verdict that is not neutral a badge.
    """
    ink, say, host = scene.ink, scene.say, scene.view.frame.host if scene.view else None
    mark, word, tone = standings.headline(say, host) if host else ("◌", say("state.connecting"), "muted")
    is_bar = bool(host and host.state.needs_user)
    is_badge = bool(host and host.verdict and not is_bar and mark != Standing.NEUTRAL.value)
    style = "alarm bold" if is_bar else f"{tone} bold{' reverse' * is_badge}"
    if width < len(label := ink(f"{mark} {word}", style)) + 2:
        return fit(label, width)
    label = ink(" ", style) + label + ink(" " * is_badge, style)
    edge = ink(" ", style if is_bar else "text")
    rule = edge[0] if is_bar else ink(scene.box[0], "border")[0]
    since = host.since if host else None
    more = (_reason_words(scene) if with_reason else "") or (say(f"need.{host.state}") if host and is_bar else "")
    show_time = say.age if scene.settings.accessibility.reduce_motion else clock

    def draw(seconds: int) -> Line:
        timer = ink("" if since is None else f" {show_time(seconds)} ", style if is_bar else "muted")
        room = width - len(timer) - len(label) - 4
        rest = f"{' ' if is_badge else ' · '}{shorten_command(more, room)}" if more and room > 5 else ""
        left = label + ink(rest, style if is_bar else "text")
        if len(left) + len(timer) + 3 < width:
            return fit(left + edge, width, timer or edge, rule)
        return fit(left, width, timer, edge[0], len(label))

    return draw(0) if since is None else live(lambda moment: int(moment.now - since), draw)


def reason(scene: Scene, width: int) -> Block:
    """What the dialog asks, the command that runs, or why this verdict. Failing tests have rows of their own."""
    ink, view, words = scene.ink, scene.view, _reason_words(scene)
    host = view.frame.host if view else None
    if not words or (host and host.verdict is Verdict.FAILING and host.failing and not host.detail):
        return NOTHING
    if (
        view
        and host
        and host.verdict is Verdict.PASSED
        and (counts := ink(scene.say.counts(view.evidence.counts), "muted"))
    ):
        if len(line := blank(2) + ink(words, "text")) + len(counts) + 2 <= width:
            return Block((Rank.REASON,), lambda _: [fit(line, width, counts)])
        words = scene.say.about(words, scene.say.counts(view.evidence.counts))
    is_asked = bool(host and host.state.needs_user)
    style = "text bold" if is_asked else "text" if host and host.verdict else "muted"
    # While it works, a failing test matters more than the command of the moment.
    first, more = (
        (Rank.REASON, Rank.MORE_REASON) if is_asked or (host and host.verdict) else (Rank.MORE_REASON, Rank.FILES)
    )
    return wrapped(
        lambda rows: hanging_command(blank(1), words, lambda part: ink(part, style), width, rows),
        *(first, more, Rank.MORE_FLAG, *[Rank.MORE_FLAG] * (3 * is_asked)),
    )


def failing(scene: Scene, width: int) -> Block:
    """Each failing test by name, whatever the state. The last row counts those that have no room."""
    if not (view := scene.view) or not (names := view.frame.host.failing):
        return NOTHING
    ink, say, host = scene.ink, scene.say, view.frame.host
    is_verdict = host.verdict is Verdict.FAILING and not host.state.needs_user
    mark = blank(1) if is_verdict else ink("✗", "error")

    def lines(name: str, more: int, rows: int) -> list[Line]:
        times = view.evidence.times.get(name, 0)
        aside = ink(say("more", n=more) if more else say("times", n=times) if times > 1 else "", "muted")
        title = ink(verdicts.test_name(name), "text bold" if is_verdict else "error")
        if rows > 1 and len(title) + 2 > width:
            return hanging(mark, title + blank(2 * bool(aside)) + aside, width, rows)
        return [fit(mark + blank(1) + title, width, aside, keep=8 if more else width)]

    def draw(rows: int) -> list[Line]:
        shown = names[: min(rows, _MOST_FAILING)]
        height = rows if len(names) == 1 else 1
        return [line for name in shown for line in lines(name, (len(names) - len(shown)) * (name is shown[-1]), height)]

    return wrapped(draw, Rank.FLAG if host.state.needs_user else Rank.REASON, Rank.MORE_REASON, Rank.MORE_FLAG)


def flags(scene: Scene, width: int) -> list[Block]:
    """The flags that Soul Says has not told of, and the tests that went missing while they failed."""
    if not (view := scene.view):
        return []
    say, host, notes = scene.say, view.frame.host, []
    for flag, (mark, style) in _FLAG_MARKS.items():
        if flag in host.flags and not scene.says(flag):
            evidence = text(view.review.reply if flag is Flag.ASKS else view.evidence.flags.get(flag))
            words = (
                say(f"row.{flag}", text=evidence) if evidence and f"row.{flag}" in say.words else say(f"flag.{flag}")
            )
            notes.append((mark, words, style))
    if lost := [name for name in host.lost if host.verdict is not Verdict.WEAKENED or name not in host.subjects]:
        notes.append(("!", say("reason.weakened", subject=say.some(list(map(verdicts.test_name, lost)))), "warn"))
    return [note(scene, width, *one, Rank.FLAG, Rank.MORE_FLAG) for one in notes]


def problems(scene: Scene, width: int, picture_fault: str = "") -> list[Block]:
    """Faults of termvis's own."""
    problem = text(scene.view.problem) if scene.view else ""
    no_picture = scene.say("avatar.failed", reason=text(picture_fault)) if picture_fault else ""
    return [
        note(scene, width, "!", problem, "error", Rank.PROBLEM, Rank.MORE_SAYS, Rank.MORE_SAYS),
        note(scene, width, "!", no_picture, "muted", Rank.FIGURES, Rank.FIGURES, Rank.MORE_FLAG),
    ]


def note(scene: Scene, width: int, mark: str, words: str, style: str, *ranks: Rank) -> Block:
    marked = scene.ink(mark, f"{style} bold")
    return wrapped(lambda rows: hanging_command(marked, words, lambda it: scene.ink(it, style), width, rows), *ranks)


def _reason_words(scene: Scene) -> str:
    host = scene.view.frame.host if scene.view else None
    return (host and (text(host.detail) or verdicts.reason(scene.say, host))) or text(scene.settings.life.message)
