"""The operations that draw."""

import asyncio
import json
import os
from dataclasses import replace

from termvis.config.check import check_flags, check_text
from termvis.config.settings import from_json
from termvis.config.values import merge, nested
from termvis.data import wire
from termvis.data.text import excerpt, printable
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.render.pictures.capabilities import Capabilities, Output, probe
from termvis.render.rail.look import for_output
from termvis.render.rail.rail import Rail
from termvis.render.rail.still import state_named, still_view
from termvis.render.reader import Reader
from termvis.render.terminal.cells import cells, fit, wrap
from termvis.render.terminal.screen import printed
from termvis.render.view import View
from termvis.sidecar.api.operations import guards
from termvis.sidecar.api.operations import parameters as asks
from termvis.sidecar.api.operations.sessions import Sessions
from termvis.sidecar.api.rpc import Peer
from termvis.system import children

_PLAIN = for_output({"LANG": "C.UTF-8"}, is_terminal=False)


class PictureOperations:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions, self._souls = sessions, sessions.souls
        self._few_at_once = asyncio.Semaphore(2)

    async def probe(self, _: Peer, asked: asks.Probe) -> Json:
        cols, rows = (asked.stdout.get(key) for key in ("columns", "rows"))
        size = [value if isinstance(value, int) and 0 < value < 10_000 else 0 for value in (cols, rows)]
        output = Output(bool(asked.stdout.get("isTTY")), *size)
        return wire.encode(
            probe(os.environ if asked.env is None else asked.env, output, bool(asked.stdin.get("isTTY")))
        )

    async def card(self, _: Peer, asked: asks.Card) -> Json:
        inner = asked.width - 4
        paragraphs = (wrap(cells(printable(line)), inner, 10_000) or [()] for line in asked.body.splitlines()[:1000])
        body = [cells("│ ") + fit(line, inner) + cells(" │") for lines in paragraphs for line in lines]
        top = cells("╭─") + fit(cells(f" {printable(asked.title)} "), inner, fill=cells("─")[0]) + cells("─╮")
        return {"lines": [*map(printed, [top, *body]), f"╰{'─' * (asked.width - 2)}╯"]}

    async def block(self, _: Peer, asked: asks.Block) -> Json:
        settings = self._souls.user_settings
        path = guards.readable(asked.source.path, self._sessions.projects(), settings)
        caps = (
            wire.validate(Capabilities, asked.caps, "caps") if asked.caps else probe(asked.env or {}, Output(), False)
        )
        looks = check_text(json.dumps(asked.config), "config", trusted=False).values
        image = check_flags({f"life.avatar{key.title()}": value for key, value in asked.image.items()})
        life, values = from_json(nested(image)).life, merge(self._souls.user_values, looks)
        framing = [life.avatar_fit, life.avatar_align, life.avatar_scale] if image else None
        job = {"path": path, "alt": asked.alt, "caps": wire.encode(caps), "framing": framing}
        async with self._few_at_once:
            picture: Json = await children.ask("termvis.render.pictures.hooked", job | {"settings": _confined(values)})
        if "error" in picture or (asked.strict and picture["mode"] == "plain"):
            raise TermvisError(picture.get("error") or picture["payload"])
        return picture

    async def panel(self, peer: Peer, asked: asks.Panel) -> Json:
        soul, now = self._sessions.of(peer, asked), self._souls.clock()
        avatar = asked.avatar and guards.readable(asked.avatar, self._sessions.projects(soul), soul.settings)
        given = {"title": asked.title, "message": asked.message, "avatar": avatar}
        sizes = {"avatarWidth": asked.avatar_width, "avatarHeight": asked.avatar_height}
        flags = check_flags({f"life.{key}": value for key, value in {**given, **sizes}.items()})
        settings, frame = from_json(_confined(merge(soul.values, nested(flags)))), soul.engine.tick(now)
        if asked.state and not soul.pane:
            state = state_named(asked.state)
            frame = frame if frame.signals else replace(still_view(settings, state, now).frame, says=frame.says)
            frame = replace(frame, host=replace(frame.host, state=state))
        view = View(replace(frame, host=replace(frame.host, name=excerpt(asked.host or frame.host.name))))
        drawn = await asyncio.to_thread(Rail(_PLAIN, settings).still, view, now, asked.width, asked.height)
        return {"diff": drawn, "altText": " ".join(Reader(settings).lines(view))}


def _confined(values: Json) -> Json:
    """Where the chafa program is not allowed, only chafa.py draws."""
    settings = from_json(values)
    is_allowed = any(guards.may_run(name, settings) for name in ("chafa", settings.render.chafa_path or "chafa"))
    is_allowed |= settings.render.backend == "disabled"
    return values if is_allowed else merge(values, {"render": {"backend": "bundled"}})
