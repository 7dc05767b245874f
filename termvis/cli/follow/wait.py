import json
import time
from collections.abc import Collection, Mapping
from math import isnan

import click

from termvis.cli import parameters
from termvis.cli.follow.all_hosts import AllHosts, is_elsewhere, own_or_none
from termvis.cli.target import choose_host
from termvis.data.wire import Json
from termvis.errors import TermvisError
from termvis.panes.tmux import Tmux
from termvis.sidecar.client import Client
from termvis.soul_bios.context import State, Verdict

TIMED_OUT = 124
#: A server's id, which is empty for our own, and a pane's.
_Key = tuple[str, str]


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
@click.option("--here", "only_here", is_flag=True, help="Only the hosts of this tmux server.")
@parameters.as_json
def command(
    target: str | None,
    states: tuple[str, ...],
    timeout: float | None,
    expected: tuple[str, ...],
    only_here: bool,
    as_json: bool,
) -> None:
    """Block until a host needs you or has ended its turn: any host, unless -t names one.

    It prints that host's pane and state, or with --json its row of `status`.
    A host of another tmux server, or of a remote, is called SERVER:PANE, such as box:%3.
    If the host of -t exits first, the status is 1.
    """
    if timeout is not None and isnan(timeout):
        raise click.BadParameter("give a number of seconds.", param_hint="--timeout")
    began, patience = time.monotonic(), 0.0 if timeout is not None else None
    feed, wanted = _follow(target, only_here)
    before, unreachable = dict[_Key, Json](), list[str]()
    try:
        while True:
            for rows in feed.wait(patience):
                hosts = {_key(row): row for row in rows if wanted is None or _key(wanted) == _key(row)}
                known = ({_key(wanted): wanted} if wanted else {}) | before
                for key, row in (hosts | _gone(known, hosts, rows)).items():
                    if _is_awaited(row, before.get(key), states) and _still_holds(row):
                        return _report(row, states, expected, as_json)
                    if wanted and row["state"] == State.EXITED and not row.get("isFinishing"):
                        raise TermvisError(f"the host in {_name(row)} has exited")
                before = {key: before.get(key, row) if row.get("isOld") else row for key, row in hosts.items()}
                unreachable = sorted({row["server"] for row in (hosts.values() or rows) if row.get("isOld")})
            if timeout is not None and (patience := began + timeout - time.monotonic()) <= 0:
                why = f"; there is no word from {', '.join(unreachable)}" if unreachable else ""
                raise TermvisError(f"gave up after {timeout:g} s{why}", TIMED_OUT)
    except EOFError:
        raise TermvisError("the tmux server has gone") from None


def _follow(target: str | None, only_here: bool) -> tuple[AllHosts, Json | None]:
    """With the host that `target` names."""
    if target and is_elsewhere(target):
        from termvis.cli.follow import hub_client

        tmux, row = own_or_none(), hub_client.locate(target)
        if row["serverId"] != hub_client.Here(tmux).id:
            return AllHosts(tmux, known=hub_client.listing()), row | {"target": target}
        target = row["pane"]
    if not target:
        return AllHosts(Tmux.current() if only_here else own_or_none(), only_here), None
    pane = choose_host(tmux := Tmux.current(), target, watch=False)
    with Client.of(tmux) as client:
        if all(row["pane"] != pane for row in client.call("host.list")):
            choose_host(tmux, pane)  # only now, since asking for a watch takes the pane's pipe
        return AllHosts(tmux, only_here=True), {"pane": pane}


def _key(row: Json) -> _Key:
    return "" if row.get("isHere") else row.get("serverId", ""), row["pane"]


def _name(row: Json) -> str:
    return str(row.get("target") or row["pane"])


def _gone(known: Mapping[_Key, Json], hosts: Collection[_Key], rows: list[Json]) -> dict[_Key, Json]:
    """A host has not gone while its server is out of reach."""
    old = {row["remote"] or row["serverId"] for row in rows if row.get("isOld")}
    return {
        key: {name: row[name] for name in ("pane", "server", "target") if name in row} | {"state": State.EXITED.value}
        for key, row in known.items()
        if key not in hosts and row["pane"] and (row.get("remote") or key[0]) not in old
    }


def _still_holds(row: Json) -> bool:
    """A link may have dropped unnoticed, so another server is asked once more before its good news is passed on."""
    if not _key(row)[0] or row.get("verdict") not in (Verdict.PASSED, Verdict.ANSWERED):
        return True
    from termvis.cli.follow import hub_client

    fresh = hub_client.listing(fresh=True, serverId=row["serverId"]).hosts
    return any(_key(one) == _key(row) and one["verdict"] == row["verdict"] for one in fresh)


def _is_awaited(row: Json, was: Json | None, states: Collection[str]) -> bool:
    if row.get("isFinishing") or row.get("isOld"):  # its verdict is a moment away, or not to be had
        return False
    if states:
        return row["state"] in states
    has_left_result = row["state"] == State.EXITED and row.get("unseen")
    was_working = was and (was["state"] == State.WORKING or was["isFinishing"])
    has_ended_turn = row["state"] == State.IDLE and (row["unseen"] or was_working)
    return bool(State(row["state"]).needs_user or has_ended_turn or has_left_result)


def _report(row: Json, states: Collection[str], expected: Collection[str], as_json: bool) -> None:
    click.echo(json.dumps(row) if as_json else f"{_name(row)} {row['state']}")
    if (verdict := row.get("verdict")) == Verdict.CRASHED and not (expected or states):
        raise TermvisError(f"the host in {_name(row)} has exited in the middle of a turn")
    if expected and verdict not in expected:
        got = f"the verdict is {verdict}" if verdict else f"there is no verdict, and the state is {row['state']}"
        where = f" on {row['server']}" if _name(row) != row["pane"] else ""
        why = f"`termvis explain -t {row['pane']}`{where} says why"
        raise TermvisError(f"expected {' or '.join(expected)}, but {got}; {why}")
