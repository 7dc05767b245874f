"""One memory for a repository. The `version-1-*.db` files were written by the release with that format."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from termvis.memory import Memory
from termvis.memory.lock import locked
from termvis.memory.records import LIMITS
from termvis.system import paths
from tests.memory.telling import DAY, T0, fail, fix, texts


def git(folder, *words):
    options = ("-c", "user.name=t", "-c", "user.email=t@example.test", "-c", "protocol.file.allow=always")
    subprocess.run(["git", *options, *map(str, words)], cwd=folder, check=True, capture_output=True)


def repository(folder, commit=True):
    folder.mkdir(exist_ok=True)
    git(folder, "init")
    if commit:
        git(folder, "commit", "--allow-empty", "-m", os.urandom(4).hex())
    return folder


def work_tree(main, folder):
    git(main, "worktree", "add", "--detach", folder)
    return folder


def note(folder, text):
    with closing(Memory.open(str(folder))) as memory:
        memory.remember(text, "episodic", T0)
        assert memory.problem is None


def notes(folder):
    with closing(Memory.open(str(folder))) as memory:
        return texts(memory)


def old_file(tree, name):
    """Puts it where version 1 kept the memory of this work tree. Returns its path, and its records' ids."""
    digest = sha256(f"{os.path.realpath(tree)}\0default".encode()).hexdigest()[:16]
    path = Path(paths.state_dir(), "memory", f"{tree.name}-default-{digest}.db")
    path.parent.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name(f"version-1-{name}.db"), path)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE records SET record = replace(record, '/work/blue', ?)", (str(tree),))
        return path, {key for (key,) in connection.execute("SELECT id FROM records")}


def build(memory, tree, now):
    return fail(memory, now, f"{tree}/native/a.c:1:2: error: no ';'", command=f"cd {tree}/native && make", runner="gcc")


def ids(memory):
    return {record.id for record in memory.records()}


@pytest.fixture
def shop(home):
    return repository(home / "shop")


def test_a_failure_and_its_fix_are_recalled_in_another_work_tree(shop, home):
    blue, red = work_tree(shop, home / "blue"), work_tree(shop, shop / "trees" / "red")
    before = {file: file.stat().st_mtime_ns for tree in (shop, blue) for file in tree.rglob("*")}
    with closing(Memory.open(str(blue))) as first, closing(Memory.open(str(red))) as second:
        build(first, blue, T0)
        fix(first, T0 + 1, f"{blue}/native/a.c", command=f"cd {blue}/native && make", runner="")
        assert build(second, red, T0 + DAY).fact.values["changed"] == "native/a.c"
        fix(first, T0 + DAY, session="new", command="make -C native", runner="")
        assert not first.records()[0].failure.failing
        assert str(home) not in first.snapshot()[0]
    assert len(notes(shop)) == 1
    assert before == {file: file.stat().st_mtime_ns for tree in (shop, blue) for file in tree.rglob("*")}


@pytest.mark.parametrize("commit", [False, True])
@pytest.mark.parametrize("move", [os.rename, lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old))])
def test_a_move_keeps_the_memory_and_leaves_none_behind(home, commit, move):
    shop = repository(home / "shop", commit)
    note(shop, "ours")
    move(shop, home / "store")
    shop.mkdir()
    note(shop, "a newcomer's")
    repository(shop, commit)
    assert (notes(shop), notes(home / "store")) == (["a newcomer's"], ["ours"])
    move(home / "store", home / "market")
    assert notes(home / "market") == ["ours"]


def test_two_repositories_that_swap_places(shop, home):
    other = repository(home / "other")
    note(shop, "shop")
    note(other, "other")
    for old, new in ((shop, home / "spare"), (other, shop), (home / "spare", other)):
        old.rename(new)
    assert (notes(shop), notes(other)) == (["other"], ["shop"])


def test_a_work_tree_keeps_it_while_its_link_to_a_moved_repository_is_broken(shop, home):
    blue = work_tree(shop, home / "blue")
    note(blue, "ours")
    shop.rename(home / "store")
    assert notes(blue) == notes(home / "store") == ["ours"]
    git(home / "store", "worktree", "repair")
    assert notes(blue) == ["ours"]


def test_a_clone_has_its_own_and_keeps_it_when_cloned_again(shop, home):
    note(shop, "the original's")
    git(home, "clone", shop, "copy")
    note(home / "copy", "the clone's")
    shutil.rmtree(home / "copy")
    git(home, "clone", shop, "copy")
    assert (notes(shop), notes(home / "copy")) == (["the original's"], ["the clone's"])


def test_a_folder_keeps_it_through_git_init_and_the_first_commit(home):
    (folder := home / "new").mkdir()
    note(folder, "early")
    assert notes(repository(folder, commit=False)) == notes(repository(folder)) == ["early"]


def test_a_bare_repository_shares_with_its_work_trees(shop, home):
    git(home, "clone", "--bare", shop, "shop.git")
    blue, red = (work_tree(home / "shop.git", home / name) for name in ("blue", "red"))
    note(blue, "ours")
    assert notes(red) == notes(home / "shop.git" / "refs") == ["ours"]


def test_a_submodule_has_its_own_in_all_work_trees_of_its_superproject(shop, home):
    git(shop, "submodule", "add", repository(home / "lib"), "lib")
    git(shop, "commit", "-m", "lib")
    git(blue := work_tree(shop, home / "blue"), "submodule", "update", "--init")
    note(shop / "lib", "the library's")
    assert (notes(blue / "lib"), notes(blue)) == (["the library's"], [])
    shop.rename(home / "store")
    assert notes(home / "store" / "lib") == ["the library's"]


@pytest.mark.parametrize("content", [b"", b"gitdir:", b"gitdir: \0\xff\n", b"gitdir: .git"])
def test_a_broken_git_file(home, content):
    (folder := home / "odd").mkdir()
    (folder / ".git").write_bytes(content)
    note(folder, "ours")
    assert notes(folder) == ["ours"]


@pytest.mark.parametrize("deleted", [False, True])
def test_the_files_of_version_1_are_merged_whole(shop, home, monkeypatch, deleted):
    for layer in LIMITS:
        monkeypatch.setitem(LIMITS, layer, 1)
    blue, red = (work_tree(shop, home / name) for name in ("blue", "red"))
    (_, ours), (theirs_path, theirs) = old_file(shop, "main"), old_file(blue, "blue")
    if deleted:
        shutil.rmtree(blue)
    with closing(Memory.open(str(red))) as memory:
        memory.reflect(T0 + DAY)
        assert (ids(memory), memory.problem, theirs_path.exists()) == (ours | theirs, None, False)
        assert len(memory.search("?", T0, vector=[1, 1], embedder="small")) == 2
        values = fail(memory, T0 + DAY).fact.values
        assert values == {"secondsAgo": DAY - 1000, "times": 2, "passed": 1, "changed": "cart.py"}
        assert build(memory, red, T0 + DAY)


def test_a_file_that_another_project_migrated_is_relative_to_its_tree(shop, home):
    old_file(shop, "blue")
    assert notes(home) == []
    with closing(Memory.open(str(shop))) as memory:
        assert build(memory, shop, T0 + DAY)


def test_another_project_in_a_deleted_work_trees_place_keeps_its_memory(shop, home):
    shutil.rmtree(blue := work_tree(shop, home / "blue"))
    _, theirs = old_file(repository(blue), "blue")
    assert (notes(shop), len(notes(blue))) == ([], len(theirs))


def test_a_merge_that_is_cut_short_is_finished_later(shop, home):
    blue = work_tree(shop, home / "blue")
    (_, ours), (_, theirs) = old_file(shop, "main"), old_file(blue, "blue")
    crash = "import os, termvis.memory as m; os.unlink = lambda path: os._exit(9); m.Memory.open('.')"
    assert subprocess.run([sys.executable, "-c", crash], cwd=blue).returncode == 9
    with closing(Memory.open(str(shop))) as memory:
        assert sorted(record.id for record in memory.records()) == sorted(ours | theirs)
        memory.forget(everything=True)
    assert notes(blue) == []


def test_several_processes_merge_at_once(shop, home):
    blue = work_tree(shop, home / "blue")
    (_, ours), (_, theirs) = old_file(shop, "main"), old_file(blue, "blue")
    script = "import json, termvis.memory as m; it = m.Memory.open('.'); print(json.dumps([it.problem, *it.records()], default=lambda r: r.id))"  # noqa: E501
    with locked(os.path.join(paths.state_dir(), "memory")):
        others = [subprocess.Popen([sys.executable, "-c", script], cwd=at, stdout=-1) for at in (shop, blue, blue)]
    for other in others:
        problem, *found = json.loads(other.communicate()[0])
        assert (problem, sorted(found)) == (None, sorted(ours | theirs))


def test_a_damaged_file_of_a_work_tree_is_kept_until_everything_is_forgotten(shop, home):
    path, theirs = old_file(work_tree(shop, home / "blue"), "blue")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE vectors")
    with closing(Memory.open(str(shop))) as memory:
        assert ids(memory) == theirs
        assert memory.problem.endswith(f"{memory.path}.damaged-1")
        memory.forget(everything=True)
    assert not any(b"rounding" in file.read_bytes() for file in path.parent.iterdir())


@pytest.mark.parametrize("words", [["memory", "list"], ["doctor"]])
def test_in_a_deleted_folder(home, words):
    (folder := home / "gone").mkdir()
    argv = ["sh", "-c", 'rmdir "$PWD" && exec "$@"', "sh", sys.executable, "-m", "termvis", *words]
    ran = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, "termvis: this folder has been deleted; cd to one that exists\n")
