"""Why a host has its state and its verdict, and its soul its mood."""

from termvis.cognition.intelligent import IntelligentEngine
from termvis.data import wire
from termvis.data.text import excerpt, redact
from termvis.data.wire import Json
from termvis.session import vouching
from termvis.session.assessment import Assessment
from termvis.session.happening import Happening
from termvis.session.model import Session
from termvis.sources.screen.source import ScreenSource

MATCHED_LINES = 8
STEPS_SHOWN = 30


def explanation(source: ScreenSource, engine: IntelligentEngine, now: float) -> Json:
    """Nothing from the screen gets out without being redacted."""
    reading, screen, voice = source.reading, source.screen, engine.voice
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
        "profile": source.profile.name,
        "profileIsStale": source.looks_stale,
        "ruleIsGeneric": source.is_overruled,
        "rule": reading and {"name": reading.rule.name, "seen": reading.rule.seen, "matched": matched},
        "reports": redact(source.reports.text).splitlines(),
        "frame": wire.encode(engine.tick(now)),
        "steps": steps,
        "screen": shown,
        "speech": {"model": voice.status, "why": voice.why_silent, "sent": voice.last.sent},
    }


def evidence(session: Session, assessed: Assessment) -> Json:
    """What the verdict rests on: the latest turn's commands and edits, and who told of each."""
    turn = session.turn
    steps = [
        {
            "at": wire.iso(happening.at),
            "what": excerpt(happening.run.command if happening.run else getattr(happening.news, "path", "")),
            "kind": happening.run.kind if happening.run else type(happening.news).__name__.lower(),
            "outcome": _outcome(happening),
            "counts": happening.run.counts if happening.run else {},
            "sources": [source.name for source in happening.sources],
        }
        for happening in (step.happening for step in (turn.steps[-STEPS_SHOWN:] if turn else ()))
        if happening.run or not happening.status
    ]
    changed = sorted(vouching.changed_code(turn).items(), key=lambda pair: pair[1]) if turn else []
    return {
        "flags": assessed.flags,
        "steps": steps,
        "changedCode": [{"path": excerpt(path), "at": wire.iso(at)} for path, at in changed[-STEPS_SHOWN:]],
        "seenWholeBy": sorted([*turn.followed_by, *["screen"] * turn.screen_saw_all]) if turn else [],
        "hasTree": bool(turn and turn.tree),
    }


def _outcome(happening: Happening) -> str:
    run = happening.ended_run
    return {True: "passed", False: "failed", None: "not seen"}[run.ok] if run else happening.status
