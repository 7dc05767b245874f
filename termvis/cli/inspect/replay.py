import json

import click

from termvis.cli import parameters
from termvis.cli.inspect.explain import describe
from termvis.data import wire
from termvis.emulator.cast import read_cast
from termvis.errors import TermvisError
from termvis.hosts import catalog, profile
from termvis.render.words import verdicts, words
from termvis.render.words.phrases import Phrases
from termvis.replay.recording import open_stream, replay


@click.command("replay")
@click.argument("recording", metavar="FILE.cast", type=click.Path())
@parameters.host
@parameters.as_json
def command(recording: str, host: str, as_json: bool) -> None:
    """Read an asciicast recording as the sidecar would have, and print each state, signal and verdict."""
    profiles, problems = profile.load_all()
    for problem in problems:
        click.echo(f"termvis: {problem}", err=True)
    if host and (host := catalog.known(host)) not in profiles:
        raise TermvisError(f"the profile of {host} cannot be used; correct it, or choose another host")
    cast, shown, last_judged = read_cast(recording), None, None
    for change in replay(open_stream(cast, profiles, host), cast.events):
        state, emotion = change.frame.host.state, change.frame.expression.emotion
        judged = {"verdict": change.frame.host.verdict, "flags": change.frame.host.flags}
        if as_json:
            signals = [wire.encode(signal) for signal in change.signals]
            row = {"at": round(change.at, 3), "state": state, "rule": change.rule, "signals": signals}
            click.echo(json.dumps(row | {"mood": wire.encode(change.frame.mood), "emotion": emotion} | judged))
            continue
        if state is not shown:
            click.echo(f"{change.at:8.2f}  {state:9} {change.frame.host.name}/{change.rule or 'unrecognised'}")
        for signal in change.signals:
            click.echo(f"{change.at:8.2f}    {describe(signal)}  [{emotion}]")
        if judged["verdict"] and judged != last_judged:
            click.echo(f"{change.at:8.2f}    verdict: {verdicts.summary(Phrases(words('en')), change.frame.host)}")
        shown, last_judged = state, judged
