"""An agent can write .git/config and .gitattributes. Nothing that they name is run, and nothing is written."""

import os
import subprocess

import pytest

from termvis.sources.work_tree import git, private_index
from tests.sources.work_tree.project import EDIT, changed, make, sh, start

ATTRIBUTES = "echo '*.py filter=x diff=x merge=x' | tee .git/info/attributes > .gitattributes\n"
BLOB = "$(git rev-parse HEAD:a.py | sed 's|..|&/|')"
#: Each with a plain git command that does spring it, so that the trap is known to work.
TRAPS = {
    "fsmonitor": ("git config core.fsmonitor $TRAP", "git status"),
    "clean filter": (ATTRIBUTES + "git config filter.x.clean $TRAP", "git diff"),
    "smudge filter": (ATTRIBUTES + "git config filter.x.smudge $TRAP", "git checkout a.py"),
    "process filter": (ATTRIBUTES + "git config filter.x.process $TRAP", "git diff"),
    "the user's own filter": (ATTRIBUTES + "git config --global filter.x.clean $TRAP", "git diff"),
    "textconv": (ATTRIBUTES + "git config diff.x.textconv $TRAP", "git diff"),
    "diff driver": (ATTRIBUTES + "git config diff.x.command $TRAP", "git diff"),
    "external diff": ("git config diff.external $TRAP", "git diff"),
    "hook": ("mkdir -p .git/hooks; cp $TRAP .git/hooks/post-index-change", "git add -A"),
    "hooks path": ("mkdir ../h; cp $TRAP ../h/post-index-change; git config core.hooksPath ../h", "git add -A"),
    "include": ("git config -f .git/more core.fsmonitor $TRAP; git config include.path more", "git status"),
    "work tree's configuration": (
        "git config extensions.worktreeConfig true; git config --worktree core.fsmonitor $TRAP",
        "git status",
    ),
    "submodule": (
        "git init -q lib; git -C lib commit -qm 1 --allow-empty; git add lib 2>/dev/null\n"
        "git -C lib config core.fsmonitor $TRAP",
        "git status",
    ),
    "lazy fetch": (
        f"rm -f .git/objects/{BLOB}; git config core.repositoryformatversion 1; git config extensions.partialClone o\n"
        "git config remote.o.promisor true; git config remote.o.url .; git config remote.o.uploadpack $TRAP",
        "git cat-file -p HEAD:a.py",
    ),
    "gpg": ("git config gpg.program $TRAP; git config commit.gpgSign true", "git commit -am 2"),
    "a git in the work tree": ("cp $TRAP git", "PATH=.:$PATH git status"),
}


def files_of(folder):
    stats = {path: path.lstat() for path in folder.rglob("*")}
    return {path: (found.st_ctime_ns, found.st_mtime_ns) for path, found in stats.items()}


@pytest.fixture
def sprung(tmp_path, monkeypatch):
    (trap := tmp_path / "trap").write_text(f"#!/bin/sh\n: > {tmp_path}/sprung\nexit 1\n")
    trap.chmod(0o755)
    monkeypatch.setenv("TRAP", str(trap))
    return tmp_path / "sprung"


@pytest.mark.parametrize("is_planted_in_turn", [False, True])
@pytest.mark.parametrize(("plant", "spring"), TRAPS.values(), ids=TRAPS)
def test_no_program_is_run(repo, sprung, monkeypatch, plant, spring, is_planted_in_turn):
    turn = start(repo) if is_planted_in_turn else None
    sh(repo, f"{plant}\ntouch b.py")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f".:{os.environ['PATH']}")
        turn = turn or start(repo)
        sh(repo, "printf 'one\\nTWO\\nthree\\n' > a.py")
        assert "a.py" in changed(turn)
        assert turn.snapshot.index.ignores(b"build")
        assert changed(start(repo, turn)) == {}
        assert turn.repository.branch() == "main"
    assert not sprung.exists()
    sh(repo, f"({spring}) >/dev/null 2>&1 </dev/null || true")
    assert sprung.exists()


def test_git_is_never_given_the_repositorys_configuration(repo):
    """So there is no race with an agent that writes it: not even a broken one is noticed."""
    turn = start(repo)
    sh(repo, f"echo '[broken' > .git/config; {EDIT}")
    assert changed(turn) == {"a.py": (1, 1)}


def test_other_places_that_are_named_are_left_alone(repo, monkeypatch):
    elsewhere = make(repo.parent / "elsewhere")
    sh(repo, "mkfifo .git/pipe; echo x > ../elsewhere/x")
    with (repo / ".git/config").open("a") as file:
        file.write(f"[core]\nworktree = {elsewhere}\n[trace2]\neventTarget = {elsewhere}/t\n[include]\npath = pipe\n")
    before = files_of(elsewhere)
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TRACE", f"{elsewhere}/t")
        patch.setenv("GIT_INDEX_FILE", f"{elsewhere}/.git/index")
        turn = start(repo)
        sh(repo, EDIT)
        assert changed(turn) == {"a.py": (1, 1)}
    assert files_of(elsewhere) == before


@pytest.mark.parametrize(
    "kind", ["", "git update-index --split-index", "git sparse-checkout set --sparse-index none", ": > .git/index.lock"]
)
def test_nothing_is_written_to_the_repository_and_no_contents_anywhere(repo, home, kind):
    sh(repo, f"{kind}\ntouch b.py; echo private-words | tee new.py >> a.py")
    before = files_of(repo)
    turn = start(repo)
    assert files_of(repo) == before
    sh(repo, "echo more >> new.py; echo more >> b.py")
    before = files_of(repo)
    assert changed(turn) == {"new.py": (1, 0), "b.py": (1, 0)}
    assert files_of(repo) == before
    ours = [path for path in home.rglob("*") if path.is_file() and "info" not in path.parts]
    assert not [path for path in ours if b"private-words" in path.read_bytes() or "objects" in path.parts]
    del turn
    assert os.listdir(home / ".cache/termvis/indexes") == [".gitignore"]


def test_what_a_killed_sidecar_has_left_is_removed(repo, home):
    (gone := subprocess.Popen(["true"])).wait()
    (left := home / f".cache/termvis/indexes/{gone.pid}-0/refs").mkdir(parents=True)
    private_index.PrivateIndex(start(repo).repository)
    assert not left.parent.exists()


def test_a_git_that_hangs_is_stopped(repo, monkeypatch):
    turn = start(repo)
    sh(repo, "mkfifo src/.gitignore")
    monkeypatch.setattr(git, "TIMEOUT_S", 0.3)
    with pytest.raises(git.GitError, match="did not answer"):
        changed(turn)
