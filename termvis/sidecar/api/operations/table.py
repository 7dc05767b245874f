"""Every operation, by its method's name."""

from collections.abc import Awaitable, Callable
from typing import Any

from termvis.data import wire
from termvis.data.wire import Json
from termvis.sidecar.api.operations import parameters as asks
from termvis.sidecar.api.operations.pictures import PictureOperations
from termvis.sidecar.api.operations.sessions import Sessions
from termvis.sidecar.api.operations.soul import SoulOperations
from termvis.sidecar.api.rpc import Method, Peer


def methods(sessions: Sessions) -> dict[str, Method]:
    soul, pictures = SoulOperations(sessions), PictureOperations(sessions)

    async def cwd(peer: Peer, params: Json) -> Json:
        return {"cwd": sessions.folder}

    operations: dict[str, tuple[type, Callable[[Peer, Any], Awaitable[Json]]]] = {
        "probeCaps": (asks.Probe, pictures.probe),
        "layoutCard": (asks.Card, pictures.card),
        "renderBlock": (asks.Block, pictures.block),
        "soul.renderTick": (asks.Panel, pictures.panel),
        "soul.init": (asks.Init, soul.init),
        "soul.getState": (asks.Session, soul.state),
        "soul.setTheme": (asks.SetTheme, soul.set_theme),
        "soul.consent": (asks.Consent, soul.consent),
        "soul.configure": (asks.Configure, soul.configure),
        "soul.event": (asks.SoulEvent, soul.event),
        "soul.tick": (asks.Tick, soul.tick),
        "soul.subscribe": (asks.Session, soul.subscribe),
        "signal.ingest": (asks.Ingest, soul.ingest),
        "memory.snapshot.export": (asks.Snapshot, soul.snapshot),
        "memory.recall": (asks.Recall, soul.recall),
    }
    return {"cwd": cwd} | {name: _checking(*operation) for name, operation in operations.items()}


def _checking(parameters: type, operation: Callable[[Peer, Any], Awaitable[Json]]) -> Method:
    return lambda peer, params: operation(peer, wire.validate(parameters, params, ""))
