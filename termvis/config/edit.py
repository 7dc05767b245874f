"""Changing the user's file."""

import os

from termvis.config import jsonc
from termvis.config.check import check_flags, check_text
from termvis.config.load import user_file
from termvis.config.values import Values, merge, nested
from termvis.errors import TermvisError
from termvis.system import files

_NEW_FILE = '// termvis. `termvis schema` describes every key.\n{\n  "version": 1\n}\n'


def save(dotted: Values) -> str:
    """Set these keys, and leave every other byte as it is. None removes a key. Returns the file's path."""
    path, changes = user_file(), check_flags(dotted)
    text = files.read_text(path, "utf-8") if os.path.exists(path) else _NEW_FILE
    document = jsonc.parse(text, path)
    if not isinstance(document, dict):
        raise TermvisError(f"{path} should hold one JSON object, in braces")
    for key in dotted:
        spelling = _as_written(jsonc.parse(text, path), key)
        text = jsonc.put(text, spelling, changes[key]) if key in changes else jsonc.remove(text, spelling)
    values = check_text(text, path, trusted=True).values
    if merge(values, nested(changes)) != values:
        raise TermvisError(f"{path} sets one of these keys twice; remove one of the two")
    files.write_text(path, text)
    return path


def _as_written(section: object, key: str) -> list[str]:
    spelling = []
    for name in key.split("."):
        members = section if isinstance(section, dict) else {}
        spelling.append(next((written for written in reversed(members) if written.lower() == name.lower()), name))
        section = members.get(spelling[-1])
    return spelling
