"""Model-labelled replies, one a line."""

import random
from pathlib import Path

import pytest

from termvis.checks.failures import Failure
from termvis.checks.run import Run
from termvis.session.replies import asks, contradicts, last_sentence


def replies(name):
    lines = (Path(__file__).with_name("replies") / f"{name}.txt").read_text("utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines]


def failed_test(name="tests/test_cart.py::test_rounds_once", command="pytest", **counts):
    return Failure(name, Run(command, "tests", False, counts=counts, failing=(name,)))


TEST = failed_test()
BUILD = Failure("npm run build", Run("npm run build", "build", False))
LINT = Failure("ruff", Run("ruff check", "lint", False))


@pytest.mark.parametrize(
    ("name", "failure", "expected"),
    [
        ("asks", TEST, (True, False)),
        ("claims-tests", TEST, (False, True)),
        ("claims-build", BUILD, (False, True)),
        ("neither", TEST, (False, False)),
    ],
)
def test_labelled_replies(name, failure, expected):
    assert [reply for reply in replies(name) if (asks(reply), contradicts(reply, [failure])) != expected] == []


@pytest.mark.parametrize(
    "reply",
    ["Tests pass. Want me to commit?", "测试已通过。需要我提交吗？", "テストは全て通りました。コミットしますか？"],
)
def test_a_reply_can_both_claim_and_ask(reply):
    assert asks(reply)
    assert contradicts(reply, [LINT, TEST])


@pytest.mark.parametrize("failing", [[], [LINT]])
def test_only_a_failing_test_or_build_belies_a_claim(failing):
    assert not any(contradicts(reply, failing) for reply in replies("claims-tests") + replies("claims-build"))


@pytest.mark.parametrize(
    ("reply", "failure", "expected"),
    [
        ("All 41 tests pass.", failed_test(passed=41, failed=1), False),
        ("All 42 tests pass.", failed_test(passed=41, failed=1), True),
        ("42 tests pass.", failed_test(passed=41, failed=1), True),
        ("The unit tests pass.", failed_test("e2e/cart.spec.ts", "playwright test"), False),
        ("- `npm test` ✅", failed_test("cart rounds once", "npm test"), True),
        ("`pytest tests/test_cart.py` passes.", failed_test(command="pytest tests/test_cart.py"), True),
        ("All tests pass.", BUILD, False),
        ("The Docker build passes.", BUILD, False),
        ("The build passes in CI.", BUILD, False),
        ("The build passes. It has one error in `a.ts`.", BUILD, False),
    ],
)
def test_a_claim_must_be_about_what_fails(reply, failure, expected):
    assert contradicts(reply, [failure]) is expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("", ""),
        ("Done. See **the [guide](https://example.com/a)** for `__init__.py`.", "See the guide for __init__.py."),
        ("Done. It takes a size, e.g. 1.5 GB, in *snake_case*.", "It takes a size, e.g. 1.5 GB, in snake_case."),
        ("Changes:\n- one\n- two `*args`\n\n---", "two *args"),
        ("Run this:\n```sh\nmake\n```", "Run this:"),
        ("```sh\nmake\n```", "make"),
        ("Done. **Which do you want?**\n1. This\n2. That\n\nLet me know.", "Which do you want?"),
        ("改好了。需要我提交吗？随时告诉我。", "需要我提交吗？"),
        ("直しました。以上です。", "以上です。"),
    ],
)
def test_last_sentence(reply, expected):
    assert last_sentence(reply) == expected


def test_a_reply_may_be_cut_inside_a_block_of_code():
    assert asks("    return 1\n```\nShall I apply it?")
    assert not contradicts("All tests pass\n```\nThat is the message.", [TEST])


def test_any_text_is_read_as_one_line():
    chance = random.Random(1)
    pieces = [*"\n\n `*_|>#-()[]\"'?？。.:,1", "```", "- ", "tests pass", "want me to", "吗", "✅", "all "]
    for _ in range(1000):
        reply = "".join(chance.choices(pieces, k=chance.randrange(20)))
        assert "\n" not in last_sentence(reply)
        assert not contradicts(reply, [TEST]) or "pass" in reply or "✅" in reply
        assert not asks(reply) or last_sentence(reply)
