"""The pages that the rail's keys open: the keys themselves, why, and the history."""

from typing import Literal, NamedTuple

from termvis.data import wire
from termvis.data.wire import Json
from termvis.render.rail.look import Look
from termvis.render.rail.widgets import NOISE, SIGNAL_MARKS
from termvis.render.terminal.cells import Line, blank, fit, hanging
from termvis.render.words.phrases import event, text
from termvis.soul_bios.frame import Says
from termvis.soul_bios.signals import SignalEvent

KEYS = {"q": "close", "m": "mute", "e": "explain", "h": "history", "?": "keys"}
_MAX_WRAPS = 12


class Item(NamedTuple):
    mark: str
    words: str
    style: str = "text"
    mark_style: str = "muted"


class Page(NamedTuple):
    name: Literal["keys", "explain", "history"]
    content: Json | list[Json]  # the sidecar's answer
    opened_at: float
    first_line: int = 0


def body(page: Page, look: Look, cols: int) -> list[Line]:
    if isinstance(page.content, list):
        items = [item for entry in reversed(page.content) for item in _remembered(entry, look, page.opened_at)]
    elif page.name == "explain":
        items = _explained(page.content, look)
    else:
        items = [Item(key, look.say(f"key.{action}"), mark_style="accent bold") for key, action in KEYS.items()]
    ink = look.styles.ink
    return [
        line
        for item in items or [Item(" ", look.say("panel.empty"), "muted")]
        for line in hanging(ink(item.mark, item.mark_style), ink(item.words, item.style), cols - 2, _MAX_WRAPS)
        or [blank(cols - 2)]
    ]


def draw(page: Page, look: Look, cols: int, rows: int) -> list[Line]:
    """Exactly `rows` lines of `cols` cells."""
    if cols < 8 or rows < 2:
        return [blank(cols)] * rows
    ink, lines = look.styles.ink, body(page, look, cols)
    hint = look.say("page.hint.long" if len(lines) >= rows else "page.hint")
    head = fit(ink(look.say(f"page.{page.name}"), "accent bold"), cols - 2, ink(hint, "muted"), keep=6)
    shown = [head, *lines[page.first_line : page.first_line + rows - 1]]
    return [blank(1) + line + blank(1) for line in shown] + [blank(cols)] * (rows - len(shown))


def _remembered(entry: Json, look: Look, now: float) -> list[Item]:
    say = look.say
    if "main" in entry:
        says = wire.decode(Says, entry)
        return [Item("◆", f"{say('quote', text=text(says.main))} · {say.age(now - says.ts)}", "text italic", "dream")]
    it = event(wire.decode(SignalEvent, entry))
    mark, style = SIGNAL_MARKS.get(it.kind, ("·", "muted"))
    return [] if it.kind in NOISE else [Item(mark, f"{say.signal(it)} · {say.age(now - it.ts)}", "text", style)]


def _explained(why: Json, look: Look) -> list[Item]:
    say, rule, frame = look.say, why["rule"], why["frame"]
    no_rule = say("why.suspended" if why["suspended"] else "why.unrecognised")
    decided = f"{why['profile']}/{rule['name']}" if rule else no_rule
    items = [Item("►", say(f"state.{frame['host']['state']}"), "text bold", "accent"), Item(" ", text(decided))]
    matched = [line for lines in rule["matched"].values() for line in lines] if rule else []
    items += [Item("│", text(line), "muted", "border") for line in matched[-4:]]
    items += [Item(" ", ""), Item("◆", say.term("mood", frame["mood"]["tags"][0]), "text bold", "dream")]
    for step in reversed(why["steps"]):
        change = "V{:+z.2f} A{:+z.2f} D{:+z.2f}".format(*step["change"])
        items += [Item("·", text(" + ".join(step["rules"]))), Item(" ", change, "muted")]
    if silence := why.get("speech", {}).get("why"):
        items += [Item(" ", ""), Item("○", text(silence), "muted")]
    return items
