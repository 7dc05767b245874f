"""A working week through the engine and the memory, with nights, a suspend and a clock that jumps."""

import asyncio
import random

from termvis.cognition import IntelligentEngine, Recollector
from termvis.data import wire
from termvis.memory import Memory
from termvis.soul_bios import Kind, SoulFrame, signal

HOUR = 3600.0
LIMITS = {"quarantine": 32, "episodic": 200, "semantic": 100}


def failing(test):
    return {"command": "pytest", "runner": "pytest", "failed": 1, "text": f"tests/test_shop.py::{test}"}


def turn(test):
    yield from ((Kind.USER_SUBMIT, {}), (Kind.TOOL_FAILURE, failing(test)), (Kind.FILE_EDIT, {"file": f"{test}.py"}))
    yield from ((Kind.TOOL_SUCCESS, {"command": "pytest", "runner": "pytest"}), (Kind.TURN_COMPLETE, {"seconds": 40}))


def test_a_week(tmp_path):
    dice, now = random.Random(9), 1_800_000_000.0
    memory = Recollector(lambda: Memory.open(str(tmp_path)))

    async def live(engine, happenings):
        nonlocal now
        for kind, payload in happenings:
            now += dice.uniform(1, 90)
            engine.ingest([signal(kind, now, **payload)], now)
            await engine.settled()
            frame = engine.tick(now)
            wire.validate(SoulFrame, wire.encode(frame), "frame")
            assert kind != Kind.TOOL_FAILURE or "mood:tool.failure" in frame.provenance.rule_refs
        return frame

    async def week():
        nonlocal now
        engine = IntelligentEngine("week", memory=memory, clock=lambda: now)
        await live(engine, turn("test_rounding"))
        for jump in (0, -3 * HOUR, 0, 9 * HOUR, -HOUR / 60, 0, 0):
            for number in range(25):
                await live(engine, turn("test_" + "".join(dice.choices("abcdefghijklmnop", k=12))))
                now += jump * (number == 12)
            now += 22 * HOUR
            morning = engine.tick(now)
            assert (morning.expression.emotion, morning.mood.valence, morning.pulse.heartbeat_bpm) == ("sleepy", 0, 64)
        frame = await live(engine, [(Kind.TOOL_FAILURE, failing("test_rounding"))])
        return frame, {layer: len(await memory.use(lambda it, layer=layer: it.records(layer))) for layer in LIMITS}

    frame, sizes = asyncio.run(week())
    (recalled,) = [fact.values for fact in frame.facts if fact.kind == "seenBefore"]
    assert (recalled["changed"], recalled["secondsAgo"] > 7 * 24 * HOUR) == ("test_rounding.py", True)
    assert all(sizes[layer] <= most for layer, most in LIMITS.items())
