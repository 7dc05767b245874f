"""Likeness of texts with no model: hashed words and n-grams, and an index of them."""

import re
import sys
from collections import Counter
from math import hypot, sqrt
from unicodedata import normalize
from zlib import crc32

DIMENSIONS = 256
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
#: A unit vector's length in whole numbers. The product of two fits a 32-bit lane, with its sign.
_UNIT = 1 << 14
_LANE = 32

Vector = dict[int, int]


def folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def stems(text: str) -> set[str]:
    """Texts that share none of these are alike only by a collision of hashes."""
    runs = _RUNS.findall(folded(text))
    return {stem for unspaced, word in runs for stem in (_grams(unspaced, 2) if unspaced else [word[:4]])}


def embed(text: str) -> Vector:
    features: list[str] = []
    for unspaced, word in _RUNS.findall(folded(text)):
        features += _grams(unspaced, 2) if unspaced else [word, *_grams(f"<{word}>", 3)]
    sums: dict[int, float] = {}
    for feature, count in Counter(features).items():
        code = crc32(feature.encode())
        # With a sign, collisions cancel out. Without, any two long texts would be alike.
        sums[code % DIMENSIONS] = sums.get(code % DIMENSIONS, 0.0) + (sqrt(count) if code >> 31 else -sqrt(count))
    scale = _UNIT / (hypot(*sums.values()) or 1.0)
    return {dimension: round(weight * scale) for dimension, weight in sums.items()}


def likeness(one: str, other: str) -> float:
    vector = embed(other)
    return sum(weight * vector.get(dimension, 0) for dimension, weight in embed(one).items()) / _UNIT**2


def _grams(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(max(1, len(text) - size + 1))]


class Index:
    """Each dimension is one long integer with a lane for each text, so one multiplication scores them all."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}  # folded, by key
        self._columns = [0] * DIMENSIONS
        self._keys: list[str | None] = []  # by lane

    def add(self, key: str, text: str) -> None:
        self.remove(key)
        if None not in self._keys:
            self._keys.append(None)
        lane = self._keys.index(None)
        self._keys[lane], self.texts[key] = key, folded(text)
        self._shift(lane, self.texts[key], 1)

    def remove(self, key: str) -> None:
        if key in self.texts:
            lane = self._keys.index(key)
            self._keys[lane] = None
            self._shift(lane, self.texts.pop(key), -1)

    def alike(self, text: str, least: float) -> dict[str, float]:
        """The cosines that reach `least`, by key."""
        # Each lane starts from its middle, so that a negative sum borrows nothing from the next.
        middle, lanes = 1 << (_LANE - 1), len(self._keys)
        total = int.from_bytes(middle.to_bytes(4, "little") * lanes, "little")
        for dimension, weight in embed(text).items():
            total += self._columns[dimension] * weight
        sums = memoryview(total.to_bytes(4 * lanes, sys.byteorder)).cast("I").tolist()
        floor = middle + round(least * _UNIT**2)
        pairs = zip(self._keys, sums if sys.byteorder == "little" else sums[::-1], strict=True)
        return {key: min(1.0, (value - middle) / _UNIT**2) for key, value in pairs if value >= floor and key}

    def _shift(self, lane: int, text: str, sign: int) -> None:
        for dimension, weight in embed(text).items():
            self._columns[dimension] += (sign * weight) << (lane * _LANE)
