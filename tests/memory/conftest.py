from contextlib import ExitStack, closing

import pytest

from termvis.memory import Memory


@pytest.fixture
def project(home):
    (home / "shop" / ".git").mkdir(parents=True)
    return home / "shop"


@pytest.fixture
def opened(project):
    """Opens the project's memory, as one more process would."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Memory.open(str(project), **options)))


@pytest.fixture
def memory(opened):
    return opened()
