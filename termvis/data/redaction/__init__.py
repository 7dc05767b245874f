"""Finds the secrets in a text: by their shape, by the name before them, or by their place in a client's command."""

from collections.abc import Iterator

from termvis.data.redaction import commands, labels, shapes, wrapping
from termvis.data.redaction.values import Span


def secrets_in(text: str) -> list[Span]:
    """In order, and possibly overlapping. Also those that a screen has wrapped across rows."""
    spans = set(_secrets(text))
    for joined, origin in wrapping.unwrapped(text):
        spans.update((origin[start], origin[end - 1] + 1) for start, end in _secrets(joined))
    return sorted(spans)


def _secrets(text: str) -> Iterator[Span]:
    # Searching this is several times quicker than ignoring case, and each character keeps its place.
    lowered = text.encode("ascii", "replace").decode().lower()
    yield from shapes.find(text, lowered)
    yield from labels.find(text, lowered)
    yield from commands.find(text, lowered)
