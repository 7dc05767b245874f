"""Finding a repository, and the few facts about it that we read as data."""

import os
import stat
from typing import IO, NamedTuple

from termvis.sources.work_tree import git

#: The settings that change which files git lists. None of them names a program.
_SETTINGS = r"^(core\.(excludesfile|ignorecase|precomposeunicode|filemode)|extensions\.objectformat)$"


class Repository(NamedTuple):
    root: bytes  # the folder that holds `.git`, whatever core.worktree says
    git_dir: bytes
    common_dir: bytes  # linked work trees share it

    @classmethod
    def at(cls, root: bytes) -> "Repository | None":
        git_dir = os.path.join(root, b".git")
        if (link := _line(git_dir)).startswith(b"gitdir: "):
            git_dir = os.path.realpath(os.path.join(root, link.removeprefix(b"gitdir: ")))
        if not os.path.isfile(git_dir + b"/HEAD"):
            return None
        return cls(root, git_dir, os.path.realpath(os.path.join(git_dir, _line(git_dir + b"/commondir"))))

    @classmethod
    def around(cls, folder: str) -> "Repository | None":
        path = os.path.realpath(os.fsencode(folder))
        while not (found := cls.at(path)) and path != b"/":
            path = os.path.dirname(path)
        return found

    @property
    def is_ours(self) -> bool:
        return all(os.stat(path).st_uid == os.getuid() for path in (self.root, self.git_dir))

    def was_linked_since(self, when: float) -> bool:
        """Whether it is a linked work tree, and was made then or later."""
        link = os.path.join(self.root, b".git")
        return os.path.isfile(link) and os.stat(link).st_ctime >= when

    def moved_head_since(self, when: float) -> bool:
        """By a commit, a reset, a stash or a switch."""
        logs = (self.git_dir + b"/logs/HEAD", self.git_dir + b"/reftable/tables.list")
        return any(os.path.exists(log) and os.stat(log).st_ctime >= when for log in logs)

    def branch(self) -> str:
        """Or the start of the commit's id, if HEAD is detached."""
        head = _line(self.git_dir + b"/HEAD").decode(errors="replace")
        if head == "ref: refs/heads/.invalid":  # the references are in a reftable
            head = self._ask("symbolic-ref", "-q", "HEAD") or self._ask("rev-parse", "-q", "--verify", "HEAD")
        name = head.removeprefix("ref: ")
        return name.removeprefix("refs/heads/") if name.startswith("refs/") else name[:7]

    def check_owner(self) -> None:
        """git refuses someone else's repository, unless the user has listed it in safe.directory."""
        if not self.is_ours:
            self._ask("rev-parse", "--git-dir")

    def settings(self) -> dict[str, str]:
        """The user's, and then the repository's without the files that it includes."""
        found = {}
        for place in ([], ["--no-includes", f"--file={os.fsdecode(self.common_dir)}/config"]):
            arguments = ["config", *place, "-z", "--get-regexp", _SETTINGS]
            with git.started(arguments, {"GIT_DIR": os.devnull}, good_statuses=(0, 1)) as output:
                for record in git.records(output):
                    name, has_value, value = os.fsdecode(record).partition("\n")
                    found[name] = value if has_value else "true"
        return found

    def _ask(self, *arguments: str) -> str:
        """Only for commands that read neither the index, the work tree nor an object."""
        with git.started(arguments, {}, self.root, good_statuses=(0, 1)) as output:
            return output.read().decode(errors="replace").strip()


def open_regular(path: bytes, flags: int = 0) -> IO[bytes] | None:
    """None for what is missing, or is no file: a named pipe would never end."""
    try:
        fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY | flags)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISREG(os.fstat(fd).st_mode):
        return open(fd, "rb")
    os.close(fd)
    return None


def _line(path: bytes) -> bytes:
    if not os.path.isfile(path) or not (file := open_regular(path)):
        return b""
    with file:
        return file.readline(4096).partition(b"\0")[0].rstrip(b"\r\n")
