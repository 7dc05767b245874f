"""The tools with which a client runs a program in a terminal of its own, types, reads, and traces its frames."""

import asyncio
import base64
import os
import re
import shlex
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from termvis import wire
from termvis.config.load import load
from termvis.config.settings import from_json
from termvis.errors import TermvisError
from termvis.launcher.host import Host
from termvis.mcp.tools import Nothing, Tool
from termvis.sidecar.operations import guards
from termvis.sidecar.operations import parameters as asks
from termvis.text import excerpt
from termvis.trace.index import INDEX, read_index
from termvis.trace.keys import tmux_key
from termvis.trace.recording import DEBOUNCE_MS, FRAMES, MAX_FRAMES, Framing, Recording
from termvis.wire import Json, Limits, Record

if TYPE_CHECKING:
    from termvis.trace.terminal import Terminal

MAX_SESSIONS = 8
MAX_ROWS_AT_ONCE, MAX_PNGS_AT_ONCE = 500, 20
FRAMES_COME_S = 3.0
#: No list could name every variable that makes some program load or run code. These cannot.
_HARMLESS_NAME = re.compile(r"LANG|LC_[A-Z]+|TERM|COLORTERM|COLORFGBG|(NO|FORCE)_COLOR|CLICOLOR(_FORCE)?|CI")
_HARMLESS_VALUE = re.compile(r"([A-Za-z0-9][A-Za-z0-9_.@;+-]{0,63})?")

Word = Annotated[str, Limits(max_length=10_000, pattern=r"^[^\x00]*$")]
Milliseconds = Annotated[int, Limits(ge=0, le=60_000)]


@dataclass(frozen=True)
class Tracing(Record):
    dir: asks.Path
    """A new or empty folder. It becomes a trace for `termvis view`, with the frames in `frames/`."""
    debounce_ms: Milliseconds = DEBOUNCE_MS
    max_frames: Annotated[int, Limits(ge=1, le=100_000)] = MAX_FRAMES
    dedupe: bool = True


@dataclass(frozen=True)
class Start(Record):
    command: Annotated[list[Word], Limits(min_length=1, max_length=200)]
    """The program and its arguments. No shell reads them."""
    env: dict[str, str] = field(default_factory=dict)
    """Only LANG, LC_*, TERM, CI and the variables that choose colours."""
    cwd: asks.Path = "."
    """A folder inside the project."""
    cols: asks.Size = 120
    rows: asks.Size = 40
    wait_for: asks.Text = ""
    """`content`, `stable`, or a text to wait for."""
    timeout: Milliseconds = 5000
    trace: Tracing | None = None
    """Record every frame."""


@dataclass(frozen=True)
class Named(Record):
    session_id: asks.Id
    """As `start` gave it."""


@dataclass(frozen=True)
class Type(Named):
    text: asks.Text


@dataclass(frozen=True)
class Press(Named):
    key: asks.Id
    """Such as Enter, Escape, Up, F5, Ctrl+C or Shift+Tab."""


@dataclass(frozen=True)
class Wait(Named):
    text: asks.Text = ""
    """Without one, it waits for the screen to stop changing."""
    timeout: Milliseconds = 5000


@dataclass(frozen=True)
class Trace(Named):
    since: Annotated[int, Limits(ge=0)] = 0
    """Only frames after this seq."""
    since_ts: float | None = None
    """Only frames from this time on, in milliseconds since 1970. It wins over `since`."""
    include_png_bytes: bool = False


class Terminals:
    """Each ends with this process, however that ends."""

    def __init__(self, project: str) -> None:
        self._project = os.path.realpath(project)
        self._open: dict[str, tuple[Start, Terminal]] = {}
        self._starting, self._started = asyncio.Lock(), 0

    def tools(self) -> dict[str, Tool]:
        def tool(about: str, kind: type, run: Callable[[Any], Awaitable[Any]], acts: bool = False) -> Tool:
            async def handler(arguments: Json) -> Any:
                try:
                    return await run(wire.validate(kind, arguments, ""))
                except OSError as error:
                    raise TermvisError(str(error)) from None

            return Tool(about, kind, handler, read_only=not acts, runs_programs=acts)

        def on_terminal(act: Callable[["Terminal", Any], object]) -> Callable[[Named], Awaitable[Any]]:
            async def run(asked: Named) -> Any:
                answer = await asyncio.to_thread(act, self._terminal(asked), asked)
                return {"ok": True} if answer is None else answer

            return run

        starts = "Run a program in a new, private terminal, if security.execAllowlist permits it. Gives a sessionId."
        typing = on_terminal(lambda it, asked: it.type(asked.text))
        pressing = on_terminal(lambda it, asked: it.press(tmux_key(asked.key)))
        return {
            "start": tool(starts, Start, self._start, acts=True),
            "type": tool("Type text into a terminal from `start`.", Type, typing, acts=True),
            "press": tool("Press a key in a terminal from `start`.", Press, pressing, acts=True),
            "text": tool("A terminal's screen, as text.", Named, on_terminal(lambda it, _: it.text())),
            "screenshot": tool("A terminal's screen, as a PNG.", Named, on_terminal(lambda it, _: it.png())),
            "wait": tool("Wait for a text on a terminal's screen, or for a still screen.", Wait, on_terminal(_wait)),
            "trace": tool("The frames of a terminal that was started with `trace`.", Trace, on_terminal(_frames)),
            "list": tool("The terminals that `start` has opened.", Nothing, self._list),
            "stop": tool("End a terminal and its program. Gives its trace's summary.", Named, self._stop, acts=True),
        }

    def close(self) -> None:
        while self._open:
            _, (_, terminal) = self._open.popitem()
            terminal.close()
            if terminal.recording:
                terminal.recording.close()

    async def _start(self, asked: Start) -> Json:
        async with self._starting:
            if len(self._open) >= MAX_SESSIONS:
                raise TermvisError(f"{MAX_SESSIONS} terminals are open, which is the limit; stop one")
            self._started += 1
            terminal = await asyncio.to_thread(self._launch, session := f"terminal-{self._started}", asked)
        try:
            if asked.wait_for == "content":
                await asyncio.to_thread(terminal.expect, "", asked.timeout / 1000)
            elif asked.wait_for:
                text = "" if asked.wait_for == "stable" else asked.wait_for
                await asyncio.to_thread(_wait, terminal, Wait(session, text, asked.timeout))
        except TermvisError as error:
            raise TermvisError(f"{error}; its sessionId is {session}") from None
        return {"sessionId": session, "text": await asyncio.to_thread(terminal.text)}

    def _launch(self, session: str, asked: Start) -> "Terminal":
        from termvis.trace.terminal import Terminal

        argv, cwd, env = self._permitted(asked)
        size, recording = (asked.cols, asked.rows), None
        if trace := asked.trace:
            framing = Framing(trace.debounce_ms, trace.max_frames, dedupe=trace.dedupe)
            recording = Recording(
                Path(self._project, os.path.expanduser(trace.dir)), size, shlex.join(asked.command), framing
            )
        try:
            self._open[session] = asked, (terminal := Terminal(argv, size, cwd, env, recording))
        except TermvisError:
            if recording:
                recording.finish()
            raise
        return terminal

    def _permitted(self, asked: Start) -> tuple[list[str], str, dict[str, str]]:
        """The program is found from our folder and on our PATH, whatever the client gives."""
        settings = from_json(load(self._project).values)
        if not guards.may_run(asked.command[0], settings):
            raise TermvisError(f"{excerpt(asked.command[0])!r} is not in security.execAllowlist; the user can add it")
        for name, value in asked.env.items():
            if not (_HARMLESS_NAME.fullmatch(name) and _HARMLESS_VALUE.fullmatch(value)):
                raise TermvisError(
                    f"env: {excerpt(name, 40)} is refused; only plain values of LANG, LC_*, TERM, CI and colours pass"
                )
        cwd = Path(os.path.realpath(os.path.join(self._project, os.path.expanduser(asked.cwd))))
        if not (cwd.is_relative_to(self._project) and cwd.is_dir()):
            raise TermvisError(f"cwd must be a folder inside {self._project}")
        if asked.command[0] == "chafa":  # allowed by default, so it must not show what a client may not have read
            guards.check_chafa_arguments(asked.command[1:], str(cwd), self._project, settings)
        path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))  # a #! line must not search `cwd`
        return (
            [os.path.abspath(Host.find(asked.command).path), *asked.command[1:]],
            str(cwd),
            asked.env | {"PATH": path},
        )

    async def _list(self, _: Nothing) -> Json:
        sessions = [
            {"sessionId": name, "command": asked.command, "cols": asked.cols, "rows": asked.rows}
            | {"exitStatus": terminal.status, "tracing": terminal.recording is not None}
            for name, (asked, terminal) in list(self._open.items())
        ]
        return {"sessions": sessions}

    async def _stop(self, asked: Named) -> Json:
        terminal = self._terminal(asked)
        del self._open[asked.session_id]
        await asyncio.to_thread(terminal.close)
        return {"stopped": True, "trace": terminal.recording and await asyncio.to_thread(terminal.recording.finish)}

    def _terminal(self, asked: Named) -> "Terminal":
        if asked.session_id not in self._open:
            raise TermvisError(f"there is no terminal {excerpt(asked.session_id)!r}; `list` names those that are open")
        return self._open[asked.session_id][1]


def _wait(terminal: "Terminal", asked: Wait) -> str:
    if asked.text:
        terminal.expect(asked.text, asked.timeout / 1000)
    elif not terminal.settle(asked.timeout / 1000):
        raise TermvisError(f"the screen was still changing after {asked.timeout} ms")
    return terminal.text()


def _frames(terminal: "Terminal", asked: Trace) -> Json:
    if not (recording := terminal.recording):
        raise TermvisError("this terminal is not being recorded; give `trace` to `start`")
    folder, rows = recording.folder / FRAMES, list[Json]()
    events, deadline = recording.events, time.monotonic() + FRAMES_COME_S
    while events > (rows[-1]["cast_events"] if rows else 0) and time.monotonic() < deadline:
        time.sleep(0.1)
        rows = read_index(folder) if (folder / INDEX).exists() else []
        if len(rows) >= recording.framing.max_frames:
            break
    rows = [
        row for row in rows if (row["seq"] > asked.since if asked.since_ts is None else row["ts"] >= asked.since_ts)
    ]
    frames = rows[: MAX_PNGS_AT_ONCE if asked.include_png_bytes else MAX_ROWS_AT_ONCE]
    for row in frames if asked.include_png_bytes else ():
        if row["png"]:
            row["pngBytes"] = base64.b64encode((folder / f"{row['seq']:05}.png").read_bytes()).decode()
    return {"frames": frames, "count": len(frames), "more": len(rows) > len(frames)}
