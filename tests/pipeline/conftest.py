"""A small invented warehouse, and a model whose replies each test writes."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sqlchord import Client
from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.pipeline.scripted import ScriptedModel, serving
from tests.pipeline.world import AS_OF, PACK, TABLES


@pytest.fixture(scope="session")
def orchard_url(tmp_path_factory):
    file = tmp_path_factory.mktemp("orchard") / "orchard.sqlite"
    with closing(sqlite3.connect(file)) as database, database:
        for name, table in load_pack(PACK).schema.tables.items():
            columns = ", ".join(f"{c.name} {c.type}" for c in table.columns.values())
            database.execute(f"CREATE TABLE {name} ({columns})")
            slots = ", ".join("?" * len(table.columns))
            database.executemany(f"INSERT INTO {name} VALUES ({slots})", TABLES[name])
    return f"sqlite:///{file}"


@pytest.fixture(scope="session")
def open_orchard(orchard_url, tmp_path_factory):
    """`open_orchard(role)` is a new Dataset, which has worked nothing out yet."""
    shared_home = tmp_path_factory.mktemp("orchard_home")
    with closing(Warehouse(orchard_url)) as warehouse:

        def open_(role=None, *, pack: Path = PACK, home: Path = shared_home):
            return Dataset(load_pack(pack), warehouse, home, role)

        yield open_


@pytest.fixture(scope="session")
def orchard(open_orchard):
    return open_orchard()


@pytest.fixture(scope="module")
def ask(orchard_url, tmp_path_factory):
    with Client(PACK, database_url=orchard_url, home=tmp_path_factory.mktemp("asker")) as client:
        yield lambda text, **options: client.ask(text, as_of=AS_OF, trace=True, **options)


@pytest.fixture
def model(monkeypatch):
    scripted = ScriptedModel()
    with serving(scripted) as url:
        monkeypatch.setenv("SQLCHORD_MODEL", f"scripted-{id(scripted)}-{url.rpartition(':')[2]}")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", ScriptedModel.KEY)
        yield scripted
