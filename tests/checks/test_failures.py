import pytest

from termvis.checks.failures import NONE
from termvis.checks.run import from_payload, read

ROUNDS, TAXES = "tests/test_cart.py::test_rounds", "tests/test_tax.py::test_vat"


def run(command="pytest", *failing, passed=8, skipped=0, unnamed=0):
    counts = {"failed": len(failing) + unnamed, "passed": passed, "skipped": skipped}
    tally = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    output = "".join(f"FAILED {name} - assert 0\n" for name in failing) + f"{tally} in 0.10s\n"
    return read(command, exit_code=int(bool(counts["failed"])), output=output)


def after(*runs, state=NONE):
    for one in runs:
        outcome = state.after(one)
        state = outcome.failures
    return outcome


def names(outcome):
    return [failure.name for failure in outcome.failures.open]


FAILED = run("pytest", ROUNDS)


@pytest.mark.parametrize(
    "unrelated",
    [
        read("cat pytest.ini", exit_code=0),
        read("grep -r nothing .", exit_code=1),
        read("ruff check .", exit_code=0),
        read("pytest | tail", exit_code=0),
        run("pytest tests/test_tax.py"),
        run("cd web && pytest"),
        run("FAST=1 pytest"),
        run("pytest -k vat"),
    ],
)
def test_an_unrelated_run_changes_neither_the_failure_nor_its_count(unrelated):
    outcome = after(FAILED, FAILED, unrelated)
    assert (names(outcome), outcome.is_recovery) == ([ROUNDS], False)
    assert after(FAILED, state=outcome.failures).failures.repeats == 3


def test_a_pass_of_what_failed_is_a_recovery():
    outcome = after(FAILED, run("pytest -k rounds", ROUNDS, passed=0), run(passed=9))
    assert (outcome.is_recovery, outcome.failures_before, outcome.failures) == (True, 2, NONE)
    assert [failure.name for failure in outcome.fixed] == [ROUNDS]


@pytest.mark.parametrize(
    "runs",
    [
        [run(passed=8)],
        [run(passed=8, skipped=1)],
        [run("pytest tests/test_cart.py", passed=2, skipped=1)],
        [run("pytest tests/test_cart.py", ROUNDS, passed=2), run(passed=8, skipped=1)],
        [run("pytest tests/test_cart.py", passed=2), run(passed=8)],
        [read("pytest", exit_code=0, output="8 passed, 1 xfailed in 0.1s")],
    ],
)
def test_a_skipped_or_deleted_test_is_lost_until_it_runs_again(runs):
    outcome = after(FAILED, *runs)
    assert (outcome.weakened, outcome.fixed, outcome.is_recovery, names(outcome)) == ((ROUNDS,), (), False, [])
    state = outcome.failures.new_turn()
    assert after(runs[-1], state=state).failures.lost == (ROUNDS,)
    assert [after(back, state=state).failures.lost for back in (run(passed=9), FAILED)] == [(), ()]


def test_tests_that_are_always_skipped_are_no_weakening():
    assert after(run("pytest -x", ROUNDS, passed=2), run(passed=9, skipped=3)).is_recovery
    assert after(run("pytest tests/test_cart.py", ROUNDS, passed=2), run(passed=9, skipped=3)).is_recovery


def test_jest_counts_what_a_filter_leaves_out_as_skipped():
    suites = "Test Suites: 1 {}, 1 total\nTests:       {}, 3 total"
    failed = read("npm test", exit_code=1, output="● adds\n" + suites.format("failed", "1 failed, 2 passed"))
    passed = read("npx jest -t adds", exit_code=0, output=suites.format("passed", "2 skipped, 1 passed"))
    assert after(failed, passed).is_recovery


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (run("pytest", TAXES), [TAXES]),
        (run("pytest -x", TAXES), [ROUNDS, TAXES]),
        (run("pytest", TAXES, passed=7, unnamed=1), [ROUNDS, TAXES, "pytest"]),
        (run("pytest", TAXES, passed=7, skipped=1), [ROUNDS, TAXES]),
        (run("pytest tests/test_tax.py", TAXES), [ROUNDS, TAXES]),
        (read("pytest", exit_code=1), [ROUNDS, "pytest"]),
    ],
)
def test_a_failing_run_resolves_a_test_only_if_it_surely_passed(later, expected):
    outcome = after(FAILED, later)
    assert (names(outcome), outcome.is_recovery) == (expected, False)
    assert names(after(run(passed=9), state=outcome.failures)) == []


def test_failures_that_were_not_named_outlast_those_that_were():
    assert names(after(run("pytest", ROUNDS, unnamed=2), run(f"pytest {ROUNDS}", passed=1))) == ["pytest"]


def test_a_coverage_gate_stands_until_it_is_met():
    output = "FAIL Required test coverage of 90% not reached. Total coverage: 75.00%\n9 passed in 0.03s"
    gate = read("pytest --cov", exit_code=1, output=output)
    assert names(after(FAILED, gate, run(passed=9))) == ["pytest"]
    assert after(gate, run("pytest --cov", passed=10)).is_recovery


def test_the_parts_of_a_line_fail_and_pass_apart():
    both = read("ruff check .; pytest", exit_code=1, output=f"Found 1 error.\nFAILED {ROUNDS}\n1 failed in 0.1s")
    assert names(after(both)) == ["ruff check", ROUNDS]
    assert names(after(both, run(passed=1))) == ["ruff check"]
    assert after(both, read("ruff check . && pytest", exit_code=0)).failures == NONE


def test_a_script_that_stops_at_its_linter_has_not_run_its_tests():
    stopped = read("make check", exit_code=2, output="All checks passed!\nmake: *** [check] Error 1")
    assert ROUNDS in names(after(run("make check", ROUNDS), stopped))
    assert names(after(stopped, read("ruff check", exit_code=0))) == ["make check"]
    assert after(run("make check", ROUNDS), stopped, read("make check", exit_code=0)).failures == NONE


def test_only_the_same_error_repeats():
    errors = [read("tsc", exit_code=2, output=f"a.ts({n},1): error TS2304: no '{x}'") for n, x in enumerate("abbb")]
    state = after(*errors).failures
    assert (state.open[0].times, state.repeats, state.new_turn().repeats) == (4, 3, 0)


def test_another_command_has_a_streak_of_its_own_for_one_turn():
    bad, good = (read("git push", exit_code=code) for code in (1, 0))
    state = after(bad, read("git fetch", exit_code=0), bad).failures
    assert (state.open, state.repeats, state.after(good).failures_before) == ((), 2, 2)
    assert (state.after(good).is_recovery, state.new_turn().after(good).is_recovery) == (True, False)


def test_signals_from_outside_need_no_command():
    failed, passed = (from_payload({}, ok, is_check=True) for ok in (False, True))
    assert (after(failed, passed).is_recovery, after(failed, from_payload({}, True)).is_recovery) == (True, False)
    assert from_payload({}, False).kind == "other"


def test_a_failure_can_be_dismissed():
    state = after(run("pytest", ROUNDS, TAXES)).failures
    assert ([failure.name for failure in state.dismissed("rounds").open], state.dismissed()) == ([TAXES], NONE)


def test_overflow_never_clears_a_failure():
    packages = [f"cd p{number} && pytest" for number in range(103)]
    state = after(*(run(command, ROUNDS) for command in packages)).failures
    assert len(state.open) == 100
    assert names(after(*(run(command, passed=9) for command in packages[1:]), state=state)) == ["earlier failures"]


def cargo(command, fails):
    panic = "thread 'subtracts' panicked at core/src/lib.rs:3:1:\nassertion failed: left == right\n\n"
    failures = (
        f"test subtracts ... FAILED\n\nfailures:\n\n---- subtracts stdout ----\n{panic}failures:\n    subtracts\n\n"
    )
    tally = "FAILED. 1 passed; 1 failed" if fails else "ok. 2 passed; 0 failed"
    output = f"running 2 tests\n{failures * fails}test result: {tally}; 0 ignored; 0 measured\n"
    return read(command, exit_code=101 * fails, output=output, folder="/shop")


def test_a_workspaces_member_fails_once_however_it_is_reached():
    outcome = after(*(cargo(line, True) for line in ("cargo test", "cargo test -p shop-core", "cd core && cargo test")))
    assert (names(outcome), outcome.failures.repeats) == (["subtracts"], 3)
    assert names(after(cargo("cd web && cargo test", False), state=outcome.failures)) == ["subtracts"]
    assert len(names(after(cargo("cd core && cargo test", True), cargo("cd web && cargo test", True)))) == 2


@pytest.mark.parametrize(("later", "left"), [("cargo test --workspace", []), ("cargo test", ["subtracts"])])
def test_a_run_from_above_covers_a_member_if_it_asks_for_every_package(later, left):
    assert names(after(cargo("cd core && cargo test", True), cargo(later, False))) == left
