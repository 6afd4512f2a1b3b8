import pytest

from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.parse import MAX_BRACKET_DEPTH, MAX_SQL_CHARACTERS
from sqlchord.core.guard.run import run_guarded
from tests.guard import library

COUNT_TO = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < {}) "


@pytest.mark.parametrize(
    ("count", "ending", "rows", "truncated", "limit"),
    [
        (50, "", 50, False, "LIMIT 51"),
        (51, "", 50, True, "LIMIT 51"),
        (99, "LIMIT 50", 50, False, "LIMIT 50"),
        (99, "LIMIT 7", 7, False, "LIMIT 7"),
        (99, "LIMIT 1e9", 50, True, "LIMIT 51"),
        (99, "LIMIT -1", 50, True, "LIMIT 51"),
        (99, "LIMIT 60 OFFSET 90", 9, False, "LIMIT 51 OFFSET 90"),
        (99, "LIMIT (SELECT 80)", 50, True, "LIMIT (SELECT 80)"),
        (30, "UNION ALL SELECT x FROM n", 50, True, "LIMIT 51"),
    ],
)
def test_the_limit_is_added_or_lowered_and_a_cut_is_marked(
    count, ending, rows, truncated, limit, clerk
):
    sql = f"{COUNT_TO.format(count)} SELECT x FROM n {ending}"

    result = run_guarded(sql, clerk("sqlite"), tag="test")

    assert (len(result.rows), result.truncated) == (rows, truncated)
    assert result.sql.endswith(limit)


def test_a_runaway_under_a_row_filter_stops_at_the_one_time_limit(library_url, tmp_path):
    pack = library.write_pack(tmp_path, policy=library.POLICY | {"timeout_seconds": 0.1})
    dataset = library.open_pack(pack, library_url("sqlite"), "clerk")
    sql = f"{COUNT_TO.format(10**15)} SELECT max(x), (SELECT count(*) FROM member) FROM n"

    with pytest.raises(QueryError, match=r"limit of 0\.1 seconds"):
        run_guarded(sql, dataset, tag="test")


def nested(template, core, depth):
    for _ in range(depth):
        core = template.format(core)
    return core


@pytest.mark.parametrize(
    ("sql", "rule"),
    [
        ("SELECT '" + "x" * MAX_SQL_CHARACTERS + "'", "max_length"),
        ("SELECT " + nested("({})", "1", 5000), "max_depth"),
        ("SELECT " + nested("[{}]", "1", 5000), "max_depth"),
        ("SELECT " + nested("CASE WHEN true THEN {} END", "1", 500), "max_depth"),
        ("SELECT " + "NOT " * 3000 + "true", "max_depth"),
        ("SELECT 1" + " + 1" * 1000, "max_depth"),
        ("SELECT 1" + " UNION SELECT 1" * 500, "max_depth"),
        ("SELECT 1 FROM loan" + " JOIN loan" * 40, "max_length"),
        ("SELECT " + nested("DATE({})", "1", MAX_BRACKET_DEPTH) + " 1", "syntax|max_length"),
        ("SELECT 'a\0b'", "syntax"),
        ("SELECT '\ud800'", "syntax"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_input_past_a_limit_is_refused(sql, rule, clerk):
    with pytest.raises(RefusalError, match=f"rule ({rule}):"):
        run_guarded(sql, clerk("sqlite"), tag="test", dialect="duckdb")


def test_input_at_the_limit_of_depth_runs(clerk):
    sql = nested("SELECT name FROM ({}) t", "SELECT name FROM member", MAX_BRACKET_DEPTH)

    assert len(run_guarded(sql, clerk("duckdb"), tag="test").rows) == 3


def test_stars_cannot_multiply_without_end(clerk):
    sql = nested("SELECT *, *, *, * FROM ({}) t", "SELECT * FROM loan", 20)

    with pytest.raises(RefusalError, match="max_length"):
        run_guarded(sql, clerk("sqlite"), tag="test")


def test_a_query_that_needs_no_rewrite_runs_as_it_was_written(library_pack, library_url):
    dataset = library.open_pack(library_pack, library_url("sqlite"))
    sql = (
        "SELECT m.name, SUM(fee) AS fees FROM member AS m JOIN loan AS l "
        "ON l.member_id = m.member_id WHERE title <> 'x' GROUP BY m.name ORDER BY fees DESC LIMIT 3"
    )

    result = run_guarded(f"{sql} -- a comment", dataset, tag="test")

    assert (result.sql, result.readings) == (sql, [])


LATEST = "row_number() OVER (PARTITION BY x % 3 ORDER BY x DESC)"


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "duckdb"])
@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        (f"SELECT x FROM n QUALIFY {LATEST} = 1 ORDER BY x", [[97], [98], [99]]),
        (f"SELECT x, {LATEST} AS r FROM n QUALIFY r = 2 ORDER BY -x LIMIT 1", [[96, 2]]),
        (f"SELECT DISTINCT x % 1, 7 FROM n QUALIFY {LATEST} = 1 ORDER BY x % 1", [[0, 7]]),
        (
            "SELECT DISTINCT ON (x % 3) x, x FROM n ORDER BY x % 3, 1 DESC LIMIT 2",
            [[99, 99], [97, 97]],
        ),
        ("SELECT DISTINCT ON (k) x % 2 AS k, x FROM n ORDER BY k, x DESC", [[0, 98], [1, 99]]),
        ("SELECT x % 2, count(*) FROM n GROUP BY ALL ORDER BY 1", [[0, 49], [1, 50]]),
        ("SELECT 0 UNION ALL (SELECT x FROM n ORDER BY x DESC LIMIT 1) ORDER BY 1", [[0], [99]]),
    ],
)
def test_a_limit_comes_after_a_clause_that_the_engine_lacks(sql, rows, engine, clerk):
    result = run_guarded(COUNT_TO.format(99) + sql, clerk(engine), tag="test", dialect="duckdb")

    assert (result.rows, result.truncated) == (rows, False)


def test_ties_are_never_dropped_in_silence(clerk):
    sql = "SELECT name FROM member ORDER BY branch_id FETCH FIRST 1 ROW WITH TIES"

    with pytest.raises(QueryError, match="WITH TIES"):
        run_guarded(sql, clerk("sqlite"), tag="test", dialect="postgres")
