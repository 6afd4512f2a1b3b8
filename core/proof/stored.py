"""Looks labels up in the warehouse, as the dataset's role sees it."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils
from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset
from sqlchord.core.proof.terms import Place
from sqlchord.core.sql.names import table_node

_MOST_REMEMBERED = 10_000
# Bounds the search for near labels, which only words a hint.
_MOST_COMPARED = 100_000
_MOST_NAMESAKES = 1_000


class Match(NamedTuple):
    """A query's test of a label column."""

    place: Place
    operator: str
    text: str
    # The functions around the column.
    via: frozenset[str]

    @property
    def column(self) -> str:
        return ".".join(self.place)

    def condition(self, column: exp.Expr) -> exp.Expr:
        text: exp.Expr = exp.Literal.string(self.text)
        if "trim" in self.via:
            column = exp.Trim(this=column)
        if "collate" in self.via:
            column, text = exp.Lower(this=column), exp.Lower(this=text)
        elif "lower" in self.via:
            column = exp.Lower(this=column)
        elif "upper" in self.via:
            column = exp.Upper(this=column)
        operator = {"like": exp.Like, "ilike": exp.ILike}.get(self.operator, exp.EQ)
        return operator(this=column, expression=text)


class StoredLabels:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        # Only what was found is remembered: a missing label may be loaded at any time.
        self._found: set[Match] = set()
        self._values = lru_cache(maxsize=8)(self._read_values)

    def holds(self, match: Match) -> bool:
        if match in self._found:
            return True
        table, column = match.place
        query = exp.select("1").from_(table_node(table)).where(match.condition(exp.column(column)))
        if not list(self._dataset.select(query.limit(1))):
            return False
        if len(self._found) >= _MOST_REMEMBERED:
            self._found.clear()
        self._found.add(match)
        return True

    def nearest(self, match: Match) -> list[str]:
        values = self._values(match.place)
        near = process.extract(
            match.text, values, scorer=fuzz.WRatio, processor=utils.default_process, limit=5
        )
        return [value for value, score, _ in near if score >= 60 or len(values) <= 5]

    def keys_named(self, match: Match, names: exp.Expr) -> list[Key]:
        """The keys whose name passes the test, from a query that gives a key and a name."""
        named = exp.TableAlias(
            this=exp.to_identifier("named"),
            columns=[exp.to_identifier("entity_key"), exp.to_identifier("entity_name")],
        )
        query = exp.select("entity_key").distinct().from_("named").with_(named, as_=names.copy())
        query = query.where(match.condition(exp.column("entity_name"))).limit(_MOST_NAMESAKES)
        return [key for (key,) in self._dataset.select(query)]

    def _read_values(self, place: Place) -> list[str]:
        table, column = place
        query = exp.select(exp.column(column)).distinct().from_(table_node(table))
        rows = self._dataset.select(query.limit(_MOST_COMPARED))
        return sorted(str(value) for (value,) in rows if value is not None)
