"""Where a rail goes. Apart from the other settings, since the launcher cannot afford to import those."""

from typing import Any, Literal, NamedTuple

Side = Literal["left", "right"]
#: A rail draws no more columns than these, however wide its pane.
WIDEST_RAIL = 60


class Placement(NamedTuple):
    side: Side = "right"
    min_host_cols: int = 60
    min_rail_width: int = 30
    max_rail_width: int = 44
    reader: bool = False  # always under the host, since a screen reader reads across panes that are side by side
    preferred_width: int | None = None  # in place of a quarter of the pane

    @classmethod
    def of(cls, settings: dict[str, Any]) -> "Placement":
        given = settings.get("life", {}).get("layout", {})
        keys = ("side", "minHostCols", "minRailWidth", "maxRailWidth")
        side, host_cols, least, most = (given.get(key, default) for key, default in zip(keys, cls(), strict=False))
        return cls(side, host_cols, least, most, settings.get("accessibility", {}).get("screenReaderMode", False))
