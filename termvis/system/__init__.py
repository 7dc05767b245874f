"""The operating system: files, paths, processes, and code from outside."""
