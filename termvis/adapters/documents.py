"""A host's settings file. Each edit is made to the text and to the data, and the two must still agree."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import deepcopy
from itertools import pairwise
from typing import Any

from termvis.adapters import toml_text
from termvis.config import jsonc
from termvis.errors import TermvisError

Place = tuple[str | int, ...]


class Document(ABC):
    def __init__(self, text: str) -> None:
        self.text, self._data = text, self._parse(text)
        if not isinstance(self._data, dict):
            raise TermvisError("it should hold an object")

    def get(self, place: Place) -> Any:
        value = self._data
        for key in place:
            is_item = isinstance(value, list) and isinstance(key, int) and key < len(value)
            value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None
        return value

    def table(self, place: Place) -> dict[str, Any]:
        return dict(self._container(place, dict, "an object"))

    def array(self, place: Place) -> list[Any]:
        return list(self._container(place, list, "an array"))

    def missing(self, places: Iterable[Place]) -> list[Place]:
        return [place for place in places if self.get(place) is None]

    def put(self, place: Place, value: Any) -> None:
        """An index one past the end appends."""
        if self.get(place) == value:
            return
        text, parent = self._put(place, value), self._data
        for key, inner in pairwise(place):
            parent = (
                parent[key] if isinstance(key, int) else parent.setdefault(key, [] if isinstance(inner, int) else {})
            )
        last = place[-1]
        if isinstance(last, int):
            parent[last : last + 1] = [deepcopy(value)]
        else:
            parent[last] = deepcopy(value)
        self._accept(text, place)

    def remove(self, place: Place) -> None:
        text = self._remove(place)
        del self.get(place[:-1])[place[-1]]
        self._accept(text, place)

    def prune(self, places: Iterable[Place]) -> None:
        for place in places:
            if place and self.get(place) in ({}, []) and self._is_bare(place):
                self.remove(place)

    def _container(self, place: Place, kind: type, name: str) -> Any:
        if len(place) > 1 and isinstance(place[-1], str):
            self.table(place[:-1])
        parent = self.get(place[:-1]) or {}
        value = kind() if isinstance(parent, dict) and place[-1] not in parent else self.get(place)
        if not isinstance(value, kind):
            raise TermvisError(f"{'.'.join(map(str, place))} should be {name}")
        return value

    def _accept(self, text: str, place: Place) -> None:
        data = self._parse(text)
        if place[0] not in data and self._data.get(place[0]) == {}:  # in TOML, a table can go with its last entry
            del self._data[place[0]]
        if data != self._data:
            raise TermvisError(f"{'.'.join(map(str, place))} cannot be edited safely, as when a key comes twice")
        self.text = text

    @abstractmethod
    def _parse(self, text: str) -> Any: ...

    @abstractmethod
    def _put(self, place: Place, value: Any) -> str: ...

    @abstractmethod
    def _remove(self, place: Place) -> str: ...

    @abstractmethod
    def _is_bare(self, place: Place) -> bool:
        """Whether an empty container can go without loss."""


class JsonDocument(Document):
    def _parse(self, text: str) -> Any:
        return jsonc.parse(text, "it")

    def _put(self, place: Place, value: Any) -> str:
        return jsonc.put(self.text, place, value)

    def _remove(self, place: Place) -> str:
        return jsonc.remove(self.text, place)

    def _is_bare(self, place: Place) -> bool:
        return not jsonc.source(self.text, place)[1:-1].strip()


class TomlDocument(Document):
    """Only a table within a top-level table can be edited."""

    def _parse(self, text: str) -> Any:
        return toml_text.parse(text)

    def _put(self, place: Place, value: Any) -> str:
        return toml_text.put(self.text, str(place[0]), str(place[1]), value)

    def _remove(self, place: Place) -> str:
        return toml_text.remove(self.text, str(place[0]), str(place[1]))

    def _is_bare(self, place: Place) -> bool:
        return False  # we write no header for it, so the one that is left is somebody else's
