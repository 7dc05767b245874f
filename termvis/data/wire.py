"""Frozen dataclasses as camelCase JSON.

Data is defined once, as dataclasses. `encode` and `decode` serve our own processes, which trust each other and
cannot afford to import pydantic. `validate` and `json_schema` hand the same classes to pydantic, for outside data.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, TypeVar, Union, get_args, get_origin, get_type_hints

from termvis.errors import TermvisError

T = TypeVar("T")
Json = dict[str, Any]
Convert = Callable[[Any], Any]


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


class Record:
    """The base of every dataclass that travels as JSON."""

    __slots__ = ()
    __pydantic_config__: ClassVar[Json] = {"alias_generator": camel, "use_attribute_docstrings": True}


class Limits:
    """Bounds on a field, by pydantic's names: `ge`, `le`, `min_length`, `max_length`, `pattern`."""

    def __init__(self, **bounds: float | str) -> None:
        self.bounds = bounds

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | self.bounds


class Check:
    """A function that returns a field's value, or raises ValueError to say what is wrong with it."""

    def __init__(self, function: Convert) -> None:
        self.function = function

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(self.function, handler(source))


class _IsoTime:
    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        first, last = datetime.fromtimestamp(0, UTC), datetime(9999, 1, 1, tzinfo=UTC)
        moment = core_schema.datetime_schema(tz_constraint="aware", ge=first, le=last)
        return core_schema.no_info_after_validator_function(datetime.timestamp, moment)


#: Seconds since the epoch in Python, and ISO 8601 in JSON.
Instant = Annotated[float, _IsoTime()]
Unit = Annotated[float, Limits(ge=0, le=1)]


def iso(instant: float) -> str:
    return datetime.fromtimestamp(instant, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def encode(record: Record) -> Json:
    """The JSON form. Fields that are None are left out."""
    kind: type = type(record)
    return {
        key: write(value) if write else value
        for name, key, write, _ in _plan(kind)
        if (value := getattr(record, name)) is not None
    }


def decode(kind: type[T], data: Json) -> T:
    """The inverse of `encode`. It checks nothing."""
    plan = _plan(kind)  # type: ignore[arg-type]
    present = ((name, read, data[key]) for name, key, _, read in plan if data.get(key) is not None)
    return kind(**{name: read(value) if read else value for name, read, value in present})


def validate(kind: type[T], data: object, what: str) -> T:
    """Outside data as `kind`, or an error that names the first bad field of `what`."""
    from pydantic import ValidationError

    try:
        valid: T = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(part for part in map(str, problem["loc"]) if "[" not in part)  # not a union's members
        message = "unknown key" if problem["type"] == "unexpected_keyword_argument" else problem["msg"]
        message = message.removeprefix("Value error, ")
        raise TermvisError(": ".join(filter(None, [what, place, message]))) from None
    return valid


def json_schema(kind: type) -> Json:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_adapter(kind).json_schema()}


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


@cache
def _plan(kind: type) -> list[tuple[str, str, Convert | None, Convert | None]]:
    hints, alias = get_type_hints(kind, include_extras=True), kind.__pydantic_config__["alias_generator"]  # type: ignore[attr-defined]
    return [(field.name, alias(field.name), *_converters(hints[field.name])) for field in fields(kind)]


def _converters(hint: Any) -> tuple[Convert | None, Convert | None]:
    """How to write and how to read a value of this type; None where JSON holds it as it is."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Instant:
        return iso, lambda text: datetime.fromisoformat(text).timestamp()
    if origin is Annotated:
        return _converters(arguments[0])
    if origin in (Union, UnionType):
        return _converters(next(argument for argument in arguments if argument is not NoneType))
    if origin is tuple:
        write, read = _converters(arguments[0])
        return (
            (lambda items: [write(item) for item in items]) if write else list,
            (lambda items: tuple(map(read, items))) if read else tuple,
        )
    if isinstance(hint, type) and is_dataclass(hint):
        return encode, lambda data: decode(hint, data)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return str, hint
    return None, None
