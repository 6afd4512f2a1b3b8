"""What in an example ties it to the engine that it was written for."""

import re
import sqlite3
from contextlib import closing

from sqlglot import ErrorLevel, exp
from sqlglot.errors import UnsupportedError

from sqlchord.core.errors import QueryError
from sqlchord.core.packs.files import parse_sql
from sqlchord.core.sql.portable import portable
from sqlchord.core.sql.sources import function_name

_DIALECTS = ("sqlite", "duckdb", "postgres", "snowflake")


def engine_functions(pack_sql: str) -> list[str]:
    """The functions that cannot be translated for every engine. No other engine is asked."""
    calls = parse_sql(pack_sql).find_all(exp.Func)
    return sorted({function_name(call) for call in calls if not _travels(call)} - {"KEY"})


def _travels(call: exp.Func) -> bool:
    # SQLite's DATE takes modifiers such as 'start of month', which sqlglot passes on as a zone.
    if isinstance(call, exp.Date) and call.args.get("zone"):
        return False
    alone = call.copy()
    for inner in list(alone.iter_expressions()):
        # What an argument calls is judged on its own.
        if inner.find(exp.Func) and not isinstance(inner, exp.If):
            inner.replace(exp.column("argument"))
    try:
        trees = {dialect: portable(alone, dialect) for dialect in _DIALECTS}
        spelt = {d: tree.sql(d, unsupported_level=ErrorLevel.RAISE) for d, tree in trees.items()}
    except (UnsupportedError, QueryError):
        return False
    # A function that sqlglot does not know goes to every engine as it is.
    is_unknown = isinstance(call, exp.Anonymous) and trees["duckdb"] == alone
    return not is_unknown and _sqlite_has(spelt["sqlite"])


def _sqlite_has(call: str) -> bool:
    if not (name := re.match(r"\w+\(", call)):
        return True
    with closing(sqlite3.connect(":memory:")) as engine:
        try:
            engine.execute(f"EXPLAIN SELECT {name[0]})")
        except sqlite3.OperationalError as error:
            return "no such function" not in str(error)
    return True
