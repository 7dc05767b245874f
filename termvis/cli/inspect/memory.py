import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice

import click

from termvis.cli import parameters
from termvis.data.text import printable
from termvis.errors import TermvisError
from termvis.memory import Hit, Layer, Memory, Record, project_of
from termvis.memory.records import LIMITS, exported, has_faded

_layer = click.option("--layer", type=click.Choice(list(LIMITS), False), help="Only this layer.")


@click.group("memory", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Show, search or erase what termvis remembers of this project.

    The project is the git repository that you are in, with all its work trees, or else this folder.
    Each profile has a memory of its own. With no command, list.

    \b
    Layers:
      quarantine  what happened in the last ten minutes
      episodic    failures and their fixes, host errors, denials, risky commands
      semantic    what your model has concluded from those
      reflective  the soul's own sentences, if memory.reflective is on
    """
    if context.invoked_subcommand is None:
        context.invoke(list_)


@command.command("list")
@_layer
@parameters.as_json
def list_(layer: Layer | None, as_json: bool) -> None:
    """List what is remembered, with the latest last. What has faded shows only in `export`."""
    with _opened() as memory:
        records = [record for record in memory.records(layer) if not has_faded(record, time.time())]
    if as_json:
        click.echo(json.dumps([exported(record) for record in records], ensure_ascii=False))
    else:
        where = f"in the {layer} layer " if layer else ""
        _show(records, f"Nothing is remembered {where}of {printable(project_of(os.getcwd()))}.")


@command.command()
@click.argument("words", nargs=-1, required=True)
@_layer
@click.option("-n", "--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="At most so many.")
@parameters.as_json
def search(words: tuple[str, ...], layer: Layer | None, limit: int, as_json: bool) -> None:
    """Find memories by their words, with the best first. No model is asked."""
    with _opened() as memory:
        found = memory.search(" ".join(words), time.time(), sys.maxsize)
        hits = list(islice((hit for hit in found if layer in (None, hit.layer)), limit))
        records = {record.id: record for record in memory.records()}
    hits = [hit for hit in hits if hit.id in records]
    if as_json:
        click.echo(json.dumps([_scored(records[hit.id], hit) for hit in hits], ensure_ascii=False))
    else:
        _show([records[hit.id] for hit in hits], "Nothing matches.")


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Everything of this project, or of --layer.")
@_layer
@parameters.as_json
def forget(ids: tuple[str, ...], everything: bool, layer: Layer | None, as_json: bool) -> None:
    """Erase memories for good, also from a running sidecar. The start of an ID is enough."""
    if bool(ids) == everything:
        raise click.UsageError("Give either IDs or --all.")
    with _opened() as memory:
        count = memory.forget(*ids, everything=everything, layer=layer)
        if not memory.is_saving:
            raise TermvisError(f"could not forget, as {memory.problem}")
    click.echo(json.dumps({"forgotten": count}) if as_json else f"Forgot {count} memor{'y' if count == 1 else 'ies'}.")


@command.command()
@_layer
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON, as it always does.")
def export(layer: Layer | None) -> None:
    """Print every record in full, by layer, as JSON."""
    with _opened() as memory:
        click.echo(memory.snapshot(layer or "all")[0])


@contextmanager
def _opened() -> Iterator[Memory]:
    profile = parameters.configured().get("profile", "default")
    with closing(Memory.open(os.getcwd(), profile, reflective=True)) as memory:
        memory.reflect(time.time())
        yield memory
    if memory.problem:
        click.echo(f"termvis: {memory.problem}", err=True)


def _scored(record: Record, hit: Hit) -> dict[str, object]:
    return exported(record) | {"score": round(hit.score, 3)}


def _show(records: Sequence[Record], otherwise: str) -> None:
    for record in records:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.happened_at))
        times = f" ({record.failure.times} times)" if record.failure and record.failure.times > 1 else ""
        head = click.style(printable(record.id[:8]) + f"  {when}  {printable(record.layer):10}", dim=True)
        click.echo(f"{head}  {printable(record.text)}{times}")
    if not records:
        click.echo(otherwise)
