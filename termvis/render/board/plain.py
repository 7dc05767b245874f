"""The board for a screen reader: whole sentences, with no marks, columns or colour."""

from termvis.render.board import wording
from termvis.render.board.entries import Entry
from termvis.render.words.phrases import Phrases, text

_MOST_FILES = 10


class PlainBoard:
    """Each host keeps its number for as long as the board is open."""

    def __init__(self, say: Phrases) -> None:
        self._say = say
        self._entries: dict[int, Entry] = {}
        self._numbers: dict[str, int] = {}

    def entry(self, number: int) -> Entry | None:
        return self._entries.get(number)

    def update(self, entries: list[Entry], now: float) -> list[str]:
        """A line for each host that is new or has gone, or whose headline, dialog or warnings have changed."""
        before = self._entries
        self._entries = {self._numbers.setdefault(one.pane, len(self._numbers) + 1): one for one in entries}
        news = [
            self._line(number, entry, now)
            for number, entry in self._entries.items()
            if number not in before or self._news(entry) != self._news(before[number])
        ]
        gone = (self._name(number, entry) for number, entry in before.items() if number not in self._entries)
        return news + [self._say.stopped(self._say("board.plain.gone", host=name)) for name in gone]

    def listing(self, now: float, wanted: str = "") -> list[str]:
        say = self._say
        found = {number: one for number, one in self._entries.items() if wording.matches(say, one, wanted)}
        counts = say("list").join(group.words for group in wording.groups(say, found.values()))
        first = counts or say("board.noMatch" if self._entries else "read.nobody")
        return [say.stopped(first), *(self._line(number, entry, now) for number, entry in found.items())]

    def details(self, entry: Entry, now: float) -> list[str]:
        say, files = self._say, entry.review.changes.files if entry.review.changes else ()
        lines = [say.about(say(f"board.{fact.label}"), fact.words) for fact in wording.facts(say, entry, now)]
        if files:
            more = [say("more", n=len(files) - _MOST_FILES)] * (len(files) > _MOST_FILES)
            lines.append(say("read.changes", files=say("list").join([*map(text, files[:_MOST_FILES]), *more])))
        return list(map(say.stopped, lines)) or [say("says.nothing")]

    def _news(self, entry: Entry) -> tuple[object, ...]:
        dialog = entry.host.detail if entry.host.state.needs_user else ""
        return wording.headline(self._say, entry), dialog, wording.tags(self._say, entry)

    def _name(self, number: int, entry: Entry) -> str:
        names = [str(number), text(entry.project), text(entry.review.branch), text(entry.host.name)]
        names += [self._say("board.plain.on", server=text(entry.server))] * bool(entry.place and not entry.is_here)
        return self._say("list").join(filter(None, names))

    def _line(self, number: int, entry: Entry, now: float) -> str:
        say = self._say
        word = wording.headline(say, entry).word.lower()
        lasted = say.duration(max(1, int(entry.age(now))), "long", units=1)
        parts = [
            say.about(self._name(number, entry), say("board.plain.for", state=word, time=lasted)),
            wording.gist(say, entry, now),
            say.about(say("board.warning"), say("list").join(tags)) if (tags := wording.tags(say, entry)) else "",
            say.about(say("board.task"), text(entry.review.task)) if entry.review.task else "",
        ]
        return say.sentences(*map(say.stopped, filter(None, parts)))
