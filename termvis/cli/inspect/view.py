import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import click

from termvis.cli.inspect.progress import Meter
from termvis.data.text import printable
from termvis.trace.viewer.page import write_viewer


@click.command("view")
@click.argument("trace", type=click.Path())
@click.option("--no-open", is_flag=True, help="Only write the page.")
def command(trace: str, no_open: bool) -> None:
    """Write viewer.html into a trace, or a bare folder of frames, and open it where there is a graphical browser."""
    for number in (signal.SIGTERM, signal.SIGHUP):  # as Ctrl-C does, they leave no half of a page behind
        signal.signal(number, signal.default_int_handler)
    notices: list[str] = []
    with Meter() as meter:
        page = write_viewer(trace, meter.stage("making the page"), notices.append)
    for notice in notices:
        click.echo(f"termvis: {printable(notice)}", err=True)
    click.echo(printable(click.format_filename(page)))
    if not no_open:
        _open(page)


def _open(page: Path) -> None:
    """`webbrowser` would fall back on a text browser, and wait for it."""
    if sys.platform == "darwin":
        opener, has_display = "open", "SSH_CONNECTION" not in os.environ
    else:
        opener, has_display = "xdg-open", bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    if has_display and shutil.which(opener):
        null = subprocess.DEVNULL
        subprocess.Popen([opener, page], stdin=null, stdout=null, stderr=null, start_new_session=True)
