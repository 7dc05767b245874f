"""What each stage has to answer. Mood is in none of them: rules set that."""

from typing import Any, get_args

from termvis.soul_bios.frame import SpeechAct, Tone

Schema = dict[str, Any]
#: The most characters of a sentence and of its aside, by `speakingStyle.brevity`.
LENGTHS = ((520, 220), (360, 180), (240, 120), (140, 80))


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _text(most: int) -> Schema:
    return {"type": "string", "maxLength": most}


def _sentence(most: int) -> Schema:
    return _text(most) | {"minLength": 4}


def _optional(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _choice(literal: Any) -> Schema:
    return {"type": "string", "enum": list(get_args(literal))}


def _list(items: Schema, most: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


INTENT_PLAN = _object(
    shouldSpeak={"type": "boolean"},
    speechAct=_choice(SpeechAct),
    useMemoryRefs=_list(_text(60), 5),
    rationale=_text(280),
)
CONTENT_DRAFT = _object(main=_sentence(240), aside=_optional(_text(120)))
SAFETY_JUDGE = _object(safe={"type": "boolean"}, reason=_text(200))
_SUMMARY = _object(
    summary=_text(200), tags=_list(_text(32), 4), importance={"type": "number", "minimum": 0, "maximum": 1}
)
PROSPECTIVE_REFLECTION = _object(summaries=_list(_SUMMARY, 5) | {"minItems": 1})


def says_state(brevity: int) -> Schema:
    main, aside = LENGTHS[brevity]
    return _object(
        main=_sentence(main), aside=_optional(_text(aside)), tone=_choice(Tone), speechAct=_choice(SpeechAct)
    )
