"""Named pieces of patterns. `(?&name)` is an error to Python's `re`, so it can mean nothing else in a pattern."""

import re
from collections.abc import Mapping
from typing import Any

from termvis.hosts.tables import compiled

#: Fragments that use each other can double in size at each step.
LONGEST = 20_000
#: An escape or a character class is passed over, since what looks like a use means something else there.
_USE = r"(?:[^\\\[(]++|\\.|\[\^?+\]?+(?:\\.|[^\]\\])*+\]|\((?!\?&))++|\(\?&([\w-]+)\)"
_NO_PATTERNS = ("name", "seen", "to")


class Fragments:
    def __init__(self, named: Mapping[str, str]) -> None:
        self._named, self._expanded = named, dict[str, str]()

    def expand(self, value: Any) -> Any:
        """A profile, or a part of one, with each use written out. Raises ValueError."""
        if isinstance(value, str):
            return self._pattern(value, ())
        if isinstance(value, list):
            return [self.expand(item) for item in value]
        if isinstance(value, dict):
            return {key: item if key in _NO_PATTERNS else self.expand(item) for key, item in value.items()}
        return value

    def _pattern(self, pattern: str, within: tuple[str, ...]) -> str:
        def replace(use: re.Match[str]) -> str:
            return self._fragment(use[1], within) if use[1] else use[0]

        return compiled(_USE).sub(replace, pattern) if "(?&" in pattern else pattern

    def _fragment(self, name: str, within: tuple[str, ...]) -> str:
        if name not in self._expanded:
            if name not in self._named:
                raise ValueError(f"there is no fragment called {name!r}; add it under [fragments]")
            if name in within:
                raise ValueError(f"fragments use each other in a circle: {' > '.join([*within, name])}")
            pattern = self._pattern(self._named[name], (*within, name))
            if len(pattern) > LONGEST:
                raise ValueError(f"the fragment {name!r} is over {LONGEST} characters long when written out")
            self._expanded[name] = f"(?-x:{pattern})"  # its spaces count, even in a verbose pattern
        return self._expanded[name]
