"""With this folder on PYTHONPATH, termvis runs its code for macOS on Linux, and fails if it reads /proc."""

import sys
from importlib.util import find_spec


def _forbid(event, arguments):
    if event in ("open", "os.listdir") and str(arguments[0]).startswith("/proc/"):
        assert not sys._getframe(1).f_globals["__name__"].startswith("termvis.system"), "macOS has no /proc"


if sys.platform == "linux" and find_spec("termvis"):
    import apple_calls

    import termvis.system

    apple_calls.install()
    termvis.system.IS_MACOS = True
    sys.addaudithook(_forbid)
