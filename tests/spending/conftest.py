"""The orchard and its scripted model, with a warehouse and an audit store for each test."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from sqlchord import Client
from tests.pipeline.conftest import model, orchard_url  # noqa: F401
from tests.pipeline.world import PACK
from tests.spending.asking import ROWS_REPLY, SQL_REPLY


@pytest.fixture(autouse=True)
def _usual_replies(model):  # noqa: F811
    model.says(rows=ROWS_REPLY, sql=SQL_REPLY)


@pytest.fixture
def database(orchard_url, tmp_path, monkeypatch):  # noqa: F811
    """Makes a copy of the orchard the dataset. Call it with SQL to change that copy."""
    file = shutil.copy(orchard_url.removeprefix("sqlite:///"), tmp_path)
    monkeypatch.setenv("SQLCHORD_DATASET", str(PACK))
    monkeypatch.setenv("SQLCHORD_DATABASE_URL", f"sqlite:///{file}")

    def change(sql):
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(sql)

    return change


@pytest.fixture
def client(database):
    with Client() as client:
        yield client
