"""Where memory and a model meet: recall by a remote embedder, and condensing episodes into lessons."""

import logging
from collections.abc import Callable, Sequence

from termvis.cognition.recollector import Recollector
from termvis.cognition.voice import Voice
from termvis.memory import Hit, Memory

EPISODES = 16
EMBED_AT_ONCE = 128

log = logging.getLogger(__name__)


async def recall(memory: Recollector, voice: Voice, query: str, now: float, limit: int = 5) -> list[Hit]:
    """With a remote embedder that cannot be reached, records are compared as text."""
    if not (embedder := voice.embedder):
        return await memory.use(lambda it: it.recall(query, now, limit))
    missing = await memory.use(lambda it: it.unembedded(embedder, now, EMBED_AT_ONCE))
    run = await voice.embed([query, *(text for _, text in missing)])
    if not run.answer:
        log.warning("no embeddings: %s", run.silence)
        return await memory.use(lambda it: it.recall(query, now, limit))
    vector, *vectors = run.answer["vectors"]
    by_id = {key: one for (key, _), one in zip(missing, vectors, strict=True)}
    await memory.use(lambda it: it.set_vectors(embedder, by_id))
    return await memory.use(lambda it: it.recall(query, now, limit, vector, embedder))


async def reflect(memory: Recollector, voice: Voice, clock: Callable[[], float], on_change: Callable[[], None]) -> None:
    """Condense the latest episodes, if there is a model and it answers well. Then let memory settle."""
    episodes = await memory.use(lambda it: it.episodes(clock(), EPISODES) if it.condensable(clock(), EPISODES) else [])
    if episodes and voice.can_call and voice.status != "calling":
        run = await voice.ask("condense", {"episodes": [episode.text for episode in episodes]}, on_change)

        def promote(it: Memory) -> None:
            for lesson in run.answer["summaries"] if run.answer else ():
                it.remember(lesson["summary"], "semantic", clock(), lesson["importance"], lesson["tags"])
            it.mark_condensed(episode.id for episode in episodes if run.answer)

        await memory.use(promote)
    await memory.use(lambda it: it.reflect(clock()))
    on_change()


async def keep_words(memory: Recollector, words: str, cited: Sequence[str], now: float) -> None:
    await memory.use(lambda it: it.cite(cited, now))
    await memory.use(lambda it: it.remember(words, "reflective", now))
