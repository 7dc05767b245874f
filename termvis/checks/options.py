"""A program's arguments, sorted by what they mean for a check."""

from functools import cache
from typing import NamedTuple


class Options(NamedTuple):
    """Names, separated by spaces. One that ends in "=" takes a value. An option in no list is a `setting`."""

    harmless: str = ""  # changes only the display, the order or the speed
    names: str = ""  # picks tests by name
    narrows: str = ""  # leaves tests out in some other way
    last_failed: str = ""
    packages: str = ""
    all_packages: str = ""
    folder: str = ""
    paths: str = ""
    stricter: str = ""  # can fail what would pass without it, and never the reverse
    gates: str = ""  # can fail a run in which every test passes
    stops: str = ""  # at the first failures
    no_run: str = ""  # lists, explains or skips, and checks nothing
    writes: str = ""
    setting: str = ""  # must be the same in a pass as in the failure


_COMMON = Options(
    harmless="""-v -q --verbose --quiet --silent --color --colors --no-color --no-colors --no-progress --no-cache
        --reporter= --output-format= --offline --locked --frozen --parallel --jobs= --no-fail-fast --no-ansi""",
    stops="--bail --fail-fast --failfast",
    no_run="-h --help --version --list --dry-run --init",
    writes="--fix --write",
    setting="--config=",
)


@cache
def _meanings(options: Options) -> dict[str, tuple[str, bool]]:
    """For each option, the list that it is in, and whether it takes a value."""
    return {
        name.rstrip("="): (role, name.endswith("="))
        for table in (_COMMON, options)
        for role, names in zip(Options._fields, table, strict=True)
        for name in names.split()
    }


def parse(words: list[str], options: Options, first_word_ends: bool = False) -> tuple[dict[str, list[str]], list[str]]:
    """The options by their meaning, each as "-name" or "-name=value", and the other words."""
    known = _meanings(options)
    found: dict[str, list[str]] = {role: [] for role in Options._fields}
    others: list[str] = []
    left = words[::-1]
    while left:
        word = left.pop()
        if not word.startswith("-"):
            if first_word_ends:
                return found, [word, *left[::-1]]
            others.append(word)
            continue
        name, equals, value = word.partition("=")
        if name not in known and word[:2] in known and word[1] != "-":  # -kNAME, or -xvs
            if known[word[:2]][1]:
                name, equals, value = word[:2], "=", word[2:]
            elif len(word) < 8 and f"-{word[2]}" in known:
                name, equals, value = word[:2], "", ""
                left.append(f"-{word[2:]}")
        role, takes_value = known.get(name, ("setting", False))
        following = left[-1] if left and not equals else None
        is_left_out = role == "harmless" and (following or "").startswith("-")  # as in `make -j -k`
        if following in ("true", "false") or (takes_value and following is not None and not is_left_out):
            equals, value = "=", left.pop()
        if word != "--":
            found["harmless" if role == "gates" and value == "false" else role].append(f"{name}{equals}{value}")
    return found, others


def values(options: list[str]) -> list[str]:
    return [option.partition("=")[2] for option in options]
