"""A pack's table names as sqlglot nodes."""

from sqlglot import exp


def table_node(name: str, alias: str | None = None) -> exp.Table:
    """The table `name`, which may carry its schema as `schema.table`."""
    *schema, table = name.split(".")
    return exp.table_(table, db=schema[-1] if schema else None, alias=alias)
