"""Closing a rail's pane so that its room goes to its heir, whichever neighbour tmux would give it to."""

import re
from itertools import pairwise
from typing import Any

from termvis.panes.tmux import Command


def commands(layout: str, rail: str, heir: str, order: list[str]) -> list[Command]:
    """`layout` is the window's, and `order` its panes."""
    kill = ["kill-pane", "-t", rail]
    if layout.startswith("{"):  # from tmux 3.8, which prefers the pane after the closed one
        swapped = _with_rail_first(layout, rail, heir)
        return [["select-layout", "-t", heir, swapped], kill] if swapped else [kill]
    merged = _without_left_rail(layout, rail, heir, order)  # until then, it was the pane before
    return [kill, ["select-layout", "-t", heir, merged]] if merged else [kill]


def _with_rail_first(layout: str, rail: str, heir: str) -> str | None:
    import json

    window = json.loads(layout)
    cells: list[dict[str, Any]] = [window["L"]]
    for parent in cells:
        children = parent.get("c", [])
        cells += children
        tiled = [at for at, child in enumerate(children) if "z" not in child]  # the others float
        for at, next_at in pairwise(tiled[:-1]):  # the last one's room goes to the one before
            first, second = children[at], children[next_at]
            if (first.get("I"), second.get("I")) == (heir, rail):
                start, length = ("x", "w") if parent["t"] == "h" else ("y", "h")
                children[at] = second | {start: first[start]}
                children[next_at] = first | {start: first[start] + second[length] + 1}
                return json.dumps(window, separators=(",", ":"))
    return None


def _without_left_rail(layout: str, rail: str, heir: str, order: list[str]) -> str | None:
    cells = layout.partition(",")[2]
    pair = re.search(rf"(?<=,)(\d+)x(\d+),(\d+,\d+),{rail[1:]},(\d+)x\2,\d+,\d+,{heir[1:]}\b", cells)
    # select-layout fills the cells with the panes in their order, whatever ids the cells name.
    if not pair or [f"%{pane}" for pane in re.findall(r"x\d+,\d+,\d+,(\d+)", cells)] != order:
        return None
    merged = f"{int(pair[1]) + 1 + int(pair[4])}x{pair[2]},{pair[3]},{heir[1:]}"
    cells, checksum = cells[: pair.start()] + merged + cells[pair.end() :], 0
    for character in cells:
        checksum = ((checksum >> 1) + ((checksum & 1) << 15) + ord(character)) & 0xFFFF
    return f"{checksum:04x},{cells}"
