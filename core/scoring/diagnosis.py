"""What a prediction shares with gold: keys, tables and columns. The first miss is its cause."""

from collections import defaultdict
from dataclasses import dataclass

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.scoring.cases import Case
from sqlchord.core.scoring.database import Database, Query
from sqlchord.core.scoring.predictions import Trace
from sqlchord.core.scoring.verdicts import Cause, Difficulty

_MODERATE_JOINS = 4
_COMPLEX_JOINS = 7
# A shorter pattern is part of too many labels to name one.
_SHORTEST_PATTERN = 3


@dataclass(frozen=True)
class Diagnosis:
    """Whether the prediction has all of each that gold needs. It may have more."""

    entities: bool
    lookups: bool
    tables: bool
    columns: bool
    # Where a question lists no `lookups`, the text that gold filters on stands in for them:
    # on the columns that both queries filter, and anywhere.
    labels: bool
    values: bool

    @property
    def cause(self) -> Cause:
        checks: list[tuple[Cause, bool]] = [
            ("entity", self.entities),
            ("lookup", self.lookups and self.labels),
            ("tables", self.tables),
            ("columns", self.columns),
            ("lookup", self.values),
        ]
        return next((cause for cause, holds in checks if not holds), "other")


def diagnose(case: Case, gold: Query, predicted: Query, database: Database) -> Diagnosis:
    def names_all(keys: list[tuple[str, Key]]) -> bool:
        return all(_names_row(predicted, table, key, database) for table, key in keys)

    ours, theirs = _labels(gold), _labels(predicted)
    return Diagnosis(
        entities=names_all(case.entity_keys),
        lookups=names_all(case.lookup_keys),
        tables=gold.tables <= predicted.tables,
        columns=_columns(gold, database) <= _columns(predicted, database),
        labels=case.lookups is not None or all(ours[c] <= theirs[c] for c in ours if c in theirs),
        values=case.lookups is not None or _filter_texts(gold) <= _filter_texts(predicted),
    )


def cause_in_trace(case: Case, trace: Trace | None) -> Cause:
    """Why a question got no SQL: a stage that did not find what it needs, if one is on record."""
    if trace is None:
        return "other"
    if trace.entities and not trace.entities.holds(case.entity_keys):
        return "entity"
    return "lookup" if trace.lookup and not trace.lookup.holds(case.lookup_keys) else "other"


def difficulty_of(gold: Query) -> Difficulty:
    query = gold.resolved.query
    joins = sum(1 for _ in query.find_all(exp.Join))
    if joins >= _COMPLEX_JOINS or query.find(exp.CTE):
        return "complex"
    return "moderate" if joins >= _MODERATE_JOINS else "simple"


def _columns(query: Query, database: Database) -> set[tuple[str, str]]:
    """A foreign key counts as the key that it refers to, since either may be selected."""
    columns = set()
    for column in query.resolved.query.find_all(exp.Column):
        source, field = query.resolved.bindings.get(id(column), (None, None))
        # COUNT(*) usually does as well as a count of some column.
        if source and field and source.table and not isinstance(column.parent, exp.Count):
            key = database.schema.foreign_key(source.table.name, field.name)
            columns.add((key.target, key.target_column) if key else (source.table.name, field.name))
    return columns


def _labels(query: Query) -> dict[tuple[str, str], set[str]]:
    """By table and column, the text that it is held equal to."""
    labels: dict[tuple[str, str], set[str]] = defaultdict(set)
    for test in query.resolved.query.find_all(exp.EQ, exp.In):
        source, field = query.resolved.bindings.get(id(test.this), (None, None))
        texts = {side.name for side in test.iter_expressions() if side.is_string}
        if source and field and source.table and texts:
            labels[source.table.name, field.name] |= texts
    return labels


def _filter_texts(query: Query) -> set[str]:
    return {
        literal.name
        for literal in query.resolved.query.find_all(exp.Literal)
        if literal.is_string and isinstance(literal.parent, exp.EQ | exp.NEQ | exp.In | exp.Like)
    }


def _names_row(query: Query, table: str, key: Key, database: Database) -> bool:
    """Whether `query` names the row by its key, or by text that the row holds."""
    literals = list(query.resolved.query.find_all(exp.Literal))
    compared = [(literal, _compared_tables(literal, query, database)) for literal in literals]
    about_table = [literal for literal, tables in compared if tables is None or table in tables]
    if any(literal.name == str(key) for literal in about_table):
        return True
    texts = [literal.name.casefold() for literal in about_table if literal.is_string]
    labels = [c.casefold() for c in database.row(table, key) if isinstance(c, str)] if texts else []
    return any(_fits(text, label) for text in texts for label in labels)


def _compared_tables(literal: exp.Literal, query: Query, database: Database) -> set[str] | None:
    """The tables whose rows `literal` may single out. None: any, as a subquery hides which."""
    test = literal.find_ancestor(exp.Predicate, exp.Case, exp.Select)
    column = test.find(exp.Column) if isinstance(test, exp.Predicate | exp.Case) else None
    if column is None or id(column) not in query.resolved.bindings:
        return set()
    source, field = query.resolved.bindings[id(column)]
    if source.table is None:
        return None
    key = database.schema.foreign_key(source.table.name, field.name)
    if key is None and not literal.is_string and field.name not in source.table.primary_key:
        # Where no foreign key is declared, a key column goes by the name that it has at home.
        return {t.name for t in database.schema.tables.values() if field.name in t.primary_key}
    return {key.target if key else source.table.name}


def _fits(text: str, label: str) -> bool:
    pattern = text.strip("%")
    return text == label or (_SHORTEST_PATTERN <= len(pattern) < len(text) and pattern in label)
