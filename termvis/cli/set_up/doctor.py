import json

import click

from termvis.cli import parameters
from termvis.cli.set_up.checkups import checkups
from termvis.data.text import printable


@click.command("doctor")
@parameters.as_json
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
def command(as_json: bool, strict: bool) -> None:
    """Check tmux, colour, locale, chafa, the configuration, hosts, hooks, the provider and the sidecar.

    Each problem comes with its fix. Nothing is started, and nothing is sent.
    """
    findings = list(checkups())
    failed = any(finding.status == "fail" or (strict and finding.status == "warn") for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not failed, "checks": [finding._asdict() for finding in findings]}, indent=2))
    for finding in () if as_json else findings:
        click.echo(f"{finding.status:5} {finding.name:9} {printable(finding.detail)}")
        if finding.fix:
            click.echo(f"{'':15} -> {finding.fix}")
    if failed:
        raise SystemExit(1)
