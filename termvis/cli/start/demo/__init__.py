"""`termvis demo`: stand-in agents at work in a tmux server of their own, and a tour of what termvis makes of them."""

import click


@click.command("demo")
def command() -> None:
    """Watch three stand-in agents for a minute. One of them falsely says that all tests pass.

    It needs no AI tool or key. The agents are scripted; their edits, their tests and the watching are real. It all
    happens in a temporary folder and a tmux server of its own, and nothing is kept.
    """
    from termvis.cli.start.demo.tour import give_tour

    give_tour()
