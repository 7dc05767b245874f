import sys

import click

from termvis.launcher.launch import launch_anywhere
from termvis.launcher.wishes import Wishes


@click.command("demo")
def command() -> None:
    """Watch a stand-in host play a short turn: an approval, a failure and a fix.

    It needs no AI tool, key or configuration. The host is scripted; the watching is real, and nothing of it is kept.
    """
    flags = {"memory": {"scope": "session"}}  # its failure is made up, and no part of this project's history
    launch_anywhere([sys.executable, "-P", "-m", "termvis.cli.start.stand_in"], Wishes(True, "generic", "demo", flags))
