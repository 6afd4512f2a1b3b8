import pytest

from sqlchord import Client
from tests.queue.fleet import Redis
from tests.queue.shop import ShopModel, write_database, write_pack


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """Makes the shop this test's dataset, and gives its pack's folder."""
    pack = write_pack(tmp_path / "shop")
    monkeypatch.setenv("SQLCHORD_DATASET", str(pack))
    monkeypatch.setenv("SQLCHORD_DATABASE_URL", write_database(tmp_path / "shop.sqlite"))
    return pack


@pytest.fixture
def client(shop):
    with Client() as client:
        yield client


@pytest.fixture(scope="session")
def model_server():
    with ShopModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def model(model_server, monkeypatch):
    model_server.reset()
    for name, value in model_server.environment.items():
        monkeypatch.setenv(name, value)
    yield model_server
    model_server.may_write.set()


@pytest.fixture
def idle_redis(tmp_path, monkeypatch):
    """A broker that no worker listens to."""
    server = Redis(tmp_path)
    monkeypatch.setenv("SQLCHORD_BROKER_URL", server.url)
    yield server
    server.stop()
