"""Where a request goes, and through which proxy."""

from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from termvis.cognition.providers.calls import LASTING_S, ProviderError
from termvis.config.providers import PROVIDERS

_ENDPOINTS = ("/chat/completions", "/embeddings", "/messages", "/api/chat", "/api/embed")


def address(name: str, own_url: str | None, environ: Mapping[str, str], endpoint: str) -> SplitResult:
    """A base may come with or without its version, a last slash, or the endpoint itself."""
    from_variable = name == "ollama" and not own_url
    try:
        base = _ollama_host(environ) if from_variable else urlsplit(own_url or PROVIDERS[name].base_url)
        if base.scheme not in ("http", "https") or not base.hostname or base.port == 0:
            raise ValueError
    except ValueError:
        source = "OLLAMA_HOST" if from_variable else "baseURL"
        raise ProviderError(f"{source} is not an address; write it as http://host:port", LASTING_S) from None
    path = base.path.rstrip("/")
    for known in _ENDPOINTS:
        path = path.removesuffix(known)
    if name == "ollama":
        path = path.removesuffix("/v1").removesuffix("/api")
    elif name == "anthropic":
        path = path.removesuffix("/v1") + "/v1"
    elif name == "openai" and not path and not base.path.strip("/"):
        path = "/v1"
    return base._replace(path=path + endpoint, fragment="")


def is_providers_own(name: str, url: SplitResult) -> bool:
    """Its usual host, or a regional one such as eu.api.openai.com."""
    return f".{url.hostname}".endswith(f".{urlsplit(PROVIDERS[name].base_url).hostname}")


def proxy_for(url: SplitResult, environ: Mapping[str, str]) -> str | None:
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    def variable(kind: str) -> str:
        return environ.get(f"{kind}_proxy") or environ.get(f"{kind.upper()}_PROXY", "")

    proxy, host = variable(url.scheme) or variable("all"), url.hostname or ""
    if (
        not proxy
        or _is_this_machine(host)
        or proxy_bypass_environment(f"{host}:{url.port or 0}", {"no": variable("no")})
    ):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_this_machine(host: str) -> bool:
    try:
        number = ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return number.is_loopback or number.is_unspecified


def _ollama_host(environ: Mapping[str, str]) -> SplitResult:
    """As Ollama's client reads it: the usual port is added only where there is no scheme."""
    usual, given = urlsplit(PROVIDERS["ollama"].base_url), environ.get("OLLAMA_HOST", "").strip()
    if "://" in given:
        return urlsplit(given)
    url = urlsplit(f"http://{given}")
    netloc = url.netloc if url.hostname else f"{usual.hostname}{url.netloc}"
    return url._replace(netloc=netloc if url.port else f"{netloc.rstrip(':')}:{usual.port}")
