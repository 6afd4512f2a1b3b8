"""A schema as a graph of tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

import networkx as nx

from sqlchord.core.packs.schema import Schema

# How far a step leads from what a question is about. A query that reads a table often needs what
# it points to, and a pack declares a computed join only because queries need it.
_TO_MANY, _TO_ONE, _COMPUTED = 1.0, 0.7, 0.2

_KEY_NAME = re.compile(r".(id|key|code|no|number)$", re.IGNORECASE)
# A column name that more tables share says little about any two of them.
_MOST_SHARING = 12


def join_graph(schema: Schema) -> "nx.DiGraph[str]":
    """An edge each way between tables that join, weighted by distance. Self-joins make none."""
    keys = [(key.table, key.target) for key in schema.foreign_keys]
    computed = [(join.table, join.target) for join in schema.computed_joins]
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(schema.tables)
    graph.add_edges_from((pair[::-1] for pair in keys + computed), weight=_TO_MANY)
    graph.add_edges_from(keys, weight=_TO_ONE)
    graph.add_edges_from(computed, weight=_COMPUTED)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    graph.add_edges_from(list(_likely_joins(schema, set(nx.isolates(graph)))), weight=_TO_MANY)
    return graph


def declared_joins(schema: Schema, tables: set[str]) -> list[str]:
    """Every join among `tables`: self-joins too, and each of two keys to one table."""
    keys = [
        f"{key.table}.{key.column} = {key.target}.{key.target_column}"
        for key in schema.foreign_keys
        if {key.table, key.target} <= tables
    ]
    return keys + [j.condition for j in schema.computed_joins if {j.table, j.target} <= tables]


def _likely_joins(schema: Schema, unjoined: set[str]) -> Iterator[tuple[str, str]]:
    """Tables with no declared join that share a key's name. These only guide what is kept."""
    holders = defaultdict(list)
    for name, table in schema.tables.items():
        for column in table.columns if name in unjoined else ():
            if _KEY_NAME.search(column):
                holders[column.lower()].append(name)
    for names in holders.values():
        if len(names) <= _MOST_SHARING:
            yield from permutations(names, 2)
