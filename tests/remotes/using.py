"""What the tests of remotes do as a user would."""

import json

from tests.tmux_server import until

RUN = ("termvis", "run", "--")


def add(tmux, sshd, name="box"):
    """Returns once the sidecar follows it."""
    done = tmux.termvis("remote", "add", name, "--", *sshd.ssh, name)
    assert done.returncode == 0, done.stderr
    until(lambda: not any(row["isOld"] for row in everywhere(tmux)))
    return done.stdout


def everywhere(tmux):
    done = tmux.termvis("status", "--all", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def marks(tmux):
    return tmux("show-options", "-gqv", "@termvis-status")


def where(tmux):
    return tmux("list-clients", "-F", "#{pane_id}")


def shows(tmux, words, pane="%0"):
    return until(lambda: words in (screen := tmux.screen(pane)) and screen)
