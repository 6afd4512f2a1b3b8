"""Clauses that the warehouse lacks, for SQL that was written in another dialect.

sqlglot rewrites QUALIFY and DISTINCT ON as subqueries, but leaves the LIMIT inside, where it cuts
the rows before they are chosen. It also drops WITH TIES without a word.
"""

from sqlglot import exp

from sqlchord.core.errors import QueryError
from sqlchord.core.sql.names import fresh_name
from sqlchord.core.sql.stars import is_star

_OUTER_PARTS = ("with_", "distinct", "qualify", "order", "limit", "offset")


def supply_clauses(query: exp.Expr, dialect: str) -> None:
    """Rewrite `query` in place, so that it gives the same rows in `dialect`."""
    # Innermost first, as a rewrite copies what it holds.
    for node in reversed(list(query.find_all(exp.Query))):
        _check_limit(node, dialect)
        if isinstance(node, exp.Select):
            _supply_to_select(node, dialect)
        elif isinstance(node.parent, exp.SetOperation) and dialect == "sqlite":
            _select_from_brackets(node)


def _supply_to_select(select: exp.Select, dialect: str) -> None:
    distinct, group = select.args.get("distinct"), select.args.get("group")
    if (
        group
        and group.args.get("all")
        and not group.expressions
        and dialect in ("sqlite", "postgres")
    ):
        _group_by_all(select)
    if distinct and distinct.args.get("on") and dialect in ("sqlite", "snowflake"):
        _distinct_on_as_qualify(select, dialect)
    if select.args.get("qualify") and dialect in ("sqlite", "postgres"):
        _qualify_as_subquery(select)


def _cannot_say(what: str, dialect: str) -> QueryError:
    return QueryError(f"{what} cannot be said in {dialect}'s SQL. Use a window function instead.")


def _check_limit(query: exp.Expr, dialect: str) -> None:
    limit = query.args.get("limit")
    options = limit.args.get("limit_options") if limit else None
    if options and options.args.get("with_ties") and dialect != "postgres":
        raise _cannot_say("WITH TIES", dialect)
    if options and options.args.get("percent") and dialect != "duckdb":
        raise _cannot_say("A limit in percent", dialect)


def _select_from_brackets(node: exp.Expr) -> None:
    if isinstance(node, exp.Subquery):
        select = node.replace(exp.Select(expressions=[exp.Star()]))
        select.set("from_", exp.From(this=node))


def _listed(select: exp.Select) -> list[exp.Expr]:
    if any(map(is_star, select.expressions)):
        raise QueryError("This query must be rewritten for the warehouse. Name its columns, not *.")
    return select.expressions


def _group_by_all(select: exp.Select) -> None:
    keys = [
        exp.Literal.number(at + 1)
        for at, node in enumerate(_listed(select))
        if node.find(exp.Column) and not node.find(exp.AggFunc, exp.Window)
    ]
    select.set("group", exp.Group(expressions=keys) if keys else None)


def _selected(key: exp.Expr, select: exp.Select) -> exp.Expr | None:
    """The item of the SELECT list that a position or a bare name stands for."""
    listed = _listed(select)
    if key.is_int:
        return listed[key.to_py() - 1] if 0 < key.to_py() <= len(listed) else None
    is_name = isinstance(key, exp.Column) and not key.table
    named = (node for node in listed if node.output_name.lower() == key.name.lower())
    return next(named, None) if is_name else None


def _distinct_on_as_qualify(select: exp.Select, dialect: str) -> None:
    if select.args.get("qualify"):
        raise _cannot_say("DISTINCT ON with QUALIFY", dialect)

    def value(key: exp.Expr) -> exp.Expr:
        return (_selected(key, select) or key).unalias().copy()

    keys = [value(key) for key in select.args["distinct"].pop().args["on"].expressions]
    order = select.args["order"].copy() if select.args.get("order") else None
    for term in order.expressions if order else ():
        term.set("this", value(term.this))
    order = order or exp.Order(expressions=[exp.Ordered(this=key.copy()) for key in keys])
    place = exp.Window(this=exp.RowNumber(), partition_by=keys, order=order)
    select.set("qualify", exp.Qualify(this=place.eq(1)))


def _qualify_as_subquery(select: exp.Select) -> None:
    """`select` keeps its order and limit, and reads all the rest as a subquery."""
    taken = {node.name.lower() for node in select.find_all(exp.Identifier)}
    listed = _listed(select)
    names = [node.output_name.lower() for node in listed]
    inner: list[exp.Expr] = []

    def passed_out(value: exp.Expr, wanted: str) -> exp.Column:
        name = fresh_name(wanted, taken)
        inner.append(exp.alias_(value.unalias(), name))
        return exp.column(name)

    outer: list[exp.Expr] = []
    for node, name in zip(listed, names, strict=True):
        own = node.args.get("alias") or (node.this if isinstance(node, exp.Column) else None)
        if own and names.count(name) == 1:
            inner.append(node.copy())
            outer.append(exp.Column(this=own.copy()))
        else:
            column = passed_out(node, "value")
            outer.append(exp.Alias(this=column, alias=own.copy()) if own else column)
    for term in select.args["order"].expressions if select.args.get("order") else ():
        if selected := _selected(term.this, select) or _same_as(term.this, listed):
            term.set("this", exp.Literal.number((selected.index or 0) + 1))
        else:
            term.set("this", passed_out(term.this, "sort_key"))
    qualifies = passed_out(select.args["qualify"].pop().this, "qualifies")
    parts = {key: value for key, value in select.args.items() if key not in _OUTER_PARTS}
    for key in parts:
        select.set(key, None)
    subquery = exp.Select(**parts | {"expressions": inner}).subquery("ranked", copy=False)
    select.set("expressions", outer)
    select.set("from_", exp.From(this=subquery))
    select.set("where", exp.Where(this=qualifies))


def _same_as(value: exp.Expr, listed: list[exp.Expr]) -> exp.Expr | None:
    return next((node for node in listed if node.unalias() == value), None)
