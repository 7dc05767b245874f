"""The parts of the rail, each as rows of a given width."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from termvis.render.cells import Line, blank, cells, fit, wrap
from termvis.render.phrases import Event, Phrases, clock, event, text
from termvis.render.rhythm import Moment
from termvis.render.themes import Styles
from termvis.soul_bios.signals import Kind
from termvis.view import View

K = TypeVar("K", bound=Hashable)
#: A row that moves is a function of the moment.
Row = Line | Callable[[Moment], Line]

# Each of these tables gives a mark and a style, so that colour is never the only cue.
_STATES = {
    "connecting": ("◌", "muted"),
    "starting": ("◌", "muted bold"),
    "idle": ("●", "success bold"),
    "working": ("►", "accent bold"),
    "approval": ("▲", "warn bold reverse"),
    "question": ("?", "warn bold reverse"),
    "exited": ("■", "muted bold"),
}
_SIGNALS: dict[str, tuple[str, str]] = {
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
_FACTS = {
    "hazard": ("▲", "warn"),
    "hostError": ("✗", "error"),
    "failed": ("✗", "error"),
    "passed": ("✓", "success"),
    "recovered": ("✓", "success"),
}
_MODELS = {"none": ("○", "muted"), "ready": ("●", "success"), "calling": ("◈", "accent"), "failed": ("✗", "error")}
_OTHER = ("·", "muted")
_MOODS = {"guarded": "warn", "delighted": "success", "focused": "pulse", "curious": "accent", "tired": "error"}
_NOISE = (Kind.HOST_WORKING, "user.typing", "tool.progress")
#: A beat, and its ripple on the ticks that follow.
_RIPPLE = ("▁▁▂▄▇▄▂▁▁", "▁▂▄▃▂▃▄▂▁", "▂▂▁▁▁▁▁▂▂", "▁▁▁▁▁▁▁▁▁")
_VITALS = ("mood", "pulse", "presence")
_UNKNOWN = "–"


def live(key: Callable[[Moment], K], draw: Callable[[K], Line]) -> Row:
    """A row that is drawn again only for a key that it has not had lately."""
    drawn: dict[K, Line] = {}

    def row(moment: Moment) -> Line:
        if (now := key(moment)) not in drawn:
            if len(drawn) >= len(_RIPPLE):
                drawn.clear()
            drawn[now] = draw(now)
        return drawn[now]

    return row


class Widgets:
    """With no view, the same parts stand empty."""

    def __init__(self, view: View | None, styles: Styles, say: Phrases) -> None:
        self._styles, self._say = styles, say
        self._frame = view.frame if view else None
        self._model = view.model if view else "none"
        self._problem = text(view.problem) if view else ""
        self._state = view.frame.host.state.value if view else "connecting"
        self._detail = text(view.frame.host.detail) if view else ""
        self._needs_user = bool(view and view.frame.host.state.needs_user)

    def header(self, width: int) -> Row:
        name = self._ink(f" {self._say('name')}", "text bold")
        host = self._ink(text(self._frame.host.name)[:16] if self._frame else "", "muted")
        return self._beating(lambda tick: fit(self._heart("●", tick) + name, width, host))

    def state(self, width: int, with_detail: bool = False) -> Row:
        """It reaches one cell further on each side than the other rows, so that it can be a bar."""
        mark, style = _STATES[self._state]
        edge = self._ink(" ", style if self._needs_user else "text")
        rule = edge[0] if self._needs_user else self._ink("─", "border")[0]
        label = self._ink(f"{mark} {self._say(f'state.{self._state}')}", style)
        if width < len(label) + 2:
            return fit(label, width)
        since, inner = self._frame.host.since if self._frame else None, width - 2
        more = (self._detail if with_detail else "") or self._say.words.get(f"need.{self._state}")
        rest = self._ink(f" · {more}" if more else "", style if self._needs_user else "text")

        def draw(seconds: int) -> Line:
            timer = self._ink("" if since is None else clock(seconds), style if self._needs_user else "muted")
            roomy = inner - len(timer) - len(label) > 8
            left, right = (label + rest if roomy else label), (edge + timer if timer else ())
            if len(left) + len(right) + 2 < inner:
                return edge + fit(left + edge, inner, right, rule) + edge
            return edge + fit(left, inner, timer, edge[0], len(label)) + edge

        return draw(0) if since is None else live(lambda moment: int(moment.now - since), draw)

    def detail(self, width: int, limit: int) -> list[Line]:
        line = self._ink(self._detail, "text bold" if self._needs_user else "muted")
        return self._hanging((" ", "text"), line, width, limit)

    def problem(self, width: int, limit: int) -> list[Line]:
        return self._hanging(("!", "error bold"), self._ink(self._problem, "error"), width, limit)

    def picture_fault(self, reason: str, width: int, limit: int) -> list[Line]:
        note = self._say("avatar.failed", reason=text(reason)) if reason else ""
        return self._hanging(("!", "warn"), self._ink(note, "muted"), width, limit)

    def mood(self, width: int) -> Line:
        label = self._ink("◆", "dream") + self._label("mood")
        if not self._frame:
            return fit(label + self._ink(_UNKNOWN, "muted"), width)
        mood, left = self._frame.mood, label + self._mood_word()
        return fit(left, width, self._ink(f"{round(mood.valence, 2) + 0:+.2f}", "muted"), keep=len(left))

    def pulse(self, width: int) -> Row:
        label = self._label("pulse") + self._bpm()

        def draw(tick: int) -> Line:
            ripple = self._heart(_RIPPLE[min(tick, len(_RIPPLE) - 1)], tick)
            return fit(self._heart("♥", tick) + label, width, ripple, keep=len(label) + 1)

        return self._beating(draw)

    def presence(self, width: int) -> Line:
        left = self._ink("◉", "accent") + self._label("presence") + self._presence_word()
        attention = f"{self._frame.presence.attention:.2f}" if self._frame else ""
        return fit(left, width, self._ink(attention, "muted"), keep=len(left))

    def vitals(self, width: int) -> Row:
        """Pulse, mood and presence in one row."""
        dot = self._ink(" · ", "muted")
        rest = blank(1) + self._bpm() + (dot + self._mood_word() + dot + self._presence_word() if self._frame else ())
        return self._beating(lambda tick: fit(self._heart("♥", tick) + rest, width))

    def signals(self, width: int, limit: int) -> list[Row]:
        """The newest first. A tool's start is shown until something else happens."""
        events = [event(signal) for signal in reversed(self._frame.signals)] if self._frame else []
        events = [it for it in events if it.kind not in _NOISE]
        events[1:] = [it for it in events[1:] if it.kind != Kind.TOOL_START]
        return [self._signal(it, width, "muted" if index else "text") for index, it in enumerate(events[:limit])]

    def panel(self, width: int, limit: int, least: int = 3) -> list[Line]:
        """The Soul Says box, from `least` to `limit` rows high, as its words need."""
        body, source = self._panel_body(width - 4, limit - 2)
        body += [()] * (least - 2 - len(body))
        border = "dream" if self._frame and self._frame.says else "border"
        rule, side = self._ink("─", border)[0], self._ink("│", border)
        icon, source_label = self._ink(*_MODELS[self._model]), self._ink(f" {source} " if source else "", "muted")

        def edge(corners: str, left: Line, right: Line) -> Line:
            first, last = self._ink(corners, border)
            return (first, rule, *fit(left, width - 4, right, rule), rule, last)

        return [
            edge("╭╮", blank(1) + self._title() + blank(1), blank(1) + icon + blank(1)),
            *(side + blank(1) + fit(line, width - 4) + blank(1) + side for line in body),
            edge("╰╯", (), source_label),
        ]

    def panel_row(self, width: int) -> Line:
        """The panel, where there is no room for its box."""
        title = self._ink(*_MODELS[self._model]) + blank(1) + self._title() + blank(2)
        body, _ = self._panel_body(width - len(title), 1)
        return fit(title + body[0] if body and width > len(title) + 4 else title[:-2], width)

    def _panel_body(self, width: int, limit: int) -> tuple[list[Line], str]:
        """Its lines, and where they come from. Speech is bright and quoted; facts are muted and marked."""
        if not self._frame:
            return [], ""
        if says := self._frame.says:
            lines = wrap(self._ink(self._say("quote", text=text(says.main)), "text italic"), width, limit)
            lines += wrap(self._ink(text(says.aside), "dream italic"), width, limit - len(lines))
            return lines, self._say.words.get(f"panel.from.{says.source}", "")
        lines = []
        for fact in self._frame.facts:
            for index, phrase in enumerate(self._say.fact(fact)):
                mark = (" ", "text") if index else _FACTS.get(fact.kind, _OTHER)
                lines += self._hanging(mark, self._ink(phrase, "muted"), width, min(3, limit - len(lines)))
        if not lines:
            return wrap(self._ink(self._say("panel.empty"), "muted"), width, 1), ""
        return lines, self._say("panel.observed")

    def _signal(self, it: Event, width: int, style: str) -> Row:
        left = self._ink(*_SIGNALS.get(it.kind, _OTHER)) + blank(1) + self._ink(self._say.signal(it), style)
        # An age changes on a multiple of ten seconds at most.
        return live(
            lambda moment: (moment.now - it.ts) // 10,
            lambda tens: fit(left, width, self._ink(self._say.age(tens * 10), "muted")),
        )

    def _hanging(self, mark: tuple[str, str], line: Line, width: int, limit: int) -> list[Line]:
        lines = enumerate(wrap(line, width - 2, limit))
        return [fit((blank(1) if index else self._ink(*mark)) + blank(1) + part, width) for index, part in lines]

    def _beating(self, draw: Callable[[int], Line]) -> Row:
        return live(lambda moment: moment.since_beat, draw) if self._frame else draw(len(_RIPPLE))

    def _heart(self, shape: str, tick: int) -> Line:
        return self._ink(shape, "pulse-rest" if tick else "pulse bold")

    def _label(self, name: str) -> Line:
        labels = {name: self._ink(self._say(f"label.{name}"), "muted") for name in _VITALS}
        return blank(1) + fit(labels[name], max(map(len, labels.values())) + 1)

    def _title(self) -> Line:
        return self._ink(self._say("panel.title"), "dream bold")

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

    def _ink(self, words: str, style: str) -> Line:
        return cells(words, self._styles[style])
