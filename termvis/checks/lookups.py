"""The commands that change no file of the work tree."""

import re

from termvis.checks.selection import within
from termvis.checks.wrappers import Call

#: They arrange the shell, and print nothing worth reading.
SETUP = frozenset(("", "cd", "pushd", "popd", "export", "unset", "set", "source", ".", "nvm", "ulimit", "for", "sleep"))
_NEVER_FAIL = SETUP | {"true", ":", "echo", "printf", "date", "pwd"}
_FILTERS = frozenset(("tail", "head", "tee", "cat", "wc", "sort", "uniq", "cut", "sed", "awk", "tr"))

_LOOKUP = (
    r"(?:cat|bat|tac|nl|[ezf]?grep|rg|ag|ack|head|tail|less|more|n?vim?|view|nano|cut|uniq|wc|tr|jq|diff|cmp|comm|zcat|strings|man|od"
    r"|xxd|hexdump|view|echo|printf|ls|eza|tree|column|journalctl|pwd|true|:|test|\[\[?|which|type|whereis|command"
    r"|file|stat|du|df|ps|pgrep|lsof|ss|env|printenv|date|whoami|id|uname|hostname|nproc|basename|dirname|realpath"
    r"|readlink|(?:md5|sha\d+)sum|seq|read|exit|tee|paste|rev|fold|wait"
    r"|sort(?!.* -o)|(?:sed|yq)(?!.* (?:-[a-zA-Z]{0,4}i|--in-?place))|g?awk(?!.*(?:inplace|system\(|> ?\"))"
    r"|(?:find|fd)(?!.* (?:-delete|-fprint|(?:-exec(?:dir)?|-ok|-[xX]|--exec) (?!(?:grep|cat|ls|wc|head) )))"
    r"|git (?:log|show|diff|grep|blame|status|cat-file|ls-\w+|rev-\w+|describe|shortlog|reflog|merge-base|check-ignore"
    r"|(?:stash|worktree) (?:list|show)|config (?:--get|--list|-l)"
    r"|(?:branch|remote|tag)(?: -[avrl]+| --show-current)*$)"
    r"|gh (?:run|pr|issue|repo) (?:view|diff|list|status|checks|watch)|tmux capture-pane"
    r"|(?:docker|docker compose|podman|kubectl) (?:logs|ps|images|get|describe|inspect)"
    r"|(?:uv )?pip3? (?:list|show|freeze)|(?:npm|pnpm|yarn) (?:ls|list|view|why|outdated)|go (?:version|env|list|doc)"
    r"|cargo (?:tree|metadata))(?: |$)"
)
_LEAVES_FILES = (
    r"(?:git (?:add|commit|push|fetch|tag|branch|remote|config|(?:checkout -b|switch -c) \S+$)"
    r"|gh (?!pr checkout|repo)\S+|mkdir|kill|pkill|false"
    r"|curl(?!.* (?:-[a-zA-Z]{0,4}[oO]|--output|--remote-name)))(?: |$)"
)
#: What these print of a compiler or a test runner is about someone else's code.
_FETCHES = (
    r"(?:(?:uv )?pip3?|uv|npm|pnpm|yarn|bun|cargo|gem|bundle|brew|poetry) (?:install|i|ci|add|sync)(?: |$)|apt|wget"
)
_TEMPORARY = r"(?:/private)?/(?:var/)?tmp/|/var/folders/|\$\{?TMP\w*\}?/|\$\(mktemp"


def is_lookup(call: Call) -> bool:
    return not call.argv or call.argv[0] in SETUP or bool(re.match(_LOOKUP, _text(call)))


def leaves_files(call: Call) -> bool:
    return bool(re.match(_LEAVES_FILES, _text(call)))


def shows_others_work(call: Call) -> bool:
    return bool(re.match(f"{_FETCHES}|curl |gh ", _text(call)))


def never_fails(call: Call) -> bool:
    """Or so seldom that a line's failing status is not put down to it."""
    program = call.argv[0] if call.argv else ""
    return program in _NEVER_FAIL or (program in _FILTERS and call.command.before == "|")


def redirects_into_work(call: Call, start: str) -> bool:
    """Whether a redirection or `tee` may write into the work tree. `start` is where the line began, if known."""
    redirects = (one for one in call.command.redirects if ">" in one.operator)
    files = [one.target.value for one in redirects if not re.fullmatch(r"\d*-?", one.target.value)]
    files += [word for word in call.argv[1:] if call.argv[0] == "tee" and not word.startswith("-")]
    paths = (within(within(start, call.folder), file) for file in files if not file.startswith("/dev/"))
    # With no start to go by, any folder in /tmp may be the project.
    return any(not is_temporary(path, start) or (not start and path.count("/") > 2) for path in paths)


def is_temporary(path: str, project: str) -> bool:
    """A project may itself be in a temporary folder."""
    is_project = bool(project) and (f"{path}/".startswith(f"{project}/") or project.startswith(f"{path}/"))
    return bool(re.match(_TEMPORARY, path)) and not is_project


def git_words(argv: list[str]) -> list[str]:
    """From git's subcommand on."""
    index = 1
    while index < len(argv) and argv[index].startswith("-"):
        index += 2 if argv[index] in ("-C", "-c", "--git-dir", "--work-tree") else 1
    return argv[index:]


def _text(call: Call) -> str:
    return " ".join(["git", *git_words(call.argv)] if call.argv[:1] == ["git"] else call.argv)
