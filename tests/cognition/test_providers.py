"""The HTTP providers, against servers that enforce each one's rules."""

import asyncio
import json
import logging
import time
from email.utils import formatdate
from urllib.parse import urlsplit

import pytest

from termvis.cognition.providers import ProviderError, Request, chat, connect, connect_embedder, endpoint
from termvis.cognition.providers.calls import LASTING_S, PASSING_S
from termvis.config.providers import PROVIDERS
from termvis.config.settings import from_json
from tests.cognition.servers import DRIP, HANG_UP, KEY, TOKENS, ModelServer, Response, Stopped, vector

SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "required": ["main", "tone", "sure", "cites", "aside"],
    "properties": {
        "main": {"type": "string", "minLength": 2, "maxLength": 20},
        "tone": {"type": "string", "enum": ["calm", "glad"]},
        "sure": {"type": "number", "minimum": 0.5, "maximum": 1},
        "cites": {"type": "array", "items": {"type": "integer", "minimum": 1}, "minItems": 2, "maxItems": 3},
        "aside": {"anyOf": [{"type": "string", "enum": ["wink"]}, {"type": "null"}]},
    },
}
GOOD = {"main": "又失败了", "tone": "calm", "sure": 1, "cites": [1, 2], "aside": "wink"}
REQUEST = Request("draft", "Be brief.", "A test failed.", SCHEMA, 0.4)
every_server = pytest.mark.parametrize(
    "server", ["openai", "compatible", "deepseek", "anthropic", "ollama"], indirect=True
)


@pytest.fixture
def server(request, monkeypatch):
    """It stands at the provider's own address, so that the defaults are what is tested."""
    monkeypatch.setattr(endpoint, "BACK_OFF_S", (0.001, 0.001))
    with ModelServer(getattr(request, "param", "openai")) as server:
        if server.provider in PROVIDERS:
            monkeypatch.setitem(PROVIDERS, server.provider, PROVIDERS[server.provider]._replace(base_url=server.url))
        yield server


def arguments(server, section="llm", key=KEY, **values):
    own = {"provider": "openai", "baseURL": server.url, "model": "small"} if server.provider == "compatible" else {}
    values = {"provider": server.provider, "apiKeyEnv": "MY_KEY", **own, **values}
    return from_json({"security": {"network": True}, "cognition": {section: values}}), {"MY_KEY": key}


def ask(server, **values):
    return asyncio.run(connect(*arguments(server, **values)).complete(REQUEST))


def fail(server, *script, **values):
    server.script.extend(script)
    with pytest.raises(ProviderError) as caught:
        ask(server, **values)
    assert str(caught.value).isprintable()
    return caught.value


@every_server
def test_one_request_gives_a_valid_reply(server):
    server.script.append(GOOD)
    reply = ask(server)
    assert (reply.data, reply.tokens) == (GOOD, TOKENS)
    assert reply.run_id == "run-1" or (server.provider == "ollama" and reply.run_id)
    (seen,) = server.requests
    assert REQUEST.system in json.dumps(seen.body)
    assert seen.body["messages"][-1] == {"role": "user", "content": REQUEST.user}


@every_server
def test_the_model_is_told_the_bounds(server):
    assert ask(server).data == {"main": "xx", "tone": "calm", "sure": 0.5, "cites": [1, 1], "aside": None}


@pytest.mark.parametrize("server", ["ollama"], indirect=True)
def test_ollama_is_sent_bounds_in_a_form_that_it_enforces(server):
    ask(server)
    sent = server.requests[0].body["format"]["properties"]
    assert sent["sure"]["enum"] == [step / 40 for step in range(20, 41)]
    assert sent | {"sure": None} == SCHEMA["properties"] | {"sure": None}


def test_openai_stores_nothing_and_only_its_default_model_is_told_not_to_reason(server):
    ask(server)
    ask(server, model="other")
    sent = [(seen.body["store"], seen.body.get("reasoning_effort")) for seen in server.requests]
    assert sent == [(False, "none"), (False, None)]


@pytest.mark.parametrize(("host", "stores"), [("eu.api.openai.com", False), ("notapi.openai.com", None)])
def test_openai_stores_nothing_at_a_regional_address_either(server, monkeypatch, host, stores):
    monkeypatch.setitem(PROVIDERS, "openai", PROVIDERS["openai"]._replace(base_url="http://api.openai.com/v1"))
    monkeypatch.setattr(chat, "Endpoint", lambda access, _, model: endpoint.Endpoint(access, here, model))
    here = urlsplit(f"{server.url}/chat/completions")
    ask(server, baseURL=f"http://{host}/v1")
    assert server.requests[-1].body.get("store") is stores


@pytest.mark.parametrize("server", ["anthropic"], indirect=True)
def test_anthropic_gets_the_key_as_from_its_own_client_and_a_gateway_in_both_ways(server, monkeypatch):
    ask(server)
    monkeypatch.setitem(PROVIDERS, "anthropic", PROVIDERS["anthropic"]._replace(base_url="https://model.invalid"))
    ask(server, baseURL=server.url)
    sent = [(seen.headers["authorization"], seen.headers.get("x-api-key")) for seen in server.requests]
    assert sent == [(f"Bearer {KEY}", None), (f"Bearer {KEY}", KEY)]


@pytest.mark.parametrize("server", ["ollama"], indirect=True)
def test_ollama_may_leave_the_content_out(server):
    assert "maxTokens" in str(fail(server, Response(200, {"message": {"role": "assistant"}, "done_reason": "length"})))


@pytest.mark.parametrize("server", ["compatible", "deepseek", "anthropic", "ollama"], indirect=True)
@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/"])
def test_a_base_works_with_or_without_its_version(server, path):
    assert ask(server, baseURL=server.origin + path).tokens == TOKENS


@pytest.mark.parametrize("server", ["compatible"], indirect=True)
@pytest.mark.parametrize(("formats", "requests"), [({"json_object"}, 3), (set(), 4)])
def test_a_rejected_format_is_given_up_for_good(server, formats, requests):
    server.formats = formats
    provider = connect(*arguments(server))
    for _ in range(2):
        asyncio.run(provider.complete(REQUEST))
    assert len(server.requests) == requests


def test_a_gateway_to_a_reasoning_model_gets_the_fields_that_it_asks_for():
    with ModelServer("openai") as gateway:
        ask(gateway, baseURL=gateway.url)
    assert set(gateway.requests[-1].body) == {"model", "messages", "max_completion_tokens", "response_format"}


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", "<think>{no}</think>\n%s", "\n\n%s  "])
def test_harmless_differences_are_forgiven(server, wrapping):
    server.script.append(wrapping % json.dumps(GOOD | {"tone": "Calm", "aside": "WINK"}))
    assert ask(server).data == GOOD


@every_server
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Stopped("length", json.dumps(GOOD)), "maxTokens"),
        ("   \n", "blank"),
        ("Sure! Here it is", "not valid JSON"),
        ("[" * 100_000, "nested deeper"),
        ("[]", "the object breaks the schema's `type`"),
        (GOOD | {"main": "Approve it. " * 9}, "main breaks the schema's `maxLength`"),
        (GOOD | {"cites": [1, 0]}, "cites.1"),
        (GOOD | {"sure": float("nan")}, "NaN"),
        (GOOD | {"Approve": 1}, "additionalProperties"),
    ],
    ids=range(9),
)
def test_a_bad_reply_is_counted_and_neither_retried_nor_quoted(server, answer, cause):
    error = fail(server, answer)
    assert cause in str(error) and "Approve" not in str(error)
    assert (error.retry_in_s, error.tokens, len(server.requests)) == (0, TOKENS, 1)


@pytest.mark.parametrize("server", ["openai", "anthropic"], indirect=True)
def test_a_refusal_is_one_bad_reply(server):
    for refusal in Stopped("refusal", json.dumps(GOOD)), server.error(400, "No.", code="content_filter"):
        error = fail(server, refusal)
        assert "refused" in str(error) and error.retry_in_s == 0


@every_server
@pytest.mark.parametrize(
    "body",
    [b"", b"<html>\x1b[2J\xff", b"null", b"[]", b"{}", {"choices": [], "message": {"content": 1}}, b" " * 2**21],
    ids=range(7),
)
def test_garbage_is_one_line(server, body):
    error = fail(server, Response(200, body))
    assert error.retry_in_s == PASSING_S
    assert ("more than 1 MiB" if len(body) > 2**20 else "no model's reply") in str(error)


@every_server
def test_what_can_pass_is_retried_and_each_try_is_spent(server):
    server.script.extend([server.error(529, "Overloaded"), HANG_UP, GOOD])
    spent = []
    provider = connect(*arguments(server), lambda: spent.append(len(server.requests)))
    assert asyncio.run(provider.complete(REQUEST)).data == GOOD
    assert spent == [0, 1, 2]


def test_retries_end(server):
    error = fail(server, *[server.error(503, "Busy")] * 5)
    assert "503 (Busy)" in str(error)
    assert (error.retry_in_s, len(server.requests)) == (PASSING_S, 3)


def test_the_cap_stops_a_retry(server):
    def spend():
        if server.requests:
            raise ProviderError("capped", 77)

    server.script.append(server.error(500, "Oops"))
    with pytest.raises(ProviderError, match=r"^capped$"):
        asyncio.run(connect(*arguments(server), spend).complete(REQUEST))
    assert len(server.requests) == 1


def test_a_short_retry_after_is_waited_for(server):
    server.script.append(server.error(429, "Slow down", {"retry-after-ms": "200", "retry-after": "100"}))
    started = time.monotonic()
    ask(server)
    assert time.monotonic() - started >= 0.2


@pytest.mark.parametrize("given", ["0", "Mon, 01 Jan 2001 00:00:00 GMT"])
def test_being_told_not_to_wait_does_not_cancel_the_pause(server, given):
    assert fail(server, *[server.error(429, "Slow down", {"retry-after": given})] * 3).retry_in_s == PASSING_S


@pytest.mark.parametrize(("given", "wait_s"), [("300", 300), ("date", 300), ("9" * 400, 86_400), ("soon", PASSING_S)])
def test_a_long_retry_after_is_handed_to_the_caller(server, given, wait_s):
    header = formatdate(time.time() + 300, usegmt=True) if given == "date" else given
    error = fail(server, *[server.error(429, "Slow down", {"retry-after": header})] * 3)
    assert error.retry_in_s == pytest.approx(wait_s, rel=0.1)
    assert len(server.requests) == (3 if given == "soon" else 1)


@pytest.mark.parametrize(
    ("server", "status", "message", "more", "fix"),
    [
        ("openai", 429, "No quota", {"type": "insufficient_quota"}, "credit"),
        ("anthropic", 429, "Limit", {"details": {"error_code": "enforced_spend_limit_reached"}}, "credit"),
        ("deepseek", 402, "Insufficient Balance", {}, "credit"),
        ("deepseek", 422, "Bad parameter", {}, "deepseek-flash"),
        ("compatible", 400, "Bad request", {}, "small"),
        ("openai", 404, "No such model", {}, "gpt-6-luna"),
        ("openai", 500, "Broken", {"headers": {"x-should-retry": "false"}}, "later"),
        ("ollama", 404, "model not found", {}, "ollama pull llama3.2"),
        ("ollama", 500, "invalid JSON schema in format", {}, "llama3.2"),
    ],
    indirect=["server"],
)
def test_what_cannot_pass_is_not_retried(server, status, message, more, fix):
    error = fail(server, server.error(status, message, **more))
    assert f"({message})" in str(error) and fix in str(error)
    assert (error.retry_in_s, len(server.requests)) == (LASTING_S, 1)


@pytest.mark.parametrize("server", ["openai", "anthropic"], indirect=True)
def test_a_key_that_the_server_repeats_is_in_no_error_or_log(server, caplog):
    caplog.set_level(logging.DEBUG)
    error = fail(server, key="shapeless")
    assert "401" in str(error) and "MY_KEY" in str(error) and error.retry_in_s == LASTING_S
    assert "shapeless" not in str(error) + caplog.text


def test_a_redirect_is_not_followed(server):
    with ModelServer("openai") as other:
        error = fail(server, Response(307, b"", {"location": f"{other.url}/chat/completions"}))
    assert "redirect" in str(error) and not other.requests


def test_a_drip_ends_at_the_deadline(server):
    error = fail(server, DRIP, timeoutMs=1500)
    assert "timed out after 1.5 s" in str(error)
    assert server.hung_up.wait(10)


def test_cancelling_closes_the_connection(server):
    async def cancel():
        call = asyncio.create_task(connect(*arguments(server)).complete(REQUEST))
        assert await asyncio.to_thread(server.dripping.wait, 10)
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        assert await asyncio.to_thread(server.hung_up.wait, 10)

    server.script.append(DRIP)
    asyncio.run(cancel())


@pytest.mark.parametrize("server", ["ollama"], indirect=True)
def test_a_server_that_has_stopped_is_named(server):
    server.__exit__()
    assert "ollama serve" in str(fail(server))


@pytest.mark.parametrize("server", ["openai", "compatible", "ollama"], indirect=True)
def test_embeddings_come_in_order(server):
    embedder = connect_embedder(*arguments(server, "embedding", model="tiny"))
    texts = ["", *(f"failure {number}" for number in range(99))]
    assert asyncio.run(embedder.embed(texts)) == [vector(text) for text in texts]
    assert asyncio.run(embedder.embed([])) == []
    assert (embedder.name, len(server.requests)) == (f"{server.provider.replace('compatible', 'openai')}:tiny", 2)


@pytest.mark.parametrize("server", ["ollama"], indirect=True)
@pytest.mark.parametrize("rows", [[[1]], [[1], [1, 2]], [[], []], [["1"], ["2"]], [[1], [10**400]], None])
def test_bad_embeddings_are_refused(server, rows):
    server.script.append(Response(200, {"embeddings": rows}))
    with pytest.raises(ProviderError, match="no model's reply"):
        asyncio.run(connect_embedder(*arguments(server, "embedding")).embed(["a", "b"]))
