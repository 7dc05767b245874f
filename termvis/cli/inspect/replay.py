import json

import click

from termvis.cli import parameters
from termvis.cli.inspect.explain import describe
from termvis.data import wire
from termvis.emulator.cast import read_cast
from termvis.errors import TermvisError
from termvis.hosts import catalog, profile
from termvis.replay.recording import open_stream, replay


@click.command("replay")
@click.argument("recording", metavar="FILE.cast", type=click.Path())
@parameters.host
@parameters.as_json
def command(recording: str, host: str, as_json: bool) -> None:
    """Read an asciicast recording as the sidecar would have, and print each change of state and each signal."""
    profiles, problems = profile.load_all()
    for problem in problems:
        click.echo(f"termvis: {problem}", err=True)
    if host and (host := catalog.known(host)) not in profiles:
        raise TermvisError(f"the profile of {host} cannot be used; correct it, or choose another host")
    cast, shown = read_cast(recording), None
    for change in replay(open_stream(cast, profiles, host), cast.events):
        state, emotion = change.frame.host.state, change.frame.expression.emotion
        if as_json:
            signals = [wire.encode(signal) for signal in change.signals]
            row = {"at": round(change.at, 3), "state": state, "rule": change.rule, "signals": signals}
            click.echo(json.dumps(row | {"mood": wire.encode(change.frame.mood), "emotion": emotion}))
            continue
        if state is not shown:
            click.echo(f"{change.at:8.2f}  {state:9} {change.frame.host.name}/{change.rule or 'unrecognised'}")
        for signal in change.signals:
            click.echo(f"{change.at:8.2f}    {describe(signal)}  [{emotion}]")
        shown = state
