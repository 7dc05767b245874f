"""The process of the pane that `outside` made. It does for the host what a shell would: job control and a status."""

import os
import signal
import socket
import sys
from contextlib import suppress

from termvis.config.load import load
from termvis.config.rail_size import Placement
from termvis.errors import TermvisError
from termvis.launcher import channel
from termvis.launcher.host import Host
from termvis.launcher.launch import start
from termvis.launcher.wishes import Wishes
from termvis.panes.rail.layout import close_rail
from termvis.panes.survey import Survey
from termvis.panes.tmux import Tmux

_TERMINAL_VARIABLES = (b"TERM", b"TERM_PROGRAM", b"TERM_PROGRAM_VERSION", b"TMUX", b"TMUX_PANE")
#: tmux's default would cut the session's name short.
_ROOM_FOR_NAME = "#{?#{==:#{status-left-length},10},32,#{status-left-length}}"


def main(path: str) -> None:
    line = socket.socket(socket.AF_UNIX)
    line.connect(path)
    host_fields, wishes, folder, umask = channel.receive(line)
    host, tmux, pane = Host(*host_fields), Tmux.current(), os.environ["TMUX_PANE"]
    for name in (*_TERMINAL_VARIABLES, b"COLUMNS", b"LINES"):
        host.environment.pop(name, None)
    host.environment.update({name: os.environb[name] for name in _TERMINAL_VARIABLES if name in os.environb})
    os.environb.clear()
    os.environb.update(host.environment)
    os.chdir(folder)
    os.umask(umask)
    if Placement.of(load(folder, Wishes(*wishes).flags).values).reader:
        tmux.run(["set-option", "-t", pane, "status", "off"])  # its clock would be read out every minute
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    if (job := os.fork()) == 0:
        _become_job(host, Wishes(*wishes))
    # The user's own settings could leave a dead pane, move them to another session in place of their shell, or end
    # the host at Ctrl-Z.
    tmux.run(["set-option", "-p", "-t", pane, "remain-on-exit", "off"],
             ["set-option", "-t", pane, "detach-on-destroy", "on"],
             ["set-option", "-t", pane, "destroy-unattached", "off"],
             ["set-option", "-Ft", pane, "status-left-length", _ROOM_FOR_NAME])  # fmt: skip
    status = _wait(job, line)
    screen = tmux.run(["capture-pane", "-p", "-e", "-J", "-S", "-", "-t", pane])
    survey = Survey.take(tmux)
    if rail := survey.rails.get(pane):
        with suppress(TermvisError):  # the sidecar was quicker
            close_rail(tmux, survey, rail)
    text = "\n".join(row.rstrip(" ") for row in screen.split("\n")).rstrip("\n")
    with suppress(OSError):  # the user has detached, and the launcher is gone
        channel.send(line, channel.ENDED, status, f"{text}\x1b[m\n" if text else "")


def _become_job(host: Host, wishes: Wishes) -> None:
    os.setpgid(0, 0)
    os.tcsetpgrp(0, os.getpid())
    signal.signal(signal.SIGTTOU, signal.SIG_DFL)
    # tmux starts its panes with these ignored, and a shell would undo that.
    signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    signal.signal(signal.SIGTTIN, signal.SIG_DFL)
    try:
        start(host, wishes)
    except TermvisError as error:
        print(f"termvis: {error}", file=sys.stderr, flush=True)
        os._exit(error.status)


def _wait(job: int, line: socket.socket) -> int:
    while os.WIFSTOPPED(status := os.waitpid(job, os.WUNTRACED)[1]):
        with suppress(OSError):  # with the launcher gone there is no shell to go back to, so the host goes on
            channel.send(line, channel.STOPPED)
            channel.receive(line)
        os.killpg(job, signal.SIGCONT)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    main(sys.argv[1])
