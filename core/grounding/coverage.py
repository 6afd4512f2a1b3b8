"""Which rows of a reference table hold any data for some entities.

Among near-synonyms such as the line items of a statement, each entity uses only a few, and no
label says which.
"""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.packs.schema import ForeignKey, Schema
from sqlchord.core.sql.names import table_node

_LONGEST_PATH = 3


def rows_with_data(
    table: str, entity_table: str, entities: Sequence[Key], dataset: Dataset, tag: str
) -> set[str] | None:
    """The keys of `table`, as text; None unless just one table of facts ties it to entities."""
    schema = dataset.schema
    uses = [key for key in schema.foreign_keys if key.target == table]
    ties = [(use, path) for use in uses for path in _paths(use.table, entity_table, schema)]
    if len(ties) != 1 or any(use.table == entity_table for use in uses):
        return None
    [(use, path)] = ties
    query = exp.select(exp.column(use.column, "t0")).distinct().from_(table_node(use.table, "t0"))
    for at, key in enumerate(path[:-1]):
        on = exp.column(key.column, f"t{at}").eq(exp.column(key.target_column, f"t{at + 1}"))
        query = query.join(table_node(key.target, f"t{at + 1}"), on=on)
    owner = exp.column(path[-1].column, f"t{len(path) - 1}")
    try:
        found = run_guarded(query.where(owner.isin(*map(exp.convert, entities))), dataset, tag=tag)
    except (QueryError, RefusalError):
        return None
    return None if found.truncated else {str(key) for (key,) in found.rows}


def _paths(
    start: str, end: str, schema: Schema, steps: int = _LONGEST_PATH
) -> Iterator[list[ForeignKey]]:
    for key in schema.foreign_keys:
        if key.table != start or key.target == start:
            continue
        if key.target == end:
            yield [key]
        elif steps > 1:
            yield from ([key, *rest] for rest in _paths(key.target, end, schema, steps - 1))
