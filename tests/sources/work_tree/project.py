"""A real repository, and a host's turns in it."""

import subprocess
import time
from pathlib import Path

from termvis.sources.work_tree.repository import Repository
from termvis.sources.work_tree.turn_changes import TurnChanges

FILES = {"a.py": "one\ntwo\nthree\n", "b.py": "bee\n", "src/deep/c.py": "sea\n", ".gitignore": "build/\n*.log\n"}
EDIT = "printf 'one\\n2\\nthree\\n' > a.py"
_IDENTITY = "export GIT_{0}_NAME=dev GIT_{0}_EMAIL=dev@example.com\n"


def sh(folder: Path, script: str) -> str:
    script = _IDENTITY.format("AUTHOR") + _IDENTITY.format("COMMITTER") + script
    return subprocess.run(["sh", "-ec", script], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def make(folder: Path) -> Path:
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    # An old mtime, so that git goes by the files' stamps, as it does in any repository that is not brand new.
    sh(folder, f"git init -q -b main; touch -t 202001010000 {' '.join(FILES)}; git add -A; git commit -qm 1")
    return folder.resolve()


def tick() -> float:
    """A time, by the file system's clock, after every change so far and no later than any to come."""
    probe, now, deadline = Path.home() / "clock", time.time(), time.monotonic() + 5
    probe.touch()
    while probe.stat().st_ctime <= now and time.monotonic() < deadline:
        probe.touch()
    return probe.stat().st_ctime_ns / 1e9 - 1e-6


def start(folder: Path, before: TurnChanges | None = None) -> TurnChanges:
    return TurnChanges(Repository.around(str(folder)), tick(), before)


def changed(turn: TurnChanges, since: float = 0.0) -> dict[str, tuple[int, int]]:
    turn.look(since, time.time())
    real = (one.change for one in turn.written.values() if one.change.is_real)
    skip = len(turn.repository.root) + 1
    return {one.difference.path[skip:].decode(errors="replace"): (one.added, one.removed) for one in real}
