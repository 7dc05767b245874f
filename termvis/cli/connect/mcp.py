import click


@click.command("mcp")
def command() -> None:
    """Serve MCP on standard input and output. Hosts run this; `termvis adapter` sets them up to.

    Calls reach the soul of the pane that the host runs in, or the `sessionId` that they give.
    """
    from termvis.mcp.front import run

    run()
