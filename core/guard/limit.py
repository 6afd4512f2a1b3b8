"""Adding or lowering a query's LIMIT."""

from sqlglot import exp


def limit_rows(query: exp.Expr, max_rows: int) -> None:
    """Ask for one row more than `max_rows`, which tells a cut result from one that just fits.

    A computed limit, a percentage and WITH TIES are left alone, as any number put in their place
    could change the rows. The warehouse stops reading at `max_rows` all the same.
    """
    while isinstance(query, exp.Subquery) and not any(
        map(query.args.get, ("order", "limit", "offset"))
    ):
        query = query.this
    limit = query.args.get("limit")
    if limit is None or _exceeds(limit, max_rows):
        query.set("limit", exp.Limit(expression=exp.Literal.number(max_rows + 1)))


def fixed_limit(query: exp.Expr) -> int | None:
    """The most rows that the LIMIT or FETCH of `query` lets through, if it is a plain number."""
    limit = query.args.get("limit")
    if limit is None or _is_relative(limit):
        return None
    count = _count(limit)
    return int(count.name) if isinstance(count, exp.Literal) and count.name.isdecimal() else None


def _count(limit: exp.Expr) -> exp.Expr:
    count: exp.Expr = limit.args.get("count") or limit.expression or exp.Literal.number(1)
    return count.unnest() if isinstance(count, exp.Paren) else count


def _is_relative(limit: exp.Expr) -> bool:
    options = limit.args.get("limit_options")
    return bool(options and (options.args.get("percent") or options.args.get("with_ties")))


def _exceeds(limit: exp.Expr, max_rows: int) -> bool:
    count = _count(limit)
    if _is_relative(limit):
        return False
    # ALL, NULL and a negative number each mean no limit in some dialect.
    if isinstance(count, exp.Var | exp.Null):
        return True
    return count.is_number and not 0 <= count.to_py() <= max_rows
