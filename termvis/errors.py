"""The error that users see."""

import os


class TermvisError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the fix."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def describe(error: Exception) -> str:
    """For the user. In a deleted folder, the system's own error names no file."""
    if isinstance(error, FileNotFoundError):
        try:
            os.getcwd()
        except FileNotFoundError:
            return "this folder has been deleted; cd to one that exists"
    return str(error)
