"""The parts of the rail, each as rows of a given width."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from termvis.checks.shorten import shorten_command
from termvis.config.settings import Settings
from termvis.data.text import shorten
from termvis.render.rail.panel import Panel
from termvis.render.rail.rhythm import BEAT_PHASES, Moment
from termvis.render.terminal.cells import Line, blank, cells, fit, hanging, hanging_command, wrap
from termvis.render.terminal.themes import Styles
from termvis.render.view import View
from termvis.render.words import verdicts
from termvis.render.words.phrases import Event, Phrases, clock, event, text
from termvis.soul_bios.signals import Kind
from termvis.soul_bios.standing import Standing, of_verdict

K = TypeVar("K", bound=Hashable)
#: A row that moves is a function of the moment.
Row = Line | Callable[[Moment], Line]

# Each of these tables gives a mark and a style, so that colour is never the only cue.
_STATES = {
    "connecting": ("◌", "muted"),
    "starting": ("◌", "muted bold"),
    "idle": ("●", "success bold"),
    "working": ("►", "accent bold"),
    "approval": ("▲", "alarm bold"),
    "question": ("?", "alarm bold"),
    "exited": ("■", "muted bold"),
}
_VERDICT_STYLES = {Standing.BAD: "error", Standing.GOOD: "success", Standing.NEUTRAL: "text"}
SIGNAL_MARKS: dict[str, tuple[str, str]] = {
    Kind.TOOL_START: ("►", "accent"),
    Kind.TOOL_SUCCESS: ("✓", "success"),
    Kind.TOOL_FAILURE: ("✗", "error"),
    Kind.HOST_ERROR: ("✗", "error"),
    Kind.APPROVAL_PENDING: ("▲", "warn"),
    Kind.QUESTION_PENDING: ("?", "warn"),
    Kind.TURN_COMPLETE: ("●", "success"),
    Kind.USER_SUBMIT: ("›", "dream"),
    Kind.USER_INTERRUPT: ("■", "muted"),
    Kind.USER_DENY: ("■", "muted"),
}
_MOODS = {"guarded": "warn", "delighted": "success", "focused": "pulse", "curious": "accent", "tired": "error"}
NOISE = (Kind.HOST_WORKING, "user.typing", "tool.progress")
#: A beat, and its ripple in the phases that follow.
_RIPPLE = ("▁▁▂▄▇▄▂▁▁", "▁▁▃▅▄▅▃▁▁", "▁▂▄▃▂▃▄▂▁", "▂▃▃▂▁▂▃▃▂", "▃▂▂▁▁▁▂▂▃", "▂▂▁▁▁▁▁▂▂", "▂▁▁▁▁▁▁▁▂", "▁▁▁▁▁▁▁▁▁")
_VITALS = ("mood", "pulse", "presence")
_AXES = {"valence": "dream", "arousal": "pulse", "dominance": "accent"}
_UNKNOWN = "–"


def live(key: Callable[[Moment], K], draw: Callable[[K], Line]) -> Row:
    """A row that is drawn again only for a key that it has not had lately."""
    drawn: dict[K, Line] = {}

    def row(moment: Moment) -> Line:
        if (now := key(moment)) not in drawn:
            if len(drawn) >= BEAT_PHASES:
                drawn.clear()
            drawn[now] = draw(now)
        return drawn[now]

    return row


class Widgets:
    """With no view, the same parts stand empty."""

    def __init__(self, view: View | None, styles: Styles, say: Phrases, settings: Settings) -> None:
        self._styles, self._ink, self._say, self._settings = styles, styles.ink, say, settings
        self.soul = settings.life.soul
        self._has_heart = self.soul.enabled and settings.mood.show_heartbeat
        self._frame = view.frame if view else None
        self.panel = Panel(view, styles, say, self.soul)
        self._others, self._muted = view.others if view else (), bool(view and view.muted)
        self._recording = bool(view and view.recording)
        self._problem = text(view.problem) if view else ""
        self._state = view.frame.host.state.value if view else "connecting"
        self._detail = (view and (text(view.frame.host.detail) or verdicts.reason(say, view.frame.host))) or text(
            settings.life.message
        )
        self._label_cols = 1 + max(len(cells(say(f"label.{name}"))) for name in (*_VITALS, *_AXES))
        self._needs_user = bool(view and view.frame.host.state.needs_user)

    def header(self, width: int) -> Row:
        name = self._ink(f" {text(self._settings.life.title) or text(self.soul.persona.name)}", "text bold")
        profile = "" if self._settings.profile == "default" else shorten(text(self._settings.profile), 16)
        host = shorten(text(self._frame.host.name), 16) if self._frame else ""
        right = self._ink(" · ".join(filter(None, (self._say("muted") * self._muted, profile, host))), "muted")
        if self._recording:  # it takes the host's place, so that a narrow rail has room for it
            right = self._ink(f"● {self._say('recording')}", "error bold")
        keep = 0 if self._recording else 8
        return self._beating(lambda tick: fit(self._heart("●", tick) + name, width, right, keep=keep))

    def state(self, width: int, with_detail: bool = False) -> Row:
        """It reaches one cell further on each side than the other rows, so that it can be a bar."""
        mark, style = _STATES[self._state]
        word = self._say(f"state.{self._state}")
        if self._frame and (host := self._frame.host).verdict and not self._needs_user:
            stands = of_verdict(host)
            mark, style = stands.value, f"{_VERDICT_STYLES.get(stands, 'warn')} bold"
            word = self._say(f"verdict.{host.verdict}").upper()
        edge = self._ink(" ", style if self._needs_user else "text")
        rule = edge[0] if self._needs_user else self._ink(self._styles.theme.box[0], "border")[0]
        label = self._ink(f"{mark} {word}", style)
        if width < len(label) + 2:
            return fit(label, width)
        since, inner = self._frame.host.since if self._frame else None, width - 2
        more = (self._detail if with_detail else "") or self._say.words.get(f"need.{self._state}")
        show_time = self._say.age if self._settings.accessibility.reduce_motion else clock

        def draw(seconds: int) -> Line:
            timer = self._ink("" if since is None else show_time(seconds), style if self._needs_user else "muted")
            room = inner - len(timer) - bool(timer) - len(label) - 3
            rest = f" · {shorten_command(more, room)}" if more and inner - len(timer) - len(label) > 8 else ""
            left, right = label + self._ink(rest, style if self._needs_user else "text"), edge + timer if timer else ()
            if len(left) + len(right) + 2 < inner:
                return edge + fit(left + edge, inner, right, rule) + edge
            return edge + fit(left, inner, timer, edge[0], len(label)) + edge

        return draw(0) if since is None else live(lambda moment: int(moment.now - since), draw)

    def detail(self, width: int, limit: int) -> list[Line]:
        style = "text bold" if self._needs_user else "muted"
        return hanging_command(blank(1), self._detail, lambda words: self._ink(words, style), width, limit)

    def others(self, width: int, limit: int) -> list[Row]:
        """The other hosts that need the user. What does not fit is counted on the last row."""
        rows: list[Row] = []
        for number, other in enumerate(self._others[:limit], 1):
            more = len(self._others) - limit if number == limit else 0
            who = self._ink(f"▲ {text(other.host.name)}", "warn bold") + self._ink(f" {text(other.place)}", "warn")
            need = f"+{more}" if more > 0 else self._say(f"need.{other.host.state}")
            rows.append(fit(who, width, self._ink(need, "warn")))
        return rows

    def problem(self, width: int, limit: int) -> list[Line]:
        return hanging(self._ink("!", "error bold"), self._ink(self._problem, "error"), width, limit)

    def picture_fault(self, reason: str, width: int, limit: int) -> list[Line]:
        note = self._say("avatar.failed", reason=text(reason)) if reason else ""
        return hanging(self._ink("!", "warn"), self._ink(note, "muted"), width, limit)

    def vital_rows(self, width: int, gauge_rows: int) -> list[Row]:
        if not self.soul.enabled:
            return []
        pulse = [self._pulse(width)] if self._has_heart else []
        return [
            self._mood(width, gauge_rows < len(_AXES)),
            *self._gauges(width, gauge_rows),
            *pulse,
            self._presence(width),
        ]

    def _mood(self, width: int, with_number: bool) -> Line:
        label = self._ink("◆", "dream") + self._label("mood")
        if not self._frame:
            return fit(label + self._ink(_UNKNOWN, "muted"), width)
        mood, left = self._frame.mood, label + self._mood_word()
        return fit(
            left, width, self._ink(_number("valence", mood.valence) if with_number else "", "muted"), keep=len(left)
        )

    def _pulse(self, width: int) -> Row:
        label = self._label("pulse") + self._bpm()

        def draw(tick: int) -> Line:
            ripple = self._heart(_RIPPLE[tick], tick)
            return fit(self._heart("♥", tick) + label, width, ripple, keep=len(label) + 1)

        return self._beating(draw)

    def _presence(self, width: int) -> Line:
        left = self._ink("◉", "accent") + self._label("presence") + self._presence_word()
        attention = f"{self._frame.presence.attention:.2f}" if self._frame else ""
        return fit(left, width, self._ink(attention, "muted"), keep=len(left))

    def vitals(self, width: int) -> Row:
        """Pulse, mood and presence in one row."""
        dot = self._ink(" · ", "muted")
        last = self._numbers() if self.soul.mode == "transparent" else self._presence_word()
        words = self._mood_word() + dot + last
        if not self._has_heart:
            return fit(self._ink("◆ ", "dream") + words, width)
        rest = blank(1) + self._bpm() + (dot + words if self._frame else ())
        return self._beating(lambda tick: fit(self._heart("♥", tick) + rest, width))

    def persona(self, width: int) -> list[Line]:
        it = self.soul.persona
        traits = self._say("list").join(it.traits)
        given = {"archetype": it.archetype, "role": it.role, "style": it.style, "traits": traits}
        labels = {name: self._ink(self._say(f"persona.{name}"), "muted") for name in given}
        indent = max(map(len, labels.values())) + 3
        return [
            fit(fit(() if index else self._ink("· ", "dream") + labels[name], indent) + line, width)
            for name, value in given.items()
            for index, line in enumerate(wrap(self._ink(text(value), "text"), width - indent, 3))
        ]

    def signals(self, width: int, limit: int) -> list[Row]:
        """The newest first. A tool's start is shown until something else happens."""
        events = [event(signal) for signal in reversed(self._frame.signals)] if self._frame else []
        events = [it for it in events if it.kind not in NOISE]
        events[1:] = [it for it in events[1:] if it.kind != Kind.TOOL_START]
        return [self._signal(it, width, "muted" if index else "text") for index, it in enumerate(events[:limit])]

    def _signal(self, it: Event, width: int, style: str) -> Row:
        mark, words = self._ink(*SIGNAL_MARKS.get(it.kind, ("·", "muted"))) + blank(1), self._say.signal(it)

        def draw(tens: float) -> Line:
            age = self._ink(self._say.age(tens * 10), "muted")
            room = width - len(age) - 1 if width - len(age) > 12 else width  # as `fit` drops the age
            return fit(mark + self._ink(shorten_command(words, room - len(mark)), style), width, age)

        # An age changes on a multiple of ten seconds at most.
        return live(lambda moment: (moment.now - it.ts) // 10, draw)

    def _beating(self, draw: Callable[[int], Line]) -> Row:
        return (
            live(lambda moment: moment.since_beat, draw) if self._frame and self._has_heart else draw(BEAT_PHASES - 1)
        )

    def _heart(self, shape: str, tick: int) -> Line:
        return self._ink(shape, "pulse-rest" if tick else "pulse bold")

    def _label(self, name: str) -> Line:
        return blank(1) + fit(self._ink(self._say(f"label.{name}"), "muted"), self._label_cols)

    def _levels(self) -> dict[str, float]:
        return {axis: getattr(self._frame.mood, axis) if self._frame else 0.0 for axis in _AXES}

    def _numbers(self) -> Line:
        numbers = (axis[0].upper() + _number(axis, level) for axis, level in self._levels().items())
        return self._ink(" ".join(numbers) if self._frame else _UNKNOWN, "text")

    def _gauges(self, width: int, rows: int) -> list[Line]:
        """Valence, arousal and dominance: a row each, or all in one."""
        if rows < len(_AXES):
            shares = {axis: (width + 1 - index) // 3 - 3 for index, axis in enumerate(_AXES)}
            bars = (self._ink(f" {axis[0].upper()} ", "muted") + self._bar(axis, n) for axis, n in shares.items())
            together = self._numbers() if self.soul.mode == "transparent" else sum(bars, ())[1:]
            return [fit(blank(2) + together, width)] * rows
        lines = []
        for axis, level in self._levels().items():
            label = blank(1) + self._label(axis)
            number = self._ink(_number(axis, level) if self._frame else "", "muted")
            lines.append(fit(label + self._bar(axis, width - len(label) - 6), width, number, keep=len(label)))
        return lines

    def _bar(self, axis: str, width: int) -> Line:
        """Valence grows from the middle, either way."""
        level, last = self._levels()[axis], width - 1
        zero = last // 2 if axis == "valence" else 0
        knob = max(0, zero + round(level * (last - zero)))
        style = "warn" if level < 0 else _AXES[axis]
        filled = range(min(zero, knob), max(zero, knob) + 1) if self._frame else ()
        marks = [("●" if at == knob else "━", style) if at in filled else ("─", "border") for at in range(width)]
        return tuple(self._ink(*mark)[0] for mark in marks)

    def _bpm(self) -> Line:
        if not self._frame:
            return self._ink(_UNKNOWN, "muted")
        return self._ink(self._say("bpm", n=self._frame.pulse.heartbeat_bpm), "text")

    def _mood_word(self) -> Line:
        tag = self._frame.mood.tags[0] if self._frame and self._frame.mood.tags else _UNKNOWN
        return self._ink(self._say.term("mood", tag), _MOODS.get(tag, "text"))

    def _presence_word(self) -> Line:
        if not self._frame:
            return self._ink(_UNKNOWN, "muted")
        return self._ink(self._say.term("presence", self._frame.presence.mode), "text")


def _number(axis: str, level: float) -> str:
    return f"{level:+z.2f}" if axis == "valence" else f"{level:.2f}"
