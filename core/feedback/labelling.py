"""Keys turned back into labels, so that a query means the same on every copy of a warehouse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import InputError
from sqlchord.core.packs.references import Reference
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.prove import read_sql
from sqlchord.core.proof.terms import ORDERINGS, Constant, places
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.sql.names import table_node


def with_labels(query: exp.Query, question: str, dataset: Dataset) -> exp.Query:
    """A copy of `query` with `KEY(table, label)` for each key.

    The same digits as a year or a limit stay as they are, and so does "customer 42".
    """
    query = query.copy()
    literals = _literals(query)
    for at, (table, is_ranged) in _key_places(query, dataset).items():
        key = _key(literals[at])
        if _is_asked_for(table, key, question) or _is_own_label(table, dataset):
            continue
        if is_ranged:
            raise InputError(
                f"The SQL picks rows of {table} by a range of keys, which would be other rows in "
                "another copy of the warehouse. List the keys with IN, and give that with --sql."
            )
        names = map(exp.Literal.string, (table, _label(table, key, dataset)))
        literals[at].replace(exp.Anonymous(this="KEY", expressions=list(names)))
    return query


def _literals(query: exp.Expr) -> list[exp.Expr]:
    return [
        literal.parent if isinstance(literal.parent, exp.Neg) else literal
        for literal in query.find_all(exp.Literal)
    ]


def _key(literal: exp.Expr) -> Key:
    return int(literal.to_py()) if literal.is_int else literal.name


def _key_places(query: exp.Query, dataset: Dataset) -> dict[int, tuple[str, bool]]:
    """By its place among the literals, each key's table, and whether it bounds a range."""
    # The proof's reading follows values through aliases and CTEs, but takes equal ones for one.
    marked = query.copy()
    marks: dict[object, int] = {}
    for at, literal in enumerate(_literals(marked)):
        marks[f"\0{at}"] = at
        literal.replace(exp.Literal.string(f"\0{at}"))
    reading = read_sql(expand_ctes(marked, dataset, date.min), dataset)
    if reading is None:
        raise InputError("The SQL is too intricate to find its keys. Give a simpler one.")
    key_tables = dataset.derived(Declared).key_tables
    found = {}
    for call in reading.calls.values():
        if call.kind in ("eq", "in", *ORDERINGS):
            columns = [place for term in call.args for place in places(term)]
            table = next((name for place in columns for name in key_tables.get(place, ())), None)
            for given in (origin.term for term in call.args for origin in term.origins):
                if table and isinstance(given, Constant) and given.value in marks:
                    found[marks[given.value]] = table, call.kind in ORDERINGS
    return found


def _is_asked_for(table: str, key: Key, question: str) -> bool:
    """Whether the question spells the key. The 5 of "top 5" is no key, though a key may be 5."""
    noun = re.escape(re.split(r"[._ ]", table)[-1].removesuffix("s"))
    lead = rf"(?:\b(?:{noun}s?|id|key|number)|#)\W*" if isinstance(key, int) else r"\b"
    return bool(re.search(rf"{lead}{re.escape(str(key))}\b", question, re.IGNORECASE))


def _is_own_label(table: str, dataset: Dataset) -> bool:
    named = dataset.pack.references.named_table(table)
    return named is None or named.key == named.label


def _label(table: str, key: Key, dataset: Dataset) -> str:
    labels = list(_names(table, key, dataset))
    for label in labels:
        with suppress(UnknownLabelError):
            if str(dataset.key_of(table, label)) == str(key):
                return label
    cause = f"shares its label '{labels[0]}' with another row" if labels else "has no label there"
    raise InputError(
        f"The key {key} of {table} {cause}, so the bank cannot name it. Give SQL that picks the "
        "row by its other columns, with --sql."
    )


def _names(table: str, key: Key, dataset: Dataset) -> Iterator[str]:
    if named := dataset.pack.references.named_table(table):
        others = named.aliases + named.codes if isinstance(named, Reference) else []
        query = exp.select(*map(exp.column, [named.label, *others])).from_(table_node(table))
        for row in list(dataset.select(query.where(exp.column(named.key).eq(exp.convert(key))))):
            yield from (str(name) for name in row if name is not None)
