"""Which tables a row filter reaches along foreign keys, and by which keys."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import networkx

from sqlchord.core.packs.schema import ForeignKey, Schema


class Reference(NamedTuple):
    """A foreign key, of one column or of several."""

    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]


class Cascade:
    def __init__(self, schema: Schema, filtered: Collection[str]) -> None:
        references = _references(schema)
        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_nodes_from(filtered)
        graph.add_edges_from((each.target, each.table) for each in references)
        self.reached = set(filtered).union(*(networkx.descendants(graph, t) for t in filtered))
        self._references = [each for each in references if each.target in self.reached]
        self._cycles = {
            table: sorted(tables)
            for tables in networkx.strongly_connected_components(graph)
            for table in tables
        }

    def outward(self, table: str) -> list[Reference]:
        """The references of `table` to tables that lose rows, and that never lead back to it."""
        return [each for each in self._of(table) if each.target not in self._cycles[table]]

    def cycle(self, table: str) -> list[Reference]:
        """The references by which `table` leads back to itself."""
        tables = self._cycles.get(table, [])
        return [each for name in tables for each in self._of(name) if each.target in tables]

    def _of(self, table: str) -> list[Reference]:
        return [each for each in self._references if each.table == table]


def _references(schema: Schema) -> list[Reference]:
    """A pack lists a composite key column by column. Each column alone would hide too little."""
    between: dict[tuple[str, str], list[ForeignKey]] = defaultdict(list)
    for key in schema.foreign_keys:
        between[key.table, key.target].append(key)
    references = []
    for (table, target), keys in between.items():
        unique = {key.columns for key in schema.tables[target].unique_keys if not key.condition}
        parts = [key for key in keys if (key.target_column,) not in unique]
        references += [
            Reference(table, (key.column,), target, (key.target_column,))
            for key in keys
            if key not in parts
        ]
        references += _composites(parts)
    return references


def _composites(parts: list[ForeignKey]) -> list[Reference]:
    """Where two keys lead to one table, the nth mention of each target column goes together."""
    groups: list[dict[str, str]] = []
    for key in parts:
        group = next((group for group in groups if key.target_column not in group), None)
        if group is None:
            groups.append(group := {})
        group[key.target_column] = key.column
    return [
        Reference(parts[0].table, tuple(group.values()), parts[0].target, tuple(group))
        for group in groups
    ]
