"""The operating system: files, paths, processes, and code from outside."""

import sys

#: Otherwise it is Linux. The tests set this to run the code for macOS on Linux too.
IS_MACOS = sys.platform == "darwin"
