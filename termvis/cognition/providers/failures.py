"""What an HTTP error means: whether it can pass, how long to wait, and what the user can do."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from termvis.cognition.providers.access import Access
from termvis.cognition.providers.calls import LASTING_S, PASSING_S, ProviderError
from termvis.data.untrusted import parse_json
from termvis.errors import TermvisError

_LONGEST_WAIT_S = 86_400.0
#: These come as 429 or 400, but no wait ends them.
_NO_QUOTA = r"(?i)insufficient_quota|credit.balance|spend_limit|usage_limit_exceeded|PerDay"
#: Some servers refuse one prompt with a 400, where others do so with a 200.
_REFUSED = r"content_filter|content_policy|invalid_prompt|Content Exists Risk"


class PassingError(ProviderError):
    """Worth another try."""

    def __init__(self, message: str, told_s: float | None = None) -> None:
        super().__init__(message, PASSING_S if told_s is None else told_s)
        self.told_s = told_s


class RejectedError(ProviderError):
    """The server does not take the request in this form."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message, LASTING_S)
        self.said = said


def failure(access: Access, model: str, status: int, headers: Mapping[str, str], body: bytes) -> ProviderError:
    whole = body.decode(errors="replace")
    said = access.quote(message_in(whole))
    cause = f"{access.name} answered {status}" + (f" ({said})" if said else "")
    told_s = _retry_after(headers)
    if status == 402 or (status in (400, 403, 429) and re.search(_NO_QUOTA, whole)):
        return ProviderError(f"{cause}; check the account's credit and limits", max(told_s or 0, LASTING_S))
    if status in (401, 403):
        fix = f"check {access.key_variable}" if access.key else "it wants a key: name its variable in apiKeyEnv"
        return ProviderError(f"{cause}; {fix}", LASTING_S)
    if status == 404:
        fix = f"run `ollama pull {model}`" if access.name == "ollama" else f"check the model ({model}) and baseURL"
        return ProviderError(f"{cause}; {fix}", LASTING_S)
    if 300 <= status < 400:
        return ProviderError(f"{cause}; redirects are not followed, so set baseURL to the final address", LASTING_S)
    if status == 400 and re.search(_REFUSED, whole):
        return ProviderError(f"{access.name} refused: {said}")
    can_pass = status in (408, 409, 429) or (status >= 500 and status != 501 and "invalid JSON schema" not in whole)
    if {"true": True, "false": False}.get(headers.get("x-should-retry", ""), can_pass):
        return PassingError(f"{cause}; it will be tried again later", told_s)
    if can_pass:
        return ProviderError(f"{cause}; it will be tried again later", told_s or LASTING_S)
    return RejectedError(f"{cause}; check that the model ({model}) suits this provider", access.quote(whole, 2000))


def message_in(body: str) -> str:
    """From `{error: {message}}`, Ollama's `{error: text}`, Gemini's list of those, or else the text itself."""
    try:
        found = parse_json(body, "the error")
    except TermvisError:
        return body
    found = found[0] if isinstance(found, list) and found else found
    for key in ("error", "message", "detail"):
        found = found.get(key) or found if isinstance(found, dict) else found
    return str(found)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """None too for no wait at all, as a date gives when the clocks differ: the official clients then back off."""
    for name, unit_s in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", given := headers.get(name, "")):
            return min(float(given) * unit_s, _LONGEST_WAIT_S) or None
    with suppress(ValueError, OverflowError):  # no date either, so the server has told us nothing
        return min(max(parsedate_to_datetime(given).timestamp() - time.time(), 0), _LONGEST_WAIT_S) or None
    return None
