import pytest

from tests.planner.freight import open_freight


@pytest.fixture(scope="session")
def freight(tmp_path_factory):
    return open_freight(tmp_path_factory.mktemp("freight"))
