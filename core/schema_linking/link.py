"""The tables that a question needs, within a prompt's budget."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

import networkx as nx
from networkx.algorithms.approximation import steiner_tree

from sqlchord.core.artifacts import SchemaLinks
from sqlchord.core.packs.schema import Schema
from sqlchord.core.schema_linking.describe import describe_table
from sqlchord.core.schema_linking.graph import declared_joins, join_graph
from sqlchord.core.schema_linking.scoring import WordIndex

# About 4,000 tokens, or 40 to 50 narrow tables.
DEFAULT_BUDGET_CHARACTERS = 16_000

# The best-scoring tables, from which relevance spreads as it does from anchors.
_SEEDS = 8
# Those among them that score at least this are joined up before anything else is added.
_TERMINAL_SCORE = 0.7
# What is left of a table's relevance one join away, and how many joins it travels.
_DECAY, _REACH = 0.6, 5
# What is left of the score of a table that is out of every anchor's reach.
_STRANGER = 0.3
_WIDTH_PENALTY = 4


def link_tables(
    question_text: str,
    anchors: list[str],
    schema: Schema,
    budget_characters: int = DEFAULT_BUDGET_CHARACTERS,
) -> SchemaLinks:
    """Tables whose `describe_schema` text fits the budget, and the declared joins among them.

    `anchors` are tables known to matter, the surest first. The schema is kept whole if it fits.
    """
    linker = _linker(_Same(schema))
    kept = linker.choose(question_text, anchors, budget_characters)
    tables = [name for name in schema.tables if name in kept]
    return SchemaLinks(tables=tables, joins=declared_joins(schema, kept))


class _Linker:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # Each with the line break that parts it from the next, which the last does not have.
        self._sizes = {
            name: len(describe_table(schema, name, schema.tables)) + 1 for name in schema.tables
        }

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self._schema)

    @cached_property
    def _graph(self) -> "nx.DiGraph[str]":
        return join_graph(self._schema)

    def choose(self, question: str, anchors: list[str], budget: int) -> set[str]:
        room = budget + 1
        if self._size(self._sizes) <= room:
            return set(self._sizes)
        anchors = [name for name in dict.fromkeys(anchors) if name in self._sizes]
        scores = self._near_anchors(self._words.scores(question), anchors)
        seeds = sorted(scores, key=scores.__getitem__, reverse=True)[:_SEEDS]
        relevance = self._spread(scores, {s: scores[s] for s in seeds} | dict.fromkeys(anchors, 1))
        terminals = [*anchors, *(seed for seed in seeds if scores[seed] >= _TERMINAL_SCORE)]
        graph = self._weighted(relevance)
        kept = self._connect(graph, terminals, room)
        # One very wide table should not crowd out five that are nearly as likely.
        worth = {
            name: relevance[name] / (1 + _WIDTH_PENALTY * size / room)
            for name, size in self._sizes.items()
        }
        ranked = sorted(worth, key=lambda name: (worth[name], graph.degree(name)), reverse=True)
        return self._fill(graph, kept, ranked, room)

    def _near_anchors(self, scores: dict[str, float], anchors: list[str]) -> dict[str, float]:
        """A word in common means less in a table that no query could join to an anchor."""
        joinable = [anchor for anchor in anchors if self._graph.degree(anchor)]
        if not joinable:
            return scores
        near = nx.multi_source_dijkstra_path_length(self._graph, joinable, _REACH)
        return {name: score * (1 if name in near else _STRANGER) for name, score in scores.items()}

    def _spread(self, scores: dict[str, float], seeds: dict[str, float]) -> dict[str, float]:
        """Each table's own score, plus a share of each seed's. A bridge gains from both ends."""
        relevance: dict[str, float] = defaultdict(float, scores)
        for seed, weight in seeds.items():
            near = nx.single_source_dijkstra_path_length(self._graph, seed, _REACH)
            for name, distance in near.items():
                relevance[name] += weight * _DECAY**distance
        return relevance

    def _weighted(self, relevance: dict[str, float]) -> "nx.Graph[str]":
        """The join graph, in which the cheaper of two equally long paths is the more relevant."""
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(self._graph)
        graph.add_weighted_edges_from(
            (one, other, 1 + 1 / (1 + relevance[one] + relevance[other]))
            for one, other in self._graph.edges
        )
        return graph

    def _connect(self, graph: "nx.Graph[str]", terminals: list[str], room: int) -> set[str]:
        """Steiner trees over the terminals, but for each one that would overrun the budget."""
        taken: dict[str, list[str]] = defaultdict(list)
        trees: dict[str, set[str]] = {}
        for terminal in dict.fromkeys(terminals):
            island = nx.node_connected_component(graph, terminal)
            name = min(island)
            tree = trees.get(name, set())
            if terminal not in tree:
                tree = _tree(graph, island, [*taken[name], terminal])
            if self._size(set().union(*(trees | {name: tree}).values())) <= room:
                taken[name].append(terminal)
                trees[name] = tree
        return set().union(*trees.values())

    def _fill(
        self, graph: "nx.Graph[str]", kept: set[str], ranked: list[str], room: int
    ) -> set[str]:
        """Adds tables while they fit, each with those that join it to what is kept."""
        left = room - self._size(kept)
        paths = nx.multi_source_dijkstra_path(graph, sorted(kept)) if kept else {}
        for name in ranked:
            added = set(paths.get(name, [name])) - kept
            if (size := self._size(added)) <= left:
                kept |= added
                left -= size
        return kept

    def _size(self, tables: Iterable[str]) -> int:
        return sum(self._sizes[name] for name in tables)


def _tree(graph: "nx.Graph[str]", island: set[str], terminals: list[str]) -> set[str]:
    if len(terminals) == 1:
        return set(terminals)
    # Built in the graph's order, not the set's, so that every process breaks ties alike.
    part: nx.Graph[str] = nx.Graph(edge for edge in graph.edges(data=True) if edge[0] in island)
    return set(steiner_tree(part, terminals, method="mehlhorn"))


class _Same:
    """A schema as a cache's key, by identity."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def __hash__(self) -> int:
        return id(self.schema)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.schema is self.schema


@lru_cache(maxsize=32)
def _linker(same: _Same) -> _Linker:
    return _Linker(same.schema)
