"""Who answers the soul's questions. A provider is imported when it is asked for, which the sidecar never does."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from termvis.cognition.providers.access import grant
from termvis.cognition.providers.calls import Provider, ProviderError, Reply, Request, Spend
from termvis.config import providers
from termvis.config.settings import Settings

if TYPE_CHECKING:
    from termvis.cognition.providers.embeddings import RemoteEmbedder

__all__ = ["Provider", "ProviderError", "Reply", "Request", "connect", "connect_embedder"]


def connect(settings: Settings, environ: Mapping[str, str], spend: Spend = lambda: None) -> Provider:
    """The configured provider, and never another. Nothing is sent yet.

    `spend` is called before every request, retries included, and may raise ProviderError to stop it.
    """
    from termvis.cognition.providers.chat import Chat
    from termvis.cognition.providers.codex import Codex

    llm = settings.cognition.llm
    access = grant(settings, providers.chosen(llm, environ), llm, environ, spend)
    return Codex(access, llm) if access.name == "codex" else Chat(access, llm)


def connect_embedder(
    settings: Settings, environ: Mapping[str, str], spend: Spend = lambda: None
) -> "RemoteEmbedder | None":
    """None if memories are compared locally."""
    from termvis.cognition.providers.embeddings import RemoteEmbedder

    embedding = settings.cognition.embedding
    if embedding.provider == "lexical":
        return None
    return RemoteEmbedder(grant(settings, embedding.provider, embedding, environ, spend), embedding)
