"""A trace's `soul.jsonl`: a row for each change in the soul that was watching."""

import json
from collections.abc import Sequence
from pathlib import Path

from termvis.data.wire import Json
from termvis.soul_bios import SignalEvent, SoulFrame
from termvis.system import files
from termvis.trace.recorder.recording import SOUL


class SoulLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / SOUL
        self._last: Json = {}

    def note(self, now: float, frame: SoulFrame, signals: Sequence[SignalEvent], origin: float = 0.0) -> None:
        """`signals` are those since the last call. Their times count from `origin`."""
        mood = frame.mood
        felt = {
            "state": frame.host.state.value,
            "verdict": frame.host.verdict,
            "flags": frame.host.flags,
            "mood": mood.tags[0] if mood.tags else "",
            **{axis: round(getattr(mood, axis), 3) for axis in ("valence", "arousal", "dominance")},
            "bpm": frame.pulse.heartbeat_bpm,
        }
        if signals or felt != self._last:
            self._last = felt
            causes = [{"kind": it.kind, "ts": round((origin + it.ts) * 1000), "payload": it.payload} for it in signals]
            row = {"ts": round(now * 1000), **felt, "signals": causes, "rules": frame.provenance.rule_refs}
            with open(self._path, "a", opener=files.private) as file:
                file.write(json.dumps(row) + "\n")
