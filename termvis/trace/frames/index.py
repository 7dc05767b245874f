"""A trace's `index.jsonl`: one row for each frame."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from termvis.data import untrusted
from termvis.data.wire import Json
from termvis.errors import TermvisError

INDEX = "index.jsonl"
_LONGEST_ROW = 2000  # bytes


def read_index(frames_folder: str | Path) -> list[Json]:
    rows = []
    for place, row in read_rows(Path(frames_folder, INDEX)):
        if not isinstance(row, dict) or type(row.get("seq")) is not int:
            raise TermvisError(f"{place}, is not a frame: it has no seq")
        rows.append(row)
    return rows


def last_row(frames_folder: Path) -> Json | None:
    """Of an index that our own tracer is writing."""
    try:
        with open(frames_folder / INDEX, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_ROW * 2))
            whole = file.read().split(b"\n")[:-1]
    except FileNotFoundError:  # the tracer has yet to start
        return None
    return json.loads(whole[-1]) if whole else None


def read_rows(path: Path, on_damage: Callable[[TermvisError], None] | None = None) -> Iterator[tuple[str, Any]]:
    """Each line's place and JSON, up to the last whole one, since the writer may be at work, or have been killed.

    A damaged line is an error, unless `on_damage` takes it.
    """
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                place = f"{path}, line {number}"
                try:
                    yield place, untrusted.parse_json(line, f"{place},")
                except TermvisError as error:
                    if not line.endswith(b"\n"):
                        return
                    if not on_damage:
                        raise
                    on_damage(error)
    except OSError as error:
        raise TermvisError(f"cannot read {path}: {error.strerror}") from None
