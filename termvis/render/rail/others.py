"""The foot of the rail: the other hosts, those that need the user first, and the keys that would do something now."""

from termvis.checks.shorten import shorten_command
from termvis.data.text import cell_width, shorten
from termvis.render.rail.pages import KEYS
from termvis.render.rail.widgets import NOTHING, Block, Scene, single
from termvis.render.ranking import Rank
from termvis.render.terminal.cells import Line, blank, fit, hanging
from termvis.render.view import Other, View
from termvis.render.words import standings
from termvis.render.words.phrases import text
from termvis.soul_bios.signals import Kind
from termvis.soul_bios.standing import standing

_FEW = 4
_WIDEST_PLACE, _WIDEST_NAME = 10, 8
#: A row at least this wide has room to say which program the host is, unless all are the same.
_NAMES_FROM = 38


def others(scene: Scene, width: int) -> Block:
    """Those that have no room are counted, in the heading or else in the last row."""
    if not (view := scene.view) or not view.others:
        return NOTHING
    ink, hosts = scene.ink, view.others

    def draw(rows: int) -> list[Line]:
        has_heading = rows > min(len(hosts), 2)
        shown = hosts[: rows - has_heading]
        left_out = len(hosts) - len(shown) + view.more_others
        more = ink(scene.say("more", n=left_out) if has_heading else f"+{left_out}", "muted") if left_out else ()
        labels = [_labels(view, other, width) for other in shown]
        widths = [max(map(cell_width, column)) for column in zip(*labels, strict=True)]
        lines = [
            _row(
                scene,
                other,
                list(zip(words, widths, strict=True)),
                width,
                more * (other is shown[-1] and not has_heading),
            )
            for other, words in zip(shown, labels, strict=True)
        ]
        return [scene.heading("heading.others", width, more), *lines] if has_heading else lines

    return Block([*(_rank(other, at) for at, other in enumerate(hosts)), Rank.OTHERS], draw)


def keys(scene: Scene, width: int) -> Block:
    """Only a rail that runs in tmux has keys. Until the first turn, the room that is free lists them all."""
    if not (view := scene.view) or not view.place:
        return NOTHING
    offered = {"d": "diff"} if view.review.changes and view.review.changes.files else {}
    offered |= {"x": "dismiss"} if view.frame.host.failing else {}
    line: Line = ()
    for key, action in (offered | {"e": "explain", "?": "keys"}).items():
        hint = blank(2 * bool(line)) + scene.ink(key, "accent") + scene.ink(f" {scene.say(f'hint.{action}')}", "muted")
        line += hint if len(line) + len(hint) <= width else ()
    if view.frame.host.verdict or any(it.kind != Kind.SESSION_START for it in view.history()):
        return single(fit(line, width), Rank.KEYS)
    legend = [scene.heading("page.keys", width)]
    for key, action in KEYS.items():
        legend += hanging(scene.ink(key, "accent"), scene.ink(scene.say(f"key.{action}"), "muted"), width, 2)
    ranks = (Rank.KEYS, *[Rank.REST] * (len(legend) - 1))
    return Block(ranks, lambda rows: legend if rows == len(legend) else [fit(line, width)])


def _rank(other: Other, at: int) -> Rank:
    if at >= _FEW:
        return Rank.REST
    if other.host.state.needs_user:
        return Rank.UNSEEN if at else Rank.NEEDING
    return Rank.UNSEEN if other.is_unseen and at < 2 else Rank.OTHERS


def _labels(view: View, other: Other, width: int) -> tuple[str, ...]:
    """Where it is, whose work, and which program. Within one project, the branch tells hosts apart."""
    session, _, window = text(other.place).rpartition(":")
    place = (
        window if session == text(view.place).rpartition(":")[0] else f"{shorten(session, _WIDEST_PLACE - 3)}:{window}"
    )
    is_kin = other.project == view.project
    branch = other.branch.rpartition("/")[2] if is_kin and other.branch != view.review.branch else ""
    name, work = shorten(text(other.host.name), _WIDEST_NAME), shorten(text(branch or other.project), width // 4 + 1)
    if width >= _NAMES_FROM and any(one.host.name != view.frame.host.name for one in view.others):
        return place, work, name
    return place, name if not work or (is_kin and not branch) else work


def _row(scene: Scene, other: Other, labels: list[tuple[str, int]], width: int, more: Line) -> Line:
    ink, stands = scene.ink, standing(other.host)
    style, is_news = standings.STYLES[stands], other.is_unseen or other.host.state.needs_user
    line = ink(stands.value, f"{style} bold") + blank(1)
    for (words, cells), tone in zip(labels, ("muted", "text bold" if is_news else "text", "muted"), strict=False):
        line += fit(ink(words, tone), cells) + blank(bool(cells))
    gist, room = standings.gist(scene.say, other.host, other.counts), width - len(line) - len(more) - bool(more)
    return fit(line + ink(shorten_command(gist, room) if room > 3 else "", style if is_news else "muted"), width, more)
