"""The options that `setup` and `settings` share, and what they change."""

from typing import Any, get_args

import click

from termvis.cli.start.launch_options import Command
from termvis.config.load import load
from termvis.config.settings import Archetype, Language, Provider, from_json
from termvis.config.values import Values

_PERSONA, _LLM = "life.soul.persona", "cognition.llm"
_ARCHETYPES = click.Choice([*get_args(Archetype), "calm-guide"], False)

_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "language": ("ui.language", {"type": click.Choice(get_args(Language), False), "help": "Of the rail and speech."}),
    "name": (f"{_PERSONA}.name", {"help": "What the soul is called."}),
    "profile": ("profile", {"help": "A name for this set-up."}),
    "role": (f"{_PERSONA}.role", {"help": "What the soul is to you."}),
    "archetype": (f"{_PERSONA}.archetype", {"type": _ARCHETYPES, "help": "Its character."}),
    "style": (f"{_PERSONA}.style", {"help": "How it speaks."}),
    "traits": (f"{_PERSONA}.traits", {"help": "Adjectives, with commas between them."}),
    "provider": (
        f"{_LLM}.provider",
        {"type": click.Choice(get_args(Provider), False), "help": "Consent to sending short excerpts to this model."},
    ),
    "model": (f"{_LLM}.model", {"help": "In place of the provider's default."}),
    "api_base": (f"{_LLM}.baseURL", {"metavar": "URL", "help": "The address of a compatible server."}),
    "api_key_env": (f"{_LLM}.apiKeyEnv", {"metavar": "NAME", "help": "The variable that holds the key."}),
}


def options(command: Command) -> Command:
    for name, (_, attributes) in reversed(_OPTIONS.items()):
        click.option(f"--{name.replace('_', '-')}", **attributes)(command)
    return command


def changes(given: dict[str, str | None]) -> Values:
    """By dotted key. None removes a key, and so does an option that was given empty."""
    dotted: Values = {_OPTIONS[name][0]: value or None for name, value in given.items() if value is not None}
    if traits := given.get("traits"):
        parts = traits.replace("，", ",").replace("、", ",").split(",")
        dotted[f"{_PERSONA}.traits"] = [trait.strip() for trait in parts if trait.strip()]
    if provider := given.get("provider"):
        dotted["security.network"] = provider != "none"
        if from_json(load("/").values).cognition.llm.provider not in (provider, "auto") and provider != "none":
            # The last provider's address must not be sent this one's key.
            dotted = {f"{_LLM}.{key}": None for key in ("model", "baseURL", "apiKeyEnv")} | dotted
    return dotted
