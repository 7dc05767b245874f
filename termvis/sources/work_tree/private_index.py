"""A git folder of our own, with a copy of the repository's index.

git is pointed at this folder and at the work tree, and so never reads the repository's configuration: there is no
moment at which an agent could slip a program into it. A filter that .gitattributes names is defined nowhere. The folder
holds names, sizes and hashes, and no contents. It is not under /tmp, where a sandbox lets an agent write.
"""

import itertools
import os
import re
import shutil
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import IO

from termvis.sources.work_tree import git
from termvis.sources.work_tree.contents import Stamp, stamp_of
from termvis.sources.work_tree.repository import Repository, open_regular
from termvis.system import paths
from termvis.system.processes import Processes

MAX_INDEX_BYTES = 1 << 28
_numbers = itertools.count()


class PrivateIndex:
    def __init__(self, repository: Repository) -> None:
        repository.check_owner()
        self.repository = repository
        self._copied = self._original()
        self.folder = f"{_parent(paths.cache_dir())}/{os.getpid()}-{next(_numbers)}"
        for name in ("refs", "objects"):
            os.makedirs(f"{self.folder}/{name}")
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        settings = repository.settings()
        self.algorithm = "sha256" if settings.pop("extensions.objectformat", "") == "sha256" else "sha1"
        settings["core.excludesfile"] = os.path.expanduser(
            settings.get("core.excludesfile", f"{os.path.dirname(paths.config_dir())}/git/ignore")
        )
        self._options = [part for name, value in settings.items() for part in ("-c", f"{name}={value}")]
        is_sha256 = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
        self._write("config", is_sha256 if self.algorithm == "sha256" else "")
        self._write("HEAD", "ref: refs/heads/none\n")
        os.symlink(repository.common_dir + b"/info", os.fsencode(f"{self.folder}/info"))
        self.submodules: list[bytes] = []
        if self._copied:
            self._copy()

    @property
    def is_current(self) -> bool:
        return self._copied == self._original()

    def suspects(self) -> Iterator[tuple[bytes, bytes]]:
        """The files that may differ from the index, in order, each with the id of its blob.

        A name begins with `t` if it is tracked, `u` if it is not, and `r` if it is a repository within this one.
        """
        with (
            self._git("diff-files", "-0", "--raw", "-z", "--no-renames", "--ignore-submodules=all") as tracked,
            self._git("ls-files", "-z", "--others", "--exclude-standard") as untracked,
        ):
            fields = git.records(tracked)
            for facts, path in zip(fields, fields, strict=False):
                yield b"t" + path, facts.split(b" ", 3)[2]
            for path in git.records(untracked):
                yield (b"r" + path[:-1] if path.endswith(b"/") else b"u" + path), b""

    def blobs(self, ids: Iterable[bytes], may_read: Callable[[int], bool]) -> Iterator[tuple[bytes, bytes]]:
        """Those that are at hand, and of a size that may be read. A partial clone lacks some."""
        with self._listed(ids, b"\n") as given, self._git("cat-file", "--batch-check", given=given) as output:
            small = [facts[0] for facts in map(bytes.split, output) if facts[2:] and may_read(int(facts[2]))]
        with self._listed(small, b"\n") as given, self._git("cat-file", "--batch", given=given) as output:
            for facts in map(bytes.split, output):
                if facts[2:]:
                    yield facts[0], output.read(int(facts[2]) + 1)[:-1]

    def sizes(self, names: Collection[bytes]) -> dict[bytes, int]:
        """As they were in the work tree, where line ends can differ from the blob's."""
        with self._git("--literal-pathspecs", "ls-files", "-z", "--debug", "--", *names) as output:
            found = re.findall(rb"([^\0]+)\0(?:  .*\n){4}  size: (\d+).*\n", output.read())
        return {name: int(size) for name, size in found}

    def ignores(self, name: bytes) -> bool:
        """As a file or as a folder, since it may have gone. Not if anything in it is tracked."""
        # git ends with 128 at a path that is behind a link or in a submodule.
        with self._git("check-ignore", b"./" + name, b"./" + name + b"/", good_statuses=(0, 1, 128)) as output:
            return bool(output.read())

    def _copy(self) -> None:
        git_dir = self.repository.git_dir
        for name in (b"index", *(name for name in os.listdir(git_dir) if name.startswith(b"sharedindex."))):
            if not (original := open_regular(git_dir + b"/" + name)):
                continue
            with original, open(f"{self.folder}/{os.fsdecode(name)}", "wb") as copy:
                found = os.fstat(original.fileno())
                if found.st_size > MAX_INDEX_BYTES:
                    raise git.GitError("the index is larger than the limit of 256 MiB")
                shutil.copyfileobj(original, copy)
                copy.flush()
                # git goes by the index's time to know which entries are too young to be trusted.
                os.utime(copy.fileno(), ns=(found.st_atime_ns, found.st_mtime_ns))
        self._unhide()
        self._update("-q", "--unmerged", "--ignore-submodules", "--no-split-index", "--refresh")

    def _unhide(self) -> None:
        """git does not look at a file that is marked assume-unchanged or skip-worktree."""
        hidden, root = [], self.repository.root + b"/"
        with self._git("ls-files", "-z", "-v", "--stage") as output:
            for record in git.records(output):
                if not record.startswith((b"H 10", b"H 12")):
                    name = record.partition(b"\t")[2]
                    if record[2:4] == b"16":
                        self.submodules.append(name)
                    elif record[:1] in b"hsS" and stamp_of(root + name):
                        hidden.append(name)
        for option in ("--no-assume-unchanged", "--no-skip-worktree") if hidden else ():
            with self._listed(hidden, b"\0") as given:
                self._update(option, "-z", "--stdin", given=given)

    def _update(self, *arguments: str, given: IO[bytes] | None = None) -> None:
        with self._git("update-index", *arguments, given=given) as output:
            output.read()

    def _git(
        self, *arguments: str | bytes, given: IO[bytes] | None = None, good_statuses: tuple[int, ...] = (0,)
    ) -> AbstractContextManager[IO[bytes]]:
        variables = {
            "GIT_DIR": self.folder,
            "GIT_WORK_TREE": os.fsdecode(self.repository.root),
            # The user's own configuration defines filters too, such as LFS, and .gitattributes could call on them.
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "XDG_CONFIG_HOME": self.folder,
            "HOME": self.folder,
        }
        if arguments[0] == "cat-file":  # whatever reads a sparse index renews the times of the objects that it finds
            variables["GIT_OBJECT_DIRECTORY"] = os.fsdecode(self.repository.common_dir + b"/objects")
        return git.started([*self._options, *arguments], variables, self.repository.root, given, good_statuses)

    @contextmanager
    def _listed(self, items: Iterable[bytes], end: bytes) -> Iterator[IO[bytes]]:
        """For git's input. A pipe could fill up while git waits for us to read."""
        with self.scratch_file() as file:
            file.writelines(item + end for item in items)
            file.seek(0)
            yield file

    def scratch_file(self) -> IO[bytes]:
        path = f"{self.folder}/list-{next(_numbers)}"
        file = open(path, "w+b")  # noqa: SIM115
        os.unlink(path)
        return file

    def _original(self) -> Stamp | None:
        return stamp_of(self.repository.git_dir + b"/index")

    def _write(self, name: str, text: str) -> None:
        with open(f"{self.folder}/{name}", "w") as file:
            file.write(text)


@cache
def _parent(cache_dir: str) -> str:
    """Without what killed processes have left in it."""
    parent = f"{cache_dir}/indexes"
    os.makedirs(parent, mode=0o700, exist_ok=True)
    for name in os.listdir(parent):
        pid = name.partition("-")[0]
        if pid.isdecimal() and (int(pid) == os.getpid() or not Processes().get(int(pid))):
            shutil.rmtree(f"{parent}/{name}", ignore_errors=True)
    with open(f"{parent}/.gitignore", "w") as file:
        file.write("*\n")  # a home folder can be a work tree
    return parent
