"""The SQL that ran, laid out for reading."""

from typing import NamedTuple

import sqlglot
from sqlglot.errors import SqlglotError


class Layout(NamedTuple):
    text: str
    # None where no dialect gives the same SQL back, and `text` is as it came.
    dialect: str | None


def laid_out(sql: str) -> Layout:
    """`sql` on several lines, provided that only its white space changes."""
    for dialect in ("sqlite", "postgres", "duckdb", "snowflake"):
        try:
            pretty = sqlglot.transpile(sql, read=dialect, pretty=True)[0]
        except (SqlglotError, RecursionError):
            continue
        if "".join(pretty.split()) == "".join(sql.split()):
            return Layout(pretty, dialect)
    return Layout(sql, None)
