import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from termvis.memory import Memory, database
from termvis.soul_bios.signals import Kind
from tests.memory.telling import DAY, T0, fail, fix, tell, texts

WRITER = f"""
import sys
from termvis.memory import Memory
memory = Memory.open(sys.argv[1])
print("ready", flush=True)
sys.stdin.readline()
for number in range(int(sys.argv[3])):
    text = memory.remember(f"{{sys.argv[2]}} {{number}}", "episodic", {T0}).text
    print(memory.problem or text, flush=True)
memory.close()
"""


def _writers(project, names, count):
    argv = [[sys.executable, "-c", WRITER, str(project), name, str(count)] for name in names]
    writers = [subprocess.Popen(one, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for one in argv]
    assert all(writer.stdout.readline() == "ready\n" for writer in writers)
    for writer in writers:
        writer.stdin.close()
    return writers


def _bytes(memory):
    return b"".join(file.read_bytes() for file in Path(memory.path).parent.iterdir())


def _sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_nothing_is_written_until_there_is_something_and_then_it_is_private(memory):
    tell(memory, Kind.USER_SUBMIT, T0)
    memory.recall("cart", T0)
    memory.reflect(T0)
    memory.forget(everything=True)
    assert not Path(memory.path).parent.exists()
    fail(memory, T0)
    assert [os.stat(memory.path + suffix).st_mode & 0o777 for suffix in ("", "-wal", "-shm")] == [0o600] * 3


def test_each_project_and_profile_has_its_own(memory, project, home):
    (project / "src").mkdir()
    (home / "link").symlink_to(project / "src")
    assert Memory.open(str(home / "link")).path == memory.path
    assert memory.path not in (Memory.open(str(home)).path, Memory.open(str(project), "work").path)


def test_secrets_stay_out(memory):
    secret = "ghp_" + "a1B2" * 9
    fail(memory, T0, f"refused {secret}", command=f"TOKEN={secret} pytest")
    fix(memory, T0, secret, command=f"TOKEN={secret} pytest")
    memory.remember(f"use {secret}", "semantic", T0, tags=[secret])
    assert b"refused" in _bytes(memory)
    assert b"a1B2" not in _bytes(memory)


def test_sigkill_loses_no_committed_record(project, opened):
    committed = set()
    for number, lines in enumerate((1, 7, 23)):
        (writer,) = _writers(project, [f"run{number}"], 60)
        with writer:
            committed |= {writer.stdout.readline().strip() for _ in range(lines)}
            writer.kill()
            committed |= set(writer.stdout.read().split("\n")[:-1])
    memory = opened()
    assert memory.problem is None
    assert committed <= set(texts(memory))


def test_two_processes_write_at_once(project, memory):
    for writer in _writers(project, ["left", "right"], 90):
        with writer:
            assert "memory" not in writer.stdout.read()
    assert set(texts(memory)) == {f"{name} {number}" for name in ("left", "right") for number in range(90)}


def test_what_is_forgotten_is_gone_from_the_file_and_from_other_processes(memory, opened):
    fail(memory, T0)
    memory.remember("stays", "semantic", T0)
    (hit,) = memory.recall("rounding", T0)
    assert opened().forget(hit.id[:8]) == 1
    assert b"rounding" not in _bytes(memory)
    memory.reflect(T0 + 1)
    assert (texts(memory), texts(opened()), memory.working("a")) == (["stays"], ["stays"], [])


def test_a_recall_does_not_undo_a_fix_from_another_process(memory, opened):
    fail(other := opened(), T0)
    assert memory.recall("rounding", T0)
    fix(other, T0 + 1, "cart.py")
    memory.close()
    assert opened().records()[0].failure.changed == "cart.py"


def test_removing_the_folder_forgets(memory, opened):
    fail(memory, T0)
    shutil.rmtree(Path(memory.path).parent)
    memory.remember("afterwards", "semantic", T0)
    assert texts(memory) == texts(opened()) == ["afterwards"]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_full_disk_is_reported_and_made_up_for(memory, opened, restarted):
    memory.remember("before", "semantic", T0)
    if restarted:
        memory.close()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        memory = opened() if restarted else memory
        fail(memory, T0)
        found, problem, kept = fail(memory, T0 + 1, session="b"), memory.problem, texts(memory)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert found
    assert "before" in kept
    assert "not being saved" in problem
    memory.reflect(T0 + 2)
    assert (memory.problem, texts(opened())) == (None, kept)


def test_a_state_folder_that_cannot_be_made(home, opened):
    (home / ".local").touch()
    memory = opened()
    fail(memory, T0)
    assert fail(memory, T0, session="b")
    assert ".local" in memory.problem


@pytest.mark.skipif(os.getuid() == 0, reason="root writes anywhere")
def test_a_read_only_folder_is_still_read(memory, opened):
    fail(memory, T0)
    memory.close()
    Path(memory.path).parent.chmod(0o500)
    later = opened()
    assert fail(later, T0 + 1)
    assert "not being saved" in later.problem


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:6000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
        lambda path: path.write_bytes(path.read_bytes().replace(b"rounding", b"\xffounding")),
        lambda path: _sql(path, "UPDATE records SET record = '{}'"),
    ],
)
def test_a_damaged_file_is_kept_and_a_new_one_begun(memory, opened, damage):
    fail(memory, T0)
    memory.close()
    damage(Path(memory.path))
    damaged = Path(memory.path).read_bytes()
    later = opened()
    later.remember("anew", "semantic", T0)
    assert later.problem.endswith(f"{memory.path}.damaged-1")
    assert Path(f"{memory.path}.damaged-1").read_bytes() == damaged
    assert texts(opened()) == ["anew"]


@pytest.mark.parametrize(
    "damage", ["DROP TABLE vectors", "UPDATE records SET record = '{}' WHERE layer = 'quarantine'"]
)
def test_a_new_file_begins_with_what_can_still_be_read(memory, opened, damage):
    fail(memory, T0)
    memory.remember("whole", "semantic", T0)
    memory.close()
    _sql(memory.path, damage)
    assert opened().problem.endswith(f"{memory.path}.damaged-1")
    assert texts(opened(), "semantic") == ["whole"]


def test_to_forget_everything_leaves_no_damaged_copy(memory, opened):
    fail(memory, T0)
    memory.close()
    _sql(memory.path, "DROP TABLE vectors")
    later, folder = opened(), Path(memory.path).parent
    later.forget(everything=True, layer="semantic")
    assert any(b"rounding" in file.read_bytes() for file in folder.iterdir())
    later.forget(everything=True)
    assert not any(b"rounding" in file.read_bytes() for file in folder.iterdir())


def test_damage_under_running_processes_loses_nothing_that_they_hold(memory, opened):
    other = opened()
    memory.remember("before", "semantic", T0)
    assert texts(other) == ["before"]
    _sql(memory.path, "DROP TABLE vectors")
    memory.remember("left", "semantic", T0 + 1)
    other.remember("right", "semantic", T0 + 2)
    assert "damaged" in memory.problem
    assert texts(opened()) == ["before", "left", "right"]


def test_a_newer_file_is_left_untouched(memory, opened):
    fail(memory, T0)
    memory.close()
    _sql(memory.path, "PRAGMA user_version = 99")
    before, later = _bytes(memory), opened()
    fail(later, T0)
    assert fail(later, T0, session="b")
    later.close()
    assert "newer termvis" in later.problem
    assert _bytes(memory) == before


def test_version_1_keeps_opening(tmp_path):
    path = shutil.copy(Path(__file__).with_name("version-1.db"), tmp_path)
    with closing(Memory(path)) as memory:
        assert fail(memory, T0 + DAY).fact.values["changed"] == "cart.py"
        assert memory.recall("?", T0, vector=[1, 0], embedder="small")[0].text == "Totals are rounded half up"
        assert memory.problem is None
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (database.VERSION,)


@pytest.mark.parametrize("suffix", ["", ".damaged-7"], ids=["found now", "set aside by an earlier release"])
def test_a_damaged_file_keeps_all_but_its_secrets(memory, opened, suffix):
    fail(memory, T0)
    memory.close()
    Path(memory.path + suffix).write_bytes(b"\xff\x00mysql --password=hunter2pass shop\x00\xfe")
    Path(memory.path).with_name(f"version-{database.VERSION}").unlink(missing_ok=True)
    opened().remember("anew", "semantic", T0)
    kept = Path(memory.path + (suffix or ".damaged-1"))
    assert kept.read_bytes() == b"\xff\x00mysql --password=*********** shop\x00\xfe"
