"""Which records a query finds."""

from array import array
from collections.abc import Iterator, Sequence
from math import hypot, isfinite
from operator import mul

from termvis.memory.database import Database
from termvis.memory.lexical import folded, stems
from termvis.memory.records import DAY, Record, has_faded

THRESHOLD = 0.2
HALF_LIFE_S = 7 * DAY


def unit(vector: Sequence[float]) -> "array[float]":
    """Empty, and so like nothing, if it has no direction."""
    length = hypot(*vector)
    return array("f", [value / length for value in vector] if length and isfinite(length) else [])


def matches(
    database: Database, query: str, now: float, vector: Sequence[float] | None, embedder: str
) -> Iterator[tuple[Record, float]]:
    """With their scores, the best first."""
    needle = folded(query)
    scores = database.alike(query, THRESHOLD)
    for key, happened_at in database.containing(needle) if needle else ():
        recency = 0.5 ** ((now - happened_at) / HALF_LIFE_S) if happened_at < now else 1.0
        if recency >= scores.get(key, 0.0):
            scores[key] = recency
    by_meaning = _cosines(database, unit(vector), embedder) if vector else {}
    scores |= by_meaning
    wanted = stems(query) or {needle}
    for key in sorted(scores, key=scores.__getitem__, reverse=True):
        if (key in by_meaning and scores[key] < THRESHOLD) or not (record := database.get(key)):
            continue
        text = folded(record.text)
        if not has_faded(record, now) and (key in by_meaning or any(stem in text for stem in wanted)):
            yield record, scores[key]


def _cosines(database: Database, query: "array[float]", embedder: str) -> dict[str, float]:
    values = query.tolist()
    return {
        key: min(1.0, sum(map(mul, values, vector)))
        for key, vector in database.vectors(embedder)
        if vector and len(vector) == len(values)
    }
