"""Claim 1: a literal compared with a key is a picked row, a default or a number in the question."""

from collections.abc import Iterator

import sqlglot

from sqlchord.core.artifacts import GroundedRow, Grounding
from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.proof.comparisons import LiteralTest, is_key
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import (
    ORDERINGS,
    PREDICATES,
    Constant,
    Field,
    Place,
    Term,
    places,
    written,
)
from sqlchord.core.sql.labels import named_rows
from sqlchord.core.text import first_few


def check_keys(
    reading: Reading, tests: list[LiteralTest], grounding: Grounding, dataset: Dataset
) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    for test in tests:
        if any(is_key(test.value, number) for number in grounding.numbers):
            continue
        columns = [place for place in places(test.subject) if place not in declared.labels]
        keyed = [place for place in columns if place in declared.key_tables]
        if keyed:
            yield from _check_literal(test, keyed, tests, reading, grounding, dataset)
        elif opaque := [place for place in columns if _is_surrogate(place, declared)]:
            yield unknown(
                f"{'.'.join(opaque[0])} is compared with {written(test.value)}, a key that was "
                "not looked up."
            )
        elif hidden := _key_inside(test.subject, declared):
            yield unknown(f"{hidden} is compared through a calculation, which was not checked.")
    for block in reading.whole_blocks():
        for term, _ in block.conditions:
            yield from _check_function(term, declared)


def _check_literal(
    test: LiteralTest,
    columns: list[Place],
    tests: list[LiteralTest],
    reading: Reading,
    grounding: Grounding,
    dataset: Dataset,
) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    column = ".".join(columns[0])
    tables = {table for place in columns for table in declared.key_tables[place]}
    picked = [row for row in (*grounding.rows, *grounding.entities) if row.table in tables]
    if test.comparison.kind in ORDERINGS and (_has(picked, test) or is_key(test.value, 0)):
        yield unknown(f"{column} is compared by size, and the order of keys means nothing.")
        return
    if _has(picked, test) or _has(_rows_in_ctes(tables, reading, dataset), test):
        return
    defaults = _defaults(tables, dataset)
    if not _has(defaults, test):
        yield disproved(
            f"{column} is compared with {written(test.value)}, which is not a key that was looked "
            f"up for {first_few(sorted(tables))}. {_remedy([*picked, *defaults], tables)}"
        )
    elif picked and not any(_uses(other, picked, declared) for other in tests):
        yield disproved(
            f"{column} is compared with the default {written(test.value)} in place of the row that "
            f"the question means. {_remedy(picked, tables)} If the default is right, join its "
            "table and compare its label."
        )


def _has(rows: list[GroundedRow], test: LiteralTest) -> bool:
    return any(is_key(test.value, row.id) for row in rows)


def _uses(test: LiteralTest, picked: list[GroundedRow], declared: Declared) -> bool:
    """Whether a test may select a picked row: by its key, or by any label of its table."""
    return any(
        (row.table in declared.key_tables.get(place, ()) and is_key(test.value, row.id))
        or (row.table == place[0] and place in declared.labels)
        for place in places(test.subject)
        for row in picked
    )


def _defaults(tables: set[str], dataset: Dataset) -> list[GroundedRow]:
    references = dataset.pack.references.references
    return [
        GroundedRow(table=table, id=dataset.key_of(table, label), label=label)
        for table in sorted(tables & references.keys())
        for label in references[table].defaults
    ]


def _rows_in_ctes(tables: set[str], reading: Reading, dataset: Dataset) -> list[GroundedRow]:
    """The rows that the pack's own CTEs name, for those that the query uses."""
    named = dataset.derived(_cte_rows)
    return [
        GroundedRow(table=table, id=dataset.key_of(table, label), label=label)
        for name in reading.cte_names & named.keys()
        for table, label in named[name]
        if table in tables
    ]


def _cte_rows(dataset: Dataset) -> dict[str, list[tuple[str, str]]]:
    return {
        name.lower(): list(named_rows(sqlglot.parse_one(cte.sql, read=PACK_DIALECT)))
        for name, cte in dataset.pack.semantics.ctes.items()
    }


def _remedy(rows: list[GroundedRow], tables: set[str]) -> str:
    choices = list(dict.fromkeys(f"{written(row.id)} ({row.label})" for row in rows))
    if choices:
        return f"Use {'one of ' if len(choices) > 1 else ''}{first_few(choices)}."
    return f"Drop that filter, or join {first_few(sorted(tables))} and compare a stored label."


def _is_surrogate(place: Place, declared: Declared) -> bool:
    return place in declared.domain and declared.family(place) == "integer"


def _key_inside(term: Term, declared: Declared) -> Field | None:
    """A key column that `term` calculates with, as in `key + 0`."""
    for arg in term.args if term.row_wise and term.kind not in ("case", *PREDICATES) else ():
        if isinstance(arg, Field) and any(p in declared.key_tables for p in places(arg)):
            return arg
        if key := _key_inside(arg, declared):
            return key
    return None


def _check_function(term: Term, declared: Declared) -> Iterator[Finding]:
    """A condition such as LIST_CONTAINS([1, 2], key) compares in a way that is not read."""
    if term.kind in ("and", "or", "not"):
        for arg in term.args:
            yield from _check_function(arg, declared)
    elif term.kind not in PREDICATES and (key := _key_inside(term, declared)):
        origins = (origin.term for arg in term.args for origin in arg.origins)
        if any(isinstance(origin, Constant) for origin in origins):
            yield unknown(f"{key} is compared by {term.kind.upper()}, which was not checked.")
