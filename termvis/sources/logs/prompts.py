"""Whether a prompt in a log is the one that a screen showed, wrapped, cut or folded."""

import re
from functools import lru_cache
from typing import NamedTuple

from termvis.session.report import Prompt, Report

_LEFT_OUT = r"\[(?:Paste|Image|\.\.\.)[^\]]{0,80}\]|…|\.\.\."
_COMPARED = 4000
#: A screen folds nothing shorter than this, unless it has several lines.
_FOLDED_FROM = 100
#: Two people, or one person twice, may well type the same prompt if it has fewer letters than this.
_DISTINCT_FROM = 20


class Sighting(NamedTuple):
    """A prompt that the screen or a hook has shown, and the times between which the host must have logged it."""

    text: str
    seen_at: float
    earliest: float
    latest: float

    @property
    def is_distinct(self) -> bool:
        return len(_letters(re.sub(_LEFT_OUT, "", self.text))) >= _DISTINCT_FROM

    def among(self, reports: list[Report]) -> int | None:
        """Where it is. Of several, the one nearest in time."""
        places = [
            (abs(report.at - self.seen_at), place)
            for place, report in enumerate(reports)
            if isinstance(report.news, Prompt)
            and self.earliest <= report.at <= self.latest
            and shows(self.text, report.news.text)
        ]
        return min(places)[1] if places else None


def shows(shown: str, typed: str) -> bool:
    """A screen may give only its start, and may have something of its own after the end."""
    first, *others = (_letters(piece) for piece in re.split(_LEFT_OUT, shown[:_COMPARED]))
    whole = _letters(re.sub(_LEFT_OUT, "", typed))
    if not (first or any(others)):
        return shown.strip() == typed.strip() or (bool(others) and (len(typed) >= _FOLDED_FROM or "\n" in typed))
    if not whole.startswith(first):
        return len(whole) >= _DISTINCT_FROM and first.startswith(whole)
    at = len(first)
    for piece in others:
        if (at := whole.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


def begin_alike(one: str, other: str) -> bool:
    """For commands, which a screen cuts short, or follows with a description."""
    first, second = _start(one[:200]), _start(other[:200])
    return first.startswith(second) or second.startswith(first)


@lru_cache(maxsize=1024)
def _start(text: str) -> str:
    return _letters(re.split(_LEFT_OUT, text)[0])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
