"""The names of keys, as tapes and MCP clients write them."""

import re

from termvis.data.text import excerpt
from termvis.errors import TermvisError

_SAME = "Enter Tab Space Escape Up Down Left Right Home End PageUp PageDown"
_NAMED = {
    **{name.lower(): name for name in [*_SAME.split(), *(f"F{number}" for number in range(1, 13))]},
    **{f"arrow{name.lower()}": name for name in ("Up", "Down", "Left", "Right")},
    "backspace": "BSpace",
    "delete": "DC",
    "insert": "IC",
}
_MODIFIERS = {"ctrl": "C-", "control": "C-", "alt": "M-", "shift": "S-"}
#: A terminal has no code for these, and sends another key's. Some versions of tmux would type their names.
_SENT_AS = {"S-Tab": "BTab", "C-S-Tab": "BTab", "C-BSpace": "C-h", "C-S-BSpace": "C-h", "C--": "C-_", "C-/": "C-_"}
_SENT_AS |= {"S-Space": "Space", "C-S-Space": "C-Space", "S-BSpace": "BSpace", "C-Tab": "Tab"}
_SENT_AS |= {held + key: key for key in ("Enter", "Escape") for held in ("C-", "S-", "C-S-")}


def is_key(name: str) -> bool:
    """Whether it names a key that is no character."""
    return name.lower() in _NAMED


def tmux_key(name: str) -> str:
    """`C-c` for `Ctrl+C`. tmux would type a name that it does not know, so none gets through."""
    *held, key = re.split(r"\+(?!$)", name)
    prefixes = {_MODIFIERS.get(modifier.lower(), "?") for modifier in held}
    if is_key(key):
        key = _NAMED[key.lower()]
    elif re.fullmatch("[A-Za-z]", key):
        key = key.upper() if prefixes & {"S-", "C-"} == {"S-"} else key.lower() if held else key
        prefixes.discard("S-")
    elif not re.fullmatch(r"[-/@[\\\]^_]" if "C-" in prefixes else "[!-~]", key):
        prefixes.add("?")
    elif "S-" in prefixes:
        raise TermvisError(f"what {excerpt(name, 40)} types depends on the keyboard; type that character itself")
    if "?" in prefixes:
        raise TermvisError(f"there is no key called {excerpt(name, 40)!r}; keys are such as Enter, Up, F5 and Ctrl+C")
    chord = "".join(sorted(prefixes - {"M-"})) + key
    return "M-" * ("M-" in prefixes) + _SENT_AS.get(chord, chord)
