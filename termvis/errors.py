"""The error that users see."""


class TermvisError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the fix."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
