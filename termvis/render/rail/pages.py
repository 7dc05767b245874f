"""The pages that the rail's keys open: the keys themselves, why, the history, and the failures to dismiss."""

from typing import Literal, NamedTuple

from termvis.data import wire
from termvis.data.wire import Json
from termvis.render.rail import vitals
from termvis.render.rail.happenings import mark
from termvis.render.rail.widgets import Scene
from termvis.render.terminal.cells import Line, blank, fit, hanging
from termvis.render.words import standings, verdicts
from termvis.render.words.phrases import text
from termvis.soul_bios.frame import Says, SoulFrame
from termvis.soul_bios.signals import SignalEvent

KEYS = {"d": "diff", "x": "dismiss", "e": "explain", "h": "history", "m": "mute", "q": "close", "?": "keys"}
_MAX_WRAPS = 12


class Item(NamedTuple):
    mark: str
    words: str
    style: str = "text"
    mark_style: str = "muted"


class Page(NamedTuple):
    name: Literal["keys", "explain", "history", "dismiss"]
    content: Json | list[Json]  # the sidecar's answer; for `dismiss`, each failure by its key
    opened_at: float
    first_line: int = 0


_GAP = Item(" ", "")


def body(page: Page, scene: Scene, cols: int) -> list[Line]:
    ink, say, width = scene.ink, scene.say, cols - 2
    items: list[Item | Line]
    if isinstance(page.content, list):
        items = [item for entry in reversed(page.content) for item in _remembered(entry, scene, page.opened_at)]
    elif page.name == "explain":
        items = _explained(page.content, scene, width)
    elif page.name == "dismiss":
        items = [Item(key, text(name), mark_style="accent bold") for key, name in page.content.items()]
        items += [_GAP, Item(" ", say("page.dismiss.how"), "muted")] if items else []
    else:
        items = [Item(key, say(f"key.{action}"), mark_style="accent bold") for key, action in KEYS.items()]

    def lines(item: Item | Line) -> list[Line]:
        if not isinstance(item, Item):
            return [item]
        return hanging(ink(item.mark, item.mark_style), ink(item.words, item.style), width, _MAX_WRAPS) or [
            blank(width)
        ]

    return [line for item in items or [Item(" ", say("page.empty"), "muted")] for line in lines(item)]


def draw(page: Page, scene: Scene, cols: int, rows: int) -> list[Line]:
    """Exactly `rows` lines of `cols` cells."""
    if cols < 8 or rows < 2:
        return [blank(cols)] * rows
    ink, lines = scene.ink, body(page, scene, cols)
    hint = scene.say("page.hint.long" if len(lines) >= rows else "page.hint")
    head = fit(ink(scene.say(f"page.{page.name}"), "accent bold"), cols - 2, ink(hint, "muted"), keep=6)
    shown = [head, *lines[page.first_line : page.first_line + rows - 1]]
    return [blank(1) + line + blank(1) for line in shown] + [blank(cols)] * (rows - len(shown))


def _remembered(entry: Json, scene: Scene, now: float) -> list[Item]:
    from termvis.render.events import extended

    say = scene.say
    if "main" in entry:
        says = wire.decode(Says, entry)
        return [Item("◆", f"{say('quote', text=text(says.main))} · {say.age(now - says.ts)}", "text italic", "dream")]
    return [
        Item(mark(it)[0], f"{say.signal(it)} · {say.age(now - it.ts)}", "text", mark(it)[1])
        for it in extended((), [wire.decode(SignalEvent, entry)])
    ]


def _explained(why: Json, scene: Scene, width: int) -> list[Item | Line]:
    say, rule, frame = scene.say, why["rule"], wire.decode(SoulFrame, why["frame"])
    items: list[Item | Line] = []
    if frame.host.verdict and not frame.host.state.needs_user:
        sign, _, style = standings.headline(say, frame.host)
        items += [Item(sign, verdicts.summary(say, frame.host), "text bold", style), _GAP]
    no_rule = say("why.suspended" if why["suspended"] else "why.unrecognised")
    decided = f"{why['profile']}/{rule['name']}" if rule else no_rule
    items += [Item("►", say(f"state.{frame.host.state}"), "text bold", "accent"), Item(" ", text(decided))]
    matched = [line for lines in rule["matched"].values() for line in lines] if rule else []
    items += [Item("│", text(line), "muted", "border") for line in matched[-4:]]
    items += [_GAP, Item("◆", say.term("mood", frame.mood.tags[0]), "text bold", "dream")]
    items += vitals.gauges(scene, frame, width)
    for step in reversed(why["steps"]):
        change = "V{:+z.2f} A{:+z.2f} D{:+z.2f}".format(*step["change"])
        items += [Item("·", text(" + ".join(step["rules"]))), Item(" ", change, "muted")]
    if silence := why.get("speech", {}).get("why"):
        items += [_GAP, Item("○", text(silence), "muted")]
    return items
