"""A loopback server for each provider, which enforces that provider's documented rules.

    with ModelServer("openai") as server:
        server.answer = lambda name, body: {"main": "Hello."}  # by default, the least that the schema allows
        server.script.append(server.error(429, "Slow down", headers={"retry-after": "1"}))  # for the next request
        ...  # with baseURL = server.url, and server.key as the key
        server.requests[0].body

`answer` gets the schema's name ("" where the provider has none; `schema_in(body)` always works). It returns an object,
the model's raw text, `Stopped`, or a whole `Response`. "compatible" is a strict OpenAI-compatible server.
"""

import json
import re
import select
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from zlib import crc32

KEY = "test-key-4f9a1c"
TOKENS = 30  # in every reply
_COMMON = {"model", "messages", "max_tokens", "stream"}
_CHAT = _COMMON | {"temperature", "top_p", "response_format"}
_FIELDS = {
    "openai": _CHAT | {"max_completion_tokens", "store", "reasoning_effort"},
    "compatible": _CHAT,
    "deepseek": _CHAT | {"thinking"},
    "anthropic": _COMMON | {"system", "output_config"},
    "ollama": {"model", "messages", "stream", "think", "format", "options", "keep_alive"},
}
_CHAT_PATHS = {
    "openai": ["/v1/chat/completions"],
    "compatible": ["/v1/chat/completions"],
    "deepseek": ["/chat/completions", "/v1/chat/completions"],
    "anthropic": ["/v1/messages"],
    "ollama": ["/api/chat"],
}
_EMBED_PATHS = {"openai": "/v1/embeddings", "compatible": "/v1/embeddings", "ollama": "/api/embed"}
_NOT_STRICT = {"allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas"}
_NOT_ANTHROPIC = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "oneOf", "not"}


class Seen(NamedTuple):
    path: str
    headers: dict[str, str]
    body: Any


class Response(NamedTuple):
    status: int
    body: Any  # bytes go as they are, all else as JSON
    headers: dict[str, str] | None = None


class Stopped(NamedTuple):
    why: str  # "stop", "refusal" or "length"
    text: str = ""


DRIP = Response(200, b"drip")  # blank lines, until the client hangs up
HANG_UP = Response(0, b"")


class BrokenRuleError(Exception):
    pass


def require(condition, message, status=400):
    if not condition:
        raise BrokenRuleError(status, message)


def minimal(schema):
    """The least that is valid. It also keeps to bounds that a description gives in words."""
    worded = re.findall(r"(minimum|minLength|minItems): (-?[\d.]+)", schema.get("description", ""))
    schema = {name: json.loads(value) for name, value in worded} | schema
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return None if {"type": "null"} in schema["anyOf"] else minimal(schema["anyOf"][0])
    match schema.get("type"):
        case "object":
            return {name: minimal(part) for name, part in schema.get("properties", {}).items()}
        case "array":
            return [minimal(schema["items"])] * schema.get("minItems", 0)
        case "string":
            return "x" * schema.get("minLength", 1)
        case "number" | "integer":
            return schema.get("minimum", 0)
        case "boolean":
            return False
    return None


def schema_in(body):
    if schema := body.get("format") or body.get("output_config", {}).get("format", {}).get("schema"):
        return schema
    if named := body.get("response_format", {}).get("json_schema"):
        return named["schema"]
    return json.loads(body["messages"][0]["content"].rpartition("\n")[2])  # a model would read it there


def check_schema(schema, forbidden, all_required):
    require(not forbidden & set(schema), f"Invalid schema: {sorted(forbidden & set(schema))} is not supported")
    require(("anyOf" in schema) != ("type" in schema), "Invalid schema: give one of type and anyOf")
    properties = schema.get("properties", {})
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "Invalid schema: additionalProperties must be false")
        require(not all_required or set(schema.get("required", ())) == set(properties), "Invalid schema: required")
    for part in [*properties.values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        check_schema(part, forbidden, all_required)


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, provider, key=KEY, tls=None):
        """With `key=None` it takes any caller, as Ollama always does."""
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.provider, self.key = provider, None if provider == "ollama" else key
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = self.origin + ("" if provider in ("deepseek", "ollama") else "/v1")
        self.requests = list[Seen]()
        self.script = deque()  # what `answer` might return, for the next requests
        self.answer = lambda name, body: minimal(schema_in(body))
        self.formats = {"json_object"} if provider == "deepseek" else {"json_schema", "json_object"}
        self.dripping, self.hung_up = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def error(self, status, message, headers=None, **fields):
        error = {"message": message, "type": "invalid_request_error", **fields}
        shapes = {"anthropic": {"type": "error", "error": error}, "ollama": {"error": message}}
        return Response(status, shapes.get(self.provider, {"error": error}), headers)

    def respond(self, seen):
        self.requests.append(seen)
        path, body = seen.path.partition("?")[0], seen.body
        embedding = path == _EMBED_PATHS.get(self.provider)
        try:
            require(embedding or path in _CHAT_PATHS[self.provider], f"Unknown URL {path}", 404)
            given = seen.headers.get("authorization", "").removeprefix("Bearer ")
            given = given or (seen.headers.get("x-api-key") if self.provider == "anthropic" else "")
            require(self.key in (None, given), f"Incorrect API key provided: {given}", 401)
            require(seen.headers.get("content-type") == "application/json", "Send JSON", 415)
            require(body.get("model"), "model is required")
            if embedding:
                require(all(body["input"]) and 0 < len(body["input"]) <= 2048, "input is empty or too long")
            else:
                self._check_chat(body, seen.headers)
        except BrokenRuleError as broken:
            return self.error(*broken.args)
        if embedding:
            return self.script.popleft() if self.script else Response(200, self._vectors(body["input"]))
        name = body.get("response_format", {}).get("json_schema", {}).get("name", "")
        answer = self.script.popleft() if self.script else self.answer(name, body)
        if isinstance(answer, Response):
            return answer
        if not isinstance(answer, Stopped):
            answer = Stopped("stop", answer if isinstance(answer, str) else json.dumps(answer))
        return Response(200, self._reply(body, *answer))

    def _check_chat(self, body, headers):
        unknown = sorted(set(body) - _FIELDS[self.provider])
        require(not unknown, f"Unrecognized request argument supplied: {unknown}")
        require(body.get("messages"), "messages is required")
        if self.provider == "ollama":
            require(body.get("stream") is False, "this server does not stream, as Ollama would")
            require(not body.get("think"), "the model does not support thinking")
        elif self.provider == "anthropic":
            require(headers.get("anthropic-version"), "anthropic-version: header is required")
            require("max_tokens" in body, "max_tokens: Field required")
            require(all(message["role"] != "system" for message in body["messages"]), 'Unexpected role "system"')
            require(set(body["output_config"]["format"]) == {"type", "schema"}, "Extra inputs are not permitted")
            check_schema(schema_in(body), _NOT_ANTHROPIC, all_required=False)
        elif form := body.get("response_format"):
            require(form["type"] in self.formats, "This response_format type is unavailable now")
            if named := form.get("json_schema"):
                require(re.fullmatch(r"[\w-]{1,64}", named["name"], re.ASCII), "Invalid json_schema.name")
                require(named["schema"].get("type") == "object", "Invalid schema: the root must be an object")
                check_schema(named["schema"], _NOT_STRICT, all_required=True)
            else:
                require("json" in json.dumps(body["messages"]).lower(), "The prompt must contain the word 'json'")
        if self.provider == "openai" and body["model"].startswith("gpt-6"):  # these reason
            require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
            require("temperature" not in body or body.get("reasoning_effort") == "none", "Unsupported: 'temperature'")
        else:
            require("reasoning_effort" not in body, "Unsupported parameter: 'reasoning_effort'")

    def _reply(self, body, why, text):
        run_id = f"run-{len(self.requests)}"
        if self.provider == "ollama":
            message = {"role": "assistant", "content": text}
            return {"message": message, "done": True, "done_reason": why, "prompt_eval_count": 20, "eval_count": 10}
        if self.provider == "anthropic":
            return {
                "id": run_id,
                "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
                "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(why, why),
                "usage": {"input_tokens": 20, "output_tokens": 10},
            }
        if self.provider == "deepseek" and body.get("thinking") != {"type": "disabled"}:
            why, text = "length", ""  # all went on thinking
        message = {"role": "assistant", "content": text, "refusal": None}
        if why == "refusal":
            why, message = "stop", message | {"content": None, "refusal": "I can't help with that."}
        usage = {"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": TOKENS}
        return {"id": run_id, "choices": [{"index": 0, "message": message, "finish_reason": why}], "usage": usage}

    def _vectors(self, texts):
        if self.provider == "ollama":
            return {"embeddings": [vector(text) for text in texts]}
        return {"data": [{"index": at, "embedding": vector(text)} for at, text in enumerate(texts)][::-1]}


def vector(text):
    """Texts that share words lie close together."""
    places = [crc32(word.encode()) % 32 for word in text.lower().split()]
    return [float(places.count(place)) for place in range(32)]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(Seen(self.path, headers, body))
        try:
            if response is not HANG_UP:
                self._send(response)
        except ConnectionError:
            pass  # the client has had enough
        if response is DRIP:
            self.server.hung_up.set()

    def _send(self, response):
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        length = {} if response is DRIP else {"content-length": str(len(content))}
        for name, value in ({"content-type": "application/json"} | length | (response.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if response is not DRIP:
            self.wfile.write(content)
            return
        self.server.dripping.set()
        while not select.select([self.connection], [], [], 0.02)[0]:
            self.wfile.write(b"\n")

    def log_message(self, *_):
        pass
