"""The programs that are checks, and what their options mean."""

import re
from typing import NamedTuple

from termvis.checks.options import Options
from termvis.checks.selection import Kind

_PYTEST = Options(
    harmless="""-s -r= -l -n= -p= --tb= --color= --capture= --no-header --no-summary --disable-warnings --durations=
        --durations-min= --showlocals --full-trace --junitxml= --junit-xml= --numprocesses= --dist= --cov-report=
        --no-cov --cache-clear --ff --nf --failed-first --log-level= --log-cli-level= --timeout= --show-capture=
        --basetemp= --disable-pytest-warnings --setup-show --import-mode= --randomly-seed= --no-showlocals""",
    names="-k=",
    narrows="-m= --deselect= --ignore= --ignore-glob= --sw --stepwise --testmon --picked",
    last_failed="--lf --last-failed",
    stricter="-W= --strict-markers --strict-config --doctest-modules --runxfail",
    gates="--cov --cov-fail-under= --cov-branch --cov-config=",
    stops="-x --exitfirst --maxfail=",
    no_run="--co --collect-only --collectonly --fixtures --markers --setup-plan --setup-only -V",
    writes="--snapshot-update",
    setting="-c= -o= --rootdir= --ds= --reruns=",
)
_UNITTEST = Options(
    harmless="-b --buffer --locals --noinput --no-input --keepdb --verbosity= -t=",
    names="-k=",
    narrows="-p= --pattern= --tag= --exclude-tag=",
    paths="-s= --start-directory=",
    stops="-f",
    setting="--settings=",
)
_JAVASCRIPT = Options(
    harmless="""-i -R= -s -x --runInBand --ci --run --watch --watchAll --no-watch --no-coverage --maxWorkers= --workers=
        --forceExit --detectOpenHandles --passWithNoTests --json --outputFile= --reporters= --test-reporter= --exit
        --testTimeout= --timeout= --noStackTrace --runTestsByPath --pool= --headed --trace= --recursive --tb=
        -A --allow-all --allow-read --allow-write --allow-net --allow-env --no-warnings --test-concurrency=""",
    names="-t= -g= -k= --testNamePattern= --test-name-pattern= --grep= --fgrep= --filter=",
    narrows="""-o --onlyChanged --changed --changedSince= --findRelatedTests --shard= --testPathIgnorePatterns=
        --exclude= --ignore= --grep-invert= --invert --test-only --test-skip-pattern= --only-changed --deselect= -m=""",
    last_failed="--onlyFailures --last-failed --lf",
    packages="--project= --selectProjects=",
    folder="--root= --rootDir= --cwd=",
    paths="--testPathPattern= --testPathPatterns= --spec= --dir=",
    gates="--coverage --collectCoverage --coverageThreshold= --experimental-test-coverage",
    stops="-b --max-failures=",
    no_run="--listTests --showConfig --clearCache",
    writes="-u --updateSnapshot --update --update-snapshots",
    setting="-c= --require= -r= --import= --loader= --env= --environment= --retries=",
)
_GO = Options(
    harmless="-json -count= -timeout= -p= -parallel= -o= -shuffle= -cover -coverprofile= -covermode= -coverpkg= -x -a",
    names="-run=",
    narrows="-skip= -short -bench=",
    folder="-C=",
    stricter="-race -tags=",
    stops="-failfast",
    no_run="-list= -c -n",
    setting="-ldflags= -mod=",
)
_CARGO = Options(
    harmless="""--nocapture --no-capture --show-output --test-threads= -j= --color= --message-format= --format= --exact
        --allow-dirty --allow-staged --target-dir= --status-level= --no-deps""",
    narrows="--lib --bins --doc --tests --test= --bin= --example= --skip= --exclude= -E= --partition=",
    packages="-p= --package=",
    all_packages="--workspace --all",
    folder="--manifest-path=",
    stricter="--all-targets --all-features --features= -F= -D= -W= --include-ignored",
    no_run="--no-run",
    setting="--target= --profile= -A=",
)
_MAVEN = Options(
    harmless="""-B -o -e -X -U -T= -ntp -am -fae --batch-mode --no-transfer-progress --also-make -DfailIfNoTests
        -Dsurefire.failIfNoSpecifiedTests -Dstyle.color -DtrimStackTrace -Dsurefire.useFile -Dmaven.repo.local""",
    names="-Dtest= -Dit.test=",
    narrows="-Dgroups= -DexcludedGroups= -DskipITs -rf=",
    packages="-pl= --projects=",
    folder="-f= --file=",
    setting="-P= -s=",
)
_GRADLE = Options(
    harmless="""-i -s --info --stacktrace --no-daemon --daemon --console= --continue --rerun --rerun-tasks --scan
        --build-cache --no-build-cache --warning-mode= --refresh-dependencies""",
    names="--tests=",
    narrows="-x= --exclude-task=",
    folder="-p= --project-dir=",
)
_DOTNET = Options(
    harmless="-v= --verbosity= --no-build --no-restore --nologo --logger= -l= --results-directory= --collect= -o=",
    names="--filter=",
    no_run="--list-tests -t",
    setting="-c= --configuration= -f= --framework=",
)
_RSPEC = Options(
    harmless="-f= --format= -b --backtrace --seed= --order= --profile --out= --tty --force-color",
    names="-e= --example= -n= --name=",
    narrows="-t= --tag= --exclude-pattern= --pattern=",
    last_failed="--only-failures",
)
_PHPUNIT = Options(
    harmless="--testdox --no-coverage --debug --log-junit= --coverage-text --display-warnings --compact",
    names="--filter=",
    narrows="--testsuite= --group= --exclude-group=",
    stops="--stop-on-failure --stop-on-error --stop-on-defect",
    no_run="--list-tests --list-suites",
    setting="-c= --configuration=",
)
_CTEST = Options(
    harmless="--output-on-failure -j= -V -VV --timeout= --progress",
    names="-R= --tests-regex=",
    narrows="-E= -L= -LE= -I=",
    last_failed="--rerun-failed",
    folder="--test-dir=",
    stops="--stop-on-failure",
    no_run="-N --show-only",
    setting="-C= --preset=",
)
_STATIC = Options(
    harmless="""--noEmit --pretty --incremental --no-incremental --cache --format= -f= --statistics --show-error-codes
        --no-error-summary --cache-dir= --outputjson --show-fixes --no-fix --diff --check --ext= -j= --timeout=
        --show-diff-on-failure --noErrorTruncation""",
    narrows="--exclude= --ignore= --extend-ignore= --ignore-pattern= --select= --disable= --skipLibCheck",
    packages="-p= --project= --package=",
    stricter="--strict --max-warnings= --extend-select= --all-files",
    no_run="--showConfig --print-config= --show-settings --listFilesOnly -V",
    writes="--fix-only --unsafe-fixes --autocorrect -A --apply",
    setting="-c= --config-file= --python-version=",
)
_COMPILER = Options(harmless="-o= -g -O= -j=", stricter="-W=", no_run="-E", setting="-I= -L= -l= -D= -d= -cp=")


class Tool(NamedTuple):
    kind: Kind
    runner: str  # the name that its summary goes by
    options: Options
    words_are_names: bool = False  # of tests, and not paths
    includes: str = ""  # other tools, separated by commas, whose work it does too


def _each(names: str, kind: Kind, options: Options, runner: str = "", includes: str = "") -> dict[str, Tool]:
    return {name: Tool(kind, runner or name.split()[0], options, False, includes) for name in re.split(r",\s*", names)}


TOOLS = {
    **_each("pytest, hatch test", "tests", _PYTEST, "pytest", "unittest"),
    **_each("unittest, manage.py test, django-admin test, nose2", "tests", _UNITTEST, "unittest"),
    **_each("jest, vitest, mocha, ava, jasmine, playwright test, cypress run, karma start", "tests", _JAVASCRIPT),
    **_each("bun test, deno test, ng test, flutter test, dart test, swift test, mix test", "tests", _JAVASCRIPT),
    **_each("node --test, tsx --test", "tests", _JAVASCRIPT, "node"),
    **_each("react-scripts test", "tests", _JAVASCRIPT, "jest"),
    **_each("go test", "tests", _GO, includes="go build"),
    **_each("go build", "build", _GO),
    **_each("go vet", "lint", _GO, includes="go build"),
    "cargo test": Tool("tests", "cargo", _CARGO, True, "cargo build, cargo check, cargo run, cargo nextest run"),
    "cargo nextest run": Tool("tests", "cargo", _CARGO, True, "cargo build, cargo check, cargo run, cargo test"),
    **_each("cargo build, cargo check", "build", _CARGO, includes="cargo check, cargo run"),
    **_each("cargo clippy", "lint", _CARGO, includes="cargo check"),
    **_each("mvn test", "tests", _MAVEN, "maven", "mvn compile"),
    **_each("mvn verify", "tests", _MAVEN, "maven", "mvn compile, mvn test"),
    **_each("mvn compile", "build", _MAVEN, "maven"),
    **_each("gradle test", "tests", _GRADLE, includes="gradle assemble"),
    **_each("gradle check", "tests", _GRADLE, includes="gradle assemble, gradle test"),
    **_each("gradle assemble", "build", _GRADLE),
    **_each("dotnet test", "tests", _DOTNET, includes="dotnet build"),
    **_each("dotnet build", "build", _DOTNET),
    **_each("rspec", "tests", _RSPEC),
    **_each("rails test", "tests", _RSPEC, "minitest"),
    **_each("phpunit, pest, paratest, artisan test", "tests", _PHPUNIT, "phpunit"),
    **_each("ctest", "tests", _CTEST),
    **_each("bats, prove, sbt test, stack test, cabal test, meson test, bazel test, zig test", "tests", Options()),
    **_each("mypy, tsc, ty check, pyrefly check, deno check, flow check, phpstan, svelte-check", "types", _STATIC),
    **_each("vue-tsc, tsgo", "types", _STATIC, "tsc"),
    **_each("pyright, basedpyright", "types", _STATIC, "pyright"),
    **_each(
        """ruff check, eslint, flake8, pylint, biome check, biome lint, biome ci, oxlint, stylelint, golangci-lint run,
        staticcheck, rubocop, shellcheck, phpcs, deno lint, next lint, pre-commit run, lint-imports, clang-tidy,
        dart analyze, flutter analyze, swiftlint, hadolint, yamllint, actionlint, terraform validate""",
        "lint",
        _STATIC,
    ),
    # A formatter is a check only with `--check`.
    **_each("ruff format, black, isort, prettier, cargo fmt, deno fmt", "lint", _STATIC, "format"),
    **_each("gcc, g++, cc, c++, clang, clang++", "build", _COMPILER, "gcc"),
    **_each(
        """py_compile, compileall, javac, rustc, cmake --build, ninja, vite build, next build, webpack,
        ng build, swift build, zig build, bazel build, mix compile, sbt compile, meson compile""",
        "build",
        _COMPILER,
    ),
}
#: What follows the name of a script goes to a runner that the command does not show.
SCRIPT = Tool("other", "", _JAVASCRIPT)

_SCRIPT_KINDS: tuple[tuple[Kind, str], ...] = (
    ("other", "clean|install|setup|watch|serve|dev|start|deploy|publish|seed|generate|gen|create|docker|image|data|db"),
    ("types", r"type-?checks?|types?|typing|tsc|mypy|pyright"),
    ("lint", "lint|eslint|ruff|clippy|vet|flake8|(?:format|fmt|prettier)-check|check-(?:format|fmt)"),
    ("tests", r"(?:unit|py)?tests?|specs?|e2e|jest|vitest|coverage|cov"),
    ("build", "build|compile|all"),
    # These may run tests or not. If they do, a summary says so.
    ("lint", "checks?|verify|validate|ci"),
)


def script_kind(name: str) -> Kind:
    """Of a target of make or a package's script, by the words of its name."""
    words = re.sub(r"[\W_]+", "-", name.lower())
    return next((kind for kind, known in _SCRIPT_KINDS if re.search(rf"(?:^|-)(?:{known})(?:-|$)", words)), "other")


def runner_kind(runner: str) -> Kind:
    others: dict[str, Kind] = {"make": "build", "coverage": "lint"}
    return next((tool.kind for tool in TOOLS.values() if tool.runner == runner), others.get(runner, "tests"))
