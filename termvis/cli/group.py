"""The list of commands."""

from importlib import import_module

import click

from termvis import __version__

#: The summaries stand here so that `--help` imports no command.
SECTIONS = {
    "Start a host": {
        "tmux": "Run a host with its rail beside it.",
        "run": "Run a host, watched, with no rail.",
        "demo": "Watch three stand-in agents, one of which lies.",
    },
    "Keep up with your hosts": {
        "board": "Show every host on one live screen, and go to one.",
        "status": "List every host: what it does, and whether its work is good.",
        "jump": "Go to the host that needs you.",
        "wait": "Block until a host needs you.",
        "diff": "Show what a host's latest turn has changed.",
        "dismiss": "Drop a failure that you know of.",
        "mute": "Turn the notices off or on.",
        "toggle": "Open or close the rail beside a pane.",
        "life": "Show a host's rail, or its reader, in this pane.",
        "events": "Print signals as they happen, as JSON lines.",
    },
    "Look closer": {
        "explain": "Show why a host has its state, verdict and mood.",
        "replay": "Read a recording of a host, offline.",
        "record": "Record every frame of a program, a pane or a tape.",
        "view": "Open a trace in the browser, frame by frame.",
        "memory": "Show, search or erase what is remembered of this project.",
    },
    "Pictures": {
        "avatar": "Preview an image as the soul's avatar, and save the choice.",
        "persona": "Print the soul as one frame, then run a command.",
        "render": "Show an image in the terminal.",
        "layout-demo": "Show every layout, emotion and theme.",
    },
    "Connect": {
        "remote": "List the hosts of other machines here.",
        "adapter": "Print or install a host's hooks and MCP server.",
        "mcp": "Serve MCP, for a host.",
        "sidecar": "Serve JSON-RPC, for programs.",
        "hook": "Take one hook payload from a host.",
    },
    "Set up": {
        "setup": "Set up the tmux plugin, notices, the character and a model.",
        "settings": "Show or change the settings.",
        "doctor": "Check tmux, the terminal, the hosts and the sidecar.",
        "schema": "Print the JSON Schema of the configuration.",
        "plugin": "Load or unload the tmux plugin.",
    },
}
#: Each section is a folder, with a file for each command.
_FOLDERS = dict(zip(SECTIONS, ("start", "follow", "inspect", "pictures", "connect", "set_up"), strict=True))
_MODULES = {
    name: f"termvis.cli.{_FOLDERS[title]}.{name.replace('-', '_')}"
    for title, commands in SECTIONS.items()
    for name in commands
}
_NAMES = list(_MODULES)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        cmd_name = "settings" if cmd_name == "setting" else cmd_name
        if cmd_name not in _NAMES:
            return None
        command: click.Command = import_module(_MODULES[cmd_name]).command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not (ctx.resilient_parsing or args[0].startswith("-") or self.get_command(ctx, args[0])):
            raise click.UsageError(f"No such command {args[0]!r}.{_suggestion(args[0])}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:12}", summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            path = (error.ctx or ctx).command_path
            message = " ".join(error.format_message().split())
            click.echo(f"termvis: {message}{'' if message[-1] in '.?)' else '.'} See `{path} --help`.", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)


def _suggestion(typed: str) -> str:
    from difflib import get_close_matches

    from termvis.hosts import catalog

    meant = [f"tmux -- {typed}"] if typed in catalog.names() else get_close_matches(typed.lower(), _NAMES, 1)
    return f" Did you mean `termvis {meant[0]}`?" if meant else ""


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="termvis %(version)s")
def termvis() -> None:
    """A living companion for AI command-line tools, in the tmux pane beside them.

    It tells you whether an agent's work is good. Each agent is a host, and the pane beside it is its rail.

    Try `termvis demo`, then `termvis setup` or `termvis tmux -- gemini`.
    """
