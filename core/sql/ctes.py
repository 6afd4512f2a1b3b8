"""A pack's reusable CTEs, which SQL may select from as if they were tables."""

from collections.abc import Iterator
from datetime import date

from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError

# These compute a CTE in full when it is read twice, before any filter on it applies.
_MATERIALIZING_DIALECTS = ("duckdb", "postgres", "sqlite")


def expand_ctes(query: exp.Query, dataset: Dataset, as_of: date, copy: bool = True) -> exp.Query:
    """`query` with the pack's CTEs that it uses defined, and with `:as_of` bound."""
    query = query.copy() if copy else query
    needed: dict[str, exp.Expr] = {}
    _collect(query, dataset, needed, ())
    if needed:
        _check_not_shadowed(query, needed)
        reads = [name for tree in (query, *needed.values()) for name in tables_read(tree)]
        definitions = [
            _definition(name, body, reads.count(name), dataset) for name, body in needed.items()
        ]
        own = query.args.get("with_") or exp.With(expressions=[])
        own.set("expressions", [*definitions, *own.expressions])
        query.set("with_", own)
    bind_as_of(query, as_of)
    return query


def bind_as_of(tree: exp.Expr, as_of: date) -> None:
    for placeholder in list(tree.find_all(exp.Placeholder)):
        if placeholder.name == "as_of":
            placeholder.replace(exp.cast(exp.Literal.string(as_of.isoformat()), "DATE"))


def tables_read(tree: exp.Expr) -> Iterator[str]:
    """In lower case, each table that `tree` reads and does not itself define."""
    for table in tree.find_all(exp.Table):
        if table.db or not _is_own_cte(table):
            yield ".".join(part.name for part in table.parts).lower()


def _is_own_cte(table: exp.Table) -> bool:
    node: exp.Expr | None = table
    while node is not None:
        ctes = node.ctes if isinstance(node, exp.Query) else []
        if any(cte.alias.lower() == table.name.lower() for cte in ctes):
            return True
        node = node.parent
    return False


def _collect(
    tree: exp.Expr, dataset: Dataset, needed: dict[str, exp.Expr], path: tuple[str, ...]
) -> None:
    """Add each CTE after those that it reads."""
    declared = {name.lower(): cte for name, cte in dataset.pack.semantics.ctes.items()}
    for name in tables_read(tree):
        if name in path:
            raise QueryError(f"The pack's CTE {name} reads itself. Mend it in semantics.yaml.")
        if name in declared and name not in needed:
            body = dataset.parse(declared[name].sql)
            _collect(body, dataset, needed, (*path, name))
            needed[name] = body


def _check_not_shadowed(query: exp.Query, needed: dict[str, exp.Expr]) -> None:
    # In SQLite a CTE also sees those after it, so the pack's would read the query's.
    own = {cte.alias.lower() for cte in query.ctes}
    for name, body in needed.items():
        if clashes := own.intersection(tables_read(body)):
            raise QueryError(f"The CTE {min(clashes)} hides a table that {name} reads. Rename it.")


def _definition(name: str, body: exp.Expr, reads: int, dataset: Dataset) -> exp.CTE:
    inline = (
        reads > 1
        and dataset.warehouse.dialect in _MATERIALIZING_DIALECTS
        and not body.find(exp.AggFunc, exp.Window)
    )
    alias = exp.TableAlias(this=exp.to_identifier(name))
    return exp.CTE(this=body, alias=alias, materialized=False if inline else None)
