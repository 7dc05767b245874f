"""Signals as lines of JSON: for `termvis events`, and for the file that `life.trace` keeps."""

import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor

from termvis.data import wire
from termvis.sidecar.souls.soul import Soul
from termvis.soul_bios import SignalEvent
from termvis.system import files, paths

log = logging.getLogger(__name__)
_writer = ThreadPoolExecutor(1)  # one, to keep the order; a thread, since a slow disk must not hold up the watching


def line(soul: Soul, signal: SignalEvent) -> wire.Json:
    return wire.encode(signal) | {
        "pane": soul.pane,
        "server": soul.engine.host.server,
        "sessionId": soul.engine.session_id,
        "verdict": soul.engine.host.verdict,
    }


def keep_in_trace(soul: Soul, signal: SignalEvent | None) -> None:
    if signal and soul.settings.life.trace:
        _writer.submit(_append, json.dumps(line(soul, signal)) + "\n")


def _append(text: str) -> None:
    try:
        files.append_bounded(os.path.join(paths.state_dir(), "signals.jsonl"), text)
    except OSError as error:
        log.warning("cannot keep the signals: %s", error)
