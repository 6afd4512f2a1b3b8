"""The label of each key in a query, so that the audit store alone can say what it means."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.artifacts import Grounding, KeyUse
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError
from sqlchord.core.grounding.catalog import as_key, permitted, read_catalog
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import Constant, Place, places
from sqlchord.core.sql.names import table_node

MOST_KEYS = 200
# An entity that nothing has linked costs a query, once.
_MOST_LOOKED_UP = 5


def keys_in(reading: Reading | None, grounding: Grounding, dataset: Dataset) -> list[KeyUse]:
    if reading is None:
        return []
    known = {(row.table, str(row.id)): row.label for row in [*grounding.rows, *grounding.entities]}
    key_tables, references = dataset.derived(Declared).key_tables, dataset.derived(_labels)
    uses, looked_up = [], 0
    for place, key in dict.fromkeys(_compared(reading)):
        for table in key_tables.get(place, ()):
            label = known.get((table, str(key))) or references.get((table, str(key)))
            is_entity = table in dataset.pack.references.entities
            if label is None and is_entity and (looked_up := looked_up + 1) <= _MOST_LOOKED_UP:
                label = dataset.derived(_entity_labels)(table, key)
            if label is not None and label != key:
                uses.append(KeyUse(table=table, id=key, label=label, column=".".join(place)))
    return uses[:MOST_KEYS]


def _compared(reading: Reading) -> Iterator[tuple[Place, Key]]:
    for call in reading.calls.values():
        if call.kind in ("eq", "in"):
            keys = [
                as_key(a.value)
                for a in call.args
                if isinstance(a, Constant) and a.value is not None
            ]
            for term in call.args[: 1 if call.kind == "in" else 2] if keys else ():
                yield from ((place, key) for place in places(term) for key in keys)


def _labels(dataset: Dataset) -> dict[tuple[str, str], str]:
    tables = dataset.derived(read_catalog).rows
    return {(table, str(row.id)): row.label for table, rows in tables.items() for row in rows}


def _entity_labels(dataset: Dataset) -> Callable[[str, Key], str | None]:
    @lru_cache(maxsize=1024)
    def label_of(table: str, key: Key) -> str | None:
        entity = dataset.pack.references.entities[table]
        query = exp.select(exp.column(entity.label)).from_(table_node(table))
        query = query.where(exp.column(entity.key).eq(exp.convert(key))).limit(1)
        with suppress(QueryError):
            return next((str(label) for (label,) in permitted(dataset, query) or []), None)
        return None

    return label_of
