"""Secrets that only their place in a client's command gives away, such as the word after `redis-cli -a`."""

from collections.abc import Iterator, Sequence
from functools import cache

from termvis.data import shell
from termvis.data.redaction.clients import CLIENTS, NO_PASSWORD_AFTER_USER, OTHER_PROGRAMS, STDIN_OPTIONS, Client
from termvis.data.redaction.values import Span, compiled, looks_random, stands_in
from termvis.data.shell import Word

_DEEPEST = 2
#: What surrounds a command on a screen or in a message, and would mislead a shell: an apostrophe, a prompt, the edge
#: of a box, and the punctuation of a list of arguments.
_NOT_SHELL = (
    r"""(?<=[a-zA-Z])'(?=(?:t|s|ll|ve|re|m|d) )|(?<!\S)[#>](?= )|[│┃]"""
    r"""|'?\[(?=["'])|(?<=["'])\]'?|(?<=["']),(?= ?["'])"""
)
_PORTS = r"[\d.:]*\d:\d+(?:/\w+)?"
_NAME_BYTES = bytes(code if chr(code).isalnum() or chr(code) in "_-" else 32 for code in range(256))


def find(text: str, lowered: str) -> Iterator[Span]:
    if not _may_hold_one(text, lowered):
        return
    for line in compiled(r"(?:[^\n\\]++|\\[ │┃\r]*+\n?)++").finditer(text):
        if _may_hold_one(line[0], lowered[line.start() : line.end()]):
            yield from _in_script(line[0], range(*line.span()), 0)


@cache
def _clients() -> dict[str, list[Client]]:
    found: dict[str, list[Client]] = {}
    for client in CLIENTS:
        for program in client.programs.split():
            found.setdefault(program, []).append(client)
    return found


def _may_hold_one(text: str, lowered: str) -> bool:
    """A quick look, which spares most lines the splitting."""
    names = lowered.encode().translate(_NAME_BYTES).decode().split()
    for program in _clients().keys() & names:
        for client in _clients()[program]:
            signs = (client.when or f"{client.options} {client.joined} {client.pairs}".strip(" *")).split()
            signs += ["|", "<<<"] if signs and client.stdin and not client.when else []
            if not signs or any(sign in text or (len(sign) == 2 and _in_cluster(sign, text)) for sign in signs):
                return True
    return (" -p " in text and " -u " in text) or any(option in text for option in STDIN_OPTIONS)


def _in_cluster(option: str, text: str) -> bool:
    return bool(compiled(rf" -[a-zA-Z]{{1,5}}{option[1]}").search(text))


def _in_script(script: str, origin: Sequence[int], depth: int) -> Iterator[Span]:
    script = compiled(_NOT_SHELL).sub(lambda found: " " * len(found[0]), script)
    script = compiled(r"\\ ++\n").sub(lambda found: "\\\n".rjust(len(found[0])), script)
    previous = shell.Command()
    for command in shell.split(script):
        for word, skip in _secret_words(command, previous):
            value = word.value[skip:]
            if not stands_in(value) and not compiled(_PORTS).fullmatch(value[:40]):
                yield origin[word.offsets[skip]], origin[word.offsets[-1]] + 1
        for word in (*command.assignments, *command.words) if depth < _DEEPEST and not command.is_substitution else ():
            if " " in word.value:  # it may be a command for `ssh`, or one that a message quotes
                yield from _in_script(word.value, [origin[at] for at in word.offsets], depth + 1)
        previous = command


def _secret_words(command: shell.Command, previous: shell.Command) -> Iterator[tuple[Word, int]]:
    """Each with the number of characters before its secret. A client may stand anywhere, as after `docker exec db`."""
    reads_one = any(word.value in STDIN_OPTIONS for word in command.words)
    seen = set[Client]()
    for index, word in enumerate(command.words):
        for client in _clients().get(_program(word.value), ()):
            if client in seen:
                continue
            seen.add(client)
            words = _own_words(command.words[index + 1 :])
            when = next((at + 1 for at, one in enumerate(words) if _is_one_of(one.value, client.when)), 0)
            if when or not client.when:
                reads_one = reads_one or client.stdin
                yield from _option_values(client, words)
                operands = [one for one in words[when:] if not compiled(r"-|\w+=.").match(one.value)]
                if 0 < client.last <= len(operands):
                    yield operands[-1], 0
    if not seen and NO_PASSWORD_AFTER_USER.isdisjoint(argv := command.argv):
        for at, word in enumerate(command.words[3:]):
            if (argv[at], argv[at + 2]) == ("-u", "-p") and not compiled(r"-|\d{1,5}$").match(word.value):
                yield word, 0
    if reads_one:
        yield from ((one.target, 0) for one in command.redirects if one.operator == "<<<")
        programs = [_program(word.value) for word in previous.words]
        if command.before == "|" and {"echo", "printf"} & set(programs[:-1]):
            said = previous.words[-1]
            yield said, said.value.find(":") + 1 if "chpasswd" in command.argv else 0


def _program(word: str) -> str:
    """Its name in `Bash(mysql` or `/usr/bin/mysql`, but not in `tests/mysql`."""
    folder, _, name = word.rpartition("(")[2].rpartition("/")
    return name.removesuffix(".exe") if not folder or folder.endswith(("bin", ".")) else ""


def _is_one_of(word: str, wanted: str) -> bool:
    """Also as one of several short options, as `-b` is in `-nbB`, or as the start of a setting's dotted name."""
    is_cluster = compiled(r"-[A-Za-z]{2,6}").fullmatch(word)
    spellings = [f"-{letter}" for letter in word[1:]] if is_cluster else [word.partition(".")[0]]
    return not set(wanted.split()).isdisjoint(spellings)


def _own_words(words: Sequence[Word]) -> Sequence[Word]:
    return words[: next((at for at, word in enumerate(words) if word.value in OTHER_PROGRAMS), len(words))]


def _option_values(client: Client, words: Sequence[Word]) -> Iterator[tuple[Word, int]]:
    pairs, joined = client.pairs.split(), client.joined.split()
    for option in (*client.options.split(), *joined, *pairs):
        for word, skip in _values_of(option, words, option in joined):
            if option not in pairs:
                yield word, skip
            elif (separator := word.value.find(client.separator, skip)) >= 0:
                is_key = separator == len(word.value) - 1  # `-u KEY:` has a key for a name, and no password
                yield word, skip if is_key else separator + 1


def _values_of(option: str, words: Sequence[Word], only_joined: bool) -> Iterator[tuple[Word, int]]:
    is_short = len(option) == 2
    for word, following in zip(words, (*words[1:], None), strict=False):
        value = word.value
        if option == "*":
            yield from [(word, 0)] if compiled(r"(?:userid=)?[\w.-]+[/:](?!/)").match(value) else ()
        elif value == option or (is_short and compiled(rf"-[sSfkLvirq]{{1,5}}{option[1]}").fullmatch(value)):
            given = following.value if following else "-"
            # After a lone `-p` comes a database's name, unless the user has put a space there by mistake.
            if (
                following
                and not given.startswith("-")
                and (not only_joined or (looks_random(given) and not given.islower()))
            ):
                yield following, 0
        elif value.startswith(option + "="):
            yield word, len(option) + 1
        elif (
            (is_short or only_joined)
            and value.startswith(option)
            and value not in ("-password", "-port", "-token", "-precision")
        ):
            yield word, len(option)
