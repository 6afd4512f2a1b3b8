"""Every rule that a query must pass, in the order of their cost."""

from sqlglot import exp

from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.allowed import check_allowed
from sqlchord.core.guard.limit import limit_rows
from sqlchord.core.guard.parse import not_a_read, parse_query, too_deep
from sqlchord.core.guard.products import check_products
from sqlchord.core.guard.scans import check_scans
from sqlchord.core.sql.resolve import resolve
from sqlchord.core.sql.scopes import Resolved


def check_query(query: str | exp.Expr, entitlement: Entitlement, dialect: str) -> Resolved:
    """A tree of our own for `query`, resolved and limited; or a `RefusalError`.

    This needs no warehouse. The role's row filters are not yet in the tree.
    """
    policy = entitlement.policy
    tree = parse_query(query, dialect) if isinstance(query, str) else query.copy()
    if not isinstance(tree, exp.Query):
        raise not_a_read(tree.key.upper())
    try:
        check_allowed(tree)
        _check_joins(tree, policy.max_joins)
        resolved = resolve(tree, entitlement.visible, dialect)
        check_products(resolved)
        check_scans(resolved, policy.require_filter)
    except RecursionError:
        raise too_deep() from None
    limit_rows(tree, policy.max_rows)
    return resolved


def _check_joins(query: exp.Expr, max_joins: int | None) -> None:
    if max_joins is not None and (joins := sum(1 for _ in query.find_all(exp.Join))) > max_joins:
        raise RefusalError(
            "max_joins",
            f"the query has {joins} joins, and the limit is {max_joins}. Ask for less at once.",
        )
