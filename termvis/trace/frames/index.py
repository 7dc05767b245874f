"""A trace's `index.jsonl`: one row for each frame."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from termvis.data import untrusted
from termvis.data.wire import Json
from termvis.errors import TermvisError

INDEX = "index.jsonl"


def read_index(frames_folder: str | Path) -> list[Json]:
    rows = []
    for place, row in read_rows(Path(frames_folder, INDEX)):
        if not isinstance(row, dict) or type(row.get("seq")) is not int:
            raise TermvisError(f"{place}, is not a frame: it has no seq")
        rows.append(row)
    return rows


def read_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each line's place and JSON, up to the last whole one, since the writer may be at work, or have been killed."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                place = f"{path}, line {number}"
                try:
                    yield place, untrusted.parse_json(line, f"{place},")
                except TermvisError:
                    if line.endswith(b"\n"):
                        raise
    except OSError as error:
        raise TermvisError(f"cannot read {path}: {error.strerror}") from None
