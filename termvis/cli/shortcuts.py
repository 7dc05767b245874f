"""The plain forms of the commands that a user waits for. They go round click, which takes longer to import than
they take to run. Any other form, and every mistake, is left to click."""


def run(arguments: list[str]) -> bool:
    """Whether the arguments were one of these forms."""
    match arguments:
        case ["tmux" | "run" as command, "--", program, *rest]:
            _launch(command, [program, *rest], "")
        case ["tmux" | "run" as command, "--host", host, "--", program, *rest]:
            _launch(command, [program, *rest], host)
        case ["hook", *rest] if rest not in (["--help"], ["-h"]):
            from termvis.sidecar.api.hook_sender import forward_hook

            forward_hook(rest[0] if rest else "unnamed")
        case ["mcp"]:
            from termvis.mcp import front

            front.run()
        case ["toggle"] | ["toggle", "-t", _]:
            from termvis.cli.follow.actions import toggle

            toggle(arguments[2] if arguments[1:] else None)
        case ["status"] | ["status", "--json" | "--all"] | ["status", "--all", "--json"]:
            from termvis.cli.follow.overview import status

            status(as_json="--json" in arguments, everywhere="--all" in arguments)
        case ["board"]:
            from termvis.cli.follow.all_hosts import start_hub_if_needed
            from termvis.panes.tmux import Tmux

            start_hub_if_needed(Tmux.current())
            from termvis.cli.follow.live_board import show

            show()
        case ["jump"]:
            from termvis.cli.follow.overview import jump

            jump()
        case _:
            return False
    return True


def _launch(command: str, argv: list[str], host: str) -> None:
    from termvis.launcher.launch import launch
    from termvis.launcher.wishes import Wishes

    launch(argv, Wishes(rail=command == "tmux", profile=host))
