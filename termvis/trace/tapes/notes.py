"""What the user is told before a tape plays, so that none is read another way than it was meant without a word."""

from pathlib import Path

from termvis.data.text import excerpt


class Notes:
    def __init__(self) -> None:
        self.place = ""  # the file and the line that are being read
        self._remarks: dict[str, str] = {}
        self._passed_over: dict[str, None] = {}

    def remark(self, kind: str, text: str) -> None:
        """Only the first of each kind is kept."""
        self._remarks.setdefault(kind, f"{self.place}: {text}")

    def pass_over(self, what: str) -> None:
        self._passed_over[what] = None

    def lines(self, tape: Path, about_size: str) -> list[str]:
        names = excerpt(", ".join(self._passed_over), 400)
        about_video = names and f"a trace is no video, so these are passed over: {names}"
        return [*self._remarks.values(), *(f"{tape}: {note}" for note in (about_size, about_video) if note)]
