"""A command cut to fit, with each cut marked and its dangerous words kept: `rm -rf build && git push … --force`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from termvis.data.text import ELLIPSIS, cell_width, printable, redact, shorten, without_escapes

#: Of a longer command, this many characters are read at each end.
_ENDS = 8000
_MARGIN = 1000
_MOST_HAZARDS = 6
#: Where a command may begin though no shell would say so: after a label or a cut, or where a line break has been lost.
_LOOSE_START = r"(?<=[:·…] )\S|(?<=：)\S|(?<![\w./-])(?:rm|git|sudo) "
_OPERATORS = ("&&", "||", ";")


@lru_cache(maxsize=64)
def command_excerpt(command: str, limit: int = 200) -> str:
    """What `excerpt` is to other text: a short printable line with no secrets."""
    if len(command) <= 2 * (_ENDS + _MARGIN):
        text = redact(without_escapes(command))
    else:
        # A cut may part a secret from the name that gives it away, so a margin is read and then dropped.
        head, tail = (redact(without_escapes(end)) for end in (command[: _ENDS + _MARGIN], command[-_ENDS - _MARGIN :]))
        text = f"{head[:-_MARGIN]} {ELLIPSIS} {tail[_MARGIN:]}"
    return shorten_command("\n".join(filter(None, map(printable, text.split("\n")))), limit)


def shorten_command(command: str, width: int) -> str:
    """In at most `width` cells. `command` is printable, but for line breaks; other text is merely cut at its end."""
    line = command.replace("\n", " ")
    if cell_width(line) <= width:
        return line
    words, dangerous = line.split(), _dangerous_words(command)
    if not dangerous:
        return shorten(line, width)
    kept = {at: words[at] for needed, _ in dangerous for at in needed}
    if cell_width(_joined(kept, len(words))) > width:
        return _squeezed(words, [needed for needed, _ in dangerous], width)
    # What room is left goes to the first word, the rest of the dangerous commands, and the others.
    for run in (range(1), *(whole for _, whole in dangerous), range(len(words))):
        for at in run:
            over = cell_width(_joined(kept | {at: words[at]}, len(words))) - width
            if over <= 0:
                kept[at] = words[at]
                continue
            if at not in kept and (room := cell_width(words[at]) - over) >= 12:
                kept[at] = shorten(words[at], room)
            break
    return _joined(kept, len(words))


def _squeezed(words: list[str], hazards: list[list[int]], width: int) -> str:
    """For narrow places: the dangerous words alone, of as many hazards as fit, with no space around a mark."""
    for count in range(len(hazards), 0, -1):
        kept = {at: shorten(words[at], 16) for one in hazards[:count] for at in one if words[at] not in _OPERATORS}
        short = re.sub(f"(?: ?{ELLIPSIS} ?)+", ELLIPSIS, _joined(kept, len(words)))
        if cell_width(short) <= width:
            break
    return shorten(short, width)


def _joined(kept: dict[int, str], count: int) -> str:
    pieces, expected = list[str](), 0
    for at in (*sorted(kept), count):
        is_marked = (pieces and pieces[-1].endswith(ELLIPSIS)) or kept.get(at) == ELLIPSIS
        pieces += [ELLIPSIS] if at > expected and not is_marked else []
        pieces += [kept[at]] if at < count else []
        expected = at + 1
    return " ".join(pieces)


@lru_cache(maxsize=32)
def _dangerous_words(command: str) -> list[tuple[list[int], range]]:
    """For each hazard, the gravest first: the words that make it one, and all the words of its command."""
    from termvis.checks.hazards import hazard  # most text fits, and the rail then never loads it

    words = list(re.finditer(r"\S+\s*", command))
    starts = [word.start() for word in words]
    found = [(hazard(text[start:end]), start, end, text) for text, start, end in _pipelines(command)]
    dangerous, covered = list[tuple[list[int], range]](), set[int]()
    seen = set[tuple[int, str]]()
    for (name, _), start, end, text in sorted(found, key=lambda one: -one[0][1]):
        whole = range(max(0, bisect_right(starts, start) - 1), bisect_right(starts, end - 1))
        if not name or len(dangerous) == _MOST_HAZARDS or (start, name) in seen:
            continue
        seen.add((start, name))
        pieces = {at: text[max(start, starts[at]) : min(end, words[at].end())] for at in whole}
        needed = _fewest_words(pieces, name)
        if not covered.issuperset(needed):
            covered.update(needed)
            has_operator = whole[0] > 0 and words[whole[0] - 1][0].strip() in _OPERATORS
            dangerous.append(([whole[0] - 1] * has_operator + needed, whole))
    return dangerous


def _pipelines(command: str) -> Iterator[tuple[str, int, int]]:
    """A text and a span in it. A line break may end a command, or be where a screen has wrapped one."""
    line = command.replace("\n", " ")
    with_documents = re.sub(r"""(<<-?["']?\w{1,40}["']?) """, "\\1\n", line)  # each starts on a row of its own
    for text in dict.fromkeys((command, line, with_documents)):
        yield from ((text, start, end) for start, end in _spans(text))
    starts = [found.start() for found in re.finditer(_LOOSE_START, line)]
    for start in dict.fromkeys(starts[:8] + starts[-8:]):
        for _, end in islice(_spans(with_documents[start : start + _MARGIN]), 1):
            yield with_documents, start, start + end


def _spans(text: str) -> Iterator[tuple[int, int]]:
    from termvis.data import shell

    words = list[shell.Word]()
    for step in shell.split(text):
        words += (*step.assignments, *step.words, *(redirect.target for redirect in step.redirects))
        if words and step.after != "|" and not step.is_substitution:
            yield min(word.start for word in words), max(word.end for word in words)
            words = []


def _fewest_words(pieces: dict[int, str], name: str) -> list[int]:
    """Leaves out ever smaller runs of words, as long as the hazard stays."""
    from termvis.checks.hazards import hazard

    needed, size = list(pieces), len(pieces)
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, len(needed), size)):
            fewer = needed[:start] + needed[start + size :]
            if hazard("".join(pieces[at] for at in fewer))[0] == name:
                needed = fewer
    return needed
