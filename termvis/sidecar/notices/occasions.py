"""Which signal is worth a notice, and in what words."""

from termvis.data.text import excerpt
from termvis.sidecar.notices.delivery import Delivery, Notice
from termvis.sidecar.souls.registry import Soul, Souls
from termvis.sidecar.watching.watcher import Watcher
from termvis.soul_bios.signals import Kind, SignalEvent

_SENTENCES = {
    Kind.APPROVAL_PENDING: "read.approval",
    Kind.QUESTION_PENDING: "read.question",
    Kind.HOST_ERROR: "read.host.error",
    Kind.TURN_COMPLETE: "read.finished",
}


class Notices:
    def __init__(self, souls: Souls, watcher: Watcher) -> None:
        self._souls, self.delivery = souls, Delivery(watcher.ask, self._complain)

    def on_signal(self, soul: Soul, signal: SignalEvent | None) -> None:
        pane = self._souls.survey.panes.get(soul.pane or "")
        if not (signal and pane and signal.kind in _SENTENCES):
            return
        if self._souls.muted or self._souls.survey.is_looked_at(pane.id):
            return
        from termvis.render.words import words
        from termvis.render.words.phrases import Phrases

        say, name = Phrases(words(soul.settings.ui.language)), soul.engine.host.name
        detail = str(signal.payload.get("command") or signal.payload.get("text") or "")
        text = excerpt(f"[{pane.place}] " + say.about(say(_SENTENCES[Kind(signal.kind)], host=name), detail), 160)
        variables = {"EVENT": signal.kind, "HOST": name, "PROJECT": soul.folder}
        self.delivery.send(Notice(pane.id, text, variables), soul.settings.notify, self._souls.survey.clients)

    def _complain(self, complaint: str) -> None:
        """The notice was about a host that is out of sight, so every rail and reader tells of a failure."""
        for soul in self._souls.by_id.values():
            self._souls.complain(soul, complaint)
