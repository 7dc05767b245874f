import hashlib
import os

import pytest

from termvis.sources.work_tree import snapshot, turn_changes
from termvis.sources.work_tree.repository import Repository
from tests.sources.work_tree.project import EDIT, changed, make, sh, start, tick

OTHER = "git checkout -qb other; echo x >> b.py; echo n > new.py; git add -A; git commit -qm 2; git checkout -q main"
CRLF = "echo '*.py text eol=crlf' > .gitattributes; git add -A; git commit -qm 2; rm a.py; git checkout -q a.py; "
CRLF += "touch -t 202001010000 a.py; git update-index -q --refresh"
LFS = f"""head -c 5000 /dev/zero > big.bin; echo '*.bin filter=lfs' > .gitattributes; touch -t 202001010000 big.bin
printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 5000\\n' \
 {hashlib.sha256(bytes(5000)).hexdigest()} > ../pointer
git -c filter.lfs.clean='cat >/dev/null; cat ../pointer' add -A"""
INNER = "git init -q lib; cd lib; echo l > l.py; git add -A; git commit -qm 1; cd .."
SUBMODULE = f"{INNER}; git submodule -q add ./lib lib; git submodule -q absorbgitdirs 2>/dev/null; git commit -qm 2"
CONFLICT = f"{OTHER}; echo y >> b.py; git commit -qam 3; git merge -q other >/dev/null || true"
A = {"a.py": (1, 1)}

CASES = {
    "nothing": ("", "", {}),
    "an edit of the same size": ("", "printf 'one\\nTWO\\nthree\\n' > a.py", A),
    "an edit that keeps the mtime": (f"{EDIT}; cp -p a.py ../t", "echo 1 > a.py; touch -r ../t a.py", {"a.py": (1, 3)}),
    "a commit": ("", f"{EDIT}; git commit -qam 2", A),
    "a commit of what was dirty": (EDIT, "git commit -qam 2", {}),
    "a mixed reset": (f"{EDIT}; git commit -qam 2", "git reset -q HEAD~1", {}),
    "a hard reset": (f"{EDIT}; git commit -qam 2", "git reset -q --hard HEAD~1", A),
    "a stash": (f"{EDIT}; echo n > new.py", "git stash -qu", A | {"new.py": (0, 1)}),
    "a stash and its pop": (f"{EDIT}; echo n > new.py", "git stash -qu; git stash pop -q", {}),
    "a switch": (OTHER, "git checkout -q other", {"b.py": (1, 0), "new.py": (1, 0)}),
    "a deletion": ("", "rm -r src", {"src/deep/c.py": (0, 1)}),
    "a deletion from before": ("rm b.py", EDIT, A),
    "a deletion undone": ("rm b.py", "git checkout -q b.py", {"b.py": (1, 0)}),
    "a moved folder": ("", "mv src lib", {"src/deep/c.py": (0, 1), "lib/deep/c.py": (1, 0)}),
    "a file that became a folder": ("", "rm b.py; mkdir b.py; echo x > b.py/x", {"b.py": (0, 1), "b.py/x": (1, 0)}),
    "more on a dirty file": (EDIT, "echo four >> a.py", {"a.py": (1, 0)}),
    "more on a staged file": (f"{EDIT}; git add a.py", "echo four >> a.py", {"a.py": (1, 0)}),
    "more on an untracked file": ("echo n > new.py", "echo m >> new.py", {"new.py": (1, 0)}),
    "more on a file to be added": ("echo n > new.py; git add -N new.py", "echo m >> new.py", {"new.py": (1, 0)}),
    "an empty file": ("", "touch __init__.py", {"__init__.py": (0, 0)}),
    "ignored files": ("echo x.tmp > .git/info/exclude", "mkdir build; touch build/x a.log x.tmp", {}),
    "the user's ignored files": ("mkdir -p ~/.config/git; echo x > ~/.config/git/ignore", "touch x", {}),
    "the user's list of them": ("git config --global core.excludesFile '~/no'; echo x > ~/no", "touch x", {}),
    "a file that is now ignored": ("echo n > new.py", "echo new.py >> .gitignore", {".gitignore": (1, 0)}),
    "a touch and a mode": ("echo n > new.py", "touch a.py new.py; chmod +x b.py", {}),
    "odd names": ("", "echo x > '-a\n\"é *'; echo x > ':(x'", {'-a\n"é *': (1, 0), ":(x": (1, 0)}),
    "a link": ("ln -s a.py l; git add l", "rm l; ln -s b.py l", {"l": (1, 1)}),
    "a link to an edited file": ("ln -s a.py l", EDIT, A),
    "a named pipe": ("", "rm b.py; mkfifo b.py", {"b.py": (0, 0)}),
    "a binary file": ("", "printf 'a\\0\\n' > b.py", {"b.py": (0, 0)}),
    "a huge file": ("", "dd if=/dev/null of=huge bs=1 seek=9000000000 2>/dev/null", {"huge": (0, 0)}),
    "a long new file": ("", "seq 300000 > long", {"long": (300000, 0)}),
    "a touched CRLF file": (CRLF, "touch a.py", {}),
    "an edited CRLF file": (CRLF, "printf 'one\\r\\n2\\r\\nthree\\r\\n' > a.py", A),
    "new line ends": ("", "printf 'bee\\r\\n' > b.py", {"b.py": (1, 1)}),
    "a touched LFS file": (LFS, "touch big.bin", {}),
    "an edited LFS file": (LFS, "printf x | dd of=big.bin conv=notrunc 2>/dev/null", {"big.bin": (0, 0)}),
    "assume-unchanged": ("git update-index --assume-unchanged a.py", EDIT, A),
    "skip-worktree": ("git update-index --skip-worktree a.py", EDIT, A),
    "a sparse index": ("git sparse-checkout set --sparse-index none", EDIT, A),
    "a split index": ("git update-index --split-index", EDIT, A),
    "a stale index": ("touch a.py b.py src/deep/c.py", EDIT, A),
    "a conflict": (CONFLICT, "printf 'bee\\ny\\nx\\n' > b.py", {"b.py": (0, 3)}),
    "an unborn branch": ("rm -rf .git; git init -q", EDIT, A),
    "sha256": ("rm -rf .git; git init -q --object-format=sha256; git add -A", f"{EDIT}; touch b.py", A),
    "a submodule": (SUBMODULE, "cd lib; echo m >> l.py; git commit -qam 2", {"lib/l.py": (1, 0)}),
    "a submodule that was dirty": (f"{SUBMODULE}; echo m >> lib/l.py", EDIT, A),
    "a nested repository": (INNER, "echo m > lib/m.py", {"lib/m.py": (1, 0)}),
    "a new repository": ("", INNER, {"lib/": (0, 0)}),
    "a deleted repository": (INNER, "rm -rf lib", {"lib/": (0, 0)}),
    "another host's work tree": ("", "git worktree add -q trees/x; echo x >> trees/x/a.py", {}),
}


@pytest.mark.parametrize(("before", "during", "expected"), CASES.values(), ids=CASES)
def test_what_a_turn_has_changed(repo, before, during, expected):
    sh(repo, before)
    turn = start(repo)
    sh(repo, during)
    assert changed(turn) == expected
    assert changed(turn) == expected, "a second look says the same"
    assert not turn.is_cut
    turn.look_later()
    assert turn.later == []
    assert changed(start(repo, turn)) == {}, "nothing is left over for the next turn"


def test_a_linked_work_tree_is_followed_from_a_folder_in_it(repo):
    sh(repo, "git worktree add -q ../linked -b fix/totals")
    turn = start(repo.parent / "linked/src/deep")
    sh(repo, f"echo x >> b.py; cd ../linked; {EDIT}")
    assert changed(turn) == A
    assert turn.repository.branch() == "fix/totals"


def test_the_branch_when_detached_and_when_unborn(repo):
    commit = sh(repo, "git checkout -q --detach; git rev-parse HEAD")
    assert Repository.around(str(repo)).branch() == commit[:7]
    sh(repo, "git checkout -q --orphan fresh/start")
    assert Repository.around(str(repo)).branch() == "fresh/start"


@pytest.mark.parametrize("at_once", ["", "; git commit -qm 2 a.py"])
def test_an_edit_before_the_start_was_seen_is_the_turns_but_the_users_is_not(repo, at_once):
    first = start(repo)
    sh(repo, "echo four >> a.py")
    changed(first)
    sh(repo, "echo user >> b.py; echo user > mine.py; rm src/deep/c.py")
    since = tick()
    sh(repo, f"echo five >> a.py{at_once}; echo x > early.py")
    second = start(repo, first)
    sh(repo, "echo agent >> b.py")
    assert changed(second, since) == {"a.py": (1, 0), "b.py": (1, 0), "early.py": (1, 0)}


def test_a_folder_of_the_last_turn_that_is_moved_at_once_is_this_turns(repo):
    first = start(repo)
    sh(repo, "mkdir new; echo n > new/n.py")
    changed(first)
    since = tick()
    sh(repo, "mv new moved")
    assert changed(start(repo, first), since) == {"new/n.py": (0, 1), "moved/n.py": (1, 0)}


def test_a_change_has_its_time_and_a_deletion_keeps_its_first_bound(repo):
    turn = start(repo)
    sh(repo, f"{EDIT}; rm b.py")
    changed(turn)
    between = tick()
    sh(repo, "touch new.py")
    changed(turn)
    times = {os.path.basename(path): one.change.difference.at for path, one in turn.written.items()}
    assert turn.snapshot.taken_at <= times[b"a.py"] <= times[b"b.py"] < between <= times[b"new.py"]


def test_later_edits_are_held_against_the_end_of_the_turn(repo):
    turn = start(repo)
    sh(repo, f"{EDIT}; echo n > new.py")
    changed(turn)
    sh(repo, "git checkout -q a.py; rm new.py; touch b.py")
    turn.look_later()
    assert {os.path.basename(one.difference.path) for one in turn.later} == {b"a.py", b"new.py"}


def test_an_old_file_is_new_when_its_folder_moves_in_but_not_when_it_is_unignored(repo, monkeypatch):
    monkeypatch.setattr(snapshot, "COARSE_S", 0.0)
    sh(repo, "mkdir build ../outside; echo x > build/x; echo y > ../outside/y")
    turn = start(repo)
    sh(repo, "echo '*.log' > .gitignore; mv ../outside moved")
    assert changed(turn) == {".gitignore": (0, 1), "moved/y": (1, 0)}


def test_past_the_limits_files_are_still_named_or_the_list_is_cut(repo, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_KEPT_FILES", 2)
    monkeypatch.setattr(turn_changes, "MAX_FILES", 5)
    sh(repo, "for n in 1 2 3 4 5 6 7 8; do echo $n > old$n; done")
    tick()
    sh(repo, "touch old7 old8")
    turn = start(repo)
    sh(repo, "rm old1; echo x >> old2; echo x >> old8")
    assert (changed(turn), turn.is_cut) == ({"old1": (0, 0), "old2": (0, 0), "old8": (1, 0)}, False)
    sh(repo, "for n in 1 2 3 4 5 6 7 8; do echo $n > new$n; done")
    assert (len(changed(turn)), turn.is_cut) == (6, True)


def test_nothing_is_read_through_a_link_to_a_folder(repo):
    make(repo.parent / "private")
    turn = start(repo)
    sh(repo, "echo secret > ../private/src/deep/c.py; rm -r src; ln -s ../private/src src")
    assert changed(turn) == {"src": (1, 0), "src/deep/c.py": (0, 1)}
