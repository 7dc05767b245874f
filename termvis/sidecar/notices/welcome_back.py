"""One message for a client that attaches after an absence, which sums up what wants the user."""

from collections.abc import Sequence

from termvis.config.settings import Notify, Settings
from termvis.data.text import cell_width
from termvis.data.wire import Json
from termvis.panes.survey import Client, Survey
from termvis.sidecar.notices.delivery import Delivery, Notice
from termvis.sidecar.souls.registry import Souls
from termvis.sidecar.watching import host_list
from termvis.sidecar.watching.watcher import Watcher

#: A client with no key pressed for this long has been left behind, as at the office or by a broken ssh line.
LEFT_BEHIND_S = 300


class WelcomeBack:
    def __init__(self, souls: Souls, watcher: Watcher, delivery: Delivery) -> None:
        self._souls, self._watcher, self._delivery = souls, watcher, delivery
        self._known: set[str] | None = None  # None until the first survey, whose clients have not just come

    def follow(self, _: bool) -> None:
        souls, survey, now = self._souls, self._souls.survey, self._souls.clock()
        if not survey.panes:
            return
        known, self._known = self._known, {client.name for client in survey.clients}
        if known is None or self._known <= known or souls.muted or not souls.user_settings.notify.message:
            return
        for client in returning(survey, known, now):
            watches = host_list.in_order(self._watcher.listed.values())
            rows = [host_list.row(watch, now) for watch in watches if not survey.is_looked_at(watch.pane.id)]
            rows = [*(row for row in rows if row["pane"] not in souls.elsewhere.twins), *souls.elsewhere.waiting]
            if words := summary(rows, souls.user_settings, client.size[0]):
                self._delivery.send(Notice("", words, {}), Notify(message=True), [client])


def returning(survey: Survey, known: set[str], now: float) -> list[Client]:
    """The new clients, unless the user was at work in another, and so has had each notice."""
    was_here = any(
        one.name in known and one.is_terminal and now - one.activity < LEFT_BEHIND_S for one in survey.clients
    )
    return [] if was_here else [one for one in survey.clients if one.name not in known]


def summary(rows: Sequence[Json], settings: Settings, width: int) -> str:
    """Counts, with the projects' names for as many groups as fit. Empty if nothing wants the user."""
    from termvis.render.board import entries, wording
    from termvis.render.words import words
    from termvis.render.words.phrases import Phrases

    say = Phrases(words(settings.ui.language))
    groups = wording.groups(say, (entry for entry in entries.from_rows(rows) if entry.wants_user))
    for named in range(len(groups), -1, -1):
        parts = [f"{group.mark} {group.words}" for group in groups]
        for at, group in enumerate(groups[:named]):
            parts[at] += f" ({say('list').join(dict.fromkeys(entry.project for entry in group.entries))})"
        if cell_width(line := say.about(say("board.welcomeBack"), "  ".join(parts))) <= width:
            break
    return line if groups else ""
