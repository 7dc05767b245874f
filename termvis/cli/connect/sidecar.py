import click


@click.command("sidecar")
@click.option("--socket", "path", type=click.Path(readable=False), help="Where to listen.")
def command(path: str | None) -> None:
    """Serve JSON-RPC 2.0 on a socket, one message a line, until interrupted. It prints the socket's path.

    Inside tmux, that leads to the server's one sidecar, and a pane's id is its soul's session id.
    """
    from termvis.sidecar.standalone import serve

    serve(path)
