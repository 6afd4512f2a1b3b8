"""The names that the warehouse now holds for its entities, as one role sees them."""

import hashlib
from collections.abc import Iterator
from typing import Any, Literal

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import as_key, permitted
from sqlchord.core.packs.references import EntityTable
from sqlchord.core.sql.names import table_node

Source = Literal["name", "everyday", "former", "code", "synonym"]
StoredName = tuple[Key, str, Source]
# By entity table.
StoredNames = dict[str, list[StoredName]]


def read_names(dataset: Dataset) -> StoredNames:
    entities = dataset.pack.references.entities
    return {table: list(_names(table, spec, dataset)) for table, spec in entities.items()}


def digest_of(names: StoredNames) -> str:
    """The same for the same names, in whatever order the warehouse gave them."""
    digest = hashlib.sha256()
    for line in sorted(repr((table, name)) for table, held in names.items() for name in held):
        digest.update(line.encode())
    return digest.hexdigest()


def by_key(sql: str | None, dataset: Dataset) -> Iterator[tuple[Key, list[Any]]]:
    """The rows of a pack's query whose first column is an entity's key."""
    for key, *cells in (sql and permitted(dataset, dataset.parse(sql))) or []:
        yield as_key(key), cells


def _names(table: str, spec: EntityTable, dataset: Dataset) -> Iterator[StoredName]:
    labels = exp.select(exp.column(spec.key), exp.column(spec.label)).from_(table_node(table))
    for key, label in permitted(dataset, labels) or []:
        if label is not None:
            yield as_key(key), str(label), "name"
    for source in spec.names:
        rows = by_key(source.sql, dataset)
        yield from ((key, str(text), source.kind) for key, (text, *_) in rows if text)
