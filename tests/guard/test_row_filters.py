"""A query under a row filter gives the rows that it gives on a filtered copy."""

import random

import pytest

from sqlchord.core.errors import QueryError
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.warehouse.rows import to_cell
from tests.guard import library
from tests.guard.library import in_any_order
from tests.servers import as_owner

# Units and persons refer to each other, a person to a mentor, and a stop to a trip by two columns.
TABLES = {
    "unit": ["*id INTEGER", "n INTEGER", "ref INTEGER -> person.id"],
    "person": [
        "*id INTEGER",
        "n INTEGER",
        "ref INTEGER -> unit.id",
        "mentor INTEGER -> person.id",
    ],
    "site": ["*id INTEGER", "n INTEGER", "ref INTEGER"],
    "trip": ["*id INTEGER", "*n INTEGER", "ref INTEGER -> site.id", "guide INTEGER -> person.id"],
    "stop": ["*id INTEGER", "n INTEGER -> trip.n", "ref INTEGER -> trip.id"],
}
# For each table: the positions of its referring columns, their table, and the positions there.
REFERENCES = {
    "unit": [([2], "person", [0])],
    "person": [([2], "unit", [0]), ([3], "person", [0])],
    "site": [],
    "trip": [([2], "site", [0]), ([3], "person", [0])],
    "stop": [([2, 1], "trip", [0, 1])],
}
FILTERS = {"unit": "unit.n <> 1", "site": "n = 0 OR n = 2"}
ROLES = {
    "plain": {"row_filters": FILTERS},
    "cascading": {"row_filters": FILTERS, "cascade": True},
}


def random_rows(rng):
    def maybe(count, chance=0.75):
        return rng.randrange(count) if rng.random() < chance else None

    trips = [(key, n, maybe(6), maybe(14, 0.4)) for key in range(4) for n in range(3)]
    return {
        "unit": [(key, [1, None, 0, 2, 3, 0][key], maybe(14, 0.3)) for key in range(6)],
        "person": [(key, maybe(4), maybe(6, 0.5), maybe(14, 0.6)) for key in range(14)],
        "site": [(key, [0, 1, 2, None, 0, 2][key], maybe(6)) for key in range(6)],
        "trip": trips,
        "stop": [(key, maybe(3, 0.9), maybe(4, 0.9)) for key in range(14)],
    }


def filtered_copy(rows, cascade):
    """Deletes rows one by one until none refers to a deleted row. It shares no code with ours."""
    kept = rows | {
        "unit": [row for row in rows["unit"] if row[1] not in (1, None)],
        "site": [row for row in rows["site"] if row[1] in (0, 2)],
    }

    def refers_to_hidden(row, ours, target, theirs):
        key = [row[at] for at in ours]
        return None not in key and key not in ([each[at] for at in theirs] for each in kept[target])

    while cascade:
        fewer = {
            table: [r for r in kept[table] if not any(refers_to_hidden(r, *ref) for ref in refs)]
            for table, refs in REFERENCES.items()
        }
        cascade, kept = fewer != kept, fewer
    return kept


def random_query(rng, depth):
    """A query whose columns are id, n and ref."""

    def source():
        if depth and rng.random() < 0.3:
            return f"({random_query(rng, depth - 1)})"
        return rng.choice([str.lower, str.upper])(rng.choice(list(TABLES)))

    def column():
        return rng.choice(["id", "n", "ref"])

    shadowed, join = rng.choice(list(TABLES)), rng.choice(["", "LEFT", "RIGHT", "FULL"])
    negation, operator = rng.choice(["", "NOT"]), rng.choice(["UNION ALL", "EXCEPT", "INTERSECT"])
    shapes = [
        "SELECT a.id, b.n, b.ref FROM {} a {join} JOIN {} b ON a.{} = b.{}",
        "SELECT id, a.n, b.ref FROM {} a {join} JOIN {} b USING (id)",
        "SELECT id, n, ref FROM {0} a WHERE {2} {negation} IN (SELECT {3} FROM {1} b)",
        "SELECT id, n, ref FROM {} a "
        "WHERE {negation} EXISTS (SELECT * FROM {} b WHERE a.{} = b.{})",
        "SELECT id, (SELECT count(*) FROM {0} b WHERE b.{2} = a.{3}) AS n, ref FROM {1} a",
        "SELECT id, n, ref FROM {} a {operator} SELECT id, n, ref FROM {} b",
        "SELECT a.id, count(b.id) AS n, max(b.{2}) AS ref FROM {0} a LEFT JOIN {1} b "
        "ON b.ref = a.id GROUP BY a.id",
        "WITH {shadowed} AS (SELECT 1 AS id, 1 AS n, 1 AS ref) "
        "SELECT a.id, b.n, a.ref FROM {} a LEFT JOIN {} b ON a.{} = b.{}",
    ]
    words = {"join": join, "negation": negation, "operator": operator, "shadowed": shadowed}
    return rng.choice(shapes).format(source(), source(), column(), column(), **words)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize(
    ("engine", "seed", "queries"),
    [("sqlite", 1, 20), ("sqlite", 2, 15), ("postgres", 3, 10), ("duckdb", 4, 5)],
)
def test_random_queries_give_their_rows_on_a_filtered_copy(
    engine, seed, queries, role, new_database, tmp_path
):
    rng = random.Random(seed)
    rows = random_rows(rng)
    kept = filtered_copy(rows, role == "cascading")
    limited = TABLES if role == "cascading" else FILTERS
    assert all(0 < len(kept[table]) < len(rows[table]) for table in limited)
    pack = library.write_pack(tmp_path, TABLES, {"roles": ROLES}, {})
    dataset = library.open_pack(pack, new_database(engine, *library.statements(TABLES, rows)), role)
    whole_tables = [f"SELECT * FROM {table}" for table in TABLES]
    with as_owner(new_database(engine, *library.statements(TABLES, kept))) as copy:
        for sql in [*whole_tables, *(random_query(rng, 2) for _ in range(queries))]:
            expected = in_any_order(map(to_cell, row) for row in copy.exec_driver_sql(sql))
            assert in_any_order(run_guarded(sql, dataset, tag="test").rows) == expected, sql


def test_a_cascade_follows_a_chain_of_any_length_on_snowflake(new_database, tmp_path):
    tables = {"person": ["*id INTEGER", "mentor INTEGER -> person.id"]}
    rows = {"person": [(0, None), *((key, key - 1) for key in range(1, 9))]}
    role = {"row_filters": {"person": "id <> 3"}, "cascade": True}
    pack = library.write_pack(tmp_path, tables, {"roles": {"r": role}}, {})
    dataset = library.open_pack(
        pack, new_database("snowflake", *library.statements(tables, rows), "COMMIT"), "r"
    )

    assert run_guarded("SELECT id FROM person ORDER BY id", dataset, tag="test").rows == [
        [0],
        [1],
        [2],
    ]


@pytest.fixture
def outside_mill(library_url, tmp_path):
    """A filter so dear that an engine would rather try the query's own conditions first."""
    dear = (
        "EXISTS (SELECT 1 FROM branch b WHERE b.branch_id = member.branch_id AND b.name <> 'Mill')"
    )
    pack = library.write_pack(tmp_path, policy={"roles": {"r": {"row_filters": {"member": dear}}}})
    return lambda engine: library.open_pack(pack, library_url(engine), "r")


@pytest.mark.parametrize(
    ("engine", "failure"),
    [
        ("sqlite", "json_extract(name, '$.a')"),
        ("postgres", "CAST(name AS INT)"),
        ("duckdb", "CAST(name AS INT)"),
    ],
)
def test_an_error_says_nothing_of_a_hidden_row(engine, failure, outside_mill):
    dataset = outside_mill(engine)
    probe = (
        f"SELECT count(*) FROM member WHERE CASE WHEN name = '{{}}' THEN {failure} ELSE 0 END = 0"
    )

    right = run_guarded(probe.format("Hidden Hal"), dataset, tag="test")
    wrong = run_guarded(probe.format("Hidden Zed"), dataset, tag="test")

    assert right.rows == wrong.rows == [[3]]
    assert right.sql.replace("Hal", "Zed") == wrong.sql
    with pytest.raises(QueryError, match=r"Ada|malformed"):
        run_guarded(probe.format("Ada"), dataset, tag="test")
