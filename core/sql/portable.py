"""Rewrites for what sqlglot does not transpile."""

from sqlglot import exp

_STRFTIME = {"YEAR": "%Y", "MONTH": "%m", "DAY": "%d"}


def portable(query: exp.Expr, dialect: str) -> exp.Expr:
    """A copy of `query` that means the same in `dialect`."""
    query = query.transform(_typed)
    return query.transform(_for_sqlite) if dialect == "sqlite" else query


def _typed(node: exp.Expr) -> exp.Expr:
    # sqlglot writes MAKE_DATE for PostgreSQL, but does not read it.
    if isinstance(node, exp.Anonymous) and node.name.upper() == "MAKE_DATE":
        return exp.DateFromParts.from_arg_list(node.expressions)
    return node


def _for_sqlite(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.DateFromParts):
        parts = [node.args[part].transform(_for_sqlite) for part in ("year", "month", "day")]
        return exp.Anonymous(
            this="PRINTF", expressions=[exp.Literal.string("%04d-%02d-%02d"), *parts]
        )
    if isinstance(node, exp.Extract) and node.name.upper() in _STRFTIME:
        pattern = exp.Literal.string(_STRFTIME[node.name.upper()])
        day = node.expression.transform(_for_sqlite)
        return exp.cast(exp.Anonymous(this="STRFTIME", expressions=[pattern, day]), "INTEGER")
    return node
