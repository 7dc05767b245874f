"""Consent and keys. No client and no process can be made without an `Access`, and only `grant` makes one."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from termvis.cognition.providers.calls import LASTING_S, PASSING_S, ProviderError, Spend
from termvis.config import providers
from termvis.config.settings import Embedding, Llm, Settings
from termvis.data import text


@dataclass(frozen=True)
class Access:
    name: str
    key_variable: str
    key: str = field(repr=False)
    environ: Mapping[str, str] = field(repr=False)
    timeout_s: float
    spend: Spend

    def quote(self, said: object, limit: int = 200) -> str:
        """The provider's own words, which may repeat the key."""
        return text.excerpt(str(said).replace(self.key, text.REDACTED) if self.key else str(said), limit)

    @asynccontextmanager
    async def deadline(self) -> AsyncIterator[float]:
        """Over a whole call, since a server that drips blank lines never trips a timeout on reads."""
        at = asyncio.get_running_loop().time() + self.timeout_s
        try:
            async with asyncio.timeout_at(at):
                yield at
        except TimeoutError:
            fix = "raise cognition.llm.timeoutMs, or choose a quicker model"
            raise ProviderError(f"{self.name} timed out after {self.timeout_s:g} s; {fix}", PASSING_S) from None


def grant(
    settings: Settings, name: str | None, section: Llm | Embedding, environ: Mapping[str, str], spend: Spend
) -> Access:
    if not settings.security.network:
        raise ProviderError("no model is set up (security.network is off); run `termvis setup --provider P`", LASTING_S)
    if not settings.cognition.enabled:
        raise ProviderError("cognition.enabled is off; turn it on to have a model called", LASTING_S)
    if name is None:
        names = ", ".join(defaults.found_by for defaults in providers.PROVIDERS.values())
        cause = "cognition.llm.provider is none" if section.provider == "none" else f"none of {names} is set"
        raise ProviderError(f"no provider: {cause}; run `termvis setup --provider P`", LASTING_S)
    variable = providers.key_variable(name, section)
    key = environ.get(variable, "").strip()
    if not key and providers.required_key(name, section):
        raise ProviderError(f"{name} needs {variable}; export it in the shell that starts termvis", LASTING_S)
    if doubt := providers.doubt_about_key(name, section, environ):
        raise ProviderError(doubt, LASTING_S)
    if not (key.isascii() and key.isprintable()):  # the HTTP library's own complaint would show it
        raise ProviderError(f"{variable} holds characters that no key has; export it again", LASTING_S)
    return Access(name, variable, key, dict(environ), settings.cognition.llm.timeout_ms / 1000, spend)
