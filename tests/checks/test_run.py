"""How a command's text, exit status and output decide its outcome."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.checks.covers import covers
from termvis.checks.failures import NONE
from termvis.checks.hazards import destructive
from termvis.checks.run import from_payload, read

PASS = "9 passed in 0.10s\n"
FAIL = "FAILED tests/test_cart.py::test_rounds - assert 1 == 2\n1 failed, 8 passed in 0.10s\n"
CLEAN = "All checks passed!\n"
DIRTY = "a.py:1:1: F401 unused\nFound 1 error.\n"


def real(name):
    return (Path(__file__).parent / "outputs" / f"{name}.txt").read_text(encoding="utf-8")


OUTCOMES = [
    ("pytest", 0, "", "tests", True),
    ("pytest", 1, "", "tests", False),
    ("pytest", None, "", "tests", None),
    ("pytest", None, PASS, "tests", True),
    ("pytest", 1, PASS, "tests", False),
    ("pytest | tail", 0, "", "tests", None),
    ("pytest | tail", 0, PASS, "tests", True),
    ("pytest | tail", 0, FAIL, "tests", False),
    ("pytest | tail", 1, PASS, "tests", False),
    ("set -euo pipefail; pytest | tail", 0, "", "tests", True),
    ("pytest || true", 0, "", "tests", None),
    ("pytest || exit 1", 0, "", "tests", True),
    ("true || pytest", 0, "", "tests", None),
    ("! pytest", 0, "", "tests", None),
    ("pytest &", 0, "", "tests", None),
    ("if pytest; then echo ok; fi", 0, "", "tests", None),
    ("pytest; ls missing", 2, PASS, "tests", None),
    ("pytest; cat missing", 1, PASS, "tests", None),
    ("pytest | grep FAILED", 1, "", "tests", None),
    ("pytest && git push", 1, PASS, "tests", None),
    ("pytest && echo done", 1, "", "tests", False),
    ("(ruff check . && pytest) | tail", 0, "", "tests", None),
    ("bash -lc 'pytest' | tail", 0, "", "tests", None),
    ("timeout 60 sh -c 'cd api && pytest'", 0, "", "tests", True),
    ("timeout 60 sh -c 'pytest; true'", 0, "", "tests", None),
    ("tsc; echo exit $?", 0, "exit 0\n", "types", True),
    ("tsc; echo exit $?", 0, "exit 2\n", "types", False),
    ("tsc | head; echo $?", 0, "0\n", "types", None),
    ("tsc && echo good || echo bad", 0, "bad\n", "types", False),
    ("tsc && echo good || echo bad", 0, "good\n", "types", True),
    ("go test ./... | grep ok", 0, real("go-pass"), "tests", None),
    ("go test ./... | tail -20", 0, real("go-pass"), "tests", True),
    ("npx playwright test | tail -1", 0, "1 passed (725ms)\n", "tests", None),
    ("make test | head -1", 0, CLEAN, "tests", None),
    ("./gradlew test | tail -20", 0, real("gradle-pass"), "tests", True),
    ("pytest --cov | tail -20", 0, real("pytest-coverage"), "tests", False),
    ("just test | tail", 0, real("just-fail"), "tests", False),
    ("pnpm build | tail", 0, " ELIFECYCLE  Command failed with exit code 1.\n", "build", False),
    ("./ci", 0, FAIL, "tests", False),
    ("", None, FAIL, "tests", False),
    ("cargo run", 101, real("cargo-build-pass") + "thread 'main' panicked\n", "other", False),
    ("cat old.log", 0, FAIL, "lookup", True),
    ("grep -r pytest .", 1, "", "lookup", False),
    ("pip install lxml", 1, real("gcc-fail"), "other", False),
    ("pytest", 127, "bash: pytest: command not found\n", "other", False),
    ("pytest | tail", 0, "bash: pytest: command not found\n", "other", True),
    ("python -m pytest", 1, "/usr/bin/python: No module named pytest\n", "other", False),
    ("cd apii && pytest", 1, "bash: cd: apii: No such file or directory\n", "other", False),
    ("pytest tests/nope.py", 4, real("pytest-path"), "other", False),
    ("pytest -k nope", 5, real("pytest-deselected"), "other", False),
    ("make test", 2, real("make-no-rule"), "other", False),
    ("npm test", 1, 'npm error Missing script: "test"\n', "other", False),
    ("pytest tests/test_ca…", 0, "", "tests", None),
    ("cd /home/me/a/long/pa…", None, FAIL, "tests", False),
]


@pytest.mark.parametrize(("command", "code", "output", "kind", "ok"), OUTCOMES, ids=range(len(OUTCOMES)))
def test_the_outcome(command, code, output, kind, ok):
    run = read(command, exit_code=code, output=output)
    assert (run.kind, run.ok) == (kind, ok)
    if ok is not None and run.is_check and "echo" not in command:
        told = from_payload(run.payload(), ok)
        assert (told.kind, told.ok, told.failing) == (kind, ok, run.failing)


@pytest.mark.parametrize(
    ("command", "code", "output", "expected"),
    [
        ("ruff check . && pytest", 1, DIRTY, [False, None]),
        ("ruff check . && pytest", 1, CLEAN + FAIL, [True, False]),
        ("ruff check . && pytest", 1, CLEAN, [True, False]),
        ("ruff check . && pytest", 1, "", [False, False]),
        ("ruff check .; pytest", 0, DIRTY + PASS, [False, True]),
        ("tsc && pytest | tail", 0, FAIL, [True, False]),
        ("(cd a && pytest); (cd b && pytest)", 0, FAIL + PASS, [False, True]),
        ("make check", 2, CLEAN + FAIL + "make: *** [check] Error 1\n", [True, False]),
    ],
)
def test_each_check_of_a_line_has_its_own_outcome(command, code, output, expected):
    run = read(command, exit_code=code, output=output)
    assert ([part.ok for part in run.checks], run.ok) == (expected, False)


@pytest.mark.parametrize(
    ("command", "is_last", "may_write"),
    [
        ("pytest 2>&1 | tail || true; echo $?", True, False),
        ("pytest > /tmp/out.txt && git add -A && git commit -m x", True, False),
        ("pytest | tee out.txt", True, True),
        ("sed -i s/a/b/ a.py && pytest", True, True),
        ("pytest && sed -i s/a/b/ a.py", False, True),
        ("pytest; cd /tmp/shop && echo x > a.py", False, True),
        ("pytest && ruff check --fix", False, True),
        ("pytest && …", False, True),
    ],
)
def test_what_may_write_and_when(command, is_last, may_write):
    run = read(command, exit_code=0, output=PASS)
    assert (run.check_is_last, run.may_write) == (is_last, may_write)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest", "3 skipped in 0.01s"),
        ("go test ./...", "?   \tshop\t[no test files]"),
        ("npm test", "No tests found, exiting with code 0"),
        ("python tests/test_cart.py", real("unittest-pass")),
    ],
)
def test_a_pass_of_no_tests_or_of_one_file_is_partial(command, output):
    run = read(command, exit_code=0, output=output)
    assert (run.ok, run.is_partial) == (True, True)


def test_the_user_can_name_a_check():
    kinds = [read(command, named=["./verify all"]).kind for command in ("CI=1 ./verify all -v", "./verify", "verifyx")]
    assert kinds == ["tests", "other", "other"]


def test_the_value_of_a_variable_is_not_in_the_selection():
    assert "hunter2" not in repr(read("TOKEN=hunter2 pytest --password=hunter2").selection)


_PIECES = "pytest npm test yarn bash -c make cd go mvn cargo rm -rf git uv run sudo docker nx echo $? -- -k X=1 … find"
_LINES = st.lists(st.sampled_from([*_PIECES.split(), *"&&;|()'\"`>", "&&", "||", "''"]), max_size=12).map(" ".join)


@given(_LINES, _LINES, st.sampled_from(["", PASS, FAIL, DIRTY + PASS]), st.sampled_from([None, 0, 1]))
def test_any_line_is_understood(first, second, output, code):
    failed, run = read(first, exit_code=1, output=FAIL), read(second, exit_code=code, output=output)
    outcome = NONE.after(failed).failures.after(run)
    assert not outcome.is_recovery or run.ok
    assert not covers(run, failed) or any(part.ok for part in run.checks)
    destructive(first)


_KEYS = ["command", "runner", "passed", "failed", "text", "exitCode", "check", "failing", "folder"]
_VALUES = st.none() | st.integers() | st.floats() | st.text() | st.lists(st.text() | st.none(), max_size=2)


@given(st.dictionaries(st.sampled_from(_KEYS), _VALUES), st.booleans(), st.booleans())
def test_any_payload_is_understood(payload, ok, is_check):
    run = from_payload(payload, ok, is_check)
    assert ok or not NONE.after(run).failures.after(run).is_recovery


def test_the_values_import_no_parser():
    code = "import sys, termvis.checks.failures; print(sorted(m for m in sys.modules if 'termvis.checks.' in m))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert loaded.strip() == str([f"termvis.checks.{name}" for name in ("failures", "run", "selection")])


@pytest.mark.parametrize(
    ("command", "output", "failing"),
    [
        (
            "npm test 2>&1 | tail -5",
            "test at a.test.js:3:1\n✖ zero (10.8ms)\n  AssertionError: 1",
            ("a.test.js::zero",),
        ),
        ("pytest -v | head -3", "t/a.py::test_one PASSED [ 1%]\nt/a.py::test_two FAILED [ 2%]", ("t/a.py::test_two",)),
        ("make test | grep FAILED", "FAILED t/a.py::test_two - assert 1 == 2", ("t/a.py::test_two",)),
        ("npx jest 2>&1 | head -4", "FAIL src/a.test.js\n  ● sums › rounds\n", ("src/a.test.js::sums › rounds",)),
        ("cargo test | grep FAILED", "test cart::rounds ... FAILED", ("cart::rounds",)),
        ("pytest -v | head -3", "t/a.py::test_one PASSED [ 1%]", ()),
        ("npm test | head -3", "● Starting the server", ()),
    ],
)
def test_a_failing_test_counts_though_the_summary_is_cut_off(command, output, failing):
    run = read(command, exit_code=0, output=output)
    assert (run.ok, run.failing) == (False if failing else None, failing)
    assert run.stopped_early == bool(failing)
