import subprocess
import sys

WITHOUT_PROC = """
import os
from termvis.launcher.host import Host
os.path.exists = lambda path: False
print(Host.find([{!r}]).environment.get(b"LC_CTYPE"))
"""


def test_the_host_keeps_its_locale_where_there_is_no_proc():
    locale = "UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    argv = [sys.executable, "-c", WITHOUT_PROC.format(sys.executable)]
    assert subprocess.check_output(argv, env={"LC_CTYPE": locale}, text=True) == f"b'{locale}'\n"
