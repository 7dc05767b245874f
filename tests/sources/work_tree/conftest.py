import pytest

from tests.sources.work_tree import project


@pytest.fixture
def repo(tmp_path):
    return project.make(tmp_path / "shop")
