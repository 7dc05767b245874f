"""Tests, builds, type checkers and linters: which commands are checks, how they did, and what a pass covers."""
