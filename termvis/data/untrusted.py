"""JSON from outside."""

import json
from math import isfinite
from typing import Any

from termvis.errors import TermvisError

MAX_DEPTH = 64


def parse_json(data: bytes | str, what: str) -> Any:
    too_deep = TermvisError(f"{what} is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        value = json.loads(data, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise TermvisError(f"{what} is not valid JSON: {error}") from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [item for one in containers for item in (one.values() if isinstance(one, dict) else one)]
    raise too_deep


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a number that JSON can hold")
    return number
