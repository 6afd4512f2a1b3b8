"""A sound pack, against warehouses that have changed under it."""

import json
import shutil
import uuid

import pytest

from sqlchord.configs.settings import SHIPPED_PACKS
from sqlchord.core.checking import inspection
from tests.checking.conftest import TABLES, brief, said
from tests.servers import ENGINES, execute

ACCOUNT = "SQLCHORD_DATABASE_URL"


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
def test_drift_and_broken_keys_are_found_on_every_engine(findings, new_database, engine):
    url = new_database(
        engine,
        *TABLES,
        "ALTER TABLE rate RENAME TO rates",
        "ALTER TABLE region RENAME COLUMN active TO is_active",
        "INSERT INTO sale VALUES (3, 9, '2025-01-03', 1, 1)",
        "INSERT INTO shop VALUES (4, 'Harbour', 1, 'large')",
    )
    found = {brief(each): each for each in findings(url=url) if each["path"] != ACCOUNT}
    assert list(found) == [
        "error sql references.yaml:5",
        "warning unchecked references.yaml:8",
        "error label references.yaml:22",
        "warning new-table schema.csv",
        "warning new-column schema.csv:2",
        "error missing-column schema.csv:4",
        "error not-unique schema.csv:9",
        "warning orphans schema.csv:10",
        "error missing-table schema.csv:16",
    ]
    assert "now is_active" in said(found["error missing-column schema.csv:4"]).lower()
    assert "now rates" in said(found["error missing-table schema.csv:16"])
    assert "2 rows of shop" in said(found["error label references.yaml:22"])
    assert execute(url, found["error not-unique schema.csv:9"]["sql"]) == [(3,)]
    assert execute(url, found["warning orphans schema.csv:10"]["sql"]) == [(9,)]


@pytest.mark.slow
def test_the_grants_that_it_names_mend_a_postgres_account(findings, new_database):
    reader = f"reader_{uuid.uuid4().hex[:8]}"
    owner = new_database(
        "postgres",
        *TABLES,
        "CREATE SCHEMA back; CREATE TABLE back.note AS SELECT 1 AS note_id",
        f"CREATE ROLE {reader} LOGIN PASSWORD 'reader-password'",
        f"GRANT SELECT ON region, shop TO {reader}; GRANT SELECT (day) ON rate TO {reader}",
        f"GRANT UPDATE (title) ON shop TO {reader}",
    )
    url = owner.replace("owner:owner-password", f"{reader}:reader-password")
    note = ("schema.csv", "rate,rate,DOUBLE\n", "rate,rate,DOUBLE\nback.note,note_id,INTEGER\n")
    *grants, writes = findings(note, url=url)
    assert [each["problem"].removeprefix("The account may not read ") for each in grants] == [
        "sale.",
        "rate of rate.",
        "back.note.",
    ]
    assert (brief(writes), "change shop," in said(writes)) == (f"warning can-write {ACCOUNT}", True)

    execute(owner, *(each["remedy"].partition("run: ")[2] for each in grants))
    execute(owner, f"REVOKE UPDATE (title) ON shop FROM {reader}")
    assert findings(note, url=url) == []
    [superuser] = findings(note, url=owner)
    assert "superuser" in said(superuser)

    [refused] = findings(url=url.replace("reader-password", "another-password"))
    assert brief(refused) == f"error warehouse {ACCOUNT}"
    assert "another-password" not in said(refused)


def test_a_table_too_large_for_the_limit_is_checked_on_a_sample(
    findings, new_database, monkeypatch
):
    monkeypatch.setattr(inspection, "SAMPLE_ROWS", 100)
    endless = (
        "CREATE VIEW tick AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
        "SELECT i / 2 AS tick_id FROM n"
    )
    tick = ("schema.csv", "rate,rate,DOUBLE\n", "rate,rate,DOUBLE\ntick,tick_id,INTEGER,primary\n")
    url = new_database("sqlite", *TABLES, endless)
    repeated, sampled = findings(tick, url=url, options=["--timeout", 1])
    assert (brief(repeated), "49 of" in said(repeated)) == ("error not-unique schema.csv:18", True)
    assert (sampled["code"], "too large" in said(sampled)) == ("unchecked", True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["financials", "transactions"])
def test_a_shipped_pack_is_sound_on_the_demo(cli, on_demo, name):
    result = cli("check", "--dataset", name, "--strict", "--timeout", 120, "--as-of", "2026-07-01")
    assert result.exit_code == 0, result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "path"),
    [
        ("financials", "item: Total Revenue", "subjects.company.measures.revenue.item"),
        ("transactions", "default: US Dollar", "currencies.default"),
        ("transactions", "row: Merger/Acquisition", "events.deal.kinds.acquisition.row"),
    ],
)
def test_the_planners_labels_are_looked_up(cli, request, tmp_path, name, old, path):
    file = shutil.copytree(SHIPPED_PACKS / name, tmp_path / "own") / "semantics.yaml"
    (file.parent / "bank.yaml").unlink()
    file.write_text(file.read_text().replace(old, f"{old}x", 1))
    url = request.getfixturevalue(name).warehouse.address
    result = cli("check", "--dataset", file.parent, "--database", url, "--json")
    errors = [each for each in json.loads(result.stdout)["findings"] if each["severity"] == "error"]
    assert [(each["code"], each["path"]) for each in errors] == [("label", path)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["financials", "transactions"])
def test_a_shipped_pack_is_sound_on_its_real_warehouse(cli, real_database, name):
    url = f"sqlite:///{real_database(name)}"
    options = ["--strict", "--timeout", 120, "--as-of", "2026-07-01"]
    result = cli("check", "--dataset", name, "--database", url, *options)
    assert result.exit_code == 0, result.stdout


@pytest.mark.slow
def test_the_demo_excuses_only_the_labels_that_are_shipped(cli, transactions, tmp_path):
    file = shutil.copytree(SHIPPED_PACKS / "transactions", tmp_path / "own") / "references.yaml"
    added = "    synonyms:\n      Atlantis: [the deep]\n"
    file.write_text(file.read_text().replace("    synonyms:\n", added, 1))
    url = transactions.warehouse.address
    result = cli("check", "--dataset", file.parent, "--database", url, "--json", "--timeout", 120)
    found = [each for each in json.loads(result.stdout)["findings"] if each["code"] == "label"]
    assert [(each["severity"], "'Atlantis'" in said(each)) for each in found] == [("error", True)]


@pytest.mark.slow
def test_a_draft_of_each_public_database_has_no_error(cli, shared_dir, tmp_path):
    files = sorted(shared_dir.glob("benchmarks/*/databases/*.sqlite"))
    assert files
    for file in files:
        url, folder = f"sqlite:///{file}", tmp_path / file.stem
        assert cli("init", url, "--out", folder).exit_code == 0
        result = cli("check", "--dataset", folder, "--database", url)
        assert result.exit_code == 0, result.stdout


def test_a_stale_index_of_names_points_to_refresh(cli, findings, pack, new_database):
    url = new_database("sqlite", *TABLES)
    refresh = ("refresh", "--dataset", pack(), "--database", url)
    assert cli(*refresh).exit_code == 0
    execute(url, "UPDATE shop SET title = 'Wandering' WHERE shop_id = 3")
    [stale] = findings(url=url)
    assert brief(stale) == "warning stale-names references.yaml:16"
    assert "sqlchord refresh" in stale["remedy"]
    assert cli(*refresh).exit_code == 0
    assert findings(url=url) == []
