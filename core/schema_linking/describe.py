"""Tables as the text of a prompt."""

from collections.abc import Collection, Iterator

import sqlglot

from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.packs.schema import Column, Schema, Table
from sqlchord.core.sql.labels import with_keys


def describe_schema(schema: Schema, tables: Collection[str]) -> str:
    """The text for `tables`, in the schema's order, so that equal sets give equal bytes."""
    shown = set(tables)
    return "\n".join(describe_table(schema, name, shown) for name in schema.tables if name in shown)


def describe_table(schema: Schema, name: str, shown: Collection[str]) -> str:
    """One table, with its keys and its joins to the tables in `shown`."""
    table = schema.tables[name]
    lines = [
        _with_description(f"TABLE {name}", table.description),
        *(_column_line(schema, table, column, shown) for column in table.columns.values()),
        *_key_lines(table),
        *(
            _with_description(f"  JOIN {join.target} ON {join.condition}", join.description)
            for join in schema.computed_joins
            if join.table == name and join.target in shown
        ),
    ]
    return "\n".join(lines) + "\n"


def _column_line(schema: Schema, table: Table, column: Column, shown: Collection[str]) -> str:
    line = f"  {column.name} {column.type}"
    if table.primary_key == (column.name,):
        line += " PRIMARY KEY"
    key = schema.foreign_key(table.name, column.name)
    if key and key.target in shown:
        line += f" -> {key.target}.{key.target_column}"
    return _with_description(line, column.description)


def _key_lines(table: Table) -> Iterator[str]:
    if len(table.primary_key) > 1:
        yield f"  PRIMARY KEY ({', '.join(table.primary_key)})"
    for key in table.unique_keys:
        if key.columns != table.primary_key:
            where = f" WHERE {_readable(key.condition)}" if key.condition else ""
            yield f"  UNIQUE ({', '.join(key.columns)}){where}"


def _readable(condition: str) -> str:
    # A model that saw KEY(...) would copy it, and no warehouse has that function.
    tree = sqlglot.parse_one(condition, read=PACK_DIALECT)
    return with_keys(tree, lambda _, label: f"<key of {label}>").sql(PACK_DIALECT)


def _with_description(line: str, description: str) -> str:
    return f"{line} -- {' '.join(description.split())}" if description else line
