"""What the benchmark and the soak share. They read /proc, so they need Linux."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.tmux_server import TmuxServer


class Usage(NamedTuple):
    cpu_s: float
    pss_mb: float
    files: int


@contextmanager
def private_server() -> Iterator[TmuxServer]:
    """This process gets the throwaway home too."""
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith(("XDG_", "TMUX"))]:
            del os.environ[name]
        os.environ["HOME"] = home
        with TmuxServer(Path(home)) as server:
            yield server


def usage(*pids: int) -> Usage:
    """With the CPU time of the children that they have reaped, such as the sidecar's tmux clients."""
    cpu = pss = files = 0
    for pid in pids:
        with suppress(OSError, IndexError):  # it has just ended
            cpu += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
            pss += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
            files += len(os.listdir(f"/proc/{pid}/fd"))
    return Usage(cpu / os.sysconf("SC_CLK_TCK"), pss / 1024, files)


def rail_pids(tmux: TmuxServer) -> list[int]:
    return [int(pid) for rail in tmux.rails() if (pid := tmux.format(rail, "#{pane_pid}"))]
