import subprocess

import pytest

from termvis.errors import TermvisError
from termvis.trace.frames.index import read_index
from termvis.trace.recorder import recording


def test_a_trace_ends_at_its_limit_and_what_came_before_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_CAST_BYTES", 1000)
    trace = recording.Recording(tmp_path / "a.rec", (20, 5), "yes", recording.Framing(pngs=False))
    for _ in range(100):
        trace.output(b"y" * 100)
    with pytest.raises(TermvisError, match="limit"):
        trace.finish()
    assert (tmp_path / "a.rec/session.cast").stat().st_size <= 1000
    assert read_index(tmp_path / "a.rec/frames")


def test_git_does_not_pick_up_a_trace(home):
    recording.Recording(home / "a.rec", (20, 5), "true", recording.Framing()).finish()
    (home / "mine").touch()
    script = "git init -q && git add -A && git ls-files"
    assert subprocess.check_output(script, shell=True, cwd=home, text=True).split() == ["mine"]
