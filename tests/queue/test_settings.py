from pathlib import Path

import pytest

from sqlchord import Client, SqlchordError
from sqlchord.configs.settings import Settings
from sqlchord.core.datasets import named_datasets
from sqlchord.core.settings import load_settings
from tests.queue.shop import CHEAPEST, write_database, write_pack


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "sqlchord.toml"
    file.write_text('dataset = "north"\nconcurrency = 2\n[datasets.north]\npack = "shop"\n')
    return file


def test_arguments_outrank_variables_which_outrank_the_file(file, monkeypatch):
    assert load_settings(file).concurrency == 2
    monkeypatch.setenv("SQLCHORD_CONCURRENCY", "3")
    assert load_settings(file, concurrency=None).concurrency == 3
    assert load_settings(file, concurrency=4).concurrency == 4


def test_a_credential_can_stay_out_of_the_file(file, tmp_path, monkeypatch):
    write_pack(tmp_path / "shop")
    url = write_database(tmp_path / "north.sqlite")
    monkeypatch.setenv("SQLCHORD_DATASETS__NORTH__DATABASE_URL", url)
    with Client(settings=file) as client:
        assert client.ask(CHEAPEST).rows == [["plum", 3]]


def test_the_demos_are_served_only_where_no_warehouse_is_named(file):
    assert set(named_datasets(load_settings())) == {"financials", "transactions"}
    assert set(named_datasets(load_settings(database_url="sqlite:///x"))) == {"financials"}
    assert set(named_datasets(load_settings(file))) == {"north"}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("concurency = 2", "no setting concurency"),
        ("concurrency = 0", "SQLCHORD_CONCURRENCY"),
        ("[datasets.x]\ndatabase_url = 'a:secret@b'", "datasets.x.pack"),
        ("dataset: north", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(file, content, problem):
    file.write_text(content)
    with pytest.raises(SqlchordError, match=problem) as raised:
        load_settings(file)
    assert "secret" not in str(raised.value)


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"SQLCHORD_{name.upper()}" not in page] == []
