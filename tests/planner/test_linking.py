"""From words to entities."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from sqlchord.core.grounding import freshness, name_index
from sqlchord.core.grounding.name_index import refresh_names
from tests.planner.asking import ask, link
from tests.planner.freight import open_freight


def linked(dataset, text):
    return [each.id for each in link(dataset, text).entities.links if not each.namesakes]


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Northwind Lines Ltd", 11),
        ("northwind lines, inc.", 11),
        ("North Wind Lines", 11),
        ("northwind's", 11),
        ("NWL", 11),
        ("nortwhind lines", 11),
        ("Northwind Ferries", 12),
        ("societe generale maritime", 16),
        ("ODell and Sons", 19),
        ("TPC", 20),
        ("anchor", 17),
        ("ALL", 13),
        ("Osprey Shipping, the Singapore one,", 15),
        ("Osprey Shipping in Rotterdam", 14),
    ],
)
def test_a_name_as_people_write_it(freight, words, key):
    assert linked(freight, f"{words} fleet size") == [key]


@pytest.mark.parametrize("text", ["fleet size of all carriers", "ALL CARRIERS BY FLEET SIZE"])
def test_an_ordinary_word_is_not_a_code(freight, text):
    assert link(freight, text).lookup.mentions == []


@pytest.mark.parametrize("name", ["Northwind Tankers", "Northwind Lines GmbH", "Albatross Marine"])
def test_an_absent_name_does_not_become_its_neighbour(freight, name):
    answer = ask(freight, f"fleet size of {name}")
    assert answer.status == "unanswerable"
    assert name in answer.message


def test_namesakes_are_offered_and_a_pin_chooses(freight):
    asked = ask(freight, "Osprey Shipping fleet size")
    assert asked.status == "needs_clarification"
    assert {(c.id, c.description) for c in asked.choices} == {(14, "Rotterdam"), (15, "Singapore")}
    assert ask(freight, "Osprey Shipping fleet size", pins=(14,)).rows == [["Osprey Shipping", 8]]


def test_the_namesake_with_the_data_is_taken_and_that_is_said(freight):
    answer = ask(freight, "how many claims did Osprey Shipping file")
    assert answer.rows == [[1]]
    assert "only namesake" in answer.readings[0].meaning


@pytest.mark.parametrize("words", ["Quintessa", "Quintessa Bulk, the cruise line,"])
def test_a_weak_match_is_only_offered(freight, words):
    answer = ask(freight, f"{words} fleet size")
    assert answer.status == "needs_clarification"
    assert [choice.id for choice in answer.choices] == [18]


def change(folder, sql):
    with closing(sqlite3.connect(folder / "freight.sqlite")) as database, database:
        database.executescript(sql)


@pytest.fixture
def wait(monkeypatch):
    """`wait(seconds)` moves on the clock by which names are compared, which otherwise stands."""
    clock = SimpleNamespace(now=0, monotonic=lambda: 0, time=lambda: clock.now)
    for module in (freshness, name_index):
        monkeypatch.setattr(module, "time", clock)
    return lambda seconds: setattr(clock, "now", clock.now + seconds)


def test_the_index_is_built_once_and_every_reader_follows_a_refresh(tmp_path, wait):
    first, second = open_freight(tmp_path), open_freight(tmp_path)
    assert linked(first, "NWL fleet size") == [11]
    change(tmp_path, "INSERT INTO carrier VALUES (30, 'Zephyrine Tankers', NULL, 1, 5)")
    wait(1)
    assert "sqlchord refresh" in ask(second, "Zephyrine Tankers fleet size").message
    refresh_names(second)
    assert linked(first, "Zephyrine Tankers fleet size") == [30]


@pytest.mark.parametrize(
    ("sql", "words", "before", "after"),
    [
        ("INSERT INTO carrier VALUES (30, 'Zephyrine', NULL, 1, 5)", "Zephyrine", [], [30]),
        ("INSERT INTO carrier VALUES (30, 'Kestrel', NULL, 1, 500)", "Kestrel", [13], [30]),
        ("UPDATE carrier SET name = 'Zephyrine' WHERE carrier_id = 18", "Zephyrine", [], [18]),
        ("UPDATE carrier SET code = 'QXB' WHERE carrier_id = 18", "QXB", [], [18]),
        ("DELETE FROM carrier WHERE carrier_id = 11", "NWL", [11], []),
    ],
)
def test_changed_names_are_noticed_with_no_refresh(tmp_path, wait, sql, words, before, after):
    dataset = open_freight(tmp_path)
    assert linked(dataset, f"{words} fleet size") == before
    change(tmp_path, sql)
    wait(3)
    assert linked(dataset, f"{words} fleet size") == after


def test_unchanged_names_are_not_indexed_again(tmp_path, wait):
    dataset = open_freight(tmp_path)
    linked(dataset, "NWL fleet size")
    [file] = tmp_path.glob("names/*.sqlite")
    built = file.stat().st_mtime_ns
    wait(3)
    assert (linked(dataset, "NWL fleet size"), file.stat().st_mtime_ns) == ([11], built)


def warnings_of(dataset):
    answer = ask(dataset, "NWL fleet size")
    assert answer.rows == [["Northwind Lines Ltd", 120]]
    return " ".join(reading.meaning for reading in answer.readings if reading.kind == "warning")


def test_a_large_index_that_is_stale_warns_until_a_refresh(tmp_path, wait, monkeypatch):
    monkeypatch.setattr(name_index, "MOST_NAMES_TO_REBUILD", 3)
    dataset = open_freight(tmp_path)
    assert not warnings_of(dataset)
    change(tmp_path, "INSERT INTO carrier VALUES (30, 'Zephyrine', NULL, 1, 5)")
    wait(3)
    assert "sqlchord refresh" in warnings_of(dataset)
    refresh_names(dataset)
    assert (warnings_of(dataset), linked(dataset, "Zephyrine fleet size")) == ("", [30])


def test_the_old_index_serves_with_a_warning_while_names_cannot_be_read(tmp_path, wait):
    dataset = open_freight(tmp_path)
    assert not warnings_of(dataset)
    change(tmp_path, "ALTER TABLE carrier RENAME code TO sign")
    wait(3)
    assert "sqlchord refresh" in warnings_of(dataset)
    change(tmp_path, "ALTER TABLE carrier RENAME sign TO code")
    wait(3)
    assert not warnings_of(dataset)
