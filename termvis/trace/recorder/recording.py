"""A `.rec` folder that is being written. The cast is written at once, and another process makes the frames."""

import codecs
import errno
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from termvis.data.text import redact
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.system import files

CAST, FRAMES, MANIFEST, SOUL = "session.cast", "frames", "manifest.json", "soul.jsonl"
DEBOUNCE_MS, MAX_FRAMES = 16, 10_000
#: So that a recording that has been forgotten does not fill the disk.
MAX_CAST_BYTES = 1 << 30
#: At 19, a busy machine gives the frames a hundredth of a core, while the user waits for the last of them.
FOLLOWER_NICENESS = 10


class Framing(NamedTuple):
    debounce_ms: float = DEBOUNCE_MS
    max_frames: int = MAX_FRAMES
    pngs: bool = True
    dedupe: bool = True


def check_unused(folder: Path) -> None:
    if folder.is_symlink() or (folder.exists() and (not folder.is_dir() or any(folder.iterdir()))):
        raise TermvisError(f"{folder} exists already, and nothing is ever overwritten; choose a new name")


def claim(folder: Path) -> None:
    """Makes it a private, empty folder."""
    try:
        check_unused(folder)
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise TermvisError(f"cannot make {folder}: {error.strerror}") from None


class Recording:
    """Times are in seconds since 1970, and by default the present.

    With `reads_host`, a command that is a known host also gets a `soul.jsonl`, from a reading of the cast.
    Unless it is `live`, its times have nothing to do with the clock.
    """

    def __init__(
        self,
        folder: Path,
        size: tuple[int, int],
        command: str,
        framing: Framing,
        reads_host: bool = True,
        start: float | None = None,
        live: bool = True,
    ) -> None:
        claim(folder)
        with open(folder / ".gitignore", "x", opener=files.private) as file:  # an agent's `git add -A` must not take it
            file.write("*\n")
        self.folder, self.framing, self.events = folder.absolute(), framing, 0
        self._size, self._start, self._at = size, int(time.time() if start is None else start), 0.0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._failure: OSError | None = None
        self._written = 0
        self._cast = open(folder / CAST, "xb", buffering=0, opener=files.private)  # noqa: SIM115
        header = {"version": 2, "width": size[0], "height": size[1], "timestamp": self._start}
        self._append(header | {"command": redact(command)})
        self._write_manifest()
        # In a process group of its own, so that Ctrl-C ends the recording and not the making of its frames.
        how = json.dumps([reads_host, live, framing])
        argv = [sys.executable, "-P", "-m", "termvis.trace.frames.follower", self.folder, how]
        pipe = subprocess.PIPE
        self._follower = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, process_group=0)  # type: ignore[arg-type]
        niceness = max(FOLLOWER_NICENESS, os.getpriority(os.PRIO_PROCESS, 0))
        os.setpriority(os.PRIO_PROCESS, self._follower.pid, niceness)  # now, or its imports compete with the program

    def output(self, data: bytes, now: float | None = None) -> None:
        if text := self._decoder.decode(data):
            self._event("o", text, now)

    def resize(self, cols: int, rows: int, now: float | None = None) -> None:
        self._event("r", f"{cols}x{rows}", now)

    def close(self) -> None:
        """Ends the cast. The frames are finished even if this process is gone by then."""
        if self._cast.closed:
            return
        if rest := self._decoder.decode(b"", final=True):
            self._event("o", rest, None)
        self._cast.close()
        assert self._follower.stdin
        self._follower.stdin.close()
        self._follower.stdin = None
        self._write_manifest()

    def is_finished(self, within_s: float) -> bool:
        try:
            self._follower.wait(within_s)
        except subprocess.TimeoutExpired:
            return False
        return True

    def finish(self) -> Json:
        """Waits for the last frame, and returns the summary."""
        self.close()
        summary, complaint = self._follower.communicate()
        if self._failure:
            raise TermvisError(f"{self.folder} ends early: {self._failure.strerror}")
        if self._follower.returncode:
            why = complaint.decode(errors="replace").strip().rpartition("\n")[2] or "their process was killed"
            raise TermvisError(f"the frames broke off ({why}); `termvis record {self.folder}` makes them again")
        return dict(json.loads(summary))

    def _event(self, code: str, data: str, now: float | None) -> None:
        self._at = max(self._at, round((time.time() if now is None else now) - self._start, 6))
        self._append([self._at, code, data])
        self.events += 1

    def _append(self, value: object) -> None:
        """A full disk ends the trace, and must not end the program."""
        line = json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"
        self._written += len(line)
        if self._written > MAX_CAST_BYTES:
            self._failure = self._failure or OSError(errno.EFBIG, "its output has reached the limit of 1 GiB")
        try:
            while line and not self._failure:
                line = line[self._cast.write(line) :]
        except OSError as error:
            self._failure = error

    def _write_manifest(self) -> None:
        manifest = {
            "recVersion": 1,
            "recordingVersion": 1,
            "cols": self._size[0],
            "rows": self._size[1],
            "durationMicros": round(self._at * 1e6),
            "reproducible": True,
            "tracks": {"commands": False, "io": False, "cast": True, "frames": True},
        }
        if not self._failure:
            files.write_text(str(self.folder / MANIFEST), json.dumps(manifest, indent=2) + "\n")
