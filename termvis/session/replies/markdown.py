"""A markdown reply, as sentences."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

#: An item is one of a list, or a row of a table. A block is a line of code or of a quotation.
Place = Literal["prose", "item", "heading", "block"]

_FENCE = r"\s*(?:```+|~~~+)([^`]*)$"
_MARKER = r"(?:[-*+•]|\d{1,3}[.)]|[A-Da-d][.):])\s+(?:\[[xX]\]\s+)?|\d{1,3}、|・|(?=\|)"
_CODE = r"`[^`]+`"
_QUOTED = r"\"[^\"]*\"|(?<!\w)'[^']*'(?!\w)|“[^“”]*”|「[^「」]*」|『[^『』]*』|~~[^~]*~~"
_LINK = r"!?\[([^\[\]]*)\]\([^()]*\)"
_EMPHASIS = r"\*{2,3}|(?<![\w*])(?:\*(?=\w)([^*]*)\*|_(?=[^\W_])([^_]*)_)(?![\w*])"
_END = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?]\)?(?=\s|$)|[。！？]）?|[!?](?=[぀-鿿])"


class Sentence(NamedTuple):
    text: str  # plain, for display
    words: str  # for matching: in lower case, with "…" for a quotation and one `token` for a span of code
    place: Place
    lead: str  # the words of the heading or the line that introduces it, if any


def sentences(reply: str) -> list[Sentence]:
    found: list[Sentence] = []
    lead = ""
    for line, place in _lines(reply):
        if place == "block":
            found.append(Sentence(line, "", place, ""))
            continue
        line = re.sub(rf"({_CODE})|{_LINK}|{_EMPHASIS}", lambda one: "".join(one.groups("")), line)
        for part in _split(line):
            found.append(Sentence(part.replace("`", ""), _words(part), place, lead))
        if found and (place != "item" or line.endswith((":", "："))):
            last = found[-1].words
            is_lead = place == "heading" or not last.endswith((".", "!", "。", "！"))
            lead = last[-200:] if is_lead else ""
    return found


def token(code: str) -> str:
    """One word, so that nothing in the code is taken for prose."""
    return "_" + re.sub(r"\W+", "_", code.lower()) + "_"


def _lines(reply: str) -> Iterator[tuple[str, Place]]:
    lines = [(line.strip(), re.match(_FENCE, line)) for line in reply.splitlines()]
    languages = [fence[1].strip() for _, fence in lines if fence]
    # Only the end of a long reply is kept, so it may begin inside a block of code.
    in_code = len(languages) % 2 == 1 and not languages[0]
    for line, fence in lines:
        if fence:
            in_code = not in_code
        elif not re.search(r"[^-\s*_=|:#>]", line):
            continue
        elif in_code or line.startswith(">"):
            yield line if in_code else line.lstrip("> "), "block"
        elif marker := re.match(r"#{1,6}\s+", line):
            yield line[marker.end() :], "heading"
        elif marker := re.match(_MARKER, line):
            cells = line.strip("|").split("|") if line.startswith("|") else [line[marker.end() :]]
            yield ": ".join(cell.strip() for cell in cells), "item"
        else:
            yield line, "prose"


def _split(line: str) -> list[str]:
    masked = re.sub(rf"{_CODE}|{_QUOTED}|\([^()]*\)(?!$)", lambda one: "x" * len(one[0]), line)
    ends = [end.end() for end in re.finditer(_END, masked)]
    parts = (line[start:end].strip() for start, end in zip([0, *ends], [*ends, len(line)], strict=True))
    return [part for part in parts if re.search(r"\w", part)]


def _words(text: str) -> str:
    words = re.sub(rf"({_CODE})|{_QUOTED}", lambda one: token(one[1][1:-1]) if one[1] else "…", text.replace("’", "'"))
    return " ".join(words.lower().translate(str.maketrans("？：，；（）", "?:,;()", "\ufe0f")).split())
