"""The box under the list, for the selected host: what it asks, what it said, what the evidence says, and its files."""

from itertools import zip_longest

from termvis.data.review import Changes
from termvis.render.board import wording
from termvis.render.board.entries import Entry
from termvis.render.board.host_rows import work
from termvis.render.figures import file_row
from termvis.render.terminal.cells import Line, blank, fit, hanging_command
from termvis.render.terminal.themes import Styles
from termvis.render.words.phrases import Phrases, text

#: From this width on, the files stand beside the facts.
_SIDE_BY_SIDE_FROM = 70
_MOST_LINES = 4  # of one fact
_FILES_WIDTHS = range(20, 45)


def detail(entry: Entry, styles: Styles, say: Phrases, width: int, height: int, now: float) -> list[Line]:
    """As high as it needs, up to `height`."""
    ink, inner, room = styles.ink, width - 4, height - 2
    across, down, *corners = (ink(piece, "border") for piece in styles.theme.box)
    changes = entry.review.changes if entry.review.changes and entry.review.changes.files else None
    facts = list(wording.facts(say, entry, now)) or [wording.Fact("state", say("says.nothing"), "muted")]
    if changes and width >= _SIDE_BY_SIDE_FROM:
        longest = max(len(path) for path in changes.files[:room]) + 11
        right = max(_FILES_WIDTHS[0], min(longest, _FILES_WIDTHS[-1], inner // 3))
        left = inner - right - 3
        sides = zip_longest(
            _facts(facts, styles, say, left, room), _files(changes, styles, say, right, room), fillvalue=()
        )
        body = [fit(fact, left) + blank(1) + down + blank(1) + file for fact, file in sides]
    else:
        for_files = min(len(changes.files), max(room // 3, room - len(facts))) if changes else 0
        body = _facts(facts, styles, say, inner, room - for_files)
        body += _files(changes, styles, say, inner, room - len(body)) if changes else []
    title = blank(1) + work(entry, styles) + blank(1)
    names = filter(None, map(text, (entry.host.name, "" if entry.is_here else entry.server, entry.place)))
    where = ink(f" {' · '.join(names)} ", "muted")
    return [
        corners[0] + fit(title, width - 2, where, across[0]) + corners[1],
        *(down + blank(1) + fit(line, inner) + blank(1) + down for line in body),
        corners[2] + across * (width - 2) + corners[3],
    ]


def _facts(facts: list[wording.Fact], styles: Styles, say: Phrases, width: int, height: int) -> list[Line]:
    """The first takes the lines that it needs. The others wrap only into lines that no later fact wants."""
    labels = [styles.ink(say(f"board.{fact.label}"), "muted") for fact in facts]
    indent, lines = min(max(map(len, labels)), width // 3), list[Line]()
    for at, (label, fact) in enumerate(zip(labels, facts, strict=True)):
        if (room := height - len(lines)) > 0:
            limit = min(_MOST_LINES, max(1, room - (len(facts) - at - 1 if at else 1)))
            wrapped = _wrapped(fact, styles, width - indent, limit)
            lines += [fit(() if index else label, indent) + line for index, line in enumerate(wrapped)]
    return lines


def _wrapped(fact: wording.Fact, styles: Styles, width: int, limit: int) -> list[Line]:
    return hanging_command(blank(1), fact.words, lambda part: styles.ink(part, fact.style), width, limit)


def _files(changes: Changes, styles: Styles, say: Phrases, width: int, height: int) -> list[Line]:
    count = len(changes.files)
    shown = count if count <= height else max(0, height - 1)
    rest = say("more" if shown else "files", n=count - shown)
    more = [fit(styles.ink(f"  {rest}", "muted"), width)] if shown < count and height > 0 else []
    return [*(file_row(styles, changes, at, width) for at in range(shown)), *more]
