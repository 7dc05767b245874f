"""Which records a query finds."""

from array import array
from collections.abc import Iterator, Sequence
from math import hypot, isfinite
from operator import mul

from termvis.memory.lexical import folded, stems
from termvis.memory.records import DAY, Hit, has_faded
from termvis.memory.store import Store

THRESHOLD = 0.2
HALF_LIFE_S = 7 * DAY


def unit(vector: Sequence[float]) -> "array[float]":
    """Empty, and so like nothing, if it has no direction."""
    length = hypot(*vector)
    return array("f", [value / length for value in vector] if length and isfinite(length) else [])


def hits(store: Store, query: str, now: float, vector: Sequence[float] | None, embedder: str) -> Iterator[Hit]:
    """The best first."""
    texts, needle = store.index.texts, folded(query)
    scores = store.index.alike(query, THRESHOLD)
    for key in [key for key, text in texts.items() if needle in text] if needle else ():
        recency = 0.5 ** (max(0.0, now - store.records[key].happened_at) / HALF_LIFE_S)
        scores[key] = max(recency, scores.get(key, 0.0))
    by_meaning = _cosines(store, unit(vector), embedder) if vector else {}
    scores |= by_meaning
    wanted = stems(query) or {needle}
    for key in sorted(scores, key=scores.__getitem__, reverse=True):
        record = store.records[key]
        is_real = scores[key] >= THRESHOLD if key in by_meaning else any(stem in texts[key] for stem in wanted)
        if is_real and not has_faded(record, now):
            yield Hit(key, record.text, scores[key], record.layer, record.created_at)


def _cosines(store: Store, query: "array[float]", embedder: str) -> dict[str, float]:
    values = query.tolist()
    return {
        key: min(1.0, sum(map(mul, values, vector)))
        for key, vectors in store.vectors.items()
        if (vector := vectors.get(embedder)) and len(vector) == len(values)
    }
