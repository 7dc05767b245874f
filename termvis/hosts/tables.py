"""What the tables of a profile have in common: patterns, and the kinds of entries."""

import re
from functools import cache
from typing import Annotated, ClassVar, Literal

from termvis.data import wire

#: A `tally` is a row that stands for several commands, and says only how many ran and how many failed.
EntryKind = Literal["prompt", "tool", "tally", "edit", "error", "interrupt"]
#: `finished` is for a host that does not say how a tool did.
ToolStatus = Literal["running", "finished", "passed", "failed", "stopped"]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def check_pattern(pattern: str) -> str:
    try:
        compiled(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return pattern


Pattern = Annotated[str, wire.Check(check_pattern)]


class Table(wire.Record):
    __pydantic_config__: ClassVar[wire.Json] = {"alias_generator": str, "extra": "forbid"}
