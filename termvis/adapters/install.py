"""Installing and uninstalling. Every change is worked out before the first is made."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from termvis.adapters import command, receipt
from termvis.adapters.hosts import Adapter
from termvis.adapters.parts import OwnFile
from termvis.adapters.receipt import Before, Patch, Receipt
from termvis.errors import TermvisError
from termvis.system import files


class Change(NamedTuple):
    path: str
    old: str | None  # None: there is no file
    new: str | None
    keeps_link: bool = True


class Plan(NamedTuple):
    adapter: Adapter
    changes: list[Change]
    receipt: Change
    folders: list[str]  # to remove afterwards, where they are empty


def plan_install(adapter: Adapter) -> Plan:
    kept, record = _receipt(adapter)
    changes = []
    for part in adapter.parts:
        path = adapter.path(part)
        old = read(path)
        with naming(path):
            text = old or ""
            new, made = part.added(text), part.missing(text)
            if new == old:
                continue
            if len(new.encode()) > files.MAX_BYTES:
                raise TermvisError("it would pass the limit of 1 MiB")
            is_update = old is not None and part.name in record.files and part.removed(text, []) != text
            if is_update:
                record.files[part.name].made[:0] = made
            else:
                patch = Patch.between(part.removed(new, made), text)
                before = Before(existed=old is not None, was_link=os.path.islink(path), made=made, patch=patch)
                record.files[part.name] = before
        changes.append(Change(path, old, new))
        record.folders += [os.path.relpath(one, os.path.realpath(adapter.folder)) for one in _missing_folders(path)]
    record.folders = sorted(set(record.folders))
    return Plan(adapter, changes, kept._replace(new=record.model_dump_json() + "\n") if changes else kept, [])


def plan_uninstall(adapter: Adapter) -> Plan:
    """Without a receipt, our entries and files still go."""
    kept, record = _receipt(adapter)
    changes = []
    for part in adapter.parts:
        path, before = adapter.path(part), record.files.get(part.name)
        if (old := read(path)) is None:
            continue
        if isinstance(part, OwnFile) and not (before or old == part.content or installed_command(adapter)):
            continue  # somebody else's, under our name
        with naming(path):
            new = part.removed(old, before.made if before else [])
        if before and new != old:
            new = before.patch.applied(new)
        is_ours = not before.existed if before else isinstance(part, OwnFile)
        if is_ours and "".join(new.removeprefix("\ufeff").split()) in ("", "{}"):
            changes.append(Change(path, old, None, keeps_link=bool(before and before.was_link)))
        elif new != old:
            changes.append(Change(path, old, new))
    folders = [os.path.normpath(os.path.join(os.path.realpath(adapter.folder), one)) for one in record.folders]
    return Plan(adapter, changes, kept._replace(new=None), folders)


def carry_out(plans: list[Plan]) -> None:
    """If a write fails, those before it are undone. A receipt is there for as long as any change that it records."""
    changes = [change for plan in plans for change in plan.changes]
    receipts = [plan.receipt for plan in plans if plan.receipt.old != plan.receipt.new]
    with ExitStack() as undo:
        for change in [one for one in receipts if one.new] + changes + [one for one in receipts if not one.new]:
            undo.callback(_remove_empty, list(_missing_folders(change.path)))
            _write(change.path, change.new, change.keeps_link)
            undo.callback(_write, change.path, change.old, keeps_link=True)
        undo.pop_all()
    _remove_empty([folder for plan in plans for folder in plan.folders])


def installed_command(adapter: Adapter) -> command.Command | None:
    return next(filter(None, (command.find_in(read(adapter.path(part)) or "") for part in adapter.parts)), None)


def read(path: str) -> str | None:
    return files.read_text(path, "utf-8") if os.path.exists(path) else None


@contextmanager
def naming(path: str) -> Iterator[None]:
    try:
        yield
    except TermvisError as error:
        raise TermvisError(f"{path}: {error}; correct that file and try again (nothing was changed)") from None
    except UnicodeEncodeError:
        raise TermvisError(f"{path}: our entry would not be UTF-8 text; nothing was changed") from None


def _receipt(adapter: Adapter) -> tuple[Change, Receipt]:
    path = os.path.join(adapter.folder, receipt.NAME)
    text = read(path)
    return Change(path, text, text), Receipt.parse(text, path)


def _write(path: str, text: str | None, keeps_link: bool) -> None:
    if text is not None:
        files.write_text(path, text)
        return
    os.unlink(os.path.realpath(path))
    if not keeps_link and os.path.islink(path):
        os.unlink(path)


def _missing_folders(path: str) -> Iterator[str]:
    path = os.path.realpath(path)
    while not os.path.lexists(path := os.path.dirname(path)):
        yield path


def _remove_empty(folders: list[str]) -> None:
    for folder in sorted(folders, reverse=True):
        try:
            os.rmdir(folder)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.ENOENT, errno.ENOTDIR):
                raise
