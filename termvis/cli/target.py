"""Which host a command is about."""

import os
import re

from termvis.errors import TermvisError
from termvis.panes import options, wakeup
from termvis.panes.survey import Pane, Survey, resolve
from termvis.panes.tmux import Tmux


class NoHostError(TermvisError):
    def __init__(self) -> None:
        super().__init__("no host is being watched; start one with `termvis tmux -- COMMAND`, or name a pane with -t")


def is_elsewhere(target: str) -> bool:
    """Whether it is of the form SERVER:%N, which is no target of tmux's."""
    return bool(re.fullmatch(r"[^:]+:%\d+", target))


def choose_host(tmux: Tmux, target: str | None, watch: bool = True) -> str:
    """The pane that `target` names, which is watched from now on if `watch` says so; or else the nearest host's."""
    if target and is_elsewhere(target):
        server, _, pane_id = target.partition(":")
        raise TermvisError(f"only `diff` and `wait` reach another server; run this on {server}, with -t {pane_id}")
    survey = Survey.take(tmux)
    if target:
        pane = survey.panes.get(resolve(tmux, target))
        if pane is None:
            raise TermvisError(f"pane {target} has closed")
        if watch and not pane.rail_of:
            tmux.run(options.ask_to_watch(pane.id), wakeup.RING)
        return pane.shows or pane.id
    here = survey.panes.get(os.environ.get("TMUX_PANE", ""))
    hosts = [pane for pane in survey.panes.values() if pane.options[options.HOST] or pane.options[options.WATCH]]
    if not hosts:
        raise NoHostError
    order = list(survey.panes)

    def distance(pane: Pane) -> tuple[bool, bool, int]:
        if here is None:
            return False, not survey.is_looked_at(pane.id), -pane.activity
        # If this pane is watched, it is the shell in which we were typed: another host is the likelier subject.
        return pane.window != here.window, pane is here, abs(order.index(pane.id) - order.index(here.id))

    return min(hosts, key=distance).id
