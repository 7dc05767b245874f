"""swap-pane and rotate-window count a rail as a pane like any other, and so put the user's panes in its narrow cell.

This works out what they would have done with no rails there. A window is a list of panes, one for each cell.
"""

from collections.abc import Mapping

from termvis.panes.tmux import Command


def intended(before: list[str], now: list[str], hosts: Mapping[str, str]) -> list[str]:
    """Each rail is back in its cell, and the user's panes share the others. `hosts` has each rail's host."""
    theirs = [pane for pane in before if pane not in hosts]
    moved = [pane for pane, other in zip(before, now, strict=True) if pane != other]
    turns = before.index(now[0])
    if now == before[turns:] + before[:turns]:
        turns = min(turns, turns - len(before), key=abs) % len(theirs)
        theirs = theirs[turns:] + theirs[:turns]
    elif len(moved) == 2 and set(pair := [hosts.get(pane, pane) for pane in moved]) <= set(theirs):
        # A swap with a rail stands for one with its host, or no pane could ever get past them.
        theirs = [pair[pane == pair[0]] if pane in pair else pane for pane in theirs]
    else:
        theirs = [pane for pane in now if pane not in hosts]
    in_turn = iter(theirs)
    return [pane if pane in hosts else next(in_turn) for pane in before]


def commands(now: list[str], wanted: list[str], focus: str) -> list[Command]:
    now, swaps = list(now), list[Command]()
    for cell, pane in enumerate(wanted):
        if now[cell] != pane:
            swaps.append(["swap-pane", "-d", "-s", pane, "-t", now[cell]])
            now[now.index(pane)], now[cell] = now[cell], pane
    return [*swaps, ["select-pane", "-t", focus]]
