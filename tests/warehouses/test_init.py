"""`sqlchord init` on every engine."""

import json

import pytest

from sqlchord.core.demo.warehouse import demo_url
from sqlchord.core.packs.pack import load_pack
from sqlchord.core.packs.schema import ForeignKey, UniqueKey
from tests.servers import ENGINES, execute

pytestmark = pytest.mark.slow

STORE = (
    "CREATE TABLE shop (id INTEGER PRIMARY KEY, code VARCHAR(8) UNIQUE, rent DECIMAL(10, 2))",
    "CREATE TABLE shelf (shop_id INTEGER, place INTEGER, PRIMARY KEY (shop_id, place), "
    "FOREIGN KEY (shop_id) REFERENCES shop (id))",
    'CREATE TABLE "StockItem" ("Name" TEXT, "order" INTEGER, shop_id INTEGER, place INTEGER, '
    "FOREIGN KEY (shop_id, place) REFERENCES shelf (shop_id, place))",
    "CREATE VIEW dear_shop AS SELECT id, code FROM shop WHERE rent > 100",
    "INSERT INTO shop VALUES (1, 'north', 120.50), (2, 'south', 80)",
    "INSERT INTO shelf VALUES (1, 1)",
    "INSERT INTO \"StockItem\" VALUES ('茶', 3, 1, 1)",
)
ELSEWHERE = (
    "CREATE SCHEMA archive",
    "CREATE TABLE archive.shop (id INTEGER PRIMARY KEY, closed INTEGER)",
    "INSERT INTO archive.shop VALUES (2, 1999)",
)
COMMENTS = (
    "COMMENT ON TABLE shop IS 'Shops, \"open\" ones'",
    "COMMENT ON COLUMN shop.rent IS '月租, in euros'",
)


@pytest.fixture
def init(cli, tmp_path):
    """`init(url, *options)` is the new pack's schema, and what the command said."""

    def run(url, *options):
        result = cli("init", url, "--out", tmp_path / "pack", *options)
        assert result.exit_code == 0, result.stderr
        return load_pack(tmp_path / "pack").schema, " ".join(result.stderr.split())

    return run


@pytest.mark.parametrize("engine", ENGINES)
def test_a_reflected_pack_loads_and_answers_sql(new_database, cli, init, tmp_path, engine):
    extras = {"sqlite": (), "snowflake": ELSEWHERE}.get(engine, ELSEWHERE + COMMENTS)
    url = new_database(engine, *STORE, *extras)
    schema, _ = init(url)

    def rows(sql):
        result = cli("sql", sql, "--json", "--dataset", tmp_path / "pack", "--database", url)
        return json.loads(result.stdout)["rows"]

    assert set(schema.tables) - {"archive.shop"} == {"shop", "shelf", "StockItem", "dear_shop"}
    assert schema.tables["shelf"].primary_key == ("shop_id", "place")
    assert list(schema.tables["dear_shop"].columns) == ["id", "code"]
    stocked = (
        'SELECT i."Name", i."order", s.code FROM "StockItem" i JOIN dear_shop s ON s.id = i.shop_id'
    )
    assert rows(stocked) == [["茶", 3, "north"]]
    assert rows("SELECT SUM(rent) FROM shop") == [[200.5]]
    if engine != "sqlite":
        closed = "SELECT s.code, a.closed FROM shop s JOIN archive.shop a ON a.id = s.id"
        assert rows(closed) == [["south", 1999]]
    # fakesnow reports neither these keys nor comments as Snowflake does.
    if engine != "snowflake":
        assert UniqueKey(("code",)) in schema.tables["shop"].unique_keys
        assert set(schema.foreign_keys) == {
            ForeignKey("shelf", "shop_id", "shop", "id"),
            ForeignKey("StockItem", "shop_id", "shelf", "shop_id"),
            ForeignKey("StockItem", "place", "shelf", "place"),
        }
        (join,) = schema.computed_joins
        assert (join.table, join.target) == ("StockItem", "shelf")
        assert join.condition.replace('"', "") == (
            "shelf.shop_id = StockItem.shop_id AND shelf.place = StockItem.place"
        )
    if engine in ("duckdb", "postgres"):
        assert schema.tables["shop"].description == 'Shops, "open" ones'
        assert schema.tables["shop"].columns["rent"].description == "月租, in euros"


def test_postgres_gives_materialized_views_and_keys_across_schemas(new_database, init):
    url = new_database(
        "postgres",
        *STORE,
        *ELSEWHERE,
        "CREATE MATERIALIZED VIEW rents AS SELECT SUM(rent) AS total FROM shop",
        "CREATE TABLE archive.lease (old INT REFERENCES archive.shop, new INT REFERENCES shop)",
        "CREATE UNIQUE INDEX ON archive.lease (old, new)",
        "CREATE UNIQUE INDEX ON archive.lease (new) WHERE old > 0",
        "CREATE UNIQUE INDEX ON archive.lease (old, ABS(new))",
    )
    schema, _ = init(url)
    assert list(schema.tables["rents"].columns) == ["total"]
    assert schema.foreign_key("archive.lease", "old").target == "archive.shop"
    assert schema.foreign_key("archive.lease", "new").target == "shop"
    assert schema.tables["archive.lease"].unique_keys == (UniqueKey(("old", "new")),)


def test_one_schema_can_be_chosen(new_database, init, cli, tmp_path):
    url = new_database("duckdb", *STORE, *ELSEWHERE)
    mistyped = cli("init", url, "--out", tmp_path / "pack", "--schema", "archiv")
    assert "Use one of: archive, main" in mistyped.stderr
    assert list(init(url, "--schema", "Archive")[0].tables) == ["archive.shop"]


def test_what_the_account_may_not_read_is_left_out(new_database, init, cli, tmp_path):
    url = new_database("postgres", *STORE, "CREATE ROLE clerk LOGIN PASSWORD 'clerk-password'")
    as_clerk = url.replace("owner", "clerk")
    result = cli("init", as_clerk, "--out", tmp_path / "pack")
    assert (result.exit_code, (tmp_path / "pack").exists()) == (2, False)
    assert "grant the account USAGE and SELECT" in " ".join(result.stderr.split())

    execute(url, "GRANT SELECT ON shelf TO clerk")
    schema, said = init(as_clerk)
    assert (list(schema.tables), schema.foreign_keys) == (["shelf"], ())
    assert "Left out shop: permission denied" in said
    assert "clerk-password" not in said


def test_the_oddities_of_sqlite_give_a_pack_that_loads(new_database, init):
    url = new_database(
        "sqlite",
        'CREATE TABLE Person (Id INTEGER PRIMARY KEY, boss REFERENCES person, "a+b" UNIQUE, "x.y")',
        "CREATE TABLE pet (owner INT REFERENCES PERSON (ID), vet INT REFERENCES gone (id))",
        "CREATE UNIQUE INDEX one_pet ON pet (owner) WHERE vet IS NULL",
        "CREATE VIEW broken AS SELECT * FROM gone",
    )
    schema, said = init(url)
    assert list(schema.tables["Person"].columns) == ["Id", "boss", "a+b"]
    assert set(schema.foreign_keys) == {
        ForeignKey("Person", "boss", "Person", "Id"),
        ForeignKey("pet", "owner", "Person", "Id"),
    }
    assert schema.tables["pet"].unique_keys == ()
    assert all(words in said for words in ("Left out broken", "'x.y'", "from pet to gone"))


def test_the_demo_reflects_to_its_packs_keys(init, demo_home):
    schema, _ = init(demo_url("transactions", demo_home))
    assert set(schema.foreign_keys) == set(load_pack("transactions").schema.foreign_keys)
