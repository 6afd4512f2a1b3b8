"""A question's accepted queries, with their rows on one database."""

from dataclasses import dataclass

from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.scoring.cases import Case
from sqlchord.core.scoring.database import Database, Query
from sqlchord.core.scoring.matching import Result, difference

# Why some SQL gives no rows, where other SQL might.
FAULTS = (QueryError, RefusalError)


@dataclass(frozen=True)
class Gold:
    query: Query
    result: Result
    ordered: bool

    def difference(self, predicted: Result, *, strict: bool) -> str | None:
        return difference(self.result, predicted, ordered=self.ordered, strict=strict)


def run_golds(case: Case, database: Database) -> list[Gold]:
    """Those that run. If none does, the first one's fault is raised."""
    golds, faults = [], []
    for sql in filter(None, dict.fromkeys([case.sql, *case.alternatives])):
        try:
            query = database.check(sql, case.dialect or database.warehouse.dialect)
            ordered = query.is_sorted if case.ordered is None else case.ordered
            golds.append(Gold(query, database.run(query, with_ties=ordered), ordered))
        except FAULTS as fault:
            faults.append(fault)
    if not golds:
        raise faults[0]
    return golds


def lacks_data(gold: Gold, database: Database) -> bool:
    """Whether gold's rows come of empty tables, so that a wrong query would give them too."""
    empty = [database.is_empty(table) for table in gold.query.tables]
    # No rows, or only a count of 0 or a sum of NULL.
    is_blank = not any(map(any, gold.result.rows))
    return any(empty) and (all(empty) or is_blank)
