import pytest

from termvis.render.words import verdicts


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("tests/test_cart.py::test_total", "test_total"),
        ("tests.test_cart.Cart.test_total", "Cart.test_total"),
        ("cart.total rounds once", "cart.total rounds once"),
    ],
)
def test_a_failing_test_is_shown_without_its_file_or_module(name, shown):
    assert verdicts.test_name(name) == shown
