import os
import shutil

import pytest


@pytest.fixture
def as_tmux_3_7(home):
    """A PATH whose tmux prints nothing for a list of one key."""
    real = shutil.which("tmux")
    (folder := home / "bin").mkdir()
    (folder / "tmux").write_text(
        f"""#!/bin/sh
case "$*" in
*list-keys*) [ "$('{real}' "$@" | wc -l)" -eq 1 ] && exit 0 ;;
esac
exec '{real}' "$@"
"""
    )
    (folder / "tmux").chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


@pytest.mark.parametrize("bound, asked", [("V", "V"), ("C-g", "^g"), ("M-{", "m-{"), ('"', '"')])
def test_a_bound_key_is_kept_however_it_is_spelt(tmux, as_tmux_3_7, bound, asked):
    tmux("bind-key", "-r", bound, "display-message", "mine", ";", "set", "-g", "@termvis-toggle-key", asked)
    before = tmux("list-keys")
    assert f"prefix {asked} is taken" in tmux.termvis("plugin", "load", PATH=as_tmux_3_7).stderr
    assert tmux("list-keys").count("termvis") == 2
    tmux.termvis("plugin", "unload", PATH=as_tmux_3_7)
    assert tmux("list-keys") == before


def test_what_is_no_key_is_named(tmux):
    tmux("set", "-g", "@termvis-toggle-key", "Hyper-V")
    assert "'Hyper-V', which tmux does not know" in tmux.termvis("plugin", "load").stderr
