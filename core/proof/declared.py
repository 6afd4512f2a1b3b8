"""What a pack declares, in the form that the claims look up. Built once for each dataset."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import networkx as nx
from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.packs.schema import Table
from sqlchord.core.proof.reading import read_query
from sqlchord.core.proof.terms import Block, Place, Term, places
from sqlchord.core.sql.names import table_node

_FAMILIES = {
    "date": re.compile(r"DATE|TIME", re.IGNORECASE),
    "integer": re.compile(r"INT\b|INTEGER", re.IGNORECASE),
    "number": re.compile(r"DOUBLE|REAL|FLOAT|NUM|DEC", re.IGNORECASE),
}


class Uniqueness(NamedTuple):
    columns: tuple[str, ...]
    # The parts of its condition, and the whole as SQL with this warehouse's keys.
    conditions: tuple[Term, ...] = ()
    condition_sql: str = ""


class JoinPath(NamedTuple):
    """A computed join."""

    table: str
    target: str
    conditions: tuple[Term, ...]
    condition_sql: str


class NameQuery(NamedTuple):
    """Gives an entity's key, then a name for it."""

    table: str
    query: exp.Expr


class Declared:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        # A key stays a key for a role that may not see the table that it leads to.
        self._schema = schema = dataset.pack.schema
        self.references = references = dataset.pack.references
        self.tables = _by_name(dataset.schema.tables)
        self._all_tables = _by_name(schema.tables)

        keys: nx.DiGraph[Place] = nx.DiGraph()
        keys.add_edges_from(
            ((key.table, key.column), (key.target, key.target_column))
            for key in schema.foreign_keys
        )
        # Columns that foreign keys tie together hold the same kind of value. Each kind goes by
        # the column that the others lead to.
        self.domain: dict[Place, Place] = {}
        for tied in nx.weakly_connected_components(keys):
            root = min(tied, key=lambda place: (keys.out_degree(place), place))
            self.domain.update(dict.fromkeys(tied, root))

        # By table, the columns that a foreign key takes for unique though no key says so.
        self.targets: dict[str, set[str]] = {name: set() for name in schema.tables}
        for key in schema.foreign_keys:
            if key.target_column not in self.primary_key(key.target):
                self.targets[key.target].add(key.target_column)

        # The reference and entity tables whose keys a column holds.
        self.key_tables: dict[Place, list[str]] = defaultdict(list)
        named_keys = [(name, table.key) for name, table in references.references.items()]
        named_keys += [(name, table.key) for name, table in references.entities.items()]
        keys.add_nodes_from(named_keys)
        for own in named_keys:
            for place in {own, *nx.ancestors(keys, own)}:
                self.key_tables[place].append(own[0])

        # Tables that declared joins connect, however indirectly, share a number.
        tables: nx.Graph[str] = nx.Graph()
        tables.add_edges_from((key.table, key.target) for key in schema.foreign_keys)
        tables.add_edges_from((join.table, join.target) for join in schema.computed_joins)
        self.island = {
            table: number
            for number, island in enumerate(nx.connected_components(tables))
            for table in island
        }

        self.name_queries = self._name_queries()
        self.naming_columns = {
            name: [row.label, *row.aliases, *row.codes]
            for name, row in references.references.items()
        } | {name: [entity.label] for name, entity in references.entities.items()}
        self.labels: set[Place] = {
            *(
                (name, column)
                for name, columns in self.naming_columns.items()
                for column in columns
            ),
            *((name.rpartition(".")[0], name.rpartition(".")[2]) for name in references.values),
            *self.name_queries,
        }
        self.paths = [
            JoinPath(join.table, join.target, *self._read(join.condition, join.table, join.target))
            for join in schema.computed_joins
        ]
        self.unique_keys = cache(self._unique_keys)

    def is_identifier(self, place: Place) -> bool:
        return place in self.domain or self.primary_key(place[0]) == place[1:]

    def primary_key(self, table: str) -> tuple[str, ...]:
        return self._schema.tables[table].primary_key

    def kinds(self, table: str) -> set[Place]:
        """The kinds of key that a table holds."""
        return {kind for (holder, _), kind in self.domain.items() if holder == table}

    def family(self, place: Place) -> str:
        """`date`, `integer`, `number` or `text`."""
        declared = self._schema.tables[place[0]].columns[place[1]].type
        return next((name for name, words in _FAMILIES.items() if words.search(declared)), "text")

    def _unique_keys(self, table: str) -> list[Uniqueness]:
        return [
            Uniqueness(key.columns, *self._read(key.condition, table))
            if key.condition
            else Uniqueness(key.columns)
            for key in self._schema.tables[table].unique_keys
        ]

    def _read(self, condition: str, table: str, *more: str) -> tuple[tuple[Term, ...], str]:
        tree = self._dataset.parse(condition)
        query = exp.select("1").from_(table_node(table)).where(tree)
        for name in more:
            query = query.join(table_node(name))
        terms = tuple(term for term, _ in self._block(query).conditions)
        return terms, self._dataset.warehouse.render(tree)

    def _block(self, query: exp.Expr) -> Block:
        return read_query(query, self._all_tables).blocks[0]

    def _name_queries(self) -> dict[Place, list[NameQuery]]:
        found = defaultdict(list)
        for source in self._name_sources():
            for _, name in self._block(source.query).outputs[1:2]:
                for place in places(name):
                    found[place].append(source)
        return dict(found)

    def _name_sources(self) -> Iterator[NameQuery]:
        for table, entity in self.references.entities.items():
            own = exp.select(exp.column(entity.key), exp.column(entity.label))
            yield NameQuery(table, own.from_(table_node(table)))
            yield from (NameQuery(table, self._dataset.parse(name.sql)) for name in entity.names)


def _by_name(tables: dict[str, Table]) -> dict[str, Table]:
    """By lower-case name, and also without the schema where that leaves no doubt."""
    bare = {name: name.lower().rpartition(".")[2] for name in tables}
    uses = Counter(bare.values())
    short = {bare[name]: table for name, table in tables.items() if uses[bare[name]] == 1}
    return short | {name.lower(): table for name, table in tables.items()}
