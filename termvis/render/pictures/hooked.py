"""A picture, with the plugins' hooks round it. `python -m` does one from stdin to stdout, since chafa.py leaks."""

import json
import re
import sys
from dataclasses import replace

from termvis.config.settings import Settings, from_json
from termvis.data import wire
from termvis.errors import TermvisError
from termvis.render.pictures.capabilities import Capabilities
from termvis.render.pictures.chain import Picture, render_image
from termvis.render.pictures.sources import Framing
from termvis.system.plugins import Plugins

_OSC = r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?"


def render_with_plugins(
    path: str,
    caps: Capabilities,
    settings: Settings,
    alt: str = "",
    width: int | None = None,
    height: int | None = None,
    framing: Framing | None = None,
) -> Picture:
    plugins = Plugins(settings.security.trusted_plugins)
    asked = plugins.transform("before_render", {"path": path, "alt": alt})
    picture = render_image(asked["path"], caps, settings, asked["alt"], width, height, framing)
    drawn = {"path": asked["path"], "alt": picture.alt_text, "mode": picture.mode, "payload": picture.payload}
    payload = plugins.transform("after_render", drawn)["payload"]
    plugins.trust(())
    # A plugin's own OSC could set the title or the clipboard.
    return picture if payload == picture.payload else replace(picture, payload=re.sub(_OSC, "", payload))


def _answer(job: wire.Json) -> wire.Json:
    caps, framing = wire.decode(Capabilities, job["caps"]), job["framing"] and Framing(*job["framing"])
    try:
        picture = render_with_plugins(job["path"], caps, from_json(job["settings"]), job["alt"], framing=framing)
    except TermvisError as error:
        return {"error": str(error)}
    return picture.as_json()


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr  # a plugin may print
    json.dump(_answer(json.load(sys.stdin)), answers)
