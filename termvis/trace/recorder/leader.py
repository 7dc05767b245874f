"""The process that leads a recorded program's session, as a shell would. A session's own leader ignores Ctrl-Z."""

import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from termvis.errors import TermvisError
from termvis.launcher.host import Host, end_as

PASSED_ON = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


def start(host: Host, terminal: int) -> int:
    """Returns the leader's process id. It stops, goes on and ends as the program does."""
    if leader := os.fork():
        return leader
    status = 1
    try:
        os.login_tty(terminal)
        if (program := os.fork()) == 0:
            _become(host)
        os.closerange(3, 1024)  # the recorder's files must close when it dies
        end_as(_wait_for(program))
    except TermvisError as error:
        print(f"termvis: {error}", file=sys.stderr, flush=True)
        status = error.status
    except SystemExit as end:
        status = int(end.code or 0)
    finally:
        os._exit(status)


def _become(host: Host) -> NoReturn:
    os.setpgid(0, 0)
    handler = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, os.getpid())
    signal.signal(signal.SIGTTOU, handler)
    host.become()


def _wait_for(program: int) -> int:
    def pass_on(number: int, _: object = None) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(program, number)

    for number in (*PASSED_ON, signal.SIGTSTP):
        signal.signal(number, pass_on)
    while os.WIFSTOPPED(status := os.waitpid(program, os.WUNTRACED)[1]):
        os.kill(os.getpid(), signal.SIGSTOP)
        pass_on(signal.SIGCONT)
    return os.waitstatus_to_exitcode(status)
