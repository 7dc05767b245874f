"""A trace's `index.jsonl`: one row for each frame."""

from pathlib import Path

from termvis import untrusted
from termvis.errors import TermvisError
from termvis.wire import Json

INDEX = "index.jsonl"


def read_index(frames_folder: str | Path) -> list[Json]:
    """Up to the last whole row, since its writer may be at work, or have been killed."""
    path, rows = Path(frames_folder, INDEX), []
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                try:
                    row = untrusted.parse_json(line, f"{path}, line {number},")
                except TermvisError:
                    if line.endswith(b"\n"):
                        raise
                    break
                if not isinstance(row, dict) or type(row.get("seq")) is not int:
                    raise TermvisError(f"{path}, line {number}, is not a frame: it has no seq")
                rows.append(row)
    except OSError as error:
        raise TermvisError(f"cannot read {path}: {error.strerror}") from None
    return rows
