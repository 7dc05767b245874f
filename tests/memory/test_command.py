import json
import subprocess
import sys
import time

from tests.memory.telling import ROUNDING, fail, fix


def test_list_search_export_and_forget(memory, project):
    def termvis(*words):
        return subprocess.run(
            [sys.executable, "-m", "termvis", "memory", *words], cwd=project, capture_output=True, text=True
        )

    assert termvis().stdout.startswith("Nothing is remembered")
    now = time.time()
    fail(memory, now)
    fix(memory, now, "cart.py")
    note = memory.remember("数据库连接超时", "semantic", now)
    assert f"{ROUNDING}; it passed after cart.py changed" in termvis("list").stdout
    assert [hit["id"] for hit in json.loads(termvis("search", "超时", "--json").stdout)] == [note.id]
    assert list(json.loads(termvis("export", "--layer", "semantic").stdout)) == ["scope", "semantic"]
    for refused in (termvis("forget"), termvis("forget", note.id, "zz")):
        assert refused.returncode and refused.stderr.count("\n") == 1
    assert termvis("forget", note.id[:8]).stdout == "Forgot 1 memory.\n"
    assert memory.recall("超时", now) == []
    assert json.loads(termvis("forget", "--all", "--json").stdout) == {"forgotten": 1}
    assert fail(memory, now, session="b") is None
