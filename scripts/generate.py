"""Write the files that follow from the code. With --check, fail if one is out of date."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from termvis.cli.group import termvis
from termvis.config.check import PROJECT_KEYS, keys
from termvis.config.settings import Settings
from termvis.data import wire
from termvis.soul_bios import SoulFrame

ROOT = Path(__file__).parent.parent
NOTICE = "<!-- scripts/generate.py writes this page from the code. -->"


def schema(kind: type) -> str:
    return json.dumps(wire.json_schema(kind), indent=2, ensure_ascii=False) + "\n"


def settings_reference() -> str:
    rows = []
    for key, part in keys().items():
        choices = "".join(f" `{choice}`" for choice in part.get("enum", []))
        bounds = f" {part['minimum']:g} to {part['maximum']:g}." if {"minimum", "maximum"} <= part.keys() else ""
        default = f"`{json.dumps(part['default'])}`" if part.get("default") not in (None, "") else ""
        meaning = " ".join(part["description"].split()) + (f" One of{choices}." if choices else bounds)
        rows.append(f"| `{key}` | {default} | {'yes' if key.startswith(PROJECT_KEYS) else ''} | {meaning} |\n")
    head = "| Key | Default | Project | Meaning |\n|---|---|---|---|\n"
    intro = (
        "Change any of these with `termvis settings --set KEY=VALUE`, such as `--set notify.bell=true`. A project's\n"
        "file may set only the keys marked under Project. See [configuration](configuration.md) for the files, and\n"
        "the [glossary](glossary.md) for the terms."
    )
    return f"# Settings\n\n{NOTICE}\n\n{intro}\n\n{head}{''.join(rows)}"


def command_reference() -> str:
    def sections(command: click.Command, context: click.Context) -> Iterator[str]:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            child = command.get_command(context, name)
            yield from sections(child, click.Context(child, context, name, terminal_width=100))

    root = click.Context(termvis, info_name="termvis", terminal_width=100, help_option_names=["-h", "--help"])
    intro = "Every command's help, as `termvis COMMAND --help` prints it. The [glossary](glossary.md) has the terms."
    return "\n".join([f"# Commands\n\n{NOTICE}\n\n{intro}\n", *sections(termvis, root)])


def generated() -> dict[str, str]:
    return {
        "schemas/soul-frame.schema.json": schema(SoulFrame),
        "schemas/config.schema.json": schema(Settings),
        "docs/settings.md": settings_reference(),
        "docs/commands.md": command_reference(),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        path = ROOT / name
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8")
        elif not path.exists() or path.read_text("utf-8") != text:
            sys.exit(f"{name} is out of date; run: .venv/bin/python scripts/generate.py")
