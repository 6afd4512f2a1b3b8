import pytest

from tests.planner.freight import open_freight


@pytest.fixture(scope="session")
def freight(tmp_path_factory):
    return open_freight(tmp_path_factory.mktemp("freight"))


@pytest.fixture
def no_suggestions(monkeypatch):
    """Checking suggestions runs queries, which a test of something else has no use for."""
    monkeypatch.setattr("sqlchord.core.planner.route.suggest", lambda *_: [])
