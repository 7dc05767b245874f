"""Settings as plain nested dictionaries, and merging them."""

from typing import Any, NamedTuple

Values = dict[str, Any]


class Loaded(NamedTuple):
    values: Values  # only what differs from the defaults
    warnings: list[str]  # keys that were ignored
    errors: list[str]  # a file is broken, and its last good values stand in


def merge(lower: Values, higher: Values) -> Values:
    """Objects merge deeply, and all else replaces."""
    merged = dict(lower)
    for key, value in higher.items():
        both_objects = isinstance(value, dict) and isinstance(lower.get(key), dict)
        merged[key] = merge(lower[key], value) if both_objects else value
    return merged


def nested(dotted: Values) -> Values:
    """{"a.b": 1} as {"a": {"b": 1}}."""
    values: Values = {}
    for path, value in dotted.items():
        for key in reversed(path.split(".")):
            value = {key: value}
        values = merge(values, value)
    return values
