"""Tier 1 by itself, with no rows to fall back on, held against what SQLite gives."""

import itertools
import sqlite3
from collections import Counter
from pathlib import Path

import pytest

from sqlchord.core.scoring.database import Database
from tests.evaluation.families import TABLES, family, filled


def read_pairs():
    """Each paragraph is a verdict with a dialect and a title, then two queries."""
    text = Path(__file__).with_name("pairs.txt").read_text()
    for paragraph in text.strip().split("\n\n"):
        heading, one, other = paragraph.splitlines()
        verdict, dialect, title = heading.split(maxsplit=2)
        yield pytest.param(one, other, dialect, verdict == "same", id=title)


@pytest.fixture(scope="module")
def empty(new_database):
    return Database(new_database("sqlite", *TABLES), timeout_seconds=30)


@pytest.fixture(scope="module")
def sessions():
    made = [sqlite3.connect(":memory:") for _ in range(6)]
    for seed, session in enumerate(made):
        session.executescript(";".join(filled(seed)))
    yield made
    for session in made:
        session.close()


def rows_of(sql, sessions, *, ordered):
    """As text, which tells 1 from 1.0."""
    results = [list(map(repr, session.execute(sql))) for session in sessions]
    return results if ordered else list(map(Counter, results))


@pytest.mark.parametrize(("one", "other", "dialect", "is_same"), list(read_pairs()))
def test_pairs(empty, sessions, one, other, dialect, is_same):
    ours, theirs = empty.check(one, dialect), empty.check(other, dialect)
    assert ours.form.is_equivalent(theirs.form) == is_same
    if is_same and dialect == "sqlite":
        rows = [rows_of(sql, sessions, ordered=ours.is_sorted) for sql in (one, other)]
        assert rows[0] == rows[1]


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 250), marks=pytest.mark.slow)])
def test_no_pair_passes_whose_rows_differ(empty, sessions, seeds):
    seen = Counter()
    for seed in seeds:
        queries = [empty.check(sql, "sqlite") for sql in dict.fromkeys(family(seed, 8))]
        rows = {query: rows_of(query.sql, sessions, ordered=query.is_sorted) for query in queries}
        for one, other in itertools.combinations(queries, 2):
            passes, are_alike = one.form.is_equivalent(other.form), rows[one] == rows[other]
            assert are_alike or not passes, f"seed {seed}:\n{one.sql}\n{other.sql}"
            seen[passes, are_alike] += 1
    # Neither a tier that passes nothing nor tables that tell nothing apart would test anything.
    assert min(seen[True, True], seen[False, False]) > len(seeds)


def test_operands_keep_their_sides_where_a_column_has_a_collation(new_database):
    url = new_database("sqlite", "CREATE TABLE t (a TEXT COLLATE NOCASE, b TEXT)")
    database = Database(url, timeout_seconds=30)
    one, other = (
        database.check(f"SELECT a FROM t WHERE {test}", "sqlite") for test in ("a = b", "b = a")
    )
    assert not one.form.is_equivalent(other.form)
