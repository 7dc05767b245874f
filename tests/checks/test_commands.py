"""What a command line is, with no output to go by."""

import pytest

from termvis.checks.run import read

#: The kind, with "~" for a narrowed selection and "w" if it may write, and the command.
COMMANDS = r"""
tests    python3 -m pytest -xvs
tests    cd backend && poetry run pytest --tb=short -q 2>&1 | tail -40
tests~   .venv/bin/python -m pytest tests/unit/test_auth.py::TestLogin -v
tests    uv run --with pytest-cov pytest --cov=app --cov-report=term-missing
tests    source .venv/bin/activate && pytest tests/
tests    timeout 300 python -m pytest -n auto -p no:cacheprovider
tests~   DJANGO_SETTINGS_MODULE=app.test python manage.py test orders.tests
tests    python -m unittest discover -s tests -v
tests    coverage run -m pytest
tests    tox -q
tests~   tox -e py311
tests    nox -s tests
tests    hatch test
tests    docker compose run --rm web pytest
tests~   docker exec -it api bash -c "cd /app && pytest -k login"
tests    npm test
tests    CI=true npm test -- --watchAll=false
tests    npm run test --silent
tests~   npm test -- src/cart.test.ts
tests~   pnpm --filter @shop/api test
tests    pnpm -r test
tests~   yarn workspace web test
tests    yarn jest --ci
tests    npx vitest run --reporter=verbose
tests~   npx playwright test e2e/login.spec.ts --project=chromium
tests    ./node_modules/.bin/mocha --recursive
tests    node --experimental-strip-types --test
tests    bun test
tests    bun run test
tests    deno test -A
tests    deno task test
tests    npx turbo run test
tests~   npx nx test api
tests    go test ./...
tests    go test -race -count=1 -json ./... | tee /tmp/out.json
tests~   go test ./internal/cart -run TestTotal -v
tests    cargo test --workspace --all-features
tests~   cargo test -p core parse_ -- --nocapture
tests    cargo nextest run
tests    ./mvnw -B -q clean verify
tests~   mvn test -Dtest=CartTest#adds
tests    ./gradlew test --no-daemon
tests~   ./gradlew :app:testDebugUnitTest --tests '*CartTest'
tests    dotnet test --no-build -v minimal
tests    dotnet test Shop.sln
tests    bundle exec rspec --format documentation
tests~   bin/rails test test/models/user_test.rb:12
tests    bundle exec rake test
tests    vendor/bin/phpunit --testdox
tests    php artisan test
tests    make -j4 test
tests    just test
tests    ctest --test-dir build --output-on-failure
tests    bash scripts/run_tests.sh
tests    /bin/zsh -lc 'mix test'
tests    ruff check . && mypy src && pytest -q
testsw   sed -i 's/a/b/' app.py && pytest
testsw   npx jest -u
testsw   npm ci && npm test
build    npm run build
build    go build ./...
build    cargo check --all-targets
build    make
build    make -C build -j$(nproc)
build    cmake --build build --parallel 4
build    mvn -q package -DskipTests
build    ./gradlew build -x test
build    dotnet build -c Release
build    g++ -std=c++17 -Wall main.cpp -o /tmp/main
build    python -m py_compile app/cart.py
types    npx tsc --noEmit -p tsconfig.json
types    npm run type-check
types    python -m mypy --strict src
types    uvx pyright
lint     cargo clippy --all-targets -- -D warnings
lint     npx eslint src --ext .ts,.tsx
lintw    ruff check --fix .
lint     ruff format --check .
lint     golangci-lint run ./...
lintw    npm run lint:fix
lint     npx prettier --check .
lint     go vet ./...
lookup   grep -rn "pytest" pyproject.toml
lookup   cat pytest.ini
lookup   ls -la tests/ | head
lookup   git diff --stat HEAD~1 -- tests/
lookup   find . -name '*_test.go' | xargs wc -l
lookup   which pytest || echo "no pytest"
lookup   test -f package.json && jq .scripts package.json
lookup   sed -n '1,80p' Makefile 2>/dev/null
lookup   rg -l 'npm test' .github
lookup   python3 --version
lookup   tail -50 /tmp/test-output.log
lookup   git -C ../api log --oneline -5
lookup   echo "run make test next"
other    pytest --collect-only -q
other    cargo test --no-run
other    npx jest --listTests
other    git commit -am "fix: make tests pass"
other    git add -A && git commit -m "run pytest" && git push
otherw   pip install pytest
otherw   npm install --save-dev jest
otherw   ruff format .
otherw   make clean
otherw   npm run dev
otherw   python scripts/make_test_data.py
otherw   cat > tests/test_new.py
otherw   mv test_a.py tests/
otherw   git checkout main
otherw   npx playwright install chromium
otherw   docker build -t shop .
otherw   go mod tidy
"""


@pytest.mark.parametrize(("expected", "command"), [row.split(maxsplit=1) for row in COMMANDS.strip().splitlines()])
def test_what_a_command_is(expected, command):
    run = read(command, exit_code=0)
    assert f"{run.kind}{'~' * run.is_partial}{'w' * run.may_write}" == expected


@pytest.mark.parametrize(
    "command",
    [
        "cat ci.log",
        "cd logs && /usr/bin/grep -E 'FAILED|passed; x' ci.log 2>&1 | tail -5",
        "LC_ALL=C git --no-pager -C repo show HEAD",
        "gh run view 12 --log-failed | head",
        "bash -lc 'sed -n 1,80p out.txt'",
        "for f in *.log; do cat $f; done",
    ],
)
def test_commands_that_only_display(command):
    assert read(command, output="1 failed in 0.1s").kind == "lookup"


@pytest.mark.parametrize(
    "command",
    ["", "pytest | tail", "cat a\nmake", "cat a;make", "echo $(make)", "catalog", "git commit", "sh -c make"],
)
def test_commands_that_may_run_checks(command):
    assert read(command, output="1 failed in 0.1s").is_check
