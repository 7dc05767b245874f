"""Likeness of texts with no model: how many words and n-grams they share."""

import re
from collections.abc import Iterable
from math import sqrt
from unicodedata import normalize
from zlib import crc32

#: A text's features are a set of so many bits. Stored ones must be made anew if this or `features` changes.
BITS = 2048
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")


def folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def stems(text: str) -> set[str]:
    """Texts that share none of these are alike only by a collision of hashes."""
    runs = _RUNS.findall(folded(text))
    return {stem for unspaced, word in runs for stem in (_grams(unspaced, 2) if unspaced else [word[:4]])}


def features(text: str) -> bytes:
    """One bit for each word and n-gram."""
    found: set[str] = set()
    for unspaced, word in _RUNS.findall(folded(text)):
        found.update(_grams(unspaced, 2) if unspaced else [word, *_grams(f"<{word}>", 3)])
    return sum({1 << crc32(feature.encode()) % BITS for feature in found}).to_bytes(BITS // 8, "little")


def size(features: bytes) -> int:
    return int.from_bytes(features, "little").bit_count()


def alike(text: str, others: Iterable[tuple[str, int, bytes]], least: float) -> dict[str, float]:
    """The cosines that reach `least`, by key. Each of `others` is a key, a `size` and `features`."""
    read = int.from_bytes
    ours = read(features(text), "little")
    count = ours.bit_count()
    return {
        key: cosine
        for key, their_count, theirs in others
        if (cosine := (ours & read(theirs, "little")).bit_count() / sqrt(count * their_count or 1)) >= least
    }


def likeness(one: str, other: str) -> float:
    theirs = features(other)
    return alike(one, [(other, size(theirs), theirs)], 0)[other]


def _grams(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(max(1, len(text) - size + 1))]
