"""A provider that is reached over HTTP."""

import asyncio

from termvis.cognition.providers.access import Access
from termvis.cognition.providers.addresses import address, is_providers_own
from termvis.cognition.providers.calls import Answer, Reply, Request
from termvis.cognition.providers.dialects import DIALECTS, Compatible
from termvis.cognition.providers.endpoint import Endpoint
from termvis.cognition.providers.failures import RejectedError
from termvis.cognition.providers.schema import checked
from termvis.config.providers import PROVIDERS
from termvis.config.settings import Llm


class Chat:
    def __init__(self, access: Access, llm: Llm) -> None:
        defaults = PROVIDERS[access.name]
        self.name, self.model = access.name, llm.model or defaults.model
        self._access, self._max_tokens = access, llm.max_tokens
        kind = DIALECTS[self.name]
        url = address(self.name, llm.base_url, access.environ, kind.endpoint)
        compatible = self.name == "openai" and not is_providers_own(self.name, url)
        self._dialect = Compatible() if compatible else kind()
        self._extra = defaults.body if self.model == defaults.model and not compatible else {}
        self._endpoint = Endpoint(access, url, self.model)

    async def complete(self, request: Request) -> Reply:
        async with self._access.deadline() as deadline:
            answer = await self._ask(request, deadline)
        return await asyncio.to_thread(checked, answer, request.schema, self._access)

    async def _ask(self, request: Request, deadline: float) -> Answer:
        while True:
            body = {"model": self.model, **self._dialect.body(request, self._max_tokens), **self._extra}
            try:
                return await self._endpoint.post(body, self._dialect.answer, deadline)
            except RejectedError as error:
                if not self._dialect.give_way(body, error.said):
                    raise
