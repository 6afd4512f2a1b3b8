"""Texts that a query looks for in vain, in columns that the proof does not cover.

Such a column may be large, so it is searched only once a query has found nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.proof.comparisons import literal_tests
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.stored import Match
from sqlchord.core.proof.terms import Field, written
from sqlchord.core.sql.names import table_node

# Each may cost three scans of a table.
_MOST_TEXTS = 3
# The functions around a column that a look-up can repeat.
_FOLDINGS = frozenset({"lower", "upper", "trim", "collate"})


class Unmatched(NamedTuple):
    match: Match
    # How a stored value comes close. Never the value itself, since a model may read this.
    near_miss: str | None

    def __str__(self) -> str:
        but = f", but one {self.near_miss}" if self.near_miss else ""
        return f"No value of {self.match.column} is {written(self.match.text)}{but}."


def unmatched_texts(reading: Reading, dataset: Dataset, tag: str) -> Iterator[Unmatched]:
    for match in list(dict.fromkeys(_sought(reading, dataset.derived(Declared))))[:_MOST_TEXTS]:
        # A look-up that fails, or runs out of time, only leaves a hint ungiven.
        with suppress(QueryError, RefusalError):
            if not _is_stored(match, dataset, tag):
                yield Unmatched(match, _near_miss(match, dataset, tag))


def _sought(reading: Reading, declared: Declared) -> Iterator[Match]:
    for comparison, subject, value in literal_tests(reading):
        if comparison.kind not in ("eq", "in") or len(subject.origins) != 1:
            continue
        ((origin, via),) = subject.origins
        via |= {arg.kind for arg in comparison.args} & {"collate"}
        place = origin.place if isinstance(origin, Field) else None
        if isinstance(value, str) and place and place not in declared.labels and via <= _FOLDINGS:
            yield Match(place, "eq", value, via)


def _near_miss(match: Match, dataset: Dataset, tag: str) -> str | None:
    folded = match._replace(via=frozenset({"collate", "trim"}))
    # Not every engine folds the case of a date or a number.
    with suppress(QueryError, RefusalError):
        if _is_stored(folded, dataset, tag):
            return "differs only in letter case or in spaces at its ends"
        if _is_stored(folded._replace(operator="like", text=f"{match.text} %"), dataset, tag):
            return "begins with it and goes on after a space"
    return None


def _is_stored(match: Match, dataset: Dataset, tag: str) -> bool:
    table, column = match.place
    query = exp.select("1").from_(table_node(table)).where(match.condition(exp.column(column)))
    return bool(run_guarded(query.limit(1), dataset, tag=tag).rows)
