"""Making a query read each limited table through a CTE that holds only what is permitted.

The query is then the same query over smaller tables, so outer joins, subqueries and NOT IN mean
what they would mean on a filtered copy of the warehouse.
"""

from collections import defaultdict

from sqlglot import exp

from sqlchord.core.entitlements.permitted import Permitted
from sqlchord.core.sql.names import fresh_name, table_node
from sqlchord.core.sql.scopes import Resolved, Source

_FILTERS_ROWS = "filters_rows"
# More rows than any table has. No engine moves a condition past a LIMIT.
_FENCE_ROWS = 10**15


def confine(resolved: Resolved, permitted: Permitted) -> exp.Expr:
    """The resolved query, changed in place."""
    uses: dict[str, list[Source]] = defaultdict(list)
    for source in resolved.sources():
        if source.table:
            uses[source.table.name].append(source)
    limited = [
        table
        for table in uses
        if table in resolved.doubted
        or permitted.hides_rows(table)
        or permitted.hides_columns(table)
    ]
    query = resolved.query
    if not limited:
        return query
    mentioned = {node.name.lower() for node in query.find_all(exp.Identifier)}
    taken = mentioned | permitted.table_names
    ctes = []
    for table in limited:
        name = fresh_name(f"permitted_{table.rpartition('.')[2]}", taken)
        ctes.append(_permitted_cte(name, table, mentioned, permitted))
        for source in uses[table]:
            _read_from(name, source.node)
    holder = _holder(query)
    with_ = holder.args.get("with_") or exp.With()
    with_.set("expressions", [*ctes, *with_.expressions])
    holder.set("with_", with_)
    return query


def fenced(query: exp.Expr) -> exp.Expr:
    """A slower copy of a confined query, in which row filters run first."""
    query = query.copy()
    for cte in list(query.find_all(exp.CTE)):
        if cte.meta.get(_FILTERS_ROWS):
            cte.this.limit(_FENCE_ROWS, copy=False)
    return query


def _holder(query: exp.Expr) -> exp.Expr:
    """The node that takes the WITH. Brackets around a whole query cannot have a second one."""
    while isinstance(query, exp.Subquery) and not query.args.get("with_"):
        query = query.this
    return query


def _permitted_cte(name: str, table: str, mentioned: set[str], permitted: Permitted) -> exp.CTE:
    columns = [exp.column(each) for each in permitted.columns(table) if each.lower() in mentioned]
    select = exp.Select(
        expressions=columns or [exp.Literal.number(1).as_("present")],
        from_=exp.From(this=table_node(table)),
    )
    cte = exp.CTE(this=select, alias=exp.TableAlias(this=exp.to_identifier(name)))
    # These would otherwise copy a table that is used twice, and lose its indexes.
    if permitted.dialect != "snowflake":
        cte.set("materialized", False)
    if permitted.hides_rows(table):
        select.set("where", exp.Where(this=permitted.condition(table)))
        cte.meta[_FILTERS_ROWS] = True
    return cte


def _read_from(name: str, table: exp.Expr) -> None:
    if not table.alias:
        table.set("alias", exp.TableAlias(this=table.this))
    table.set("this", exp.to_identifier(name))
    table.set("db", None)
    table.set("catalog", None)
