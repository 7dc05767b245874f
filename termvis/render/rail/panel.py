"""The Soul Says panel."""

from termvis.render.rail.widgets import NOTHING, Block, Scene, wrapped
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, fit, hanging, wrap
from termvis.render.words.phrases import text
from termvis.soul_bios.context import State

_MODELS = {"none": ("○", "muted"), "ready": ("●", "dream"), "calling": ("◈", "accent"), "failed": ("✗", "error")}
_LONGEST = 9


def boxed(scene: Scene, width: int) -> Block:
    """As high as its words need. With too few rows for a box, it does without."""
    if not scene.soul.enabled:
        return NOTHING
    ranks = (*[Rank.SAYS] * 4, *[Rank.MORE_SAYS] * 2, *[Rank.MORE_FLAG] * (_LONGEST - 6))
    return wrapped(lambda rows: box(scene, width, rows) if rows >= 3 else _bare(scene, width, rows), *ranks)


def bare(scene: Scene, width: int) -> Block:
    if not scene.soul.enabled:
        return NOTHING
    return wrapped(lambda rows: _bare(scene, width, rows), Rank.SAYS, Rank.FLAG, Rank.MORE_SAYS)


def box(scene: Scene, width: int, limit: int, least: int = 3) -> list[Line]:
    """From `least` to `limit` rows high."""
    ink, corners, body = scene.ink, scene.box, _body(scene, width - 4, limit - 2)
    spare = least - 2 - len(body)
    body = [*[()] * (spare // 2), *body, *[()] * (spare - spare // 2)] if spare > 0 else body
    tone = scene.saying.style if scene.saying and scene.saying.style != "text" else ""
    border = tone or ("dream" if scene.speech else "border")
    rule, side, source = ink(corners[0], border)[0], ink(corners[1], border), _source(scene)

    def edge(pair: str, left: Line, right: Line) -> Line:
        first, last = ink(pair, border)
        return (first, rule, *fit(left, width - 4, right, rule), rule, last)

    return [
        edge(corners[2:4], blank(1) + _title(scene) + blank(1), blank(1) + _model(scene) + blank(1)),
        *(side + blank(1) + fit(line, width - 4) + blank(1) + side for line in body),
        edge(corners[4:], (), ink(f" {source} " if source else "", "muted")),
    ]


def _bare(scene: Scene, width: int, rows: int) -> list[Line]:
    """The words stand beside the title. Whose they are goes under it, or at the end of the only row."""
    title, source = _model(scene) + blank(1) + _title(scene), scene.ink(_source(scene), "muted")
    indent = len(title) + 2
    body = _body(scene, room, rows) if (room := width - 2 - indent) > 4 else []
    if len(body) > 1:
        labels = [title, blank(2) + source, *[()] * len(body)]
        lines = [fit(label, indent - 1) + blank(1) + words for label, words in zip(labels, body, strict=False)]
    else:
        lines = [fit(title + blank(2) + body[0] if body else title, width - 2, source, keep=width)]
    return [fit(blank(1) + line, width) for line in lines]


def _body(scene: Scene, width: int, limit: int) -> list[Line]:
    """What was observed, then speech, then the user's note. Each later one keeps a line, where there are enough."""
    ink, say, speech, note = scene.ink, scene.say, scene.speech, text(scene.soul.narration)
    lines: list[Line] = []
    if saying := scene.saying:
        room = max(1, limit - bool(speech) - bool(note))
        wordings = (ink(one, "text") for one in saying.wordings)
        whole = next((one for one in wordings if len(wrap(one, width, room + 1)) <= room), None)
        lines = wrap(whole or ink(saying.wordings[-1], "text"), width, room)
    if speech:
        room = limit - (bool(note) and limit > len(lines) + 1)
        lines += wrap(ink(say("quote", text=text(speech.main)), "dream italic"), width, room - len(lines))
        lines += wrap(ink(text(speech.aside), "muted italic"), width, room - len(lines))
    lines += hanging(ink("»", "dream"), ink(note, "dream"), width, limit - len(lines))
    if lines or not scene.view:
        return lines
    is_working = scene.view.frame.host.state is State.WORKING
    return wrap(ink(say("says.busy" if is_working else "says.nothing"), "muted"), width, limit)


def _source(scene: Scene) -> str:
    """Whose words these are. A model's own sentence needs no label, unless it stands beside an observation."""
    say, speech = scene.say, scene.speech
    spoken = say(f"panel.from.{speech.source}") if speech and (scene.saying or speech.source != "model") else ""
    return " · ".join(filter(None, (say("panel.observed") if scene.saying else "", spoken)))


def _title(scene: Scene) -> Line:
    return scene.ink(scene.say("panel.title"), "dream bold")


def _model(scene: Scene) -> Line:
    return scene.ink(*_MODELS[scene.view.model if scene.view else "none"])
