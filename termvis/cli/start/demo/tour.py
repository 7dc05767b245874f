"""The demo's tour. It plays the user: it types the prompts, presses the keys, and waits for what termvis finds."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from termvis.cli.set_up.setup_words import LANGUAGES
from termvis.cli.start.demo.captions import CAPTIONS
from termvis.cli.start.demo.sandbox import Sandbox, sandbox
from termvis.cli.start.demo.story import AGENTS, HONEST, LATECOMER, LIAR, Agent
from termvis.config.load import load
from termvis.config.settings import Settings, from_json
from termvis.config.values import Values, merge
from termvis.data import wire
from termvis.launcher.outside import ERASE_TMUX_FAREWELL
from termvis.panes import options
from termvis.panes.plugin import keys
from termvis.panes.tmux import Command, TmuxError, literal, script
from termvis.render.reader import Reader
from termvis.render.view import View
from termvis.sidecar.client import Client

#: How long a caption stays, and how long the demo waits at its end for the user to take over.
READING_S, LINGER_S = 6.0, 8.0
#: Of the user's settings. No model, notice or plugin of theirs takes part.
_LOOKS = ("ui", "theme", "accessibility", "mood")
_SETTINGS = {
    "life": {"autoRail": "each", "layout": {"minHostCols": 40, "minRailWidth": 36}},
    "notify": {"message": False},
}
_SKIP = "@demo-skip"


def give_tour() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that the folder is removed
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    values = merge(_looks(load("/").values), _SETTINGS)
    settings = from_json(values)

    def say(key: str) -> str:
        return CAPTIONS[key][LANGUAGES.index(settings.ui.language)]

    is_shown = os.isatty(0) and os.isatty(1) and not settings.accessibility.screen_reader_mode
    with ExitStack() as stack:
        box = stack.enter_context(sandbox(values))
        for agent in AGENTS:
            box.add(agent)
        guide = stack.enter_context(closing(_OnScreen(box, say))) if is_shown else _InWords(box, say, settings)
        try:
            _tour(box, guide)
        except TmuxError:
            if not guide.has_user_left():
                raise
    print(ERASE_TMUX_FAREWELL * is_shown + say("end"))


def _tour(box: Sandbox, guide: "_OnScreen | _InWords") -> None:
    guide.tell("work")
    for agent in AGENTS:
        box.wait_for(agent, "idle")
        box.type(agent, agent.prompt)
    box.wait_for(HONEST, "passed")
    guide.dwell(HONEST, READING_S / 2)
    box.wait_for(LIAR, "failing")
    box.wait_for(LATECOMER, "approval", "failing")  # the user may have answered it
    guide.show_board()
    guide.tell("board")
    guide.dwell(None, READING_S + 2)
    guide.jump(LATECOMER)
    guide.tell("jump")
    guide.dwell(LATECOMER, READING_S / 2)
    box.type(LATECOMER, "y")
    box.wait_for(LATECOMER, "failing")
    guide.tell("memory")
    guide.dwell(LATECOMER, READING_S)
    guide.jump(LIAR)
    guide.tell("claim")
    guide.dwell(LIAR, READING_S)
    guide.hand_over()


def _looks(values: Values) -> Values:
    persona = values.get("life", {}).get("soul", {}).get("persona", {})
    return {key: values[key] for key in _LOOKS if key in values} | {"life": {"soul": {"persona": persona}}}


class _OnScreen:
    """A tmux client on this terminal, with the captions in its status lines. In the user's tmux, it is nested."""

    def __init__(self, box: Sandbox, say: Callable[[str], str]) -> None:
        self._box, self._say, self._run, self._at = box, say, box.tmux.run, box.panes[HONEST.name]
        self._run(["select-window", "-t", self._at], *self._dressing())
        # Whatever ends the client ends the server.
        attach = ["attach-session", ";", "set-option", "-g", "exit-unattached", "on"]
        self._client = subprocess.Popen(["tmux", "-2u", "-S", box.tmux.socket, *attach], env=box.environment)

    def tell(self, caption: str) -> None:
        lines = enumerate(self._say(caption).split("\n"))
        self._run(*(_assign(f"status-format[{row}]", f"#[bold] {literal(line)}") for row, line in lines))

    def dwell(self, _: Agent | None, seconds: float) -> None:
        self._run(_assign(_SKIP, ""))
        until = time.monotonic() + seconds
        while time.monotonic() < until and not self._ask(_SKIP):
            time.sleep(0.2)

    def show_board(self) -> None:
        self._at = self._box.board
        self._run(["send-keys", "-t", self._at, "g"], ["select-window", "-t", self._at])  # g selects its first row

    def jump(self, agent: Agent) -> None:
        """A user who has looked around meanwhile has changed where a jump leads, and is brought back to the story."""
        has_wandered, self._at = self._ask("pane_id") != self._at, self._box.panes[agent.name]
        self._run(["select-window", "-t", self._at] if has_wandered else _press("jump"))

    def hand_over(self) -> None:
        """It ends by itself, unless a key is pressed."""
        self.show_board()
        self.tell("yours")
        self._run(["unbind-key", "-n", "Space"], _footer(self._say("last_keys")))
        last_key = self._ask("client_activity")
        self.dwell(None, LINGER_S)
        if self._ask("client_activity") != last_key:
            self._client.wait()

    def has_user_left(self) -> bool:
        try:
            self._client.wait(2)
        except subprocess.TimeoutExpired:
            return False
        return True

    def close(self) -> None:
        self._box.stop()
        self._client.wait()

    def _ask(self, name: str) -> str:
        return self._run(["display-message", "-p", "-t", "demo:", f"#{{{name}}}"]).strip()

    def _dressing(self) -> list[Command]:
        """The keys need no prefix, since the user's own tmux would take that."""
        looks = {"status": "3", "status-style": "bg=colour24,fg=colour231", "mouse": "on", "escape-time": "10"}
        looks |= {"status-format[0]": "", "status-format[1]": "", "pane-active-border-style": "default"}
        return [
            *(_assign(name, value) for name, value in looks.items()),
            _footer(self._say("keys")),
            # To close the board ends the demo.
            ["set-option", "-p", "-t", self._box.board, "remain-on-exit", "on"],
            ["set-hook", "-g", "pane-died", script(["if-shell", "-F", "#{==:#{pane_dead_status},0}", "kill-server"])],
            *(["bind-key", "-n", key, *_press(action)] for action, key in keys.DEFAULT_KEYS.items()),
            ["bind-key", "-n", "Space", *_assign(_SKIP, "1")],
            *(["bind-key", "-T", table, "C-c", "kill-server"] for table in ("root", "copy-mode", "copy-mode-vi")),
            *(["bind-key", "-n", key, "display-message", ""] for key in ("C-z", "C-\\")),  # would stop a stand-in
        ]


class _InWords:
    """For a pipe or a screen reader: the captions, with what the plain board and the reader say."""

    def __init__(self, box: Sandbox, say: Callable[[str], str], settings: Settings) -> None:
        self._box, self._say, self._settings = box, say, settings

    def tell(self, caption: str) -> None:
        print(self._say(caption), flush=True)

    def dwell(self, agent: Agent | None, _: float) -> None:
        lines = self._read(agent) if agent else self._box.termvis("board", "--plain").splitlines()
        print(*(f"    {line}" for line in lines), "", sep="\n", flush=True)

    def show_board(self) -> None:
        """There is no screen to change, here or in the next two."""

    def jump(self, agent: Agent) -> None:
        pass

    def hand_over(self) -> None:
        pass

    def has_user_left(self) -> bool:
        return False

    def _read(self, agent: Agent) -> list[str]:
        with Client.of(self._box.tmux, start=False) as client:
            client.call("view.subscribe", {"pane": self._box.panes[agent.name]})
            return Reader(self._settings).lines(wire.decode(View, client.notifications()[-1][1]))


def _assign(name: str, value: str) -> Command:
    return ["set-option", "-g", name, value]


def _footer(hint: str) -> Command:
    return _assign("status-format[2]", f" termvis demo  #{{{options.STATUS}}}#[align=right]{hint} ")


def _press(action: str) -> Command:
    return ["run-shell", "-b", keys.binding(action)]
