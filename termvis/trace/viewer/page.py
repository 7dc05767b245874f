"""Writes `viewer.html`."""

import base64
import gzip
import hashlib
import json
import os
from importlib.resources import files
from pathlib import Path
from string import Template

from termvis.errors import TermvisError
from termvis.system.files import private
from termvis.trace.frames import shapes
from termvis.trace.viewer.moments import Pictures, Screens
from termvis.trace.viewer.source import read_source

#: Joined into one module, in this order.
_SCRIPTS = ("store", "bytes", "search", "screen", "timeline", "list", "inspector", "main")


def write_viewer(trace: str | Path) -> Path:
    trace = Path(os.path.abspath(trace))
    target, draft = trace / "viewer.html", trace / f"viewer.html.{os.getpid()}.tmp"
    try:
        page = _page(trace)
        # Not `files.write_text`, which would follow a link that came with the trace.
        with open(draft, "x", encoding="utf-8", opener=private) as file:
            try:
                file.write(page)
                file.flush()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise TermvisError(f"cannot make {target}: {error.strerror} ({error.filename or trace})") from None
    return target


def _page(trace: Path) -> str:
    source = read_source(trace)
    moments = Screens(source.cast) if source.cast else Pictures(source.frames_folder)
    blocks, starts, count = list[str](), [], 0
    for chunk in moments.chunks(source.frames):
        blocks.append(_packed(f"chunk-{len(blocks)}", chunk))
        starts.append(count)
        count += len(chunk)
    head = moments.legend(source.frames) | {
        "name": trace.name,
        "hasCast": source.cast is not None,
        "frames": source.frames,
        "soul": source.soul,
        "chunks": starts,
        "maskSize": (shapes.WIDTH, shapes.HEIGHT),
    }
    style, script = _asset("page.css"), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    data = "\n".join([_packed("trace", head), *blocks])
    return Template(_asset("page.html")).substitute(policy=policy, style=style, script=script, data=data)


def _packed(name: str, value: object) -> str:
    """Nothing from the trace enters the page but as base64, which cannot end its element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    data = base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
    return f'<script type="text/plain" id="{name}">{data}</script>'


def _asset(name: str) -> str:
    return files("termvis.trace.viewer").joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
