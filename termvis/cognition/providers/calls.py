"""What goes to a provider, what comes back, and how a call fails."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from termvis.data.wire import Json
from termvis.errors import TermvisError

#: How long to leave a provider alone after trouble that passes, and after trouble that needs the user.
PASSING_S = 30.0
LASTING_S = 900.0
MAX_REPLY_BYTES = 2**20

Spend = Callable[[], None]


class Request(NamedTuple):
    name: str  # of the schema: letters, digits, `_` and `-`
    system: str
    user: str
    schema: Json
    temperature: float  # a wish: several providers reject it, and are not sent it


class Reply(NamedTuple):
    data: Json  # valid by the request's schema
    run_id: str
    tokens: int


class Answer(NamedTuple):
    """What a model wrote, before it is checked."""

    text: str
    run_id: object
    tokens: int
    trouble: str = ""  # why it is of no use, as in "refused: …"


class Provider(Protocol):
    name: str
    model: str

    async def complete(self, request: Request) -> Reply: ...


class ProviderError(TermvisError):
    def __init__(self, message: str, retry_in_s: float = 0, tokens: int = 0) -> None:
        super().__init__(message)
        self.retry_in_s = retry_in_s  # how long to leave this provider alone
        self.tokens = tokens  # what the failed call cost


def token_count(usage: Json | None, *fields: str) -> int:
    counts = [(usage or {}).get(field) for field in fields]
    return sum(count for count in counts if isinstance(count, int) and 0 < count < 2**31)
