"""What `sqlchord init` finds, what it keeps to itself, and what it leaves alone."""

import shlex
from contextlib import closing

import pytest
import yaml

from sqlchord.core.dataset import Dataset
from sqlchord.core.drafting import sampling
from sqlchord.core.drafting.draft import draft_pack
from sqlchord.core.packs.pack import FILES, load_pack
from sqlchord.core.warehouse.warehouse import Warehouse
from tests.drafting.conftest import statements
from tests.pipeline.conftest import model  # noqa: F401
from tests.pipeline.scripted import error
from tests.planner.asking import ask
from tests.servers import execute

SECRETS = ["078-05-1120", "1961-05-02", "212-555-0147", "odile@example.org", "90000"]


def joins(pack):
    return {f"{k.table}.{k.column}>{k.target}" for k in pack.schema.foreign_keys}


def texts(folder):
    return {name: (folder / name).read_text("utf-8-sig") for name in FILES}


def test_tables_of_labels_are_told_from_tables_of_named_things(drafted):
    references = drafted("shop").pack.references
    assert list(references.references) == ["categories"]
    assert {name: each.label for name, each in references.entities.items()} == {
        "customers": "name",
        "employees": "last_name",
        "products": "name",
    }


def test_joins_that_are_not_declared_are_found_and_marked(drafted):
    assert joins(drafted("clinic").pack) == {
        "tblVisit.PatientID>tblPatient",
        "tblVisit.DoctorID>tblDoctor",
    }
    pack = drafted("travel").pack
    assert joins(pack) == {
        "flights.carrier>airlines",
        "flights.tailnum>planes",
        "flights.origin>airports",
        "flights.dest>airports",
    }
    assert list(pack.semantics.subjects["flights"].roles) == ["origin", "destination"]
    said = pack.schema.tables["flights"].columns["tailnum"].description
    assert said == "REVIEW: join guessed by name; 3 of 4 sampled values are in planes.tailnum."


def test_a_join_that_the_values_deny_is_left_out(new_database, tmp_path):
    url = new_database(
        "sqlite",
        "CREATE TABLE port (id INTEGER PRIMARY KEY, zone TEXT)",
        "CREATE TABLE ship (id INTEGER PRIMARY KEY, port_id INT, zone TEXT REFERENCES port (zone))",
        "CREATE TABLE crate (port TEXT REFERENCES port (id))",
        "INSERT INTO crate VALUES ('#1')",
        "INSERT INTO port VALUES (1, 'north'), (2, 'north')",
        "INSERT INTO ship VALUES (1, 70, 'north'), (2, 80, 'north')",
    )
    draft = draft_pack(url, tmp_path / "pack")
    assert joins(draft.pack) == set()
    assert draft.notes == [
        "Left out the join from crate.port to port.id, which holds none of its values.",
        "Left out the join from ship.zone to port.zone, whose values repeat.",
        "ship.port_id may refer to port.id, but its values do not confirm it.",
    ]


def test_a_large_table_is_read_only_in_part(new_database, tmp_path, monkeypatch):
    url = new_database(
        "duckdb",
        "CREATE TABLE meter AS SELECT i AS meter_id FROM range(900) t(i)",
        "CREATE TABLE reading AS SELECT i AS id, 899 - i % 900 AS meter_id, "
        "'r' || i AS remark, 'zone ' || i % 3 AS zone FROM range(60000) t(i)",
    )
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 500)
    run, queries = Warehouse.run, []
    monkeypatch.setattr(
        Warehouse, "run", lambda self, query, **o: queries.append(query) or run(self, query, **o)
    )
    pack = draft_pack(url, tmp_path / "pack").pack
    assert joins(pack) == {"reading.meter_id>meter"}
    assert list(pack.references.values) == ["reading.zone"]
    assert all("LIMIT" in query.sql() for query in queries)


@pytest.mark.parametrize("name", ["shop", "clinic"])
def test_sensitive_values_reach_no_file_and_no_prompt(database, cli, model, tmp_path, name):  # noqa: F811
    model.says(tables={"tables": []})
    assert cli("init", database(name), "--out", tmp_path).exit_code == 0
    prompts = str(model.prompts)
    assert not any(secret in prompts + str(texts(tmp_path)) for secret in SECRETS)
    denied = yaml.safe_load((tmp_path / "policy.yaml").read_text())["roles"]["restricted"]
    assert (
        denied["deny_columns"]
        == {
            "shop": ["customers.email", "customers.password_hash", "employees.salary"],
            "clinic": ["tblPatient.DOB", "tblPatient.SSN", "tblPatient.Notes"],
        }[name]
    )
    assert "columns" in prompts
    assert not any(f'"{each.split(".")[1]}"' in prompts for each in denied["deny_columns"])


def test_a_secret_has_no_words_and_a_role_is_kept_from_what_is_sensitive(drafted):
    dataset = drafted("shop")
    assert ask(dataset, "password hash of customers").status == "needs_model"
    restricted = type(dataset)(dataset.pack, dataset.warehouse, dataset.home, "restricted")
    assert ask(restricted, "average salary of employees").status == "refused"
    assert ask(restricted, "how many employees are in Sales").rows == [[2]]


def test_a_model_adds_descriptions_and_synonyms(database, cli, model, tmp_path):  # noqa: F811
    price = {"name": "price", "description": "Per piece.", "synonyms": ["tariff", "weight"]}
    wares = {"name": "products", "description": "For sale.", "synonyms": ["ware"]}
    model.says(tables={"tables": [wares | {"columns": [price]}, {"name": "invented"}]})
    cli("init", database("shop"), "--out", tmp_path)
    pack = load_pack(tmp_path)
    assert pack.schema.tables["products"].description == "For sale. REVIEW: described by a model."
    products = pack.semantics.subjects["products"]
    assert products.words == ["product", "ware"]
    # "Weight" already means something else.
    assert products.measures["price"].words == ["price", "tariff"]


def test_a_model_that_fails_leaves_a_whole_draft(database, cli, model, tmp_path):  # noqa: F811
    model.says(tables=error(400, "no such model"))
    result = cli("init", database("shop"), "--out", tmp_path)
    assert (result.exit_code, "did not describe" in result.stderr) == (0, True)
    assert "products" in load_pack(tmp_path).semantics.subjects


def test_an_owners_files_are_never_overwritten(new_database, cli, tmp_path):
    url = new_database("sqlite", *statements("travel"))
    cli("init", url, "--out", tmp_path)
    semantics = tmp_path / "semantics.yaml"
    semantics.write_text(semantics.read_text().replace("[plane]", "[plane, jet]"))
    edited = texts(tmp_path)
    (tmp_path / "policy.yaml").unlink()
    execute(url, "ALTER TABLE planes ADD COLUMN engines INTEGER")
    said = " ".join(cli("init", url, "--out", tmp_path).stderr.split())
    assert texts(tmp_path) == edited
    assert "to schema.csv, the column planes.engines" in said


@pytest.mark.parametrize("name", ["shop", "clinic", "travel"])
def test_init_ends_with_commands_that_work(database, cli, tmp_path, monkeypatch, name):
    said = cli("init", database(name), "--out", tmp_path / "my pack").stderr
    commands = [shlex.split(line) for line in said.partition("Next:")[2].splitlines()[1:]]
    for _, setting in commands[:2]:
        monkeypatch.setenv(*setting.split("=", 1))
    assert [command[1] for command in commands[2:]] == ["check", *["ask"] * 5]
    for command in commands[2:4]:
        result = cli(*command[1:])
        assert result.exit_code == 0, result.stdout + result.stderr


def test_namesakes_money_in_cents_and_rival_dates_are_provided_for(new_database, tmp_path, cli):
    url = new_database(
        "sqlite",
        "CREATE TABLE guest (id INTEGER PRIMARY KEY, name TEXT, city TEXT, stars INT, nights INT)",
        "CREATE TABLE stay (id INTEGER PRIMARY KEY, guest_id INT REFERENCES guest (id),"
        " booked_at DATE, starts_at DATE, total_cents INT)",
        "INSERT INTO guest VALUES (1, 'Ilse Varga', 'Oslo', 1, 2), (2, 'Ilse Varga', 'Bern', 3, 4),"
        " (3, 'Odo Prell', 'Oslo', 5, 6)",
        "INSERT INTO stay VALUES (1, 1, '2025-01-02', '2025-03-04', 900),"
        " (2, 2, '2025-01-05', '2025-03-09', 700)",
    )
    pack = tmp_path / "hotel"
    cli("init", url, "--out", pack)
    assert "add `age:` with booked_at or starts_at" in texts(pack)["semantics.yaml"]
    assert load_pack(pack).semantics.subjects["stay"].measures["total_cents"].flow
    asked = cli("ask", "how many stays did Ilse Varga have", "--dataset", pack, "--database", url)
    assert (asked.exit_code, "Oslo" in asked.stdout, "Bern" in asked.stdout) == (3, True, True)


def test_empty_text_among_numbers_and_dates_is_no_value(new_database, tmp_path):
    url = new_database(
        "sqlite",
        "CREATE TABLE crate (id INTEGER PRIMARY KEY, height INT, sealed_on DATE)",
        "INSERT INTO crate VALUES (1, 10, '2020-01-01'), (2, '', ''), (3, 30, '2025-01-01')",
    )
    with closing(Warehouse(url)) as warehouse:
        dataset = Dataset(draft_pack(url, tmp_path / "pack").pack, warehouse, tmp_path)
        assert ask(dataset, "how many crates were sealed before 2021").rows == [[1]]
        assert ask(dataset, "average height of crates").status == "needs_model"
    assert "empty text and should be NULL" in texts(tmp_path / "pack")["semantics.yaml"]


def test_short_forms_are_spelt_out_from_the_names_of_tables(new_database, tmp_path):
    url = new_database(
        "sqlite",
        "CREATE TABLE DOCK_MSTR (DCK_CD TEXT, DCK_NM TEXT)",
        "CREATE TABLE SPILL_LOG (SPILL_ID INT, DCK_CD TEXT)",
        "INSERT INTO DOCK_MSTR VALUES ('D1', 'Albion'), ('D2', 'Tern')",
        "INSERT INTO SPILL_LOG VALUES (1, 'D2'), (2, 'D2'), (3, 'D1')",
    )
    with closing(Warehouse(url)) as warehouse:
        dataset = Dataset(draft_pack(url, tmp_path / "pack").pack, warehouse, tmp_path)
        assert "Tern" in ask(dataset, "name of the dock with the most spills").rows[0]
        assert dataset.pack.schema.tables["SPILL_LOG"].primary_key == ("SPILL_ID",)
