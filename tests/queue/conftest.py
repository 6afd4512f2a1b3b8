import pytest

from sqlchord import Client
from tests.queue.fleet import Redis, RiggedFleet
from tests.queue.shop import ShopModel, write_database, write_pack
from tests.servers import copy_warehouse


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


@pytest.fixture(scope="package")
def running(tmp_path_factory, model_server, new_database):
    folder = tmp_path_factory.mktemp("fleet")
    write_pack(folder / "shop")
    (folder / "fleet.toml").write_text(f"""
        deadline_seconds = 120
        max_crashes = 3
        [datasets.north]
        pack = "shop"
        database_url = "{write_database(folder / "north.sqlite")}"
        [datasets.south]
        pack = "shop"
        database_url = "{write_database(folder / "south.sqlite", [("lime", 2)])}"
        [datasets.east]
        pack = "shop"
    """)
    copy_warehouse(folder / "north.sqlite", east := new_database("postgres"))
    with RiggedFleet(
        folder,
        SQLCHORD_HOME=str(folder),
        SQLCHORD_SETTINGS_FILE=str(folder / "fleet.toml"),
        SQLCHORD_AUDIT_URL=new_database("postgres"),
        SQLCHORD_DATASETS__EAST__DATABASE_URL=east,
        SQLCHORD_STALL_SECONDS="4",
        **model_server.environment,
    ) as fleet:
        yield fleet


@pytest.fixture
def fleet(running, model, monkeypatch):
    """Two workers on Redis that the folder's tests share, with their audit store on PostgreSQL."""
    for name, value in running.environment.items():
        monkeypatch.setenv(name, value)
    return running


@pytest.fixture
def north(fleet):
    with Client("north") as client:
        yield client
