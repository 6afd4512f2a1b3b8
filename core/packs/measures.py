"""What a measure is made of."""

from functools import lru_cache

from sqlglot import exp

from sqlchord.core.packs.files import parse_sql
from sqlchord.core.packs.semantics import Measure, Series, Subject


@lru_cache(maxsize=1024)
def operands(formula: str) -> tuple[str, ...]:
    """The names of the measures in a formula."""
    tree = parse_sql(formula)
    return tuple(dict.fromkeys(column.name for column in tree.find_all(exp.Column, bfs=False)))


def stored_measures(measure: Measure, subject: Subject) -> list[Measure]:
    """The columns and line items that `measure` is computed from."""
    names = operands(measure.formula) if measure.formula else [measure.change_of]
    parts = [subject.measures[name] for name in names if name]
    return [leaf for part in parts for leaf in stored_measures(part, subject)] or [measure]


def series_of(measure: Measure, subject: Subject) -> list[Series]:
    names = dict.fromkeys(part.series for part in stored_measures(measure, subject))
    return [subject.series[name] for name in names if name]
