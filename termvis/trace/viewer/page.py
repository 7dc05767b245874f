"""Writes `viewer.html`."""

import base64
import hashlib
import json
import os
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TextIO

from isal import igzip

from termvis.emulator.cast import Progress
from termvis.errors import TermvisError
from termvis.system.files import private
from termvis.trace.frames import shapes
from termvis.trace.viewer.moments import Pictures, Screens
from termvis.trace.viewer.source import Source, read_source

#: Joined into one module, in this order.
_SCRIPTS = (
    "store", "bytes", "search", "removal", "marks", "screen", "soul", "timeline", "list", "inspector", "layout",
    "address", "main", "finding", "controls",
)  # fmt: skip


def write_viewer(
    trace: str | Path, progress: Progress = lambda share: None, warn: Callable[[str], None] = lambda notice: None
) -> Path:
    """`warn` is given what the page says of a trace that is damaged or cut short."""
    trace = Path(os.path.abspath(trace))
    target, draft = trace / "viewer.html", trace / f"viewer.html.{os.getpid()}.tmp"
    try:
        source = read_source(trace)
        # Not `files.write_text`, which would follow a link that came with the trace.
        with open(draft, "x", encoding="utf-8", opener=private) as file:
            try:
                start, end = _around_the_data()
                file.write(start)
                notices = _write_data(file, trace, source, progress)
                file.write(end)
                file.flush()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise TermvisError(f"cannot make {target}: {error.strerror} ({error.filename or trace})") from None
    for notice in notices:
        warn(notice)
    return target


def _around_the_data() -> list[str]:
    style, script = _asset("page.css"), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    halves = _asset("page.html").split("$data")
    return [Template(half).substitute(policy=policy, style=style, script=script) for half in halves]


def _write_data(file: TextIO, trace: Path, source: Source, progress: Progress) -> list[str]:
    """A chunk at a time, so that a long trace takes no more memory than its index. Returns the notices."""
    moments = Screens(source, source.cast, progress) if source.cast else Pictures(source, progress)
    starts, count = list[int](), 0
    for chunk in moments.chunks():
        file.write(_packed(f"chunk-{len(starts)}", chunk))
        starts.append(count)
        count += len(chunk)
    if not count:
        raise TermvisError(f"{trace} has nothing to show; record a program that prints something")
    legend = moments.legend()
    # The page may be shared, so it names the trace's files without the folders above them.
    notices = [notice.replace(f"{trace}{os.sep}", "") for notice in (*source.notices, *legend["notices"])]
    head = {"name": trace.name, "hasCast": source.cast is not None, "chunks": starts, "notices": notices}
    file.write(_packed("trace", legend | head | {"maskSize": (shapes.WIDTH, shapes.HEIGHT)}))
    return notices


def _packed(name: str, value: object) -> str:
    """Nothing from the trace enters the page but as base64, which cannot end its element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    data = base64.b64encode(igzip.compress(text, 2, mtime=0)).decode()
    return f'<script type="text/plain" id="{name}">{data}</script>\n'


def _asset(name: str) -> str:
    return files("termvis.trace.viewer").joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
