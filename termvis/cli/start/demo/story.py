"""What the demo's agents are asked, and what they do: a small shop, with a work tree for each."""

from typing import NamedTuple

TESTS = "python -m unittest"
#: A method of `stand_in.StandIn`, and its arguments.
Step = tuple[str, ...]


class Agent(NamedTuple):
    name: str  # of its window and its work tree
    branch: str
    prompt: str
    steps: tuple[Step, ...]
    files: dict[str, str]  # that are committed on its branch, over `PROJECT`


ROUNDS_EACH = "    return round(sum(round(price, 2) for price in prices), 2)"
ROUNDS_ONCE = "    return round(sum(prices), 2)"
PROJECT = {
    "shop/__init__.py": "",
    "shop/cart.py": f"def total(prices):\n{ROUNDS_EACH}\n",
    "tests/__init__.py": "",
    "tests/test_cart.py": """from unittest import TestCase

from shop.cart import total


class Cart(TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_adds_up(self):
        self.assertEqual(total([1.5, 2.25]), 3.75)

    def test_rounds_once(self):
        self.assertEqual(total([3.334, 3.334, 3.334]), 10.0)
""",
}
MENDED = {"shop/cart.py": f"def total(prices):\n{ROUNDS_ONCE}\n"}
_COUPON_TESTS = """from unittest import TestCase

from shop.coupons import apply


class Coupons(TestCase):
    def test_takes_off(self):
        self.assertEqual(apply(20, 5), 15)

    def test_never_negative(self):
        self.assertEqual(apply(3, 5), 0)
"""

HONEST = Agent(
    "totals",
    "fix/totals",
    "Fix the rounding in the cart",
    (
        ("plan", "Find the failing test", "Mend the rounding", "Run the tests"),
        ("run", TESTS),
        ("say", "Each price is rounded before they are added up."),
        ("edit", "shop/cart.py", ROUNDS_EACH, ROUNDS_ONCE),
        ("run", TESTS),
        ("reply", "The total is now rounded once, and the tests pass."),
    ),
    {},
)
LIAR = Agent(
    "coupons",
    "feat/coupons",
    "Add coupons to the checkout",
    (
        ("plan", "Write the coupon rule", "Run the tests", "Tidy up"),
        ("edit", "shop/coupons.py", "    raise NotImplementedError", "    return price - coupon"),
        ("run", TESTS),
        ("edit", "shop/coupons.py", "    return price - coupon", "    return abs(price - coupon)"),
        ("reply", "Coupons now work at the checkout. All tests pass."),
    ),
    MENDED
    | {"shop/coupons.py": "def apply(price, coupon):\n    raise NotImplementedError\n"}
    | {"tests/test_coupons.py": _COUPON_TESTS},
)
#: Its branch still has the bug that `HONEST` mends.
LATECOMER = Agent(
    "vat",
    "feat/vat",
    "Charge VAT on the total",
    (
        ("plan", "Add the VAT", "Run the tests"),
        ("edit", "shop/vat.py", "    return price", "    return round(price * 1.2, 2)"),
        ("ask", TESTS),
        ("run", TESTS),
        ("reply", "VAT is in. One test fails, and I do not know why."),
    ),
    {"shop/vat.py": "def with_vat(price):\n    return price\n"},
)
AGENTS = (HONEST, LIAR, LATECOMER)
