"""Programs that stand between a pane and a host, known by their arguments.

A wrapper runs the host on this machine, as its descendant. A relay shows the terminal of a host that runs elsewhere.
"""

import os
from typing import NamedTuple

from termvis.data.text import excerpt
from termvis.hosts.recognise import SHELLS, program

_WRAPPERS = {
    *("script", "asciinema", "expect", "unbuffer", "faketty", "rlwrap"),
    *("sudo", "doas", "su", "runuser"),
    *("bwrap", "firejail", "unshare", "nsenter", "proot", "srt"),
}
#: They start a relay as their child, and leave the terminal to it.
_STARTERS = {"sshpass", "autossh", "gcloud", "vagrant", "aws", "kitten", "minikube", "timeout", "time", "caffeinate"}
_LOGINS = {"ssh", "mosh", "mosh-client", "et", "telnet", "session-manager-plugin"}
_MULTIPLEXERS = {"tmux", "screen"}
#: These give a program a terminal only with `-t`.
_CONTAINERS = {"docker", "podman", "podman-remote", "nerdctl", "finch", "container", "kubectl", "oc"}
#: Relays when one of these words is among their arguments.
_BY_VERB = {
    **dict.fromkeys(("docker-compose", "podman-compose"), ("exec", "run")),
    **dict.fromkeys(("lxc", "incus", "multipass", "machinectl", "adb"), ("exec", "shell")),
    **dict.fromkeys(("distrobox", "toolbox"), ("enter", "run")),
    **dict.fromkeys(("tsh", "devpod", "coder", "gh", "fly"), ("ssh",)),
    "devcontainer": ("exec",),
    "sbx": ("run", "exec"),
}
_TMUX_ATTACHES = {"a", "at", "att", "attach", "attach-session", "new", "new-session"}
#: The letters of the options that take a value.
_SSH_VALUES, _TMUX_VALUES = "BbcDEeFIiJLlmOoPpQRSWw", "cfLST"
#: With one of these, ssh opens a tunnel or answers a query.
_SSH_NO_LOGIN = "fGNOQTW"


class Relay(NamedTuple):
    name: str  # of the program
    place: str  # shown in place of a project's name, such as `ssh:box`

    @property
    def is_multiplexer(self) -> bool:
        return self.name in _MULTIPLEXERS


def wrapper_name(arguments: list[str]) -> str:
    """Empty for any other program."""
    return name if (name := _name(arguments)) in _WRAPPERS else ""


def passes_terminal_on(arguments: list[str]) -> bool:
    """A relay that it starts is the pane's program. The ssh that `git push` starts is not."""
    names = {_name(arguments), os.path.basename(arguments[0]).lstrip("-")}
    return not (names.isdisjoint(_WRAPPERS) and names.isdisjoint(_STARTERS) and names.isdisjoint(SHELLS))


def is_bare_shell(arguments: list[str]) -> bool:
    """One that has no script to run."""
    return _name(arguments) in SHELLS and all(argument.startswith("-") for argument in arguments[1:])


def relay_of(arguments: list[str]) -> Relay | None:
    name, rest = _name(arguments), arguments[1:]
    if name == "ssh":
        destination = [*_parse(rest, _SSH_VALUES)[1], ""][0].rpartition("@")[2].removeprefix("ssh://")
        return Relay(name, excerpt(f"ssh:{destination}", 60) if destination else name)
    if name == "tmux":
        is_relay = [*_parse(rest, _TMUX_VALUES)[1], "new"][0] in _TMUX_ATTACHES
    elif name in _CONTAINERS:
        is_relay = _gives_a_terminal(rest)
    else:
        is_relay = name in _LOGINS or name in _MULTIPLEXERS or any(verb in rest for verb in _BY_VERB.get(name, ()))
    return Relay(name, name.removesuffix("-client")) if is_relay else None


def is_interactive(arguments: list[str]) -> bool:
    """Of a relay: it takes the terminal, whatever has started it, as in `make shell` or `limactl shell`."""
    name, rest = _name(arguments), arguments[1:]
    if name != "ssh":
        return name in _CONTAINERS and _asks_for_a_tty(rest)
    flags, operands = _parse(rest, _SSH_VALUES)
    return "t" in flags or (len(operands) == 1 and flags.isdisjoint(_SSH_NO_LOGIN))


def _name(arguments: list[str]) -> str:
    return os.path.basename(program(arguments)).lstrip("-").removesuffix(".js").removesuffix(".py")


def _parse(arguments: list[str], take_values: str) -> tuple[set[str], list[str]]:
    """The letters of the options, and the operands. From the second operand on, all is a command to run."""
    flags, operands, words = set[str](), list[str](), iter(arguments)
    for word in words:
        if not word.startswith("-") or len(operands) > 1:
            operands.append(word)
            continue
        value_at = next((at for at, letter in enumerate(word) if letter in take_values), len(word))
        flags.update(word[1 : value_at + 1])
        if value_at == len(word) - 1:
            next(words, None)
    return flags, operands


def _letters(arguments: list[str]) -> set[str]:
    return {letter for word in arguments if word[:1] == "-" and word[1:].isalpha() for letter in word}


def _asks_for_a_tty(arguments: list[str]) -> bool:
    return "t" in _letters(arguments) or "--tty" in arguments or "--tty=true" in arguments


def _gives_a_terminal(arguments: list[str]) -> bool:
    words = {word.removesuffix("=true") for word in arguments}
    if words & {"exec", "run", "debug"}:
        return _asks_for_a_tty(arguments) or bool(words & {"compose", "sandbox"})
    has_input = "i" in _letters(arguments) or "--interactive" in words
    return bool(words & {"attach", "rsh"}) or ("start" in words and has_input)
