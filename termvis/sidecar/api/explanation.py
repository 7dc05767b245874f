"""Why a host has its state, and its soul its mood."""

from termvis.cognition.intelligent import IntelligentEngine
from termvis.data import wire
from termvis.data.text import redact
from termvis.data.wire import Json
from termvis.sources.observer import Observer

MATCHED_LINES = 8


def explanation(observer: Observer, engine: IntelligentEngine, now: float) -> Json:
    """Nothing from the screen gets out without being redacted."""
    reading, screen, voice = observer.reading, observer.screen, engine.voice
    matched = {
        region: [line for line in redact(text).split("\n") if line.strip()][-MATCHED_LINES:]
        for region, text in (reading.matched if reading else {}).items()
    }
    steps = [
        {
            "signal": wire.encode(step.percept.signal),
            "rules": list(step.rule_refs),
            "change": [round(after - before, 3) for before, after in zip(step.before, step.after, strict=True)],
        }
        for step in engine.steps
    ]
    shown = screen and {
        "cols": screen.cols,
        "lines": redact("\n".join(screen.lines)).split("\n"),
        "title": redact(screen.title),
        "cursor": [screen.cursor_x, screen.cursor_y],
    }
    return {
        "profile": observer.profile.name,
        "profileIsStale": observer.is_stale,
        "rule": reading and {"name": reading.rule.name, "seen": reading.rule.seen, "matched": matched},
        "reports": redact(observer.reports.text).splitlines(),
        "frame": wire.encode(engine.tick(now)),
        "steps": steps,
        "screen": shown,
        "speech": {"model": voice.status, "why": voice.why_silent, "sent": voice.last.sent},
    }
