"""The files in outputs/ are what the real tools printed, with neutral paths."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termvis.checks.summaries import ENDS, find_all, overall
from termvis.data.text import without_escapes

OUTPUTS = Path(__file__).parent / "outputs"
ADD = "test_bad.py::test_add - assert (1 + 1) == 3"
UNDECLARED = "bad.c:3:11: error: ‘x’ undeclared"
ONE_EACH = {"passed": 1, "failed": 1, "skipped": 1}
#: runner, counts, and the start of the culprit, which is None for a success
EXPECTED = {
    "pytest-pass": ("pytest", {"passed": 2, "skipped": 2, "warnings": 1}, None),
    "pytest-fail": ("pytest", {"failed": 1, "passed": 3, "skipped": 2, "warnings": 1}, ADD),
    "pytest-quiet-fail": ("pytest", {"failed": 1, "passed": 1}, ADD),
    "pytest-colour-fail": ("pytest", {"failed": 1, "passed": 1}, ADD),
    "pytest-xdist-fail": ("pytest", {"failed": 1, "passed": 1}, ADD),
    "pytest-collection": ("pytest", {"errors": 1}, "test_broken.py"),
    "pytest-none": ("pytest", {}, ""),
    "unittest-pass": ("unittest", {"passed": 1, "skipped": 1}, None),
    "unittest-fail": (
        "unittest",
        {"passed": 1, "failed": 1, "errors": 1, "skipped": 1},
        "test_key (u.Bad.test_key) - KeyError: 'k'",
    ),
    "jest-pass": ("jest", {"passed": 1, "skipped": 1}, None),
    "jest-fail": ("jest", {"failed": 1, "passed": 1, "skipped": 1}, "adds - assert.strictEqual"),
    "jest-suite": ("jest", {"passed": 1, "skipped": 1}, "Test suite failed to run - Cannot find module"),
    "vitest-pass": ("vitest", {"passed": 1, "skipped": 1}, None),
    "vitest-fail": ("vitest", {"failed": 1, "passed": 1, "skipped": 1}, "v/bad.test.js > adds - AssertionError"),
    "vitest-suite": ("vitest", {"passed": 1, "skipped": 1}, "v/broken.test.js"),
    "vitest-unhandled": ("vitest", {"passed": 1, "errors": 1}, ""),
    "mocha-pass": ("mocha", {"passed": 1, "skipped": 1}, None),
    "mocha-fail": ("mocha", {"passed": 1, "skipped": 1, "failed": 1}, "adds"),
    "node-pass": ("node", {"passed": 1, "skipped": 1}, None),
    "node-fail": ("node", {"passed": 1, "skipped": 1, "failed": 1}, "adds"),
    "node-tap-fail": ("node", {"passed": 1, "skipped": 1, "failed": 1}, "adds"),
    "go-pass": ("go", {}, None),
    "go-verbose-pass": ("go", {"passed": 2}, None),
    "go-fail": ("go", {"failed": 1}, "TestAdd - a_test.go:3: got 2, want 3"),
    "go-verbose-fail": ("go", {"failed": 1, "passed": 1}, "TestAdd"),
    "go-build-fail": ("go", {}, "a/a.go:2:13: undefined: y"),
    "cargo-build-pass": ("cargo", {}, None),
    "cargo-build-fail": ("cargo", {"errors": 1}, "error[E0308]: mismatched types"),
    "cargo-test-pass": ("cargo", {"passed": 2, "skipped": 1}, None),
    "cargo-test-fail": ("cargo", {"passed": 1, "failed": 1, "skipped": 1}, "adds - assertion `left == right`"),
    "cargo-test-keep-going": ("cargo", {"passed": 1, "failed": 1, "skipped": 1}, "adds - assertion"),
    "tsc-fail": ("tsc", {"errors": 2}, "bad.ts(1,5): error TS2322"),
    "tsc-pretty-fail": ("tsc", {"errors": 2}, "bad.ts:1:5 - error TS2322"),
    "tsc-watch-pass": ("tsc", {}, None),
    "gcc-fail": ("gcc", {"errors": 2}, UNDECLARED),
    "gcc-fatal": ("gcc", {"errors": 1}, "inc.c:1:10: fatal error: no.h"),
    "gcc-link": ("gcc", {}, "link.c:(.text+0x5): undefined reference"),
    "make-gcc": ("gcc", {"errors": 2}, UNDECLARED),
    "make-recursive": ("gcc", {"errors": 2}, UNDECLARED),
    "make-pytest": ("pytest", {"failed": 1, "passed": 1}, ADD),
    "make-fail": ("make", {}, "make: *** [Makefile:8: plain] Error 1"),
    "make-no-rule": ("make", {}, "make: *** No rule"),
    "mypy-pass": ("mypy", {}, None),
    "mypy-fail": ("mypy", {"errors": 1}, "bad.py:2: error: Incompatible"),
    "ruff-pass": ("ruff", {}, None),
    "ruff-fixed": ("ruff", {}, None),
    "ruff-fail": ("ruff", {"errors": 1}, "F401"),
    "eslint-warning": ("eslint", {"warnings": 1}, None),
    "eslint-fail": ("eslint", {"errors": 1, "warnings": 1}, "1:9 error 'b' is not defined"),
    "pytest-stop": ("pytest", {"failed": 1}, "tests/test_cart.py::test_p[a - b]"),
    "pytest-many": ("pytest", {"failed": 3, "passed": 1, "skipped": 1, "errors": 1}, "tests/test_cart.py::test_p"),
    "jest-many": ("jest", {"failed": 2, "skipped": 2, "passed": 2}, "cart › rounds once - expect"),
    "mocha-nested": ("mocha", {"failed": 1, "passed": 1}, "rounds once"),
    "node-nested": ("node", {"failed": 1, "passed": 1}, "rounds once"),
    "go-none": ("go", {"passed": 0}, None),
    "go-packages-fail": ("go", {"failed": 2}, "TestRounds - cart_test.go:4: got 1"),
    "nextest-pass": ("cargo", {"passed": 1, "skipped": 2}, None),
    "nextest-fail": ("cargo", ONE_EACH, "tests::rounds - assertion"),
    "playwright-pass": ("playwright", {"passed": 1}, None),
    "bun-pass": ("bun", {"passed": 1}, None),
    "bun-fail": ("bun", {"passed": 1, "skipped": 2, "failed": 2}, "cart > rounds once"),
    "deno-pass": ("deno", {"passed": 1}, None),
    "deno-fail": ("deno", ONE_EACH, "rounds once - Error: got 1"),
    "rspec-pass": ("rspec", {"passed": 2, "skipped": 1}, None),
    "rspec-fail": ("rspec", ONE_EACH, "Cart rounds once"),
    "minitest-fail": ("minitest", ONE_EACH, "CartTest#test_rounds - Expected: 2"),
    "phpunit-pass": ("phpunit", {"passed": 1}, None),
    "phpunit-skipped": ("phpunit", {"passed": 2, "skipped": 1}, None),
    "phpunit-fail": ("phpunit", ONE_EACH, "CartTest::testRounds - Failed asserting"),
    "ctest-pass": ("ctest", {"passed": 1}, None),
    "ctest-fail": ("ctest", {"passed": 1, "failed": 1}, "rounds"),
    "maven-pass": ("maven", {"passed": 1}, None),
    "maven-fail": ("maven", {**ONE_EACH, "errors": 1}, "CartTest.rounds:2 expected"),
    "maven-compile": ("maven", {}, "/src/demo/src/test/java/shop/Bad.java:[1,21] cannot find symbol"),
    "gradle-pass": ("gradle", {}, None),
    "gradle-fail": ("gradle", {**ONE_EACH, "failed": 2}, "CartTest > rounds - java.lang.AssertionError"),
    "pyright-pass": ("pyright", {}, None),
    "pyright-fail": ("pyright", {"errors": 1}, "/src/demo/bad.py:1:10 - error"),
    "just-fail": ("make", {}, "error: Recipe `test` failed"),
}
NOISE = [
    "There was an error in the build, and 3 failed attempts.",
    "I ran it and got 1 failed, 12 passed in 0.3s, so I will look.",
    "src/app.py:12:    error: str | None = None",
    "src/app.ts:3:5: error: string;",
    "ci.log:88:bad.c:3:11: error: expected",
    '    print("make: *** [all] Error 1")',
    "error: pathspec 'x' did not match any file(s) known to git",
    "ok so it took 0.3s",
    "FAIL",
    "OK",
    "Tests: are in the tests folder",
    "0 errors",
    "=" * 40,
    "12",
    "",
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def read(name):
    return (OUTPUTS / f"{name}.txt").read_text(encoding="utf-8")


def on_screen(output, width=200):
    lines = without_escapes(output).expandtabs().splitlines()
    return [line[at : at + width].rstrip() for line in lines for at in range(0, len(line) or 1, width)]


def in_box(output, width):
    lines = without_escapes(output).splitlines()
    return [f"    {row}" for line in lines for row in textwrap.wrap(line, width - 4) or [""]]


@pytest.mark.parametrize("name", EXPECTED)
def test_real_output_is_one_run(name):
    runner, counts, culprit = EXPECTED[name]
    (summary,) = find_all(read(name))
    assert (summary.runner, summary.ok, summary.counts) == (runner, culprit is None, counts)
    assert summary.culprit.startswith(culprit or "")
    assert overall(read(name).replace("\n", "\r\n")) == summary


@pytest.mark.parametrize("name", ["gcc-warning", "make-ignored", "pytest-collect-only"])
def test_output_without_a_verdict(name):
    assert overall(read(name)) is None


@seeded
@given(st.sampled_from(list(EXPECTED)), st.integers(40, 250), st.sampled_from([on_screen, in_box]))
def test_wrapping_keeps_the_verdict_and_counts(name, width, wrap):
    runner, counts, culprit = EXPECTED[name]
    (summary,) = find_all("\n".join(wrap(read(name), width)))
    assert (summary.runner, summary.ok, summary.counts) == (runner, culprit is None, counts)


@seeded
@given(
    st.lists(st.sampled_from(list(EXPECTED)), min_size=2, max_size=4),
    st.sampled_from(
        ["$", "#", "me@box:~/demo$", "(venv) [me@box demo]$", "me@box demo %", "me@box ~/demo (main)>", "❯"]
    ),
)
def test_prompts_part_the_runs(names, prompt):
    found = find_all("".join(f"{prompt} ./check\n{read(name)}" for name in names))
    assert [(one.runner, one.counts) for one in found] == [EXPECTED[name][:2] for name in names]
    assert [overall(one.source)._replace(row=one.row) for one in found] == found


@pytest.mark.parametrize("width", [40, 57, 120])
@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name][2] is not None])
def test_a_failure_keeps_its_line_as_it_grows_and_scrolls(name, width):
    rows = ["$ check", *on_screen(read(name), width), *["$"] * 10]
    views = [rows[top:] for top in range(len(rows))]
    if not name.startswith(("mocha", "vitest-unhandled")):  # their summaries look good until their last row
        lines = ["$ check", *read(name).splitlines()]
        views += [on_screen("\n".join(lines[:end]), width) for end in range(len(lines))]
    seen = {(one.ok, one.line) for view in views for one in find_all("\n".join(view), running=True)}
    assert [ok for ok, _ in seen] == [False]


def test_a_number_that_ends_the_row_above_is_not_counted():
    assert overall("== 3\n1 failed in 0.01s").counts == {"failed": 1}


def test_a_run_with_no_last_line_waits_for_its_command_to_end():
    assert find_all(read("go-pass"), running=True) == []
    assert find_all(read("go-pass") + "$ sleep 9\n", running=True)[0].ok
    assert find_all(read("cargo-test-pass").partition("running 1 test")[0]) == []


@pytest.mark.parametrize(
    ("output", "ok"),
    [
        ("=== 12 passed in 3725.10s (1:02:05) ===", True),
        ("3 xfailed, 1 xpassed in 0.10s", True),
        ("12 passed, 1 error in 0.10s", False),
        ("========= 1 failed, 12 pas…", False),
        ("========= 12 passed, 1 ski…", None),
        ("12 passed in 0.10s =======", None),
        ("Ran 2 tests in 0.1s\n\nOK (expected failures=1)", True),
        ("Test Suites: 1 failed, 1 of 5 total\nTests:       1 failed, 3 total", None),
        (" Test Files  1 passed (5)\n      Tests  3 passed (3)", None),
        ("make: *** [Makefile:2: all] Error 1 (ignored)", None),
        ("make: *** [Makefile:2: all] Interrupt", None),
        ("2 warnings generated.", None),
        ("6 deselected, 1 warning in 0.03s", False),
        (
            "Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5, Duration: 9 ms - A.dll (net8.0)",
            True,
        ),
        ("Test summary: total: 4, failed: 1, succeeded: 3, skipped: 0, duration: 2.5s", False),
        ("1 flaky\n  a.spec.js:3:1 › cart › adds ───\n2 passed (1.2s)", True),
        ("  a.spec.js:3:1 › cart › adds ───\n2 passed (1.2s)", False),
        ("1 warning and 2 errors generated.", False),
        ("1 failed in 0.10s\n3 passed in 0.10s", False),
        ("3 passed in 0.10s\nmake: *** [lint] Error 1", False),
    ],
)
def test_verdict(output, ok):
    summary = overall(output)
    assert (summary and summary.ok) is ok


@seeded
@given(st.lists(st.sampled_from(NOISE) | st.text(max_size=30)))
def test_noise_gives_nothing(lines):
    assert find_all("\n".join(lines)) == []


def test_both_ends_of_a_long_output_are_read():
    filler = "compiling\n" * ENDS
    assert not overall(read("gcc-fail") + filler + read("pytest-pass")).ok
    assert overall(filler + read("pytest-pass")).ok


def test_pytests_verbose_row_names_the_test_where_the_short_summary_is_hidden():
    assert (
        overall("tests/test_a.py::test_b FAILED  [ 50%]\n== 1 failed in 0.1s ==").culprit == "tests/test_a.py::test_b"
    )


@pytest.mark.parametrize(
    ("name", "failing"),
    [
        (
            "pytest-many",
            [f"tests/test_cart.py::{n}" for n in ("test_p[a - b]", "test_p[c d]", "TestCart::test_rounds", "test_db")],
        ),
        ("pytest-collection", ["test_broken.py"]),
        ("unittest-fail", ["u.Bad.test_key", "u.Bad.test_add"]),
        ("jest-many", ["src/cart.test.js::cart › rounds once", "src/cart.test.js::cart › taxes"]),
        ("jest-suite", ["j/broken.test.js"]),
        ("vitest-fail", ["v/bad.test.js::adds"]),
        ("mocha-fail", ["adds"]),
        ("mocha-nested", ["cart sums rounds once"]),
        ("node-nested", ["n.js::rounds once"]),
        ("node-tap-fail", ["/src/demo/n/bad.test.js::adds"]),
        ("playwright-fail", ["e2e/cart.spec.js::cart › rounds once"]),
        ("bun-fail", ["b/cart.test.js::cart > rounds once", "b/cart.test.js::cart > taxes"]),
        ("deno-fail", ["d/cart_test.js::rounds once"]),
        ("go-fail", ["demo/a::TestAdd"]),
        ("go-json-fail", ["example.com/shop/cart::TestRounds/half_up", "example.com/shop/cart::TestRounds"]),
        ("cargo-test-fail", ["adds"]),
        ("nextest-fail", ["tests::rounds"]),
        ("rspec-fail", ["spec/cart_spec.rb::Cart rounds once"]),
        ("minitest-fail", ["cart_test.rb::CartTest#test_rounds"]),
        ("phpunit-fail", ["CartTest::testRounds"]),
        ("maven-fail", ["CartTest.rounds", "CartTest.loads"]),
        ("gradle-fail", ["CartTest > rounds", "CartTest > loads"]),
        ("ctest-fail", ["rounds"]),
    ],
)
def test_every_failing_test_is_named(name, failing):
    assert list(overall(read(name)).failing) == failing


def test_dotnet_adds_up_its_projects():
    row = "{}!  - Failed:     {}, Passed:     4, Skipped:     0, Total:     5, Duration: 9 ms - A.dll (net8.0)\n"
    failure = "  Failed Shop.CartTests.Rounds [12 ms]\n  Error Message:\n   Assert.Equal() Failure\n"
    summary = overall(failure + row.format("Failed", 1) + row.format("Passed", 0))
    assert (summary.counts, summary.failing) == ({"failed": 1, "passed": 8}, ("Shop.CartTests.Rounds",))
    assert summary.culprit == "Shop.CartTests.Rounds - Assert.Equal() Failure"


def test_gos_json_is_read_as_its_text():
    assert overall(read("go-json-pass"))[:3] == ("go", True, {"passed": 4, "skipped": 1})


@pytest.mark.parametrize(("name", "runner"), [("pytest-coverage", "pytest"), ("jest-threshold", "jest")])
def test_a_coverage_gate_fails_the_run_whose_tests_passed(name, runner):
    (summary,) = find_all(read(name))
    assert (summary.runner, summary.ok, summary.counts, summary.failing) == (runner, False, {"passed": 1}, ())
    assert "Coverage" in summary.culprit
