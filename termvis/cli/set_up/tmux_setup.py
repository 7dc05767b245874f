"""The part of `setup` that concerns tmux: the plugin, the marks, automatic rails and notices."""

import asyncio
import os
from collections.abc import Callable, Sequence
from dataclasses import replace

import click

from termvis.cli.set_up.plugin import load_plugin
from termvis.config.load import load
from termvis.config.settings import Notify, from_json
from termvis.config.values import Values
from termvis.panes.plugin import keys, marks, tmux_conf
from termvis.panes.survey import Client, Survey, global_option
from termvis.panes.tmux import Command, Tmux
from termvis.sidecar.notices.delivery import Delivery, Notice

#: Without it, tmux cannot tell that you have left the terminal, and the host in the active pane never calls you.
_FOCUS_EVENTS = "focus-events"


class TmuxSetup:
    """It only asks, until `apply` is called."""

    def __init__(self, say: Callable[..., str]) -> None:
        self._say, self._tmux, self._values = say, Tmux.from_environment(), load("/").values
        self._has_plugin, self._adds_plugin = tmux_conf.loads_plugin(), False
        self._options: list[str] = []  # of tmux, to turn on
        self.settings: Values = {}  # by dotted key

    def ask(self) -> None:
        if not self._has_plugin:
            self.show_plugin_line()
            self._has_plugin = self._adds_plugin = click.confirm(self._say("add_it"), default=True)
        if self._has_plugin:
            if not tmux_conf.has_marks():
                self._offer_option("marks", marks.OPTION)
            self._ask_for_rails()
        self._ask_for_notices()

    def show_plugin_line(self) -> None:
        if not self._has_plugin:
            self._show("plugin", f"+ {tmux_conf.plugin_line()}", *(f"- {line}" for line in tmux_conf.dead_lines()))

    def apply(self) -> None:
        if not (self._options or self._adds_plugin):
            return
        tmux_conf.add(self._options, self._adds_plugin)
        click.echo(self._say("saved", path=tmux_conf.path()))
        if self._tmux is None:
            click.echo(self._say("next_server", path=tmux_conf.path()))
            return
        for name in self._options:
            self._tmux.run(["set-option", "-g", name, "on"])
        if self._has_plugin:
            load_plugin(self._tmux)
        if _FOCUS_EVENTS in self._options:
            click.echo(self._say("attach_again"))

    def name_keys(self) -> None:
        """As this server has them, if the plugin is loaded in it."""
        prefix, bound = "prefix", keys.DEFAULT_KEYS
        if self._tmux and Survey.take(self._tmux).plugin_loaded:
            prefix, bound = global_option(self._tmux, "prefix"), keys.bound(self._tmux)
        click.echo("\n" + self._say("next_with_plugin" if self._has_plugin else "next"))
        click.echo(self._say("keys" if self._has_plugin else "keys_with_plugin"))
        for action, key in bound.items():
            click.echo(f"  {prefix} {key}  {self._say(f'key_{action}')}")

    def _ask_for_rails(self) -> None:
        before = self._values.get("life", {}).get("autoRail")
        self._show("rails", "life.autoRail = each | shared | off")
        choices = click.Choice(["each", "shared", "off"], False)
        if (mode := click.prompt(self._say("which_rails"), before or "each", type=choices)) != before:
            self.settings["life.autoRail"] = mode

    def _ask_for_notices(self) -> None:
        notify = from_json(self._values).notify
        if not notify.desktop:
            self._show("desktop", "notify.desktop = true")
            if click.confirm(self._say("turn_on"), default=True):
                self.settings["notify.desktop"], notify = True, replace(notify, desktop=True)
        if not (notify.desktop or notify.bell or notify.command):
            return
        if not tmux_conf.sets(_FOCUS_EVENTS):
            self._offer_option("focus", _FOCUS_EVENTS)
        if not click.confirm(self._say("send_test"), default=True):
            return
        # tmux's own message would be taken for the notice.
        asyncio.run(self._send_test(replace(notify, message=False)))
        if click.confirm(self._say("arrived"), default=True):
            return
        self._show("not_arrived", *([] if notify.bell else ["notify.bell = true"]))
        if not notify.bell and click.confirm(self._say("turn_on"), default=True):
            self.settings["notify.bell"] = True

    async def _send_test(self, notify: Notify) -> None:
        """By the same code as a real one."""

        async def run(commands: Sequence[Command]) -> str:
            return Tmux.current().run(*commands)

        variables = {"EVENT": "test", "HOST": "termvis", "PROJECT": os.getcwd(), "VERDICT": ""}
        notice = Notice(os.environ.get("TMUX_PANE", ""), self._say("test_notice"), variables)
        delivery = Delivery(run, lambda _: None)  # it logs a failure too, which here goes to stderr
        delivery.send(notice, notify, Survey.take(self._tmux).clients if self._tmux else _this_terminal())
        while delivery.is_busy:
            await asyncio.sleep(0.05)

    def _offer_option(self, about: str, name: str) -> None:
        self._show(about, f"+ {tmux_conf.option_line(name)}")
        if click.confirm(self._say("add_it"), default=True):
            self._options.append(name)

    def _show(self, about: str, *changes: str) -> None:
        click.echo("\n" + self._say(about, path=tmux_conf.path()))
        for change in changes:
            click.echo(f"  {change}")


def _this_terminal() -> list[Client]:
    """As tmux would describe it, were it attached."""
    if not os.isatty(1):
        return []
    names = " ".join(os.environ.get(name, "") for name in ("TERM", "TERM_PROGRAM", "LC_TERMINAL"))
    return [Client("", "", "", "", True, os.ttyname(1), True, names, (0, 0), ())]
