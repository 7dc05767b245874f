"""The Soul Says panel."""

from termvis.config.settings import Soul
from termvis.render.terminal.cells import Line, blank, fit, hanging, hanging_command, wrap
from termvis.render.terminal.themes import Styles
from termvis.render.view import View
from termvis.render.words.phrases import Phrases, text

_FACTS = {
    "hazard": ("▲", "warn"),
    "hostError": ("✗", "error"),
    "failed": ("✗", "error"),
    "weakened": ("✗", "error"),
    "passed": ("✓", "success"),
    "recap": ("►", "accent"),
    "seenBefore": ("◆", "dream"),
    "recovered": ("✓", "success"),
}
_MODELS = {"none": ("○", "muted"), "ready": ("●", "success"), "calling": ("◈", "accent"), "failed": ("✗", "error")}
_OTHER = ("·", "muted")


class Panel:
    def __init__(self, view: View | None, styles: Styles, say: Phrases, soul: Soul) -> None:
        self._ink, self._box, self._say = styles.ink, styles.theme.box, say
        self._says = view.frame.says if view and soul.mode != "transparent" else None
        self._facts = view.frame.facts if view else ()
        self._model = view.model if view else "none"
        self._empty = say("panel.empty") if view else ""
        self._note = text(soul.narration)

    def box(self, width: int, limit: int, least: int = 3) -> list[Line]:
        """From `least` to `limit` rows high, as its words need."""
        body, source = self._body(width - 4, limit - 2)
        body += [()] * (least - 2 - len(body))
        border = "dream" if self._says else "border"
        rule, side = self._ink(self._box[0], border)[0], self._ink(self._box[1], border)
        icon, source_label = self._ink(*_MODELS[self._model]), self._ink(f" {source} " if source else "", "muted")

        def edge(corners: str, left: Line, right: Line) -> Line:
            first, last = self._ink(corners, border)
            return (first, rule, *fit(left, width - 4, right, rule), rule, last)

        return [
            edge(self._box[2:4], blank(1) + self._title() + blank(1), blank(1) + icon + blank(1)),
            *(side + blank(1) + fit(line, width - 4) + blank(1) + side for line in body),
            edge(self._box[4:], (), source_label),
        ]

    def row(self, width: int) -> Line:
        """The panel, where there is no room for its box."""
        title = self._ink(*_MODELS[self._model]) + blank(1) + self._title() + blank(2)
        body, _ = self._body(width - len(title), 1)
        return fit(title + body[0] if body and width > len(title) + 4 else title[:-2], width)

    def _body(self, width: int, limit: int) -> tuple[list[Line], str]:
        """Its lines, and where they come from. The user's note keeps a line, unless there is only one."""
        lines, source = self._news(width, limit - (bool(self._note) and limit > 1))
        lines += hanging(self._ink("»", "dream"), self._ink(self._note, "dream"), width, limit - len(lines))
        return lines or wrap(self._ink(self._empty, "muted"), width, 1), source

    def _news(self, width: int, limit: int) -> tuple[list[Line], str]:
        """Speech is bright and quoted; facts are muted and marked."""
        lines: list[Line] = []

        def muted(words: str) -> Line:
            return self._ink(words, "muted")

        if says := self._says:
            lines = wrap(self._ink(self._say("quote", text=text(says.main)), "text italic"), width, limit)
            lines += wrap(self._ink(text(says.aside), "dream italic"), width, limit - len(lines))
        for fact in self._facts:
            # Old words must not hide what has happened since.
            for index, phrase in enumerate(self._say.fact(fact) if not says or fact.ts > says.ts else ()):
                mark = (" ", "text") if index else _FACTS.get(fact.kind, _OTHER)
                lines += hanging_command(self._ink(*mark), phrase, muted, width, min(3, limit - len(lines)))
        if says:
            return lines, self._say.words.get(f"panel.from.{says.source}", "")
        return lines, self._say("panel.observed") if lines else ""

    def _title(self) -> Line:
        return self._ink(self._say("panel.title"), "dream bold")
