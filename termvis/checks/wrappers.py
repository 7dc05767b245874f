"""The program that each command of a line runs, once `cd`, `env`, `uv run` and the like are taken off."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from termvis.checks.options import Options, parse, values
from termvis.checks.selection import within
from termvis.data import shell

#: More wrappers than this around one program are not taken off.
_DEEPEST = 8


class Call(NamedTuple):
    command: shell.Command
    argv: list[str]  # the program is without its folder
    path: str  # the program as it was written
    folder: str  # absolute, or from where the line began
    variables: dict[str, str]
    packages: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()


_CONTAINER = Options(harmless="-w= --workdir= -u= --user= -v= --volume= -p= --name= --network= -f=", names="-e= --env=")
_PYTHON_PROJECT = Options(
    harmless="--with= --extra= --group= --from= --env-file= --with-requirements= --spec= -n= --name= -e=",
    folder="--directory= --project= -C=",
    packages="--package=",
    stricter="--python= -p=",
)
NODE_PROJECT = Options(
    harmless="-s -y --yes --if-present --loglevel= --no-install --bun --stream --package=",
    folder="--prefix= -C= --dir= --cwd=",
    packages="-w= --workspace= --filter= -F=",
    all_packages="--workspaces -ws -r --recursive",
)
#: Each wrapper's options, and how many words come between them and the program. `names` here sets a variable,
#: and `stricter` picks an interpreter.
_WRAPPERS = {
    name: (options, skipped)
    for names, options, skipped in (
        ("time,command,builtin,exec,nohup,setsid,unbuffer,xvfb-run,caffeinate,cross-env,c8,nyc", Options(), 0),
        ("bundle exec,composer exec,termvis run,corepack,dotenv,rtk,php,ruby", Options(harmless="-e= -d= -I="), 0),
        ("sudo,doas", Options(harmless="-u= -g="), 0),
        ("nice,ionice,stdbuf", Options(harmless="-n= -c= -o= -e="), 0),
        ("xargs", Options(harmless="-n= -I= -P= -d= -L="), 0),
        ("env", Options(harmless="-u= --unset=", folder="-C= --chdir="), 0),
        ("timeout,gtimeout,flock,direnv exec,rustup run", Options(harmless="-s= -k= --signal= --kill-after="), 1),
        ("uv run,uvx,uv tool run,poetry run,pdm run,pipenv run,pipx run,rye run,hatch run", _PYTHON_PROJECT, 0),
        ("conda run,mamba run,micromamba run,pixi run,mise exec", _PYTHON_PROJECT, 0),
        ("coverage run", Options(harmless="--source= --rcfile= --include= --omit="), 0),
        ("python", Options(harmless="-W= -X="), 0),
        ("npx,bunx,pnpx,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x", NODE_PROJECT, 0),
        ("docker compose run,docker compose exec,docker-compose run,docker-compose exec", _CONTAINER, 1),
        ("docker run,docker exec,podman run,podman exec", _CONTAINER, 1),
    )
    for name in names.split(",")
}
_OTHER_NAMES = {"py.test": "pytest", "mvnw": "mvn", "gradlew": "gradle", "gmake": "make", "py": "python"}


def calls(line: str) -> Iterator[Call]:
    states: dict[tuple[int, ...], tuple[str, str, dict[str, str]]] = {(): (".", ".", {})}
    for command in shell.split(line):
        scope = command.subshells
        folder, previous, variables = next(
            states[scope[:size]] for size in range(len(scope), -1, -1) if scope[:size] in states
        )
        own = _assigned([word.value for word in command.assignments])
        call = unwrapped(Call(command, command.argv, "", folder, {**variables, **own}))
        program, *words = call.argv or [""]
        if program in ("cd", "pushd", "popd"):
            to = next((word for word in words if word not in ("-P", "-L", "--")), "-" if program == "popd" else "~")
            states[scope] = (previous if to == "-" else within(folder, to))[-1024:], folder, variables
        elif program in ("export", "") and len(variables) < 64:
            states[scope] = folder, previous, {**variables, **own, **_assigned(words)}
        yield call
        if index := shell.script_of(call.argv):  # behind a wrapper, such as `timeout 60 sh -c`
            for inner in calls(call.argv[index]):
                yield inner._replace(
                    command=_in_place_of(command, inner.command),
                    folder=within(call.folder, inner.folder),
                    variables={**call.variables, **inner.variables},
                    wrappers=call.wrappers + inner.wrappers,
                )


def _in_place_of(outer: shell.Command, inner: shell.Command) -> shell.Command:
    return shell.Command(
        inner.words,
        inner.assignments,
        inner.redirects,
        inner.keywords,
        inner.before or "&&",
        inner.after or outer.after,
        (*outer.groups, outer.words[0].start, *inner.groups),
        is_substitution=outer.is_substitution or inner.is_substitution,
    )


def _assigned(words: list[str]) -> dict[str, str]:
    return {name: value for name, equals, value in (word.partition("=") for word in words[:64]) if equals}


def unwrapped(call: Call) -> Call:
    for _ in range(_DEEPEST):
        argv = call.argv
        count = next((index for index, word in enumerate(argv) if not re.match(r"[A-Za-z_]\w*=", word)), len(argv))
        variables, argv = {**call.variables, **_assigned(argv[:count])}, argv[count:]
        if not argv:
            return call._replace(argv=[], variables=variables)
        call = call._replace(argv=[_program(argv[0]), *argv[1:]], path=argv[0], variables=variables)
        if not (inner := _inside(call)):
            break
        call = inner
    return call


def _program(path: str) -> str:
    name = re.sub(r"(?<=\w)(?:@[\w.^~-]+|\.exe|\.cmd|\.bat)$", "", path.rpartition("/")[2][:200])
    return "python" if re.fullmatch(r"(?:python|pypy)[\d.]*", name) else _OTHER_NAMES.get(name, name)


def _inside(call: Call) -> Call | None:
    argv = call.argv
    if argv[:3] == ["docker", "compose", "-f"]:
        argv = argv[:2] + argv[4:]
    if argv[0] == "node":  # node node_modules/.bin/jest
        script = next((index for index, word in enumerate(argv) if "node_modules/" in word and word[0] != "-"), 0)
        return call._replace(argv=[argv[script].removesuffix(".js"), *argv[script + 1 :]]) if script else None
    name = next((name for size in (3, 2, 1) if (name := " ".join(argv[:size])) in _WRAPPERS), "")
    if not name or (name == "command" and argv[1:2] in (["-v"], ["-V"])):
        return None
    options, skipped = _WRAPPERS[name]
    words = argv[name.count(" ") + 1 :]
    found, rest = parse(words, options, first_word_ends=True)
    is_inline = name in ("python", "php", "ruby") and {"-c", "-", "-r", "-e"} & set(words[: len(words) - len(rest)])
    program = rest[skipped + (rest[skipped : skipped + 1] == ["--"]) :]
    if is_inline or not program:
        return None
    variables = {**call.variables, **_assigned(values(found["names"]))}
    if options is _CONTAINER:
        variables["container"] = rest[0]
    if found["stricter"]:
        variables["interpreter"] = values(found["stricter"])[0]
    return with_project(call, found)._replace(argv=program, variables=variables, wrappers=(*call.wrappers, name))


def with_project(call: Call, found: dict[str, list[str]]) -> Call:
    """With the folder and the packages that these options pick."""
    folder = call.folder
    for path in values(found["folder"][:4]):
        folder = within(folder, re.sub(r"(?:Cargo\.toml|pom\.xml)$", "", path))
    packages = [name for value in values(found["packages"]) for name in value.split(",")]
    return call._replace(folder=folder, packages=(*call.packages, *(packages or ["*"][: len(found["all_packages"])])))
