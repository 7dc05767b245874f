"""What tmux's options should say."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from termvis.panes import options
from termvis.panes.survey import Survey
from termvis.panes.tmux import Command
from termvis.sidecar.souls.views import Elsewhere
from termvis.sidecar.watching import host_list
from termvis.sidecar.watching.watch import Watch

_UNWATCHED = dict.fromkeys((*options.PUBLISHED, options.PIPE, options.HAD_RAIL), "")
_EXITED = _UNWATCHED | {options.STATE: "exited"}


def changes(
    survey: Survey, watches: Mapping[str, Watch], exited: Collection[str], elsewhere: Elsewhere
) -> list[Command]:
    """Only what differs, since tmux redraws every client at each. The survey is brought up to date."""
    of_panes = {pane: _of_pane(watch, survey) for pane, watch in watches.items()}
    by_window = defaultdict(list)
    for watch in watches.values():
        by_window[watch.pane.window].append(watch)
    status, commands = host_list.status_segment(watches.values(), elsewhere), dict[tuple[str, str], Command]()
    for pane in survey.panes.values():
        wanted = of_panes.get(pane.id) or (_EXITED if pane.id in exited else _UNWATCHED)
        segments = {options.TAB: host_list.tab_segment(by_window[pane.window]), options.STATUS: status}
        for name, value in (wanted | segments).items():
            if pane.options[name] != value:
                pane.options[name] = value
                owner = {options.TAB: pane.window, options.STATUS: ""}.get(name, pane.id)
                commands[owner, name] = options.assign(pane.id, name, value)
    return list(commands.values())


def _of_pane(watch: Watch, survey: Survey) -> dict[str, str]:
    watch.unseen.has_result &= not survey.is_looked_at(watch.pane.id)
    host, process = watch.soul.engine.host, watch.process
    values = {
        options.STATE: host.state.value,
        options.VERDICT: host.verdict or "",
        options.SINCE: str(int(host.since or 0)),
        options.HOST: process.profile.name,
        options.UNSEEN: "1" if watch.unseen.has_result else "",
        options.PIPE: watch.pipe.option,
    }
    if watch.is_closed:
        return _UNWATCHED | {name: values[name] for name in options.PUBLISHED}
    return values | ({options.WATCH: str(process.request)} if process.was_asked_for else {})
