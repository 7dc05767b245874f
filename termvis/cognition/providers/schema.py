"""The form of a schema that every provider takes, and the check of an answer against the whole of it."""

import json
import re
from typing import Any
from uuid import uuid4

from termvis.cognition.providers.access import Access
from termvis.cognition.providers.calls import Answer, ProviderError, Reply
from termvis.data.untrusted import parse_json
from termvis.data.wire import Json
from termvis.errors import TermvisError

_BOUNDS = (
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems",
)  # fmt: skip
_STEPS = 20


def portable(schema: Json) -> Json:
    """Closed objects with every key required. Bounds, which Anthropic rejects, are put in words."""
    plain: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
    if "anyOf" in schema:
        plain = {"anyOf": [portable(choice) for choice in schema["anyOf"]]}
    if "items" in schema:
        plain["items"] = portable(schema["items"])
    if schema.get("type") == "object":
        properties = {name: portable(part) for name, part in schema.get("properties", {}).items()}
        plain |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    bounds = ", ".join(f"{key}: {schema[key]}" for key in _BOUNDS if key in schema)
    description = " ".join(filter(None, [schema.get("description"), bounds and f"({bounds})"]))
    return plain | ({"description": description} if description else {})


def for_grammar(schema: Json) -> Json:
    """Ollama 0.24 enforces lengths and the bounds of integers, but not those of fractions: these become a choice."""
    if schema.get("type") == "number" and "enum" not in schema and {"minimum", "maximum"} <= set(schema):
        low, high = schema["minimum"], schema["maximum"]
        between = [round(low + (high - low) * step / _STEPS, 10) for step in range(1, _STEPS)]
        return {"type": "number", "enum": [low, *between, high]}
    strict = dict(schema)
    if "anyOf" in schema:
        strict["anyOf"] = [for_grammar(choice) for choice in schema["anyOf"]]
    if "items" in schema:
        strict["items"] = for_grammar(schema["items"])
    if "properties" in schema:
        strict["properties"] = {name: for_grammar(part) for name, part in schema["properties"].items()}
    return strict


def in_words(schema: Json) -> str:
    """For a server that does not show the schema to its model. DeepSeek wants the word "json" in the prompt."""
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"Answer with one json object, and nothing else. It must be valid by this JSON Schema:\n{compact}"


def checked(answer: Answer, schema: Json, access: Access) -> Reply:
    """Run this in a thread: the import is slow."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    def failure(trouble: str) -> ProviderError:
        return ProviderError(f"{access.name} {access.quote(trouble)}", tokens=answer.tokens)

    if answer.trouble:
        raise failure(answer.trouble)
    if not (written := _unwrapped(answer.text)):
        raise failure("gave a blank reply")
    try:
        data = _in_case(parse_json(written, "it"), schema)
    except TermvisError as error:
        raise failure(f"gave an invalid reply: {error}") from None
    if problem := best_match(Draft202012Validator(schema).iter_errors(data)):
        # Not the library's message: it quotes the reply, which nothing has judged safe to show.
        place = ".".join(map(str, problem.absolute_path)) or "the object"
        raise failure(f"gave an invalid reply: {place} breaks the schema's `{problem.validator}`")
    return Reply(data, access.quote(answer.run_id or uuid4().hex, 100), answer.tokens)


def _unwrapped(written: str) -> str:
    """Without the thoughts and the code fence that models add where the server enforces no format."""
    written = written.strip()
    if written.startswith("<think>"):
        written = written.partition("</think>")[2].strip()
    return re.sub(r"(?i)\A```(?:json)?|```\Z", "", written).strip()


def _in_case(value: Any, schema: Json) -> Any:
    """With enum values in the schema's letter case, which Anthropic does not promise to keep."""
    for choice in schema.get("anyOf", ()):
        value = _in_case(value, choice)
    if isinstance(value, dict) and "properties" in schema:
        return {name: _in_case(part, schema["properties"].get(name, {})) for name, part in value.items()}
    if isinstance(value, list) and "items" in schema:
        return [_in_case(item, schema["items"]) for item in value]
    if isinstance(value, str) and value not in (members := schema.get("enum", ())):
        return next((member for member in members if str(member).lower() == value.lower()), value)
    return value
