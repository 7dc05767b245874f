"""Reading and writing the small files that users edit."""

import os
import stat

from termvis.errors import TermvisError

MAX_BYTES = 1 << 20


def read_text(path: str, encoding: str = "utf-8-sig") -> str:
    """Line ends are left as they are."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise TermvisError(f"{path} is not a regular file")
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise TermvisError(f"{path} is larger than the limit of 1 MiB")
        return data.decode(encoding)
    except OSError as error:
        raise TermvisError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TermvisError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def write_text(path: str, text: str) -> None:
    """All or nothing. A symlink is followed, and an existing file keeps its mode."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(draft, "w", encoding="utf-8", newline="", opener=private) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except OSError as error:
        if os.path.exists(draft):
            os.unlink(draft)
        raise TermvisError(f"cannot write {path}: {error.strerror}") from None


def private(path: str, flags: int) -> int:
    """An `opener` for files that only the user may read."""
    return os.open(path, flags, 0o600)


def append_bounded(path: str, text: str, limit: int = MAX_BYTES) -> None:
    """Past the limit, the file becomes `path.1` and a new one begins."""
    with open(path, "a", encoding="utf-8", opener=private) as file:
        file.write(text)
        is_full = file.tell() > limit
    if is_full:
        os.replace(path, f"{path}.1")


def is_at(path: str, file: os.stat_result) -> bool:
    """Whether this very file is still there."""
    try:
        return os.path.samestat(os.stat(path), file)
    except FileNotFoundError:
        return False
