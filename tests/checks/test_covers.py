import json

import pytest

from termvis.checks.covers import covers
from termvis.checks.run import Run, from_payload, read
from termvis.checks.selection import from_json

CART = "tests/test_cart.py::test_rounds_once"
JEST = "src/cart.test.js::cart › rounds once"
GO = "example.com/shop/cart::TestRounds"
JAVA = "CartTest.roundsOnce"


def told(command, ok, runner="", test="", **more):
    return from_payload({"command": command, "runner": runner, "failing": [test] if test else None, **more}, ok)


@pytest.mark.parametrize(
    ("runner", "test", "failed", "passed", "expected"),
    [
        ("pytest", CART, "pytest -q", "python -m pytest -x --tb=short", True),
        ("pytest", CART, "pytest", "NO_COLOR=1 CI=1 uv run pytest tests/ 2>&1 | tail -3", True),
        ("pytest", CART, "pytest", "pytest --lf", True),
        ("pytest", CART, "pytest --cov=shop", "pytest tests/test_cart.py -v", True),
        ("pytest", CART, "pytest -k 'rounds or tax'", "pytest -k 'cart and rounds'", True),
        ("pytest", CART, "make test", "pytest", True),
        ("pytest", CART, "ruff check . && pytest", "pytest", True),
        ("pytest", CART, "cd api && pytest", "pytest api/tests", True),
        ("pytest", CART, "cd api && pytest", "(cd ./api/ && pytest -q)", True),
        ("pytest", CART, "export DB=pg && pytest", "env DB=pg pytest", True),
        ("pytest", CART, "pytest", "pytest tests/test_cart_api.py", False),
        ("pytest", CART, "pytest", "pytest tests/test_cart.py::test_rounds", False),
        ("pytest", CART, "pytest", "pytest -m 'not slow'", False),
        ("pytest", CART, "pytest", "pytest --ignore tests/test_cart.py", False),
        ("pytest", CART, "DB=pg pytest", "DB=sqlite pytest", False),
        ("pytest", CART, "pytest", "SKIP_SLOW=1 pytest", False),
        ("pytest", CART, "pytest --runslow", "pytest", False),
        ("pytest", CART, "pytest -W error", "pytest", False),
        ("pytest", CART, "cd api && pytest", "cd worker && pytest", False),
        ("pytest", CART, "docker compose run api pytest", "pytest", False),
        ("pytest", CART, "make test-integration", "pytest", False),
        ("pytest", CART, "tox -e py39", "tox -e py312", False),
        ("pytest", CART, "tox -e py39", "tox", True),
        ("jest", JEST, "npm test", "npx jest", True),
        ("jest", JEST, "npm test", "npm test -- cart", True),
        ("jest", JEST, "npx jest", "yarn jest -t 'rounds once'", True),
        ("jest", JEST, "npm test -w api", "cd packages/api && npm test", True),
        ("jest", JEST, "npm --prefix api test", "cd api; npm run test", True),
        ("jest", JEST, "npm test", "npx jest src/tax.test.js", False),
        ("jest", JEST, "pnpm --filter api test", "pnpm --filter web test", False),
        ("jest", JEST, "npm run test:e2e", "npm run test:unit", False),
        ("go", GO, "go test ./...", "go test ./cart/ -run 'TestRounds$' -v", True),
        ("go", GO, "go test ./cart", "go test -count=1 ./...", True),
        ("go", GO, "go test ./...", "go test ./tax/...", False),
        ("go", GO, "go test ./...", "go test", False),
        ("go", GO, "go test -race ./...", "go test ./...", False),
        ("cargo", "tests::rounds", "cargo test -p core", "cargo test --workspace", True),
        ("cargo", "tests::rounds", "cargo test", "cargo test rounds -- --nocapture", True),
        ("cargo", "tests::rounds", "cargo test -p core", "cargo test -p cli", False),
        ("cargo", "tests::rounds", "cargo test", "cargo test --doc", False),
        ("maven", JAVA, "mvn -q test", "mvn test -Dtest=CartTest", True),
        ("maven", JAVA, "mvn test", "./mvnw clean install -DskipTests", False),
        ("gradle", JAVA, "./gradlew test", "./gradlew test --tests 'com.shop.TaxTest'", False),
        ("gradle", JAVA, "./gradlew :core:test", "./gradlew build", True),
        ("", "", "cargo build", "cargo test", True),
        ("", "", "npx tsc --noEmit", "tsc", True),
        ("", "", "mypy src/cart.py", "mypy src", True),
        ("", "", "ruff check .", "ruff check src/tax.py", False),
        ("", "", "npm run build", "npm run lint", False),
        ("", "", "pytest --cov --cov-fail-under=90", "pytest --cov --cov-fail-under=50", False),
    ],
)
def test_what_a_pass_covers(runner, test, failed, passed, expected):
    assert covers(told(passed, True, runner), told(failed, False, runner, test), test) is expected


@pytest.mark.parametrize(
    ("failed", "failed_in", "passed", "passed_in", "expected"),
    [
        ("pytest", "/shop/api", "pytest", "/shop/web", False),
        ("pytest", "/shop/api", "pytest", "/shop", False),
        ("cd api && pytest", "/shop", "pytest", "/shop/api", True),
        ("cd api && pytest", "", "pytest", "/shop/api", True),
        ("pytest", "", "cd api && pytest", "/shop", False),
        ("pytest", "/shop", "pytest", "", True),
        ("pytest", "", "cd /shop && pytest", "", True),
        ("cd /shop/api && pytest", "", "cd /shop/web && pytest", "", False),
    ],
)
def test_the_folder_picks_the_package(failed, failed_in, passed, passed_in, expected):
    runs = read(passed, exit_code=0, folder=passed_in), read(failed, exit_code=1, folder=failed_in)
    assert covers(*runs) is expected


@pytest.mark.parametrize(
    ("failed", "passed", "count", "expected"),
    [
        ("pytest", "pytest -q --des…", 8, False),
        ("pytest -q tests/te…", "pytest -q tests/te…", 9, True),
        ("pytest -q tests/te…", "pytest -q tests/te…", 3, False),
        ("pytest -q tests/te…", "pytest", 30, True),
        ("pytest", "pytest | tail -n…", 9, True),
        ("pytest", "", 3, False),
    ],
)
def test_a_command_that_was_not_seen_whole(failed, passed, count, expected):
    runs = read(passed, output=f"{count} passed in 0.1s"), read(failed, output="1 failed, 8 passed in 0.1s")
    assert covers(*runs) is expected


def test_a_selection_can_be_stored():
    failed = read("cd api && X=1 pytest tests -k a", exit_code=1)
    stored = Run(kind="tests", ok=False, selection=from_json(json.loads(json.dumps(failed.selection))))
    assert covers(read("cd api && X=1 pytest", exit_code=0), stored)
    assert [from_json(bad) for bad in (None, [1], [["a"]])] == [(), (), ()]
