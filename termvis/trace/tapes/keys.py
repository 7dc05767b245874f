"""The names of keys, as tapes and MCP clients write them."""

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


def tmux_key(name: str) -> str:
    """`C-c` for `Ctrl+C`. tmux would type a name that it does not know, so none gets through."""
    *held, key = [name] if name == "+" else name.split("+")
    prefixes = {_MODIFIERS.get(modifier.lower(), "?") for modifier in held}
    if key.lower() in _NAMED and "?" not in prefixes:
        key = _NAMED[key.lower()]
        return "BTab" if (prefixes, key) == ({"S-"}, "Tab") else "".join(sorted(prefixes)) + key
    if len(key) == 1 and "!" <= key <= "~" and "?" not in prefixes:
        key = key.upper() if "S-" in prefixes else key.lower() if "C-" in prefixes else key
        if "C-" not in prefixes or key.isalpha() or key in "@[\\]^_":
            return "".join(sorted(prefixes - {"S-"})) + key
    raise TermvisError(f"there is no key called {excerpt(name, 40)!r}; keys are such as Enter, Up, F5 and Ctrl+C")
