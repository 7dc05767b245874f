"""Which git repository a folder belongs to. Git's files are only read, and git is not run."""

import glob
import os
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

_READ_BYTES = 1 << 16


class Repository(NamedTuple):
    git_dir: str  # the one that all its work trees share; of a submodule, the superproject's
    submodule: str  # such as "/modules/lib"


def project_of(folder: str) -> str:
    """The enclosing git work tree, or else the folder."""
    folder = os.path.realpath(folder)
    return next((at for at in _upwards(folder) if os.path.exists(os.path.join(at, ".git"))), folder)


def repository_of(project: str) -> Repository | None:
    if not os.path.exists(os.path.join(project, ".git")):
        return next((Repository(at, "") for at in _upwards(project) if _is_git_dir(at)), None)
    git_dir = _shared_dir(project)
    # Each work tree has its own clone of a submodule, in GIT_DIR/worktrees/NAME/modules.
    for found in re.finditer(r"(?:/worktrees/[^/]+)?(?=/modules/)", git_dir):
        if _is_git_dir(git_dir[: found.start()]):
            return Repository(git_dir[: found.start()], git_dir[found.end() :])
    return Repository(git_dir, "")


def home_of(git_dir: str) -> str:
    """The main work tree, or a bare repository itself."""
    return os.path.dirname(git_dir) if os.path.basename(git_dir) == ".git" else git_dir


def trees_of(project: str, repository: Repository) -> list[str]:
    """The work trees that git lists, deleted ones too, unless another project has taken their place."""
    git_dir = repository.git_dir + repository.submodule
    links = glob.glob(os.path.join(glob.escape(git_dir), "worktrees", "*", "gitdir"))
    listed = [os.path.dirname(_resolved(os.path.dirname(link), text)) for link in links if (text := _read(link))]
    trees = (tree for tree in (home_of(git_dir), *listed) if not os.path.exists(tree) or _holds(tree, repository))
    return list(dict.fromkeys([project, *trees]))


def birth_of(git_dir: str) -> int:
    """When it was made or cloned, in nanoseconds, or 0. Git writes these once, and a move keeps their times."""
    marks = (os.path.join(git_dir, name) for name in ("description", "objects/info"))
    return next((os.stat(mark).st_mtime_ns for mark in marks if os.path.exists(mark)), 0)


def origin_of(git_dir: str) -> str:
    """A hash of its first remote, whose address may hold a password, or else of its first logged commit."""
    remote = re.search(r"^[ \t]*url[ \t]*=(.+)", _read(os.path.join(git_dir, "config")), re.MULTILINE)
    text = remote[1].strip() if remote else _read(os.path.join(git_dir, "logs", "HEAD")).partition("\n")[0]
    return text and sha256(os.fsencode(text)).hexdigest()[:16]


def _holds(tree: str, repository: Repository) -> bool:
    return project_of(tree) == tree and repository_of(tree) == repository


def _shared_dir(project: str) -> str:
    git_dir = os.path.realpath(os.path.join(project, ".git"))
    if (link := _read(git_dir)).startswith("gitdir:"):
        git_dir = _resolved(project, link.removeprefix("gitdir:"))
    if common := _read(os.path.join(git_dir, "commondir")):
        return _resolved(git_dir, common)
    # A work tree whose repository has moved still names the old place.
    return git_dir if os.path.exists(git_dir) else re.sub(r"/worktrees/[^/]+$", "", git_dir)


def _is_git_dir(path: str) -> bool:
    return all(os.path.exists(os.path.join(path, name)) for name in ("HEAD", "objects", "refs"))


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def _resolved(base: str, text: str) -> str:
    return os.path.realpath(os.path.join(base, text.partition("\n")[0].strip().replace("\0", "")))


def _read(path: str) -> str:
    """The start of a regular file. A pipe would block."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read(_READ_BYTES))
