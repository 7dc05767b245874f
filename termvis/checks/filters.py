"""Whether a runner's filter on names, such as `-k rounding`, picks a test. In doubt it does not."""

import re
from collections.abc import Sequence

_LONGEST = 500


def picks(runner: str, filters: Sequence[str], test: str) -> bool:
    if any(len(one) > _LONGEST for one in filters):
        return False
    if runner == "pytest":
        return _keywords(filters[-1], test.rpartition("/")[2].lower())
    if runner in ("maven", "gradle", "dotnet"):
        return any(_qualified(part, test) for one in filters for part in re.split("[,|]", one))
    # Most runners match against the name without its file, and with spaces between its levels.
    name = test if runner in ("cargo", "nextest", "phpunit") else test.partition("::")[2] or test
    name = re.sub(" [›>] ", " ", name)
    return any(_pattern(part, name) for one in filters for part in _alternatives(one))


def _keywords(expression: str, test: str) -> bool:
    """pytest's `-k`. Marks and other keywords do not show in an id, so a `not` may leave out any test."""
    if re.search(r"\bnot\b", expression) or ("(" in expression and " and " in expression):
        return False
    choices = re.sub("[()]", " ", expression.lower()).split(" or ")
    return any(all(word.strip() in test for word in choice.split(" and ")) for choice in choices)


def _alternatives(pattern: str) -> list[str]:
    if group := re.fullmatch(r"([^()|]*)\(([^()]*)\)([^()|]*)", pattern):
        return [f"{group[1]}{choice}{group[3]}" for choice in group[2].split("|")]
    return pattern.split("|")


def _pattern(pattern: str, name: str) -> bool:
    """Of a regular expression only anchors and `.*` are understood: running it could take for ever."""
    pieces = pattern.removeprefix("^").removesuffix("$").replace("\\", "").split(".*")
    at = 0
    for piece in pieces:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return (pattern[:1] != "^" or name.startswith(pieces[0])) and (
        pattern[-1:] != "$" or name.endswith(pieces[-1]) or f"{pieces[-1]}/" in name
    )


def _qualified(pattern: str, test: str) -> bool:
    """`CartTest#adds`, `com.shop.Cart*` or `Name~Cart`, against a name that may lack its package."""
    if "!" in pattern or "&" in pattern:
        return False
    if "~" in pattern:
        return pattern.partition("~")[2] in test
    wanted, name = (re.sub(r"#|::| > ", ".", text).removesuffix("()") for text in (pattern.rpartition("=")[2], test))
    wanted = re.sub(r"^(?:[a-z]\w*\.)+(?=[A-Z])", "", wanted)
    return _pattern(f".{wanted}.".replace("*", ".*").removeprefix("..*").removesuffix(".*."), f".{name}.")
