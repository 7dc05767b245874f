"""What an install has to remember to be undone exactly. It lies in the host's folder."""

from hashlib import sha256
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from termvis.adapters.documents import Place
from termvis.errors import TermvisError

NAME = "termvis-install.json"


class Patch(BaseModel):
    """What taking our entries out does not give back: white space, or a termvis entry that ours replaced."""

    digest: str
    start: int
    end: int
    text: str

    @classmethod
    def between(cls, stripped: str, original: str) -> Self:
        start = _shared_length(stripped, original)
        tail = _shared_length(stripped[start:][::-1], original[start:][::-1])
        text = original[start : len(original) - tail]
        return cls(digest=_digest(stripped), start=start, end=len(stripped) - tail, text=text)

    def applied(self, stripped: str) -> str:
        """A text that has been edited since is left as it is."""
        is_same = _digest(stripped) == self.digest
        return stripped[: self.start] + self.text + stripped[self.end :] if is_same else stripped


class Before(BaseModel):
    existed: bool
    was_link: bool
    made: list[Place]
    patch: Patch


class Receipt(BaseModel):
    version: Literal[1]
    files: dict[str, Before] = {}
    folders: list[str] = []  # that we made, relative to the host's

    @classmethod
    def parse(cls, text: str | None, path: str) -> Self:
        try:
            return cls(version=1) if text is None else cls.model_validate_json(text.removeprefix("\ufeff"))
        except ValidationError:
            raise TermvisError(f"{path} is damaged, or from a newer termvis; upgrade termvis, or delete it") from None


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
