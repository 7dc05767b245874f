"""What a host's reply says."""

import re
from collections.abc import Sequence

from termvis.checks.failures import Failure


def last_sentence(reply: str) -> str:
    return next(reversed(re.split(r"(?<=[.!?])\s+|(?<=[。！？])(?=.)|\n+", reply.strip())))


def asks(reply: str) -> bool:
    return reply.rstrip().endswith(("?", "？"))


def contradicts(reply: str, failing: Sequence[Failure]) -> bool:
    return bool(failing and re.search(r"(?i)(?:^|[.!] )all (?:the )?tests (?:now )?pass", reply))
