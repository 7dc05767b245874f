"""Where a host's rail goes, by the settings, the plugin's options and the user's last drag."""

from typing import Any

from termvis.config.rail_size import Placement
from termvis.panes import options
from termvis.panes.survey import Pane


def configured(host: Pane, settings: dict[str, Any]) -> Placement:
    placement, width = Placement.of(settings), host.options[options.WIDTH]
    if (side := host.options[options.SIDE].lower()) in ("left", "right"):
        placement = placement._replace(side="left" if side == "left" else "right")
    return _fixed(placement, int(width)) if width.isdecimal() else placement


def placement(host: Pane, settings: dict[str, Any], remembered: dict[str, Any]) -> Placement:
    base, dragged = configured(host, settings), remembered.get("railWidth", {})
    # A drag counts until the user configures another width.
    return _fixed(base, dragged["width"]) if dragged.get("over") == _bounds(base) else base


def drag(host: Pane, settings: dict[str, Any], width: int) -> dict[str, Any]:
    """What to remember."""
    return {"railWidth": {"width": width, "over": _bounds(configured(host, settings))}}


def _bounds(placement: Placement) -> list[int]:
    return [placement.min_rail_width, placement.preferred_width or placement.max_rail_width]


def _fixed(placement: Placement, width: int) -> Placement:
    width = max(10, width)
    return placement._replace(preferred_width=width, min_rail_width=min(width, placement.min_rail_width))
