"""What the user chose by doing, not by configuring: mute, and the width to which they dragged a rail."""

import os
from typing import Any

from termvis.errors import TermvisError
from termvis.system import files, paths

VERSION = 1


def path() -> str:
    return os.path.join(paths.state_dir(), "remembered.json")


def recall() -> dict[str, Any]:
    if not os.path.exists(path()):
        return {}
    import json

    try:
        values = dict(json.loads(files.read_text(path())))
        if "railWidth" in values:
            values["railWidth"]["width"] = int(values["railWidth"]["width"])
    except (ValueError, TypeError, KeyError, OverflowError):
        raise TermvisError(f"{path()} is damaged; delete it") from None
    return values


def remember(**values: Any) -> None:
    import json

    files.write_text(path(), json.dumps({"version": VERSION} | recall() | values) + "\n")
