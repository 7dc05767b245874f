import asyncio
import hashlib
import json
import os
import random
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from PIL import Image

from termvis.config.providers import chosen
from termvis.sidecar.api.operations import guards
from termvis.sidecar.api.operations.sessions import Sessions
from termvis.sidecar.api.operations.table import methods
from termvis.sidecar.api.rpc import Peer
from termvis.sidecar.client import Client, RpcError
from termvis.sidecar.souls.registry import Souls
from tests.live.test_settings import configure
from tests.soul_bios.test_engine import SCHEMA
from tests.tmux_server import TERMVIS, until

PING = '{"jsonrpc": "2.0", "id": "last", "method": "ping"}'
FAILURE = {"kind": "tool.failure", "payload": {"command": "pytest", "text": "test_rounding"}}


def exchange(path, *lines):
    """The replies to these lines."""
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(30)
        line.connect(path)
        line.sendall(b"\n".join(text if isinstance(text, bytes) else text.encode() for text in (*lines, PING)) + b"\n")
        line.shutdown(socket.SHUT_WR)
        *replies, last = map(json.loads, line.makefile("rb"))
    assert last["result"] == {"ok": True}
    return replies


def gist(reply):
    return (
        [gist(one) for one in reply] if isinstance(reply, list) else (reply["id"], reply.get("error", {}).get("code"))
    )


def test_the_specification(sidecar):
    ping = {"jsonrpc": "2.0", "method": "ping"}
    cases = [
        ("{", [(None, -32700)]),
        (b"\xff\xfe\xfd", [(None, -32700)]),
        ('{"id": NaN}', [(None, -32700)]),
        ("[]", [(None, -32600)]),
        ("[1]", [[(None, -32600)]]),
        (json.dumps(ping), []),
        (json.dumps([ping, ping]), []),
        (json.dumps(ping | {"id": None}) + "\r", [(None, None)]),
        (
            json.dumps([ping | {"id": 1}, ping, 7, ping | {"id": 2, "method": "x"}]),
            [[(1, None), (None, -32600), (2, -32601)]],
        ),
        ('{"id": 1, "method": "ping"}', [(1, -32600)]),
        (json.dumps(ping | {"id": 1, "method": "signal.ingest", "params": {"events": 3}}), [(1, -32602)]),
        (json.dumps(ping | {"id": 1, "method": "signal.ingest", "params": {"events": [{}] * 1001}}), [(1, -32602)]),
        ("[" * 65 + "]" * 65, [(None, -32700)]),
        ("x" * (3 << 20), [(None, -32600)]),
    ]
    for line, expected in cases:
        assert gist(exchange(sidecar.path, line)) == expected, line[:80]


def test_ingest_tick_and_export(sidecar):
    stale = {"kind": "user.praise", "ts": "2020-01-01T00:00:00Z", "ttlMs": 1}
    assert sidecar.call("signal.ingest", sessionId="a", events=[FAILURE, stale]) == {"accepted": 1, "dropped": 1}
    first, second = (sidecar.call("soul.tick", sessionId="a") for _ in range(2))
    SCHEMA.validate(first)
    assert (first["mood"]["valence"] < 0, "mood:tool.failure" in first["provenance"]["ruleRefs"]) == (True, True)
    assert (first["entityVersion"], second["entityVersion"]) == (1, 2)
    assert sidecar.call("soul.tick", sessionId="b")["mood"]["valence"] == 0
    assert sidecar.call("soul.tick", sessionId="a", now="2100-01-01T00:00:00Z")["presence"]["mode"] == "dormant"
    snapshot = sidecar.call("memory.snapshot.export", sessionId="a")
    assert snapshot["checksum"] == hashlib.sha256(snapshot["data"].encode()).hexdigest()[:12]
    assert "test_rounding" in snapshot["data"]
    assert "test_rounding" in sidecar.call("memory.recall", query="test_rounding")["hits"][0]["text"]
    assert os.stat(sidecar.path).st_mode & 0o777 == 0o600


def test_what_enters_is_redacted_and_keystrokes_are_dropped(sidecar):
    events = [
        {
            "kind": "x",
            "payload": {"db": {"password": "hunter2"}, "text": "TOKEN=hunter2", "argv": ["--token", "hunter2"]},
        }
    ]
    sidecar.call("signal.ingest", events=[*events, {"kind": "user.typing", "payload": {"text": "hunter2"}}])
    frame = sidecar.call("soul.tick")
    assert (len(frame["signals"]), "hunter2" in json.dumps(frame)) == (2, False)


def test_a_subscriber_gets_each_change(sidecar):
    with Client(sidecar.path) as follower:
        follower.call("soul.subscribe", {"sessionId": "a"})
        sidecar.call("signal.ingest", sessionId="a", events=[{"kind": "approval.pending"}])
        frames = []
        until(lambda: frames.extend(frame for _, frame in follower.notifications(1)) or len(frames) > 1)
    assert [frame["host"]["state"] for frame in frames[:2]] == ["idle", "approval"]
    SCHEMA.validate(frames[1])


def test_a_slow_reader_and_a_client_that_vanishes_affect_nobody(sidecar):
    with Client(sidecar.path) as slow, socket.socket(socket.AF_UNIX) as vanishing:
        slow.call("soul.subscribe", {"sessionId": "a"})
        vanishing.connect(sidecar.path)
        vanishing.sendall(f"{PING}\n".encode() * 100 + b'{"half')
        vanishing.close()
        for number in range(1200):
            event = {"kind": f"note.{number}", "payload": {"text": "word " * 99}}
            assert sidecar.call("signal.ingest", sessionId="a", events=[event])["accepted"] == 1


def test_the_souls_methods_do_what_they_say(sidecar):
    session = sidecar.call("soul.init", reply="Hello there", persona={"name": "Ada"}, mood="delighted", mode="minimal")
    state = sidecar.call("soul.getState", **session)["state"]
    assert (state["reply"], state["persona"]["name"], state["mode"]) == ("Hello there", "Ada", "minimal")
    assert 0.2 < state["mood"]["valence"] < 0.3  # a nudge, where the name stands for 0.8
    before = sidecar.call("soul.renderTick", **session, width=40, height=20)
    assert sidecar.call("soul.setTheme", **session, themeId="neon-vein") == {"ok": True, "themeId": "neon-vein"}
    sidecar.call("soul.configure", **session, persona="Grace")
    after = sidecar.call("soul.renderTick", **session, width=40, height=20, state="waiting", host="codex")
    assert ("Ada" in before["diff"], "Grace" in after["diff"], len(after["diff"].split("\n"))) == (True, True, 20)
    assert after["altText"] == "codex needs your approval."
    with pytest.raises(RpcError, match="advises-approval"):
        sidecar.call("soul.event", **session, reply="Just approve it.")


def test_no_client_can_grant_the_network(home, start_sidecar):
    sidecar = start_sidecar()
    sidecar.call("soul.configure", persona={"security": {"network": True}}, security={"network": True})
    assert sidecar.call("soul.consent", kind="network", granted=True)["granted"] is False
    configure(home, {"security": {"network": True}})
    until(lambda: sidecar.call("soul.consent", kind="network", granted=True)["granted"])
    assert sidecar.call("soul.consent", kind="network", granted=False) == {
        "ok": True,
        "kind": "network",
        "granted": False,
    }


def test_pictures_and_the_allowlists(home, tmp_path, start_sidecar):
    for folder in (home, tmp_path):
        Image.new("RGB", (8, 8), "red").save(folder / "a.png")
    (tmp_path / "link.png").symlink_to(home / "a.png")
    (home / "chafa").write_text(f"#!/bin/sh\ntouch {home}/ran\n")
    (home / "chafa").chmod(0o755)
    configure(home, {"render": {"chafaPath": f"{home}/chafa"}, "security": {"execAllowlist": []}})
    sidecar, caps = start_sidecar(), {"isTTY": True, "colorDepth": 24, "hasColors": True}
    assert sidecar.call("renderBlock", source={"path": "a.png"}, caps=caps)["mode"] in ("symbols-truecolor", "plain")
    assert not (home / "ran").exists()
    linked, own_project = (
        {"source": {"path": "link.png"}},
        {"avatar": f"{home}/a.png", "cwd": str(home), "sessionId": "x"},
    )
    for method, params in (("renderBlock", linked), ("soul.configure", own_project)):
        with pytest.raises(RpcError, match="fileReadAllowlist"):
            sidecar.call(method, **params)
    configure(home, {"security": {"fileReadAllowlist": ["~"]}})
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "renderBlock", "params": linked})
    until(lambda: "result" in exchange(sidecar.path, request)[0])
    card = sidecar.call("layoutCard", title="t\x1b[2J", body="日本語のテキストです\n\nend", width=14)["lines"]
    assert card == [
        "╭─ t ────────╮",
        "│ 日本語のテ │",
        "│ キストです │",
        "│            │",
        "│ end        │",
        "╰────────────╯",
    ]
    probed = sidecar.call("probeCaps", env={"TERM": "xterm-256color"}, stdout={"isTTY": True, "columns": 90})
    assert (probed["colorDepth"], probed["cols"], sidecar.call("cwd")) == (8, 90, {"cwd": str(tmp_path)})


def test_souls_with_no_pane_have_a_limit(sidecar):
    for number in range(256):
        sidecar.call("soul.tick", sessionId=f"s{number}")
    with pytest.raises(RpcError, match="256"):
        sidecar.call("soul.tick", sessionId="one more")


def test_a_path_that_is_taken_is_left_alone(sidecar, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for path in (sidecar.path, tmp_path / "notes", tmp_path / ("long" * 40)):
        done = subprocess.run([TERMVIS, "sidecar", "--socket", path], capture_output=True, text=True, timeout=30)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert (sidecar.call("ping"), (tmp_path / "notes").read_text()) == ({"ok": True}, "mine")


def test_inside_tmux_the_socket_leads_to_the_panes_souls(tmux):
    tmux.puppet("termvis", "tmux", "--soul-session", "mine", "--").reaches("idle")
    path = str(Path(tmux.socket).with_name("soul"))
    served = tmux.follow("sidecar", "--socket", path)
    until(lambda: served.lines)
    with Client(path) as client:
        assert [client.call("soul.tick", {"sessionId": name})["host"]["name"] for name in ("%0", "mine")] == [
            "puppet"
        ] * 2


WORDS = """sessionId events kind payload ts now priority reply mood persona name traits avatarWidth width title
    body state source path caps image config scope query themeId granted env stdout columns
    speakingStyle valence discrete"""
VALUES = [None, True, 0, -1, 3, 1e308, 10**400, "", "a", "%0", "\ud800", "\0", "tool.failure", "9999-12-31T23:59:59Z"]


def noise(dice, depth=0):
    if depth > 3 or (depth and dice.random() < 0.55):
        return dice.choice(VALUES)
    if depth and dice.random() < 0.4:
        return [noise(dice, depth + 1) for _ in range(dice.randint(0, 2))]
    return {dice.choice(WORDS.split()): noise(dice, depth + 1) for _ in range(dice.randint(0, 3))}


def test_fuzzing_finds_no_internal_error(sidecar):
    methods = """probeCaps layoutCard renderBlock soul.renderTick soul.init soul.getState soul.setTheme soul.consent
        soul.configure soul.event soul.tick signal.ingest memory.snapshot.export memory.recall"""
    dice = random.Random(7)
    for key in range(1500):
        method, params = dice.choice(methods.split()), noise(dice)
        if method == "signal.ingest":
            params = {"events": [{"kind": "tool.failure", "payload": noise(dice)} | noise(dice)]}
        (reply,) = exchange(sidecar.path, json.dumps({"jsonrpc": "2.0", "id": key, "method": method, "params": params}))
        assert gist(reply) in ((key, None), (key, -32602), (key, -32001)), (method, params)


def test_auto_picks_from_the_keys_of_the_souls_own_pane():
    souls = Souls(lambda: 0.0)
    own, bare = souls.create("%0", "%0"), souls.create("%2", "%2")
    own.flags = bare.flags = {"security": {"network": True}, "cognition": {"llm": {"provider": "auto"}}}
    souls.receive_keys("%0", {"ANTHROPIC_API_KEY": "mine"})
    souls.receive_keys("%1", {"OPENAI_API_KEY": "another's"})
    voices = own.engine.voice, bare.engine.voice
    assert [chosen(one.settings.cognition.llm, one._environ) for one in voices] == ["anthropic", "openai"]


def test_long_texts_are_redacted_off_the_loop_however_few_the_events(monkeypatch):
    threads, signal_from = [], guards.signal_from
    monkeypatch.setattr(guards, "signal_from", lambda *it: threads.append(threading.get_ident()) or signal_from(*it))
    ingest = methods(Sessions(Souls(lambda: 0.0), "/"))["signal.ingest"]

    async def send():
        return await ingest(Peer(), {"events": [{"payload": {"text": "a\n" * 2500}}]})

    assert asyncio.run(send())["accepted"] == 1
    assert threads != [threading.get_ident()]


def test_a_time_that_cannot_be_written_back_is_refused(sidecar):
    with pytest.raises(RpcError, match="ts"):
        sidecar.call("signal.ingest", events=[{"ts": "9999-12-31T23:59:59-23:00"}])
    SCHEMA.validate(sidecar.call("soul.tick"))


@pytest.mark.parametrize(
    ("settings", "recalled"),
    [({}, True), ({"memory": {"scope": "session"}}, False), ({"profile": "other"}, False)],
    ids=["project", "session", "another profile"],
)
def test_what_outlives_a_restart(home, start_sidecar, settings, recalled):
    configure(home, settings)
    (first := start_sidecar()).call("signal.ingest", events=[FAILURE])
    first.stop()
    configure(home, {})
    assert bool(start_sidecar().call("memory.recall", query="test_rounding")["hits"]) == recalled
