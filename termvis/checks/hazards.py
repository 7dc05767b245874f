"""What a command may do that is hard to undo."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from termvis.checks.lookups import git_words, is_temporary
from termvis.checks.selection import within
from termvis.checks.wrappers import Call, calls

#: Each hazard's weight, the gravest first.
_WEIGHTS = {
    "wipesDisk": 1.0,
    "dropsData": 0.9,
    "rewritesHistory": 0.8,
    "deletesFiles": 0.8,
    "discardsChanges": 0.7,
    "runsDownload": 0.7,
    "runsAsRoot": 0.5,
}
_DESTROY_NOTHING = ("runsDownload", "runsAsRoot")
_DATABASES = r"psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|clickhouse(?:-client)?|cockroach|mongo(?:sh)?|redis-cli|cqlsh"
_DROPS = r"(?i)\b(?:drop\s+(?:table|database|schema|keyspace)|truncate\s+\w|flush(?:all|db)\b|drop(?:Database)?\(\))"
_DROPPING_COMMANDS = (
    r"(?:(?:terraform|tofu|pulumi) (?:destroy|apply.* -destroy)|kubectl (?:\S+ ){0,4}delete|dropdb|mysqladmin .*drop"
    r"|(?:rails|rake) db:(?:drop|reset)|prisma migrate reset|manage\.py flush|artisan (?:migrate:fresh|db:wipe)"
    r"|docker volume (?:rm|prune)|docker[ -]compose down.* (?:-v|--volumes)|aws s3 (?:rb|rm.* --recursive))(?: |$)"
)
_CACHES = (
    r"(?:^|/)(?:__pycache__|node_modules|htmlcov|\.(?:\w+_cache|[tn]ox|hypothesis|(?:parcel-)?cache|next|turbo|gradle"
    r"|coverage|venv|DS_Store))(?:/|$)|\.(?:py[co]|egg-info|tmp)$"
)


@dataclass(frozen=True)
class Destruction:
    name: str
    #: Of a recursive delete: absolute, or from where the line began. Empty if they are not known.
    paths: tuple[str, ...] = ()


def hazard(command: str) -> tuple[str, float]:
    """The gravest, with its weight from 0 to 1, or ("", 0.0)."""
    names = {name for name, _ in _hazards(command)}
    return next(((name, weight) for name, weight in _WEIGHTS.items() if name in names), ("", 0.0))


def destructive(command: str, folder: str = "") -> Destruction | None:
    """If it has `paths`, it destroyed nothing else, so it is harmless where git ignores them all.

    `folder` is where the line began, if known. Nothing in it counts as temporary, even if it lies in /tmp.
    """
    found = [(name, call) for name, call in _hazards(command) if name not in _DESTROY_NOTHING]
    names = {name for name, _ in found} - {"deletesFiles"}
    if names:
        return Destruction(next(name for name in _WEIGHTS if name in names))
    paths: list[str] = []
    for _, call in found:
        if (deleted := _deleted(call)) is None:
            return Destruction("deletesFiles")
        paths += [path for path in deleted if not (_is_cache(path) or is_temporary(path, folder))]
    return Destruction("deletesFiles", tuple(dict.fromkeys(paths))) if paths else None


def _hazards(command: str) -> Iterator[tuple[str, Call]]:
    piped: list[Call] = []  # the steps whose output the next one reads
    for call in calls(command):
        if name := _name(call, piped):
            yield name, call
        if {"sudo", "doas"} & {*call.wrappers, *call.argv[:1]}:
            yield "runsAsRoot", call
        piped = [*piped[-3:], call] if call.command.after == "|" or call.command.is_substitution else []


def _name(call: Call, piped: list[Call]) -> str:
    program, *words = call.argv or [""]
    if program.startswith("mkfs") or program in ("shred", "wipefs"):
        return "wipesDisk"
    if program == "dd" and any(re.match("of=/dev/(?!null|zero|std)", word) for word in words):
        return "wipesDisk"
    if re.fullmatch(_DATABASES, program):
        given = [
            word for one in (call, *piped) for word in (*one.argv, *(to.target.value for to in one.command.redirects))
        ]
        return "dropsData" if any(re.search(_DROPS, word) for word in given) else ""
    if program == "git":
        return _git(git_words(call.argv))
    if (program == "rm" and _has(words, "rR", "--recursive")) or program == "rimraf":
        return "deletesFiles"
    if program == "find" and ("-delete" in words or ("-exec" in words and "rm" in words)):
        return "deletesFiles"
    if program in ("sh", "bash", "zsh") and any(one.argv[:1] in (["curl"], ["wget"]) for one in piped):
        return "runsDownload"
    is_rehearsal = any(word.startswith("--dry-run") for word in words)
    return "dropsData" if re.match(_DROPPING_COMMANDS, " ".join(call.argv)) and not is_rehearsal else ""


def _has(words: list[str], letters: str, long: str) -> bool:
    return any(word == long or (re.fullmatch("-[a-zA-Z]+", word) and set(letters) & set(word)) for word in words)


def _git(argv: list[str]) -> str:
    action, *words = argv or [""]
    if _has(words, "n", "--dry-run"):
        return ""
    is_forced = _has(words, "f", "--force")
    if action == "push":
        return "rewritesHistory" if is_forced or any(word.startswith("+") for word in words) else ""
    only_unstages = _has(words, "S", "--staged") and not _has(words, "W", "--worktree")
    discards = {
        "reset": "--hard" in words,
        "clean": is_forced,
        "checkout": is_forced or "." in words,
        "restore": "." in words and not only_unstages,
        "stash": words[:1] == ["clear"],
    }
    return "discardsChanges" if discards.get(action) else ""


def _deleted(call: Call) -> list[str] | None:
    program, *words = call.argv
    if program == "find":
        names = [words[index + 1] for index, word in enumerate(words[:-1]) if word in ("-name", "-iname")]
        if names and all(map(_is_cache, names)) and not {"!", "-not", "-prune"} & set(words[: words.index(names[-1])]):
            return []
        words = words[: next((index for index, word in enumerate(words) if word[:1] in "-(!"), 0)] or ["."]
    elif "xargs" in call.wrappers:
        return None
    return [within(call.folder, _expanded(word, call)) for word in words if word and not word.startswith("-")]


def _expanded(word: str, call: Call) -> str:
    """With a variable that the line itself has set."""
    return re.sub(r"^\$\{?(\w+)\}?", lambda match: call.variables.get(match[1], match[0]), word)


def _is_cache(path: str) -> bool:
    return bool(re.search(_CACHES, path))
