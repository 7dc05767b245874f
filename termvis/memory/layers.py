"""The five layers of one project, behind one object. It is for one thread at a time."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice

from termvis.data.text import excerpt
from termvis.errors import TermvisError
from termvis.memory import admission, failures, search
from termvis.memory.database import remove_set_aside
from termvis.memory.happenings import episode, happening, working_line
from termvis.memory.places import database_of
from termvis.memory.records import (
    LIMITS,
    TEXT_LIMIT,
    WORKING_LIMIT,
    Hit,
    Layer,
    Recollection,
    Record,
    aged,
    exported,
    has_faded,
    new,
    strengthened,
)
from termvis.memory.store import Store, cannot_save
from termvis.soul_bios.signals import Kind, SignalEvent

CONDENSE_FROM = 8
SESSION_LIMIT = 64
QUERY_LIMIT = 400


@dataclass
class _Session:
    working: deque[str] = field(default_factory=lambda: deque(maxlen=WORKING_LIMIT))
    streaks: failures.Streaks = field(default_factory=dict)
    asked: str = ""  # what the last dialog was about


class Memory:
    def __init__(self, path: str | None, reflective: bool = False) -> None:
        self.path = path
        self.reflective = reflective
        self._sessions: dict[str, _Session] = {}
        self._store = Store(path, self._clear_working)
        self._store.refresh()

    @classmethod
    def open(cls, folder: str, profile: str = "default", reflective: bool = False) -> "Memory":
        try:
            return cls(database_of(folder, profile), reflective)
        except OSError as error:
            memory = cls.transient(reflective)
            memory._store.fault = cannot_save(error.filename, error)
            return memory

    @classmethod
    def transient(cls, reflective: bool = False) -> "Memory":
        return cls(None, reflective)

    @property
    def problem(self) -> str | None:
        """One line for the user."""
        return self._store.fault or self._store.notice

    @property
    def is_saving(self) -> bool:
        return self._store.fault is None

    def close(self) -> None:
        self._store.close()

    def observe(self, signal: SignalEvent, session_id: str, now: float) -> Recollection | None:
        """What is worth keeping is on disk when this returns."""
        self._settle(now)
        seen, session = happening(signal), self._session(session_id)
        session.working.append(working_line(seen))
        if seen.kind == Kind.TOOL_FAILURE and (seen.command or seen.text):
            with self._changing(now):
                return failures.note_failure(self._store, session.streaks, seen, now)
        if seen.kind == Kind.TOOL_SUCCESS and failures.answered(self._store, seen, now):
            with self._changing(now):
                failures.note_success(self._store, session.streaks, seen, now)
        elif seen.kind == Kind.FILE_EDIT and seen.file:
            for streak in session.streaks.values():
                streak.edited(seen.file)
        elif seen.kind == Kind.SESSION_END:
            session.streaks.clear()
        elif kept := episode(seen, session.asked):
            record = replace(new(kept[0], "quarantine", now, kept[1], (seen.kind,)), source_signal_id=seen.signal_id)
            with self._changing(now):
                admission.admit(self._store, record, now)
        if seen.kind == Kind.APPROVAL_PENDING:
            session.asked = seen.command or seen.file or seen.text
        elif seen.kind != Kind.HOST_WORKING:
            session.asked = ""
        return None

    def working(self, session_id: str) -> list[str]:
        """The latest signals, oldest first."""
        self._store.refresh()
        return list(self._sessions.get(session_id, _Session()).working)

    def remember(
        self, text: str, layer: Layer, now: float, importance: float = 0.5, tags: Iterable[str] = ()
    ) -> Record | None:
        """None for no text, and for the reflective layer while it is off. A semantic duplicate gives its twin."""
        if not (text := excerpt(text, TEXT_LIMIT)) or (layer == "reflective" and not self.reflective):
            return None
        record = new(text, layer, now, importance, tuple(excerpt(tag, 32) for tag in islice(tags, 8)))
        with self._changing(now):
            return admission.admit(self._store, record, now)

    def recall(
        self, query: str, now: float, limit: int = 5, vector: Sequence[float] | None = None, embedder: str = ""
    ) -> list[Hit]:
        """The hits are strengthened. That is saved with the next write, reflection or close."""
        found = self.search(query, now, limit, vector, embedder)
        for hit in found:
            self._store.put(strengthened(self._store.records[hit.id], now))
        return found

    def search(
        self, query: str, now: float, limit: int = 5, vector: Sequence[float] | None = None, embedder: str = ""
    ) -> list[Hit]:
        """As `recall`, but it strengthens nothing."""
        self._settle(now)
        found = search.hits(self._store, " ".join(query[:QUERY_LIMIT].split()), now, vector, embedder)
        return list(islice((hit for hit in found if self.reflective or hit.layer != "reflective"), limit))

    def cite(self, ids: Iterable[str], now: float) -> None:
        """These were used in something said."""
        self._settle(now)
        for record in self._known(ids):
            if not has_faded(record, now):
                self._store.put(replace(record, importance=min(1.0, record.importance + 0.05)))

    def episodes(self, limit: int = 16) -> list[Record]:
        """The latest, oldest first."""
        return self.records("episodic")[::-1][:limit][::-1]

    def condensable(self, limit: int = 16) -> bool:
        """Whether there are enough episodes to condense, and one is new since `mark_condensed`."""
        latest = self.episodes(limit)
        return len(latest) >= CONDENSE_FROM and not all(record.condensed for record in latest)

    def mark_condensed(self, ids: Iterable[str]) -> None:
        self._store.refresh()
        for record in self._known(ids):
            self._store.put(replace(record, condensed=True))
        self._store.flush()

    def reflect(self, now: float) -> None:
        self._settle(now)
        store = self._store
        if store.unsaved or any(has_faded(one, now) or aged(one, now) is not one for one in store.records.values()):
            with self._changing(now):
                for record in list(store.records.values()):
                    if has_faded(record, now):
                        store.remove(record.id)
                    elif (older := aged(record, now)) is not record:
                        store.put(older)

    def records(self, layer: Layer | None = None) -> list[Record]:
        """Oldest first."""
        self._store.refresh()
        found = self._store.layer(layer) if layer else self._store.records.values()
        return sorted(found, key=lambda record: (record.happened_at, record.text))

    def forget(self, *ids: str, everything: bool = False, layer: Layer | None = None) -> int:
        """By id, or by a start that only one id has. If one is unknown, nothing is forgotten. Returns how many."""
        known = [record.id for record in self.records(layer)]
        chosen = set(known) if everything else {_only(prefix, known) for prefix in ids}
        if chosen:
            with self._store.changing():
                for key in chosen:
                    self._store.remove(key)
        self._store.scrub()
        if everything and layer is None and self.path:
            remove_set_aside(self.path)
        return len(chosen)

    def snapshot(self, scope: str = "all", session_id: str = "") -> tuple[str, str]:
        """A layer or `all` as JSON, and the first 12 hex digits of its SHA-256."""
        layers: dict[str, object] = {"working": [{"layer": "working", "text": one} for one in self.working(session_id)]}
        layers |= {layer: [exported(record) for record in self.records(layer)] for layer in LIMITS}
        if scope != "all" and scope not in layers:
            raise TermvisError(f"no memory layer is called {excerpt(scope, 40)}; use all, {', '.join(layers)}")
        data = json.dumps(
            {"scope": scope, **(layers if scope == "all" else {scope: layers[scope]})}, ensure_ascii=False
        )
        return data, sha256(data.encode()).hexdigest()[:12]

    def unembedded(self, embedder: str, limit: int) -> list[tuple[str, str]]:
        """The id and text of records with no vector from this embedder, newest first."""
        records, vectors = reversed(self.records()), self._store.vectors
        wanted = (one for one in records if self.reflective or one.layer != "reflective")
        return [(one.id, one.text) for one in wanted if embedder not in vectors.get(one.id, {})][:limit]

    def set_vectors(self, embedder: str, vectors: Mapping[str, Sequence[float]]) -> None:
        self._store.refresh()
        if self._known(vectors):
            with self._store.changing():
                for record in self._known(vectors):
                    self._store.vectors.setdefault(record.id, {})[embedder] = search.unit(vectors[record.id])
                    self._store.put(record)

    def _known(self, ids: Iterable[str]) -> list[Record]:
        return [self._store.records[key] for key in set(ids) if key in self._store.records]

    def _session(self, session_id: str) -> _Session:
        self._sessions[session_id] = session = self._sessions.pop(session_id, None) or _Session()
        if len(self._sessions) > SESSION_LIMIT:
            del self._sessions[next(iter(self._sessions))]
        return session

    def _clear_working(self) -> None:
        """It may repeat what was forgotten."""
        for session in self._sessions.values():
            session.working.clear()

    def _settle(self, now: float) -> None:
        self._store.refresh()
        if admission.due(self._store, now):
            with self._changing(now):
                pass

    @contextmanager
    def _changing(self, now: float) -> Iterator[None]:
        with self._store.changing():
            admission.promote_due(self._store, now)
            yield


def _only(prefix: str, ids: list[str]) -> str:
    found = [key for key in ids if prefix and key.startswith(prefix.lower())]
    if len(found) != 1:
        cause = f"{len(found)} memories have an id that starts" if found else "no memory has an id that starts"
        raise TermvisError(f"{cause} with '{excerpt(prefix, 40)}'; see `termvis memory list`")
    return found[0]
