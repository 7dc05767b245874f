import json
import os
import time
from typing import get_args

import click

from termvis.cli import parameters
from termvis.cli.follow import actions
from termvis.cli.set_up import setting_options
from termvis.cli.set_up.setup_words import ASK_LANGUAGE, LANGUAGES, WORDS
from termvis.cli.set_up.tmux_setup import TmuxSetup
from termvis.config import edit, providers
from termvis.config.check import check_flags
from termvis.config.load import load, user_file
from termvis.config.settings import Archetype, Provider, Settings, from_json
from termvis.config.values import Values
from termvis.errors import TermvisError

Answers = dict[str, str | None]


@click.command("setup")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: take the options, and leave the rest as it is.")
@setting_options.options
def command(yes: bool, **given: str | None) -> None:
    """Set up the tmux plugin, notices, the character and, if you want speech, a model.

    It shows each change, and makes none until the last question is answered. With --yes it leaves tmux.conf alone. No
    model is called until you name a provider.
    """
    wizard = _Wizard(given, from_json(load("/").values))
    tmux = TmuxSetup(wizard.say)
    try:
        if not yes:
            wizard.ask_language()
            tmux.ask()
            wizard.ask()
        changes = tmux.settings | setting_options.changes(wizard.changed())
        wizard.show(changes)
        if changes and not yes:
            click.confirm(wizard.say("save_it"), default=True, abort=True)
    except click.Abort:
        raise TermvisError(wizard.say("stopped")) from None
    click.echo(wizard.say("saved", path=edit.save(changes)))
    tmux.apply()
    actions.share_keys()
    wizard.mention_keys(from_json(load("/").values))
    if yes:
        tmux.show_plugin_line()
    tmux.name_keys()


class _Wizard:
    """It asks only for what the options left open, and adds the answers to them."""

    def __init__(self, answers: Answers, before: Settings) -> None:
        self._answers, self._before = answers, before
        self._offered: Answers = {}

    def changed(self) -> Answers:
        """An answer that was merely accepted is not saved, since it would outrank every project's choice."""
        return {key: answer for key, answer in self._answers.items() if answer != self._offered.get(key)}

    def say(self, key: str, **values: str) -> str:
        return WORDS[key][LANGUAGES.index(self._answers["language"] or self._before.ui.language)].format(**values)

    def ask_language(self) -> None:
        self._ask("language", ASK_LANGUAGE, self._before.ui.language, LANGUAGES)

    def ask(self) -> None:
        persona, llm = self._before.life.soul.persona, self._before.cognition.llm
        click.echo()
        while self._answers["archetype"] is None:
            self._ask("archetype", self.say("archetype"), persona.archetype, get_args(Archetype))
            self._preview()
            if not click.confirm(self.say("like_it"), default=True):
                self._answers["archetype"] = None
        self._ask("name", self.say("name"), persona.name)
        if self._answers["archetype"] == "custom":
            for key, default in (
                ("role", persona.role),
                ("style", persona.style),
                ("traits", ", ".join(persona.traits)),
            ):
                self._ask(key, self.say(key), default)
        if self._answers["provider"] is None:
            click.echo(click.wrap_text(self.say("about_models")))
            current = llm.provider if self._before.security.network else "none"
            self._ask("provider", self.say("provider"), current, get_args(Provider))

    def mention_keys(self, settings: Settings) -> None:
        llm = settings.cognition.llm
        if not settings.security.network:
            for name in providers.found(os.environ):
                click.echo(self.say("found", variable=providers.PROVIDERS[name].found_by, provider=name))
        elif name := providers.chosen(llm, os.environ) or "":
            variable = providers.required_key(name, llm)
            if variable and not os.environ.get(variable):
                click.echo(self.say("key_missing", variable=variable))

    def show(self, changes: Values) -> None:
        """Checked first, so that a key which was pasted in place of its variable's name is not echoed."""
        checked = check_flags(changes)
        if changes:
            click.echo("\n" + self.say("changes", path=user_file()))
        for key in changes:
            value = json.dumps(checked[key], ensure_ascii=False) if key in checked else self.say("default")
            click.echo(f"  {key} = {value}")

    def _ask(self, key: str, question: str, default: str, among: tuple[str, ...] = ()) -> None:
        if self._answers[key] is None:
            self._offered[key] = default
            self._answers[key] = click.prompt(question, default, type=click.Choice(among, False) if among else str)

    def _preview(self) -> None:
        from termvis.render.rail.rail import Rail
        from termvis.render.rail.still import still_view
        from termvis.soul_bios import State

        chosen = {"ui.language": self._answers["language"], "life.soul.persona.archetype": self._answers["archetype"]}
        settings, now = from_json(parameters.configured(chosen)), time.time()
        rows = Rail(os.environ, settings).still(still_view(settings, State.IDLE, now), now, 34, 26).splitlines()
        while not click.unstyle(rows[-1]).strip():  # a rail keeps room for what is to happen
            rows.pop()
        click.echo("\n".join(rows))
