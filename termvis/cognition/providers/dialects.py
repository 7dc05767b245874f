"""Each provider's own way to ask for structured output, and to answer."""

import re

from termvis.cognition.providers.calls import Answer, Request, token_count
from termvis.cognition.providers.schema import for_grammar, in_words, portable
from termvis.data.wire import Json

_CUT_SHORT = "was cut short; raise cognition.llm.maxTokens"


class Dialect:
    """OpenAI's chat completions. The others say how they differ."""

    endpoint = "/chat/completions"

    def body(self, request: Request, max_tokens: int) -> Json:
        # No temperature: models that reason reject it.
        return {
            "messages": _messages(request.system, request.user),
            "response_format": _strict_format(request),
            "max_completion_tokens": max_tokens,
            "store": False,
        }

    def answer(self, response: Json) -> Answer:
        choice = response["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason") or "stop"
        if message.get("refusal") or finish == "content_filter":
            trouble = "refused to answer"
        else:  # compatible servers have their own words for a good end, and the schema will catch a bad one
            trouble = _CUT_SHORT if finish == "length" else ""
        content = message.get("content") or ""
        written = content if isinstance(content, str) else _text_in(content)
        usage = response.get("usage")
        tokens = token_count(usage, "total_tokens") or token_count(usage, "prompt_tokens", "completion_tokens")
        return Answer(written, response.get("id"), tokens, trouble)

    def give_way(self, sent: Json, complaint: str) -> bool:
        """Whether, after this rejection, the next body will be one that the server may take."""
        return False


class Compatible(Dialect):
    """Sends what most servers take, and for good gives up whatever this one names in a rejection."""

    def __init__(self) -> None:
        self._rejected = set[str]()

    def body(self, request: Request, max_tokens: int) -> Json:
        body: Json = {"messages": _messages_with_schema(request)}
        body["max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens"] = max_tokens
        if "temperature" not in self._rejected:
            body["temperature"] = request.temperature
        if "json_schema" not in self._rejected:
            body["response_format"] = _strict_format(request)
        elif "json_object" not in self._rejected:
            body["response_format"] = {"type": "json_object"}
        return body

    def give_way(self, sent: Json, complaint: str) -> bool:
        named = set[str]()
        if "temperature" in sent and "temperature" in complaint:
            named.add("temperature")
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            named.add("max_tokens")
        if "response_format" in sent and re.search(r"(?i)response.format|json.(schema|object|mode)", complaint):
            named.add(sent["response_format"]["type"])
        self._rejected |= named
        return bool(named)


class DeepSeek(Dialect):
    def body(self, request: Request, max_tokens: int) -> Json:
        return {
            "messages": _messages_with_schema(request),
            "response_format": {"type": "json_object"},
            "max_tokens": max_tokens,
            "temperature": request.temperature,
            "thinking": {"type": "disabled"},  # or it spends all the tokens on that
        }


class Anthropic(Dialect):
    endpoint = "/messages"

    def body(self, request: Request, max_tokens: int) -> Json:
        return {
            "system": request.system,
            "messages": [{"role": "user", "content": request.user}],
            "output_config": {"format": {"type": "json_schema", "schema": portable(request.schema)}},
            "max_tokens": max_tokens,
        }

    def answer(self, response: Json) -> Answer:
        stop = response["stop_reason"]
        troubles = {"end_turn": "", "max_tokens": _CUT_SHORT, "refusal": "refused to answer"}
        tokens = token_count(response.get("usage"), "input_tokens", "output_tokens")
        return Answer(_text_in(response["content"]), response.get("id"), tokens, troubles.get(stop, f"stopped: {stop}"))


class Ollama(Dialect):
    endpoint = "/api/chat"

    def body(self, request: Request, max_tokens: int) -> Json:
        return {
            "messages": _messages_with_schema(request),
            "format": for_grammar(request.schema),  # with its bounds, which small models would not keep to
            "stream": False,
            "think": False,
            "options": {"temperature": request.temperature, "num_predict": max_tokens},
        }

    def answer(self, response: Json) -> Answer:
        tokens = token_count(response, "prompt_eval_count", "eval_count")
        trouble = _CUT_SHORT if response.get("done_reason") == "length" else ""
        return Answer((response["message"].get("content") or "").strip(), None, tokens, trouble)


DIALECTS = {"openai": Dialect, "deepseek": DeepSeek, "anthropic": Anthropic, "ollama": Ollama}


def _messages(system: str, user: str) -> list[Json]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def _messages_with_schema(request: Request) -> list[Json]:
    return _messages(f"{request.system}\n\n{in_words(request.schema)}", request.user)


def _strict_format(request: Request) -> Json:
    named = {"name": request.name, "strict": True, "schema": portable(request.schema)}
    return {"type": "json_schema", "json_schema": named}


def _text_in(blocks: list[Json]) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")
