"""From words to entities."""

import sqlite3
from contextlib import closing

import pytest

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


def test_the_index_is_built_once_and_every_reader_follows_a_refresh(tmp_path):
    first, second = open_freight(tmp_path), open_freight(tmp_path)
    assert linked(first, "NWL fleet size") == [11]
    with closing(sqlite3.connect(tmp_path / "freight.sqlite")) as database, database:
        database.execute("INSERT INTO carrier VALUES (30, 'Zephyrine Tankers', NULL, 1, 5)")
    assert linked(second, "Zephyrine Tankers fleet size") == []
    refresh_names(second)
    assert linked(first, "Zephyrine Tankers fleet size") == [30]
