"""Spelling and quoting names as the warehouse stores them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlglot import exp

from sqlchord.core.sql.portable.kinds import StoredColumn

# What becomes of a name with no quotes. The other engines ignore case, quotes or not.
_FOLDS = {"postgres": str.lower, "snowflake": str.upper}


def respell(
    query: exp.Expr, dialect: str, columns: Sequence[StoredColumn], reserved: Collection[str]
) -> None:
    """Make each name in `query` find what it matches in any case, as it does in SQLite.

    `reserved` holds the engine's reserved words, in lower case.
    """
    names = list(query.find_all(exp.Identifier))
    fold = _FOLDS.get(dialect, str)
    spellings = _spellings(names, columns) if dialect in _FOLDS else {}
    for name in names:
        folded = fold(name.name)
        known = spellings.get(name.name.lower(), {folded})
        if name.name in known and (name.quoted or len(known) > 1):
            spelling = name.name
        else:
            spelling = folded if folded in known else min(known)
        is_plain = spelling == folded and spelling.isascii() and spelling.isidentifier()
        needs_quotes = not is_plain or spelling.lower() in reserved
        if name.arg_key == "alias" and spelling != name.name and not needs_quotes:
            # The engine folds it to that spelling, and the SQL keeps the author's.
            name.set("quoted", False)
        elif name.quoted or needs_quotes:
            name.set("this", spelling)
            name.set("quoted", True)


def as_written(column_names: list[str], query: exp.Expr, dialect: str) -> list[str]:
    """The names of a result's columns, in the case that `query` gave them."""
    written = query.named_selects if isinstance(query, exp.Query) else []
    by_lower_case = {name.lower(): name for name in written}

    def restore(name: str) -> str:
        unfolded = name.lower() if dialect == "snowflake" and name.isupper() else name
        return name if name in written else by_lower_case.get(name.lower(), unfolded)

    return list(map(restore, column_names))


def _spellings(names: list[exp.Identifier], columns: Sequence[StoredColumn]) -> dict[str, set[str]]:
    """By lower case: how the warehouse spells a name, or else how the query quotes it."""
    stored, quoted = defaultdict(set), defaultdict(set)
    for column in columns:
        for spelling in (column.schema, column.table, column.name):
            stored[spelling.lower()].add(spelling)
    for name in names:
        if name.quoted:
            quoted[name.name.lower()].add(name.name)
    return {**quoted, **stored}
