"""The user's tmux servers on this machine. Each sidecar enters its own in a register, in the state folder."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from zlib import crc32

from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux
from termvis.sidecar.address import LOCK, address
from termvis.sidecar.client import Client, DisconnectedError
from termvis.system import files, paths

VERSION = 1


def enter(tmux: Tmux) -> None:
    """And tell the other sidecars, whose open boards would not look in the register by themselves."""
    files.write_text(_entry(tmux), json.dumps({"version": VERSION, "socket": tmux.socket, "pid": tmux.pid}))
    for other in running(but=tmux):
        with suppress(DisconnectedError), Client.of(other, start=False) as client:  # or else it is restarting
            client.tell("sidecar.noteServer")


def leave(tmux: Tmux) -> None:
    """A new server may have taken the socket, and with it the entry."""
    if (found := _read(_entry(tmux))) and found.pid == tmux.pid:
        with suppress(FileNotFoundError):
            os.unlink(_entry(tmux))


def running(but: Tmux | None = None) -> list[Tmux]:
    """Those that have a sidecar, or a supervisor that is restarting it."""
    names = sorted(os.listdir(_folder())) if os.path.isdir(_folder()) else []
    entries = (_read(os.path.join(_folder(), name)) for name in names if name.endswith(".json"))
    return [one for one in entries if one and not (but and one.pid == but.pid) and _is_alive(one)]


def identity(tmux: Tmux) -> str:
    """Tells this server from every other, on any machine."""
    made_at = os.stat(tmux.socket).st_mtime_ns if os.path.exists(tmux.socket) else 0
    return f"{tmux.pid}-{crc32(os.fsencode(f'{os.uname().nodename} {tmux.socket} {made_at}')):08x}"


def names(servers: Iterable[Tmux], taken: Collection[str] = ()) -> dict[int, str]:
    """By pid: the name that `tmux -L` takes, followed by the pid where two would be alike."""
    plain = {one.pid: _word(os.path.basename(one.socket)) for one in servers}
    counts = Counter([*plain.values(), *taken])
    return {pid: name if counts[name] == 1 else f"{name}-{pid}" for pid, name in plain.items()}


def _word(text: str) -> str:
    return "".join(one if one.isalnum() or one in "._-" else "_" for one in text[:40])


def _folder() -> str:
    return os.path.join(paths.state_dir(), "servers")


def _entry(tmux: Tmux) -> str:
    """Several machines may share one home."""
    return os.path.join(_folder(), f"{crc32(os.fsencode(f'{os.uname().nodename} {tmux.socket}')):08x}.json")


def _read(path: str) -> Tmux | None:
    try:
        entry = json.loads(files.read_text(path))
        return Tmux(str(entry["socket"]), int(entry["pid"]))
    except (TermvisError, ValueError, TypeError, KeyError):
        return None  # it has just left; or it is damaged, until its server's next sidecar writes it anew


def _is_alive(tmux: Tmux) -> bool:
    try:
        os.kill(tmux.pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return os.path.exists(address(tmux, LOCK))
