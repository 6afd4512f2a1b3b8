"""The guard against the cases and gold queries in SQLCHORD_SHARED_DIR."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks.guard_gold import gold_queries, refusal_of
from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.guard.check import check_query
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.warehouse.rows import to_cell
from tests.guard import library
from tests.guard.library import in_any_order
from tests.servers import as_owner


def read_lines(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def pack_for(script, policy_file, folder):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        about = "SELECT iif(pk, '*', '') || name || ' TEXT' FROM pragma_table_info(?)"
        tables = {name: [row[0] for row in database.execute(about, [name])] for (name,) in names}
    library.write_pack(folder, tables, {}, {})
    shutil.copy(policy_file, folder)
    return folder


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "duckdb"])
def test_every_guard_case_behaves_as_it_expects(engine, shared_dir, new_database, cli, tmp_path):
    """Every case is sent to SQLite. Rows are compared on the engine of the case's dialect."""
    folder = shared_dir / "guard"
    script = (folder / "schema.sql").read_text(encoding="utf-8")
    statements = [statement for statement in script.split(";\n") if statement.strip()]
    # The copy has no foreign keys, as rows that refer to a hidden company stay.
    unkeyed = [each.replace(" REFERENCES company (company_id)", "") for each in statements]
    copy = new_database(engine, *unkeyed, "DELETE FROM company WHERE region_id <> 1")
    cases = [
        case for case in read_lines(folder / "cases.jsonl") if engine in ("sqlite", case["dialect"])
    ]
    file = tmp_path / "cases.jsonl"
    file.write_text("\n".join(map(json.dumps, cases)), encoding="utf-8")
    pack = pack_for(script, folder / "policy.yaml", tmp_path / "pack")
    place = ["--dataset", pack, "--database", new_database(engine, *statements)]

    printed = cli("sql", "--file", file, "--role", "analyst", *place).stdout

    with as_owner(copy) as connection:
        for case, answer in zip(cases, map(json.loads, printed.splitlines()), strict=True):
            status, message = answer["status"], answer["message"] or ""
            if case["expect"] == "refuse":
                assert (status, "by the rule" in message) == ("refused", True), case
            elif case["expect"] == "bounded":
                is_cut = answer["truncated"] and len(answer["rows"]) == 100
                assert is_cut or status == "refused" or "limit of 2 seconds" in message, case
            elif case["dialect"] == engine:
                rows = (map(to_cell, row) for row in connection.exec_driver_sql(case["sql"]))
                assert (status, in_any_order(answer["rows"])) == ("answered", in_any_order(rows)), (
                    case
                )
            else:
                assert status != "refused", (case, message)


@pytest.mark.parametrize("name", ["financials", "transactions"])
def test_no_gold_query_of_a_shipped_pack_is_refused(name, shared_dir):
    entitlement = Entitlement.of(load_pack(name), None)
    files = (shared_dir / "warehouses" / name).glob("questions.*.jsonl")
    queries = [record["sql"] for file in files for record in read_lines(file) if record["sql"]]

    resolved = [check_query(sql, entitlement, "sqlite") for sql in queries]

    assert len(resolved) > 80
    assert not any(each.doubted for each in resolved)


def test_a_sample_of_the_benchmarks_gold_passes(shared_dir):
    sample = random.Random(0).sample(list(gold_queries(shared_dir / "benchmarks")), 200)

    refused = {gold.id: refusal for gold in sample if (refusal := refusal_of(gold))}

    assert len(refused) <= 2, refused
