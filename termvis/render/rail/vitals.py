"""The heartbeat and the mood in one row, and the mood's figures for those who ask."""

from collections.abc import Callable

from termvis.render.rail.rhythm import BEAT_PHASES
from termvis.render.rail.widgets import NOTHING, Block, Row, Scene, live, single
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, cells, fit
from termvis.soul_bios.frame import SoulFrame

#: A beat, and its ripple in the phases that follow.
_RIPPLE = ("▁▁▂▄▇▄▂▁▁", "▁▁▃▅▄▅▃▁▁", "▁▂▄▃▂▃▄▂▁", "▂▃▃▂▁▂▃▃▂", "▃▂▂▁▁▁▂▂▃", "▂▂▁▁▁▁▁▂▂", "▂▁▁▁▁▁▁▁▂", "▁▁▁▁▁▁▁▁▁")
_MOODS = {"guarded": "warn", "delighted": "dream", "focused": "pulse", "curious": "accent", "tired": "error"}
_AXES = {"valence": "dream", "arousal": "pulse", "dominance": "accent"}
_UNKNOWN = "–"


def heart(scene: Scene, shape: str, tick: int) -> Line:
    return scene.ink(shape, "pulse-rest" if tick else "pulse bold")


def beating(scene: Scene, draw: Callable[[int], Line]) -> Row:
    return live(lambda moment: moment.since_beat, draw) if scene.view and scene.has_heart else draw(BEAT_PHASES - 1)


def pulse(scene: Scene, width: int) -> Block:
    if not scene.soul.enabled:
        return NOTHING
    ink, frame = scene.ink, scene.view.frame if scene.view else None
    tag = frame.mood.tags[0] if frame and frame.mood.tags else ""
    mood = ink(scene.say.term("mood", tag), _MOODS.get(tag, "muted"))
    if not scene.has_heart:
        return single(fit(ink("◆ ", "dream") + mood, width), Rank.PULSE)
    rate = ink(f" {scene.say('bpm', n=frame.pulse.heartbeat_bpm) if frame else _UNKNOWN} ", "muted")
    has_ripple = len(rate) + len(_RIPPLE[0]) + len(mood) + 2 <= width

    def draw(tick: int) -> Line:
        return fit(heart(scene, "♥", tick) + rate + heart(scene, _RIPPLE[tick] * has_ripple, tick), width, mood)

    return single(beating(scene, draw), Rank.PULSE)


def figures(scene: Scene, width: int) -> Block:
    """In one row, or as gauges."""
    is_wanted = scene.settings.mood.show_figures or scene.soul.mode == "transparent"
    if not (scene.view and scene.soul.enabled and is_wanted):
        return NOTHING
    frame = scene.view.frame
    full = gauges(scene, frame, width)
    numbers = " ".join(axis[0].upper() + _number(axis, getattr(frame.mood, axis)) for axis in _AXES)
    presence = scene.ink(scene.say.term("presence", frame.presence.mode), "muted")
    brief = fit(blank(2) + scene.ink(numbers, "text"), width, presence, keep=width)
    ranks = (Rank.FIGURES, *[Rank.MORE_FIGURES] * (len(full) - 1))
    return Block(ranks, lambda rows: full[:rows] if rows >= len(_AXES) else [brief])


def gauges(scene: Scene, frame: SoulFrame, width: int) -> list[Line]:
    """Valence, arousal, dominance and presence."""
    ink, names = scene.ink, {name: scene.say(f"label.{name}") for name in (*_AXES, "presence")}
    indent = 3 + max(len(cells(name)) for name in names.values())

    def line(name: str, middle: Line, figure: str) -> Line:
        label = fit(blank(2) + ink(names[name], "muted"), indent)
        return fit(label + middle, width, ink(figure, "muted"), keep=indent)

    levels = {axis: getattr(frame.mood, axis) for axis in _AXES}
    here = ink(scene.say.term("presence", frame.presence.mode), "text")
    return [
        *(line(axis, _bar(scene, axis, at, width - indent - 6), _number(axis, at)) for axis, at in levels.items()),
        line("presence", here, f"{frame.presence.attention:.2f}"),
    ]


def _bar(scene: Scene, axis: str, level: float, width: int) -> Line:
    """Valence grows from the middle, either way."""
    last = width - 1
    zero = last // 2 if axis == "valence" else 0
    knob = max(0, zero + round(level * (last - zero)))
    style, filled = "warn" if level < 0 else _AXES[axis], range(min(zero, knob), max(zero, knob) + 1)
    marks = [("●" if at == knob else "━", style) if at in filled else ("─", "border") for at in range(width)]
    return tuple(scene.ink(*mark)[0] for mark in marks)


def _number(axis: str, level: float) -> str:
    return f"{level:+z.2f}" if axis == "valence" else f"{level:.2f}"
