"""Each command of a line as a step: a check and its target, a lookup, or something else."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from termvis.checks import lookups
from termvis.checks.options import Options, parse, values
from termvis.checks.selection import CHECKS, Kind, Target, checksum
from termvis.checks.tools import SCRIPT, TOOLS, Tool, script_kind
from termvis.checks.wrappers import NODE_PROJECT, Call, calls, unwrapped, with_project
from termvis.data.shell import Command, script_of

#: These change how a run looks or how fast it goes, and not how it ends.
_HARMLESS_VARIABLES = (
    r"CI|TERM|COLUMNS|LINES|\w*COLORS?(?:_FORCE)?|\w*PAGER|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|FAULTHANDLER)"
    r"|RUST_(?:BACKTRACE|LOG)|NODE_NO_WARNINGS|V|VERBOSE|\w*CACHE(?:_DIR)?|CARGO_TARGET_DIR|\w*TELEMETRY\w*|DOTNET_NOLOGO"
)
_MAKE = Options(
    harmless="-j= -s -k -B -w --no-print-directory --keep-going --force -r --recreate",
    folder="-C= --directory= -d= --working-directory=",
    packages="--filter= -F= --projects= --scope=",
    paths="-e= -t= --target= --session=",
    no_run="-n -l --just-print --summary --listenvs --notest",
    setting="-f= --file=",
)
_TASK_RUNNERS = frozenset(("make", "just", "task", "rake", "turbo", "nx", "lerna", "composer", "poe", "invoke", "mage"))
_NOT_SCRIPTS = frozenset(("install", "i", "ci", "add", "remove", "update", "publish", "init", "create", "audit"))


class Step(NamedTuple):
    call: Call
    kind: Kind
    target: Target
    may_write: bool = False
    stops_early: bool = False  # at its first failures
    may_hide_check: bool = False  # it could print a summary of any runner

    @property
    def program(self) -> str:
        return self.call.argv[0] if self.call.argv else ""


def steps(line: str, start: str = "", named: Sequence[str] = ()) -> list[Step]:
    is_cut = line.rstrip().endswith("…")
    extra = [call.argv for one in named for call in calls(one) if call.argv]
    found = [_step(call, extra) for call in calls(line.rstrip().removesuffix("…"))]
    if found and (is_cut or found[-1].call.command.is_cut):
        found = _cut(found, checksum(line))
    if not found:
        found = [_unseen(Call(Command(), [], "", ".", {}), "")]
    return [_placed(step, start) for step in found]


def _unseen(call: Call, cut: str) -> Step:
    return Step(call._replace(argv=["…"]), "other", Target(cut=cut), may_write=True, may_hide_check=True)


def _cut(found: list[Step], cut: str) -> list[Step]:
    """The last step may have more words, and more steps may follow it."""
    last = found[-1]
    if last.call.command.after or last.program in lookups.SETUP:
        return [*found, _unseen(last.call._replace(command=Command(before=last.call.command.after or "&&")), cut)]
    if last.kind == "lookup":
        return found
    target = last.target._replace(cut=cut, paths=(), names=(), settings=())
    return [*found[:-1], last._replace(target=target, may_write=True, may_hide_check=True)]


def _placed(step: Step, start: str) -> Step:
    call = step.call
    variables = (
        f"{name}={checksum(value)}"
        for name, value in call.variables.items()
        if step.kind != "lookup" and not re.fullmatch(_HARMLESS_VARIABLES, name[:80])
    )
    target = step.target._replace(
        start=start, folder=call.folder, packages=tuple(sorted(call.packages)), variables=tuple(sorted(variables))
    )
    return step._replace(target=target, may_write=step.may_write or lookups.redirects_into_work(call, start))


def _step(call: Call, extra: list[list[str]], depth: int = 0) -> Step:
    argv = call.argv
    if depth > 3:
        return _other(call)
    for words in extra:
        if argv[: len(words)] == words:
            return _script(call, " ".join(words), "", "tests", argv[len(words) :])
    if lookups.is_lookup(call) or script_of(argv):  # the commands of the script follow
        return Step(call, "lookup", Target())
    if argv[1:] in (["--version"], ["--help"], ["-V"]):
        return Step(call, "lookup", Target())
    if argv[0] in ("sh", "bash", "zsh") and len(argv) > 1 and not argv[1].startswith("-"):
        return _step(unwrapped(call._replace(argv=argv[1:])), extra, depth + 1)
    if argv[0] in ("npm", "pnpm", "yarn", "bun") and argv[:2] != ["bun", "test"]:
        return _package_script(call, extra, depth)
    if argv[0] in _TASK_RUNNERS or argv[0] in ("tox", "nox") or argv[:2] == ["deno", "task"]:
        return _task(call)
    call = _in_plain_words(call)
    for size in (3, 2, 1):
        if tool := TOOLS.get(name := " ".join(call.argv[:size])):
            return _check(call, Target(name, runner=tool.runner), tool, call.argv[name.count(" ") + 1 :])
    own = re.fullmatch(r"(?:run[_-]?)?(?:all[_-])?(tests?|lint|checks?|build|typecheck)(\.\w+)?", argv[0])
    if own and (own[2] in (".sh", ".bash") or "/" in call.path or argv[0].startswith("run")):
        return _script(call, argv[0], own[1], script_kind(own[1]), argv[1:])
    return _other(call)


def _other(call: Call) -> Step:
    program, *words = call.argv or [""]
    if call.argv[:2] == ["cargo", "run"]:
        target = Target("cargo run")
    else:
        files = [
            path
            for path in (call.path, *words[:1])
            if re.search(r"\btest_\w+\.\w+$|[._](?:test|spec)\.\w+$", path[-200:])
        ]
        target = Target(program, paths=tuple(files), settings=(checksum("\0".join(words)),))
    return Step(call, "other", target, not lookups.leaves_files(call), False, not lookups.shows_others_work(call))


def _check(call: Call, target: Target, tool: Tool, words: list[str]) -> Step:
    found, others = parse(words, tool.options)
    if found["no_run"] or others[:1] == ["list"]:
        return _other(call)._replace(may_write="--init" in words, may_hide_check=False)
    if tool.runner == "format" and not {"--check", "--check-only", "--diff", "-c"} & set(words):
        return _other(call)._replace(may_hide_check=False)
    if others[:1] in (["run"], ["discover"]):
        others = others[1:]
    others = [word for word in others if not word.endswith((".sln", ".slnx"))]  # a solution is the whole project
    target = target._replace(
        paths=tuple(sorted(values(found["paths"]) + ([] if tool.words_are_names else others))),
        names=tuple(values(found["names"]) + (others if tool.words_are_names else [])),
        narrows=tuple(sorted(found["narrows"])),
        last_failed=tuple(found["last_failed"]),
        stricter=tuple(sorted(found["stricter"])),
        gates=tuple(sorted(found["gates"])),
        settings=tuple(sorted(map(checksum, (*target.settings, *found["setting"])))),
    )
    may_write = bool(found["writes"]) or "fix" in target.script or target.tool == "pre-commit run"
    return Step(with_project(call, found), tool.kind, target, may_write, bool(found["stops"]), not tool.runner)


def _script(call: Call, tool: str, name: str, kind: Kind, words: list[str], settings: Sequence[str] = ()) -> Step:
    step = _check(call, Target(tool, name, settings=tuple(settings)), SCRIPT._replace(kind=kind), words)
    return step._replace(may_write=True) if kind == "other" else step


def _package_script(call: Call, extra: list[list[str]], depth: int) -> Step:
    manager, *words = call.argv
    if words[:1] == ["workspace"]:
        words = ["--workspace", *words[1:]]
    elif manager == "pnpm" and words[:1] == ["-w"]:  # the workspace's root
        words = words[1:]
    found, words = parse(words, NODE_PROJECT, first_word_ends=True)
    call, is_run = with_project(call, found), words[:1] in (["run"], ["run-script"], ["exec"])
    if is_run:
        found, words = parse(words[1:], NODE_PROJECT, first_word_ends=True)
        call = with_project(call, found)
    if not words or (words[0] in _NOT_SCRIPTS and not is_run):
        return _other(call)
    inner = _step(unwrapped(call._replace(argv=words)), extra, depth + 1)
    if inner.target.tool in TOOLS:  # yarn jest
        return inner
    name, *words = words
    if manager == "npm":  # it takes for itself every option before "--"
        end = words.index("--") if "--" in words else len(words)
        found, others = parse(words[:end], NODE_PROJECT)
        call, words = with_project(call, found), others + words[end + 1 :]
    name = "test" if name == "t" else name
    return _script(call, "npm", name, script_kind(name), words)


def _task(call: Call) -> Step:
    program, *words = call.argv
    end = words.index("--") if "--" in words else len(words)
    if program == "nox":
        words = ["--session" if word == "-s" else word for word in words]
    found, others = parse(words[:end], _MAKE)
    if found["no_run"]:
        return _other(call)._replace(may_write=False, may_hide_check=False)
    variables = dict(word.split("=", 1) for word in others if "=" in word)
    names = [word for word in others if "=" not in word and word not in ("run", "run-many", "task", "clean")]
    if program == "make" and len(jobs := values([one for one in found["harmless"] if one[:3] == "-j="])) == 1:
        names += [word for word in jobs if word[:1].isalpha()]  # -j needs no number
    names += values(found["paths"])
    if program == "nx" and len(names) == 2:
        call = call._replace(packages=(names.pop(),))
    kinds = {script_kind(name) for name in names}
    if program in ("tox", "nox") and kinds <= {"other"}:
        kinds = {"tests"}
    elif program == "make" and not names and "clean" not in others:
        kinds = {"build"}
    kind: Kind = next((kind for kind in CHECKS if kind in kinds), "other")
    call = with_project(call, found)._replace(variables={**call.variables, **variables})
    step = _script(call, program, " ".join(names), kind, words[end + 1 :], found["setting"])
    return step._replace(may_write=step.may_write or "other" in kinds)


def _in_plain_words(call: Call) -> Call:
    """Tools that can be asked for one thing in many ways, as `TOOLS` names them."""
    program, *words = call.argv
    if program == "cargo" and words and words[0].startswith("+"):
        call = call._replace(variables={**call.variables, "interpreter": words.pop(0)})
    if program in ("cargo", "go") and words[:1] in (["-q"], ["--quiet"], ["--locked"], ["--offline"], ["-C"]):
        size = 2 if words[0] == "-C" else 1
        words = [*words[size : size + 1], *words[:size], *words[size + 1 :]]
    if program in ("node", "tsx") and "--test" in words:
        words = ["--test", *(word for word in words if word != "--test")]
    elif program == "gotestsum":
        program, words = "go", ["test", *(words[words.index("--") + 1 :] if "--" in words else ["./..."])]
    elif program == "ruff" and words[:1] == ["."]:
        words = ["check", *words]
    elif program in ("mvn", "gradle"):
        return _goals(call)
    return call._replace(argv=[program, *words])


def _goals(call: Call) -> Call:
    """Maven and Gradle take a list of goals, of which the furthest says what kind of check it is."""
    program, *words = call.argv
    found, goals = parse(words, TOOLS[f"{program} test"].options)
    tasks = {goal.rpartition(":")[2] for goal in goals}
    skips = re.search(
        r"-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|(?:-x|--exclude-task) test\b", " ".join(words)
    )
    everything, build = ("verify", "compile") if program == "mvn" else ("check", "assemble")
    special = sorted(task for task in tasks if re.fullmatch(r"test[A-Z]\w*|\w+Test", task) and "lean" not in task)
    if tasks & {"verify", "install", "check", "build", "integration-test"}:
        goal = build if skips else everything
    elif tasks & {"test", "package"} or special:
        goal = build if skips else "test"
    elif any(re.match("(?:test-)?compile|assemble|classes|jar", task) for task in tasks):
        goal = build
    else:
        return call
    modules = [goal.rpartition(":")[0].strip(":") for goal in goals if program == "gradle" and ":" in goal[1:]]
    options = [
        one for role in found.values() for one in role if not (skips and re.match("-Dskip|-Dmaven.test|-x", one))
    ]
    argv = [program, goal, *options, *(f"--task={task}" for task in special)]
    return call._replace(argv=argv, packages=(*call.packages, *modules))
