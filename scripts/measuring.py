"""What the benchmark and the soak share. They read /proc, so they need Linux."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent))

from termvis.sidecar.hub_address import hub_address
from tests.live.test_all_day import IDLE
from tests.tmux_server import TmuxServer, running

dice = random.Random(1)
#: A share of CPU is taken over this many seconds.
idle_s = 10.0


class Usage(NamedTuple):
    cpu_s: float
    pss_mb: float
    heap_mb: float  # unlike PSS, it does not change with what else is running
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
    cpu = pss = heap = files = 0
    for pid in pids:
        with suppress(OSError, IndexError):  # it has just ended
            children = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
            cpu += sum(map(int, children)) / os.sysconf("SC_CLK_TCK")
            cpu += time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid(3) gives it; /proc counts in 10 ms
            memory = Path(f"/proc/{pid}/smaps_rollup").read_text()
            pss += int(memory.split("Pss:")[1].split()[0])
            heap += int(memory.split("Anonymous:")[1].split()[0])
            files += len(os.listdir(f"/proc/{pid}/fd"))
    return Usage(cpu, pss / 1024, heap / 1024, files)


def rail_pids(tmux: TmuxServer) -> list[int]:
    return [int(pid) for rail in tmux.rails() if (pid := tmux.format(rail, "#{pane_pid}"))]


def hub_pid() -> int:
    """Ours is the one that holds our lock."""
    for pid, (_, line) in running().items():
        with suppress(OSError):  # it has just ended
            files = Path(f"/proc/{pid}/fd").iterdir() if line.endswith("termvis.remotes.hub") else ()
            if hub_address("lock") in map(os.readlink, files):
                return pid
    return 0


def idle_cost(tmux: TmuxServer) -> tuple[float, float]:
    """In percent of a core: ours, and tmux's."""
    time.sleep(1.5)
    pids = tmux.sidecar_pids() + rail_pids(tmux)
    before = usage(*pids).cpu_s, usage(tmux.pid).cpu_s
    time.sleep(idle_s)
    return (usage(*pids).cpu_s - before[0]) / idle_s * 100, (usage(tmux.pid).cpu_s - before[1]) / idle_s * 100


def words(count: int) -> str:
    return " ".join("".join(dice.choices("etaoinshrdlucm_", k=dice.randint(3, 9))) for _ in range(count))


def picture(tmux: TmuxServer, megapixels: int) -> Path:
    side, path = round(1000 * megapixels**0.5), tmux.home / f"{megapixels}.png"
    Image.frombytes("RGB", (250, 250), dice.randbytes(187_500)).resize((side, side)).save(path)
    return path


def median_ms(work: Callable[[], object], runs: int = 15) -> float:
    work()
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def report(what: str, *figures: float, unit: str = "ms") -> None:
    shown = [f"{figure:,.0f}" if figure >= 20 else f"{figure:.2g}" for figure in figures]
    print(
        f"| {what} | " + " | ".join(f"{figure} {unit}" for figure in shown) + " |" + " |" * (2 - len(figures)),
        flush=True,
    )


def hosts_in(tmux: TmuxServer, count: int, *launcher: str) -> list:
    started = [tmux.puppet(*launcher, name="claude", pane=tmux.window()) for _ in range(count)]
    for host in started:
        host.paint("\n".join(f"  {words(12)}" for _ in range(30)) + "\n" + IDLE)
    for host in started:
        host.reaches("idle")
    return started


def timed(tmux: TmuxServer, *argv: object, pane: str = "%0", payload: bytes = b"", runs: int = 15) -> float:
    env = tmux.inside | {"TMUX_PANE": pane, "FORCE_COLOR": "3"}
    run = {"env": env, "cwd": tmux.home, "input": payload, "capture_output": True, "check": True}
    return median_ms(lambda: subprocess.run([str(word) for word in argv], **run), runs)
