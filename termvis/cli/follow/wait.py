import json
import time
from collections.abc import Collection
from math import isnan

import click

from termvis.cli import parameters
from termvis.cli.target import choose_host
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client
from termvis.sidecar.subscription import Subscription
from termvis.soul_bios.context import State, Verdict

TIMED_OUT = 124


@click.command("wait")
@parameters.target
@click.option(
    "--for",
    "states",
    multiple=True,
    type=click.Choice([state.value for state in State], False),
    help="Until a host is in this state; may be repeated.",
)
@click.option("--timeout", metavar="SECONDS", type=click.FloatRange(0, 1e7), help="Give up then, with status 124.")
@click.option(
    "--expect",
    "expected",
    multiple=True,
    type=click.Choice([verdict.value for verdict in Verdict], False),
    help="Exit with status 1 on any other verdict, or on none; may be repeated.",
)
@parameters.as_json
def command(
    target: str | None, states: tuple[str, ...], timeout: float | None, expected: tuple[str, ...], as_json: bool
) -> None:
    """Block until a host needs you or has ended its turn: any host, unless -t names one.

    It prints that host's pane and state, or with --json its row of `status`.
    If the host of -t exits first, the status is 1.
    """
    if timeout is not None and isnan(timeout):
        raise click.BadParameter("give a number of seconds.", param_hint="--timeout")
    tmux, began = Tmux.current(), time.monotonic()
    pane, client = choose_host(tmux, target, watch=False) if target else None, Client.of(tmux)
    if pane and all(row["pane"] != pane for row in client.call("host.list")):
        choose_host(tmux, pane)  # only now, since asking for a watch takes the pane's pipe
    feed, before, patience = Subscription(tmux, "host.subscribe", {}, client), dict[str, str](), None
    try:
        while True:
            for _, news in feed.wait(patience):
                hosts = {row["pane"]: row for row in news["hosts"] if pane in (None, row["pane"])}
                gone = {
                    key: {"pane": key, "state": "exited"}
                    for key in [*before, *filter(None, [pane])]
                    if key not in hosts
                }
                for key, row in (hosts | gone).items():
                    if _is_awaited(row, before.get(key), states):
                        return _report(row, states, expected, as_json)
                    if pane and row["state"] == State.EXITED and not row.get("isFinishing"):
                        raise TermvisError(f"the host in {pane} has exited")
                before = {key: State.WORKING if row["isFinishing"] else row["state"] for key, row in hosts.items()}
            if timeout is not None and (patience := began + timeout - time.monotonic()) <= 0:
                raise TermvisError(f"gave up after {timeout:g} s", TIMED_OUT)
    except EOFError:
        raise TermvisError("the tmux server has gone") from None


def _is_awaited(row: Json, was: str | None, states: Collection[str]) -> bool:
    if row.get("isFinishing"):  # its verdict is a moment away
        return False
    if states:
        return row["state"] in states
    has_left_result = row["state"] == State.EXITED and row.get("unseen")
    has_ended_turn = row["state"] == State.IDLE and (row["unseen"] or was == State.WORKING)
    return bool(State(row["state"]).needs_user or has_ended_turn or has_left_result)


def _report(row: Json, states: Collection[str], expected: Collection[str], as_json: bool) -> None:
    click.echo(json.dumps(row) if as_json else f"{row['pane']} {row['state']}")
    if (verdict := row.get("verdict")) == Verdict.CRASHED and not (expected or states):
        raise TermvisError(f"the host in {row['pane']} has exited in the middle of a turn")
    if expected and verdict not in expected:
        got = f"the verdict is {verdict}" if verdict else f"there is no verdict, and the state is {row['state']}"
        raise TermvisError(f"expected {' or '.join(expected)}, but {got}; `termvis explain -t {row['pane']}` says why")
