"""Rows that a question names by their key, such as a UUID or an account code."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlchord.core.artifacts import GroundedRow
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.sql.names import table_node

_TEXT_TYPE = re.compile(r"CHAR|TEXT|STRING|UUID", re.IGNORECASE)


def typed_in(text: str, query: exp.Expr) -> Iterator[str]:
    """The strings of `query` that `text` spells whole, in any letter case."""
    strings = (node.name for node in query.find_all(exp.Literal) if node.is_string and node.name)
    for string in dict.fromkeys(strings):
        if re.search(rf"(?<![\w-]){re.escape(string)}(?![\w-])", text, re.IGNORECASE):
            yield string


def row_with_key(table: str, key: str, dataset: Dataset) -> GroundedRow | None:
    """Only where keys are text: a name such as "360" must not pass for the row of that number."""
    named = dataset.pack.references.named_table(table)
    if named is None or not dataset.schema.has_column(table, named.key):
        return None
    if not _TEXT_TYPE.search(dataset.schema.tables[table].columns[named.key].type):
        return None
    query = exp.select(exp.column(named.label)).from_(table_node(table))
    try:
        labels = list(dataset.select(query.where(exp.column(named.key).eq(exp.convert(key)))))
    except (QueryError, RefusalError):
        # A UUID column rejects other text, and a role may be denied the label.
        return None
    return GroundedRow(table=table, id=key, label=str(labels[0][0] or key)) if labels else None
