"""Vectors from OpenAI, a compatible server, or Ollama."""

from functools import partial

from termvis.cognition.providers.access import Access
from termvis.cognition.providers.addresses import address
from termvis.cognition.providers.endpoint import Endpoint
from termvis.config.providers import PROVIDERS
from termvis.config.settings import Embedding
from termvis.data.wire import Json

_BATCH = 64
_MAX_BYTES = 16 * 2**20


class RemoteEmbedder:
    def __init__(self, access: Access, embedding: Embedding) -> None:
        model = embedding.model or PROVIDERS[access.name].embedding_model
        self.name = f"{access.name}:{model}"
        self._access, self._ollama = access, access.name == "ollama"
        self._body = {"model": model} if self._ollama else {"model": model, "encoding_format": "float"}
        url = address(access.name, embedding.base_url, access.environ, "/api/embed" if self._ollama else "/embeddings")
        self._endpoint = Endpoint(access, url, model, _MAX_BYTES)

    async def embed(self, texts: list[str]) -> list[list[float]]:
        """One vector for each text, in order."""
        vectors = list[list[float]]()
        for start in range(0, len(texts), _BATCH):
            batch = [text or " " for text in texts[start : start + _BATCH]]  # OpenAI rejects an empty string
            async with self._access.deadline() as deadline:
                read = partial(self._vectors, len(batch))
                vectors += await self._endpoint.post({**self._body, "input": batch}, read, deadline)
        return vectors

    def _vectors(self, count: int, response: Json) -> list[list[float]]:
        if self._ollama:
            rows = response["embeddings"]
        else:  # Gemini leaves out an index of 0
            rows = [item["embedding"] for item in sorted(response["data"], key=lambda item: item.get("index", 0))]
        if len(rows) != count or not all(isinstance(row, list) and row and len(row) == len(rows[0]) for row in rows):
            raise ValueError("not one vector for each text")
        return [[number + 0.0 for number in row] for row in rows]
