"""Which parts of a pack may be shown to a model, on this warehouse and for this role."""

import re
from datetime import date

from sqlglot import exp, parse_one

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import RefusalError
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.sql.ctes import expand_ctes
from sqlchord.core.sql.labels import named_rows
from sqlchord.core.sql.names import table_node


def visible_query(pack_sql: str, dataset: Dataset) -> exp.Expr | None:
    """The pack's SQL with keys for labels, unless it names a row, table or column out of reach."""
    try:
        query = dataset.parse(pack_sql)
        if dataset.role is None:
            return query
        rows = named_rows(parse_one(pack_sql, read=PACK_DIALECT))
        if not all(
            holds_row(table, dataset.key_of(table, label), dataset) for table, label in rows
        ):
            return None
        if isinstance(query, exp.Query):
            dataset.require_permitted(expand_ctes(query, dataset, date.min))
    except (UnknownLabelError, RefusalError):
        return None
    return query


def holds_row(table: str, key: Key, dataset: Dataset) -> bool:
    named = dataset.pack.references.named_table(table)
    if named is None or table not in dataset.schema.tables:
        return False
    query = exp.select(exp.column(named.key)).from_(table_node(table))
    return bool(list(dataset.select(query.where(exp.column(named.key).eq(exp.convert(key))))))


def hidden_names(dataset: Dataset) -> re.Pattern[str] | None:
    """Matches the name of a table, column or CTE that the role is denied."""
    whole, seen = dataset.pack.schema.tables, dataset.schema.tables
    if whole == seen:
        return None
    known = {*seen, *(column for table in seen.values() for column in table.columns)}
    names = {*whole, *(column for table in whole.values() for column in table.columns)} - known
    names |= {
        f"{name}.{column}"
        for name, table in whole.items()
        for column in table.columns
        if not dataset.schema.has_column(name, column)
    }
    ctes = dataset.pack.semantics.ctes
    names |= {name for name, cte in ctes.items() if visible_query(cte.sql, dataset) is None}
    if not names:
        return None
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b", re.IGNORECASE)
