"""Hearing of changes to files. Nothing deeper than a folder's own entries is watched."""

from termvis.system import IS_MACOS

if IS_MACOS:
    from termvis.system.file_watcher.macos import FileWatcher
else:
    from termvis.system.file_watcher.linux import FileWatcher  # type: ignore[assignment]

__all__ = ["FileWatcher"]
