import json
import shlex
import shutil
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from termvis.cli import parameters
from termvis.cli.inspect.progress import Meter
from termvis.cli.target import choose_host
from termvis.data.wire import Json
from termvis.emulator.cast import read_checked_cast
from termvis.emulator.terminal import MAX_COLS, MAX_ROWS
from termvis.errors import TermvisError
from termvis.launcher.host import Host, end_as
from termvis.panes.tmux import Tmux
from termvis.trace.frames.index import last_row
from termvis.trace.recorder.recording import CAST, DEBOUNCE_MS, FRAMES, MAX_FRAMES, Framing, Recording, check_unused

_ARGV = "termvis.record.argv"


class _Record(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Only `--` tells a command from a file."""
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGV] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])


@click.command("record", cls=_Record)
@click.argument("given", metavar="[FILE | -- COMMAND [ARGS]...]", nargs=-1, type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The new trace. By default, termvis-TIME.rec.")
@parameters.target
@click.option("--frames/--no-frames", "pngs", default=True, help="Draw a PNG of each unique frame (the default).")
@click.option("--cols", type=click.IntRange(1, MAX_COLS), help="By default the terminal's, or 80.")
@click.option("--rows", type=click.IntRange(1, MAX_ROWS), help="By default the terminal's, or 24.")
@click.option("--debounce-ms", type=click.IntRange(0, 60_000), help=f"The pause that ends a frame: {DEBOUNCE_MS}.")
@click.option("--max-frames", type=click.IntRange(1), default=MAX_FRAMES, help=f"By default {MAX_FRAMES}.")
@parameters.as_json
@click.pass_context
def command(
    context: click.Context,
    given: tuple[Path, ...],
    output: Path | None,
    target: str | None,
    pngs: bool,
    cols: int | None,
    rows: int | None,
    debounce_ms: int | None,
    max_frames: int,
    as_json: bool,
) -> None:
    """Record every frame that a terminal shows, as a trace for `termvis view`. Keystrokes are never recorded.

    \b
    termvis record -- COMMAND   run a program; with no terminal, headless
    termvis record -t PANE      record a running host, until Ctrl-C or its end
    termvis record FILE.tape    play a tape
    termvis record FILE.cast    make a trace from an asciicast
    termvis record TRACE.rec    make a trace's frames again
    """  # fmt: skip
    argv, file = context.meta[_ARGV], given[0] if given else None
    if len(given) + bool(argv) + bool(target) != 1:
        raise click.UsageError("Give one of: -- COMMAND, -t PANE, a tape, a cast or a trace.")
    is_tape = file is not None and file.suffix.lower() == ".tape"
    if (cols or rows) and not (argv or is_tape):
        raise click.UsageError("--cols and --rows are for a command or a tape.")
    if file and not file.exists():
        raise TermvisError(f"there is no file {file}; to record a command, put -- before it")
    framing = Framing(DEBOUNCE_MS if debounce_ms is None else debounce_ms, max_frames, pngs)
    folder = output or Path(time.strftime("termvis-%Y%m%d-%H%M%S.rec"))
    if argv:
        _program(argv, folder, framing, cols, rows, as_json)
    elif file is None:
        _pane(target, folder, framing, as_json)
    elif is_tape:
        from termvis.trace.frames.fonts import advice
        from termvis.trace.tapes.player import play
        from termvis.trace.tapes.reader import read_tape

        tape = read_tape(file)
        tape.cols, tape.rows, folder = cols or tape.cols, rows or tape.rows, output or tape.output or folder
        if debounce_ms is None and tape.debounce_ms is not None:
            framing = framing._replace(debounce_ms=tape.debounce_ms)
        for note in tape.notes:
            _say(note)
        recording = Recording(folder, (tape.cols, tape.rows), shlex.join(tape.shell), framing)
        with _finishing(recording, as_json, tape.frames):
            if (missing := play(tape, recording)) and not pngs:  # or else the frames' summary says it
                _say(advice(missing))
    elif file.is_dir() and not output:
        _again(file, framing, as_json)
    else:
        _convert(file / CAST if file.is_dir() else file, folder, framing, as_json)


def _program(
    argv: list[str], folder: Path, framing: Framing, cols: int | None, rows: int | None, as_json: bool
) -> None:
    from termvis.trace.recorder.program import Program, terminal_size

    host = Host.find(argv)
    recording = Recording(folder, terminal_size(cols, rows), shlex.join(argv), framing)
    status = Program(host, recording, cols, rows).run()
    try:
        _report(folder, _summary(recording), as_json)
    except (TermvisError, KeyboardInterrupt) as error:  # the exit status is the program's all the same
        _say(str(error) or "the frames are being finished in the background")
    end_as(status)


def _pane(target: str | None, folder: Path, framing: Framing, as_json: bool) -> None:
    from termvis.sidecar.client import Client
    from termvis.trace.recorder.pane import PaneRecorder

    check_unused(folder)
    tmux = Tmux.current()
    pane = choose_host(tmux, target)
    with Client.of(tmux) as client:
        recorder = PaneRecorder(tmux, pane, client, folder, framing)
        with _finishing(recorder.recording, as_json), closing(client), suppress(KeyboardInterrupt):
            _say(f"recording {pane}; Ctrl-C stops")
            recorder.run()


def _convert(path: Path, folder: Path, framing: Framing, as_json: bool) -> None:
    with Meter() as meter:  # a damaged cast leaves no half of a trace
        cast = read_checked_cast(path, meter.stage("checking the cast"), meter.stage("copying the cast"))
    start = cast.timestamp or 0
    recording = Recording(folder, (cast.cols, cast.rows), cast.command, framing, start=start, live=False)
    with _finishing(recording, as_json), meter:
        for event in cast.events:
            if event.code == "o":
                recording.output(event.data.encode(), start + event.at)
            elif event.code == "r":
                recording.resize(*event.size, start + event.at)


def _again(trace: Path, framing: Framing, as_json: bool) -> None:
    from termvis.trace.projection import project

    if not (trace / CAST).is_file():
        raise TermvisError(f"{trace} has no {CAST}, so its frames cannot be made again")
    with Meter() as meter:
        stages = meter.stage("checking the cast"), meter.stage("making frames")
        summary = project(trace / CAST, trace / FRAMES, framing.debounce_ms, framing.max_frames, framing.pngs, *stages)
    _report(trace, summary, as_json)


@contextmanager
def _finishing(recording: Recording, as_json: bool, copy_frames_to: Path | None = None) -> Iterator[None]:
    """The trace is finished after an error or a signal too, since it shows what went wrong."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        summary = _summary(recording)
        if copy_frames_to:
            _copy_frames(recording.folder / FRAMES, copy_frames_to)
        _report(recording.folder, summary, as_json)


def _copy_frames(frames: Path, folder: Path) -> None:
    """The folder was unused when the tape began. By now it may hold the trace itself, or screenshots."""
    if folder.resolve() != frames.resolve():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for path in frames.iterdir():
            check_unused(folder / path.name)
            shutil.copy2(path, folder / path.name)


def _summary(recording: Recording) -> Json:
    recording.close()
    if not recording.is_finished(within_s=3):
        _say("making the last frames; Ctrl-C leaves that to the background")
        with Meter(quiet_s=0) as meter:
            while not recording.is_finished(within_s=0.2):
                meter.show("making frames", _share_framed(recording))
    return recording.finish()


def _share_framed(recording: Recording) -> float:
    """The frames end with the cast or at their limit, whichever is first."""
    row = last_row(recording.folder / FRAMES)
    return max(row["cast_events"] / recording.events, row["seq"] / recording.framing.max_frames) if row else 0.0


def _report(folder: Path, summary: Json, as_json: bool) -> None:
    if advice := summary.get("fontAdvice"):
        _say(f"{advice}, and then run `termvis record {shlex.quote(str(folder))}`")
    if as_json:
        click.echo(json.dumps(summary))
        return
    count, cut = summary["count"], ", truncated at --max-frames" * summary["truncated"]
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    frames = f"{count} frame{'s' * (count != 1)}, {summary['uniqueCount']} unique{cut}"
    _say(f"{frames}; see them with `termvis view {shlex.quote(str(shown))}`")


def _say(text: str) -> None:
    click.echo(f"termvis: {text}", err=True)
