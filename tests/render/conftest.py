import pytest

from termvis.render.avatar.poses import SIZES
from termvis.render.rail.rail import Rail
from tests.render.scenes import START, TRUECOLOR


@pytest.fixture(scope="package")
def warm_cache(tmp_path_factory):
    """A cache that holds the avatar at every size."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        for size in SIZES:
            Rail(TRUECOLOR).still(None, START, 40, size.rows * 4)
    return folder


@pytest.fixture
def avatars(warm_cache, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(warm_cache))
