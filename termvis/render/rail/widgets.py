"""What the rail's parts are made of: rows, blocks of ranked rows, and the scene that they are drawn from."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from termvis.config.settings import Settings
from termvis.render.rail.rhythm import BEAT_PHASES, Moment
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, fit
from termvis.render.terminal.themes import Styles
from termvis.render.view import View
from termvis.render.words.phrases import Phrases
from termvis.render.words.sayings import Saying, observed

K = TypeVar("K", bound=Hashable)
#: A row that moves is a function of the moment.
Row = Line | Callable[[Moment], Line]


class Block(NamedTuple):
    """A part of the rail. It asks for one row with each of its ranks, and draws itself in as many as it gets."""

    ranks: Sequence[Rank]
    draw: Callable[[int], Sequence[Row]]


NOTHING = Block((), lambda _: ())


class Scene:
    """A view, and the look to draw it in. With no view, the sidecar has not answered yet."""

    def __init__(self, view: View | None, styles: Styles, say: Phrases, settings: Settings) -> None:
        self.view, self.ink, self.box, self.say, self.settings = view, styles.ink, styles.theme.box, say, settings
        self.styles = styles
        self.soul = soul = settings.life.soul
        self.has_heart = soul.enabled and settings.mood.show_heartbeat
        self.speech = view.frame.says if view and soul.enabled and soul.mode != "transparent" else None
        self.saying = self._saying(view) if view and soul.enabled else None

    def says(self, topic: str) -> bool:
        """Whether Soul Says tells of this, so that no row needs to."""
        return self.saying is not None and self.saying.topic == topic

    def heading(self, key: str, width: int, right: Line = ()) -> Line:
        """A section's name, and a rule."""
        name, rule = self.ink(f"{self.say(key)} ", "muted"), self.ink(self.box[0], "border")[0]
        return fit(name, width, blank(1) + right if right else (), rule)

    def _saying(self, view: View) -> Saying | None:
        """Speech takes the place of what was observed before it, but never hides what has happened since."""
        saying = observed(self.say, view)
        if not (saying and self.speech) or saying.is_urgent:
            return saying
        latest = max([0.0, *(fact.ts for fact in view.frame.facts), *(it.ts for it in view.history())])
        return saying if latest > self.speech.ts else None


def wrapped(draw: Callable[[int], Sequence[Row]], *ranks: Rank) -> Block:
    """Text that takes a row for each of these ranks at most."""
    return Block(ranks[: len(draw(len(ranks)))], draw)


def single(row: Row, rank: Rank) -> Block:
    return Block((rank,), lambda _: (row,))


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


def padded(rows: Sequence[Row], cols: int, height: int) -> list[Row]:
    return [*rows, *[blank(cols)] * (height - len(rows))]


def inset(block: Block) -> Block:
    """With a cell of margin on each side."""
    return block._replace(draw=lambda rows: [beside(blank(1), row, blank(1)) for row in block.draw(rows)])


def beside(*pieces: Row) -> Row:
    if not any(map(callable, pieces)):
        return sum((piece for piece in pieces if not callable(piece)), ())
    seen: list[Line] = []
    joined: Line = ()

    def row(moment: Moment) -> Line:
        nonlocal seen, joined
        now = [piece(moment) if callable(piece) else piece for piece in pieces]
        if now != seen:
            seen, joined = now, sum(now, ())
        return joined

    return row
