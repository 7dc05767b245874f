import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from termvis.system import paths
from tests.interfaces.test_json_rpc import FAILURE
from tests.live.test_settings import configure
from tests.tmux_server import TERMVIS, environment, until

EXAMPLE = Path(paths.bundled("hooks")).parent / "docs/example-plugin"
OTHERS = {
    "untrusted": "import pathlib; (pathlib.Path.home() / 'loaded').touch()",
    "raises": "def on_signal(signal): raise SystemExit('no')",
    "hangs": "import threading\ndef before_render(context): threading.Event().wait()",
    "frames": "import pathlib\ndef on_frame(it): (pathlib.Path.home() / 'mood').write_text(it['mood']['tags'][0])",
    "swaps": "def before_render(it): return it | {'alt': 'swapped\\x1b]52;c;eA==\\x07'}",
}


@pytest.fixture
def installed(home):
    """The variables under which these plugins are installed."""
    (site := home / "site/plugins-1.dist-info").mkdir(parents=True)
    points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]["termvis.plugins"]
    shutil.copy(EXAMPLE / "termvis_failure_log.py", site.parent)
    for name, code in OTHERS.items():
        (site.parent / f"{name}.py").write_text(code)
    entries = "".join(f"{name} = {module}\n" for name, module in (points | {name: name for name in OTHERS}).items())
    (site / "entry_points.txt").write_text(f"[termvis.plugins]\n{entries}")
    (site / "METADATA").write_text("Name: plugins\nVersion: 1\n")
    return {"PYTHONPATH": str(site.parent)}


def test_only_trusted_plugins_load_and_a_bad_one_is_set_aside(home, tmp_path, installed, start_sidecar):
    configure(home, {"security": {"trustedPlugins": ["raises", "failure-log", "frames", "missing"]}})
    (tmp_path / "termvis.config.json").write_text('{"security": {"trustedPlugins": ["untrusted"]}}')
    sidecar = start_sidecar(**installed)
    for _ in range(2):
        sidecar.call("signal.ingest", events=[FAILURE])
    until(lambda: (home / "failures.log").exists() and (home / "failures.log").read_text().count("pytest") == 2)
    until(lambda: (home / "mood").exists() and (home / "mood").read_text() in ("guarded", "tired"))
    until(lambda: all(f"plugin {name} is set aside" in sidecar.errors.read_text() for name in ("raises", "missing")))
    assert not (home / "loaded").exists()


def test_hooks_round_a_picture(home, installed):
    Image.new("RGB", (8, 8), "red").save(home / "a.png")
    configure(home, {"security": {"trustedPlugins": ["hangs", "swaps", "failure-log"]}})
    argv, env = [TERMVIS, "render", home / "a.png"], environment(home, **installed)
    done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "swapped")
    assert done.stderr == "plugin hangs is set aside: it is too slow\n"
