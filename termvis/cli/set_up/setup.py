import os
import time
from typing import get_args

import click

from termvis.cli import parameters
from termvis.cli.follow import actions
from termvis.cli.set_up import setting_options
from termvis.cli.set_up.setup_words import ASK_LANGUAGE, LANGUAGES, WORDS
from termvis.config import edit, providers
from termvis.config.load import load
from termvis.config.settings import Archetype, Provider, Settings, from_json
from termvis.errors import TermvisError
from termvis.panes.plugin import tmux_conf
from termvis.panes.tmux import Tmux

Answers = dict[str, str | None]


@click.command("setup")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: take the options, and leave the rest as it is.")
@setting_options.options
def command(yes: bool, **given: str | None) -> None:
    """Choose the language, the character and, if you want speech, a model.

    Nothing leaves this machine until you name a provider.
    """
    before = from_json(load("/").values)
    wizard = _Wizard(given, before)
    try:
        if not yes:
            wizard.ask()
    except click.Abort:
        raise TermvisError(wizard.say("stopped")) from None
    click.echo(wizard.say("saved", path=edit.save(setting_options.changes(wizard.changed()))))
    actions.share_keys()
    wizard.mention_keys(from_json(load("/").values))
    wizard.offer_plugin(ask=not yes)
    click.echo(wizard.say("next"))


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

    def ask(self) -> None:
        persona, llm = self._before.life.soul.persona, self._before.cognition.llm
        self._ask("language", ASK_LANGUAGE, self._before.ui.language, LANGUAGES)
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

    def offer_plugin(self, ask: bool) -> None:
        if tmux_conf.loads_plugin():
            return
        click.echo(f"{self.say('plugin', path=tmux_conf.path())}\n  {tmux_conf.plugin_line()}")
        try:
            wanted = ask and click.confirm(self.say("add_it"), default=False)
        except click.Abort:
            return  # the settings are saved, and this was optional
        if wanted:
            tmux_conf.add_plugin(Tmux.from_environment())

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
        click.echo(Rail(os.environ, settings).still(still_view(settings, State.IDLE, now), now, 34, 26))
