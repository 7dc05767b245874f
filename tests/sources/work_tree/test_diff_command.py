import json
import time

from tests.sources.work_tree.project import EDIT, sh
from tests.tmux_server import TERMVIS, Terminal, until

DIFF = "--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n"


def test_a_hosts_edit_reaches_status_and_the_users_own_pager(tmux, repo, home):
    def row():
        return json.loads(tmux.termvis("status", "--json").stdout)[0]

    sh(repo, f"git config core.pager 'touch {home}/sprung'; git config --global core.pager 'tee ~/paged'")
    tmux.type("%0", f"cd {repo}")
    host = tmux.puppet("termvis", "run", "--")
    host.reaches("idle")
    until(lambda: row()["branch"] == "main")
    assert "no turn yet" in tmux.termvis("diff").stderr
    until(lambda: host.order("write", f"step {time.monotonic_ns()}\r\n") or host.state == "working", every=0.2)
    host.order("shell", f"{EDIT}; echo edited")
    until(lambda: row()["verdict"] == "unchecked")
    assert row()["changes"] == {"files": ["a.py"], "added": 1, "removed": 1}
    assert tmux.termvis("diff", "-t", "%0").stdout == DIFF

    terminal = Terminal([TERMVIS, "diff"], tmux.inside, cwd=repo)
    assert terminal.process.wait(30) == 0
    assert "\x1b[32m+2\x1b[0m\n" in (home / "paged").read_text()
    assert not (home / "sprung").exists()

    terminal = Terminal([TERMVIS, "diff"], tmux.inside | {"GIT_PAGER": "no-such-pager"}, cwd=repo)
    assert terminal.process.wait(30) == 1
    until(lambda: terminal.shows("cannot run the pager `no-such-pager`"))
