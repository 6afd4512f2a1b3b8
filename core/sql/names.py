"""Names and sqlglot nodes, from one to the other."""

from sqlglot import ErrorLevel, exp


def table_node(name: str, alias: str | None = None) -> exp.Table:
    """The table `name`, which may be `schema.table` or `database.schema.table`."""
    catalog, schema, table = [None, None, *name.split(".")][-3:]
    return exp.table_(table or name, db=schema, catalog=catalog, alias=alias)


def excerpt(node: exp.Expr) -> str:
    """The start of `node` as SQL, for a message."""
    try:
        text = node.sql(unsupported_level=ErrorLevel.IGNORE).strip()
    except Exception:
        # sqlglot reads some malformed calls that it then cannot write.
        text = ""
    return f"{text[:60]}…" if len(text) > 60 else text or node.key.upper()


def fresh_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, numbered if `taken` (lower case) has it already. The name is added to `taken`."""
    name, number = wanted, 1
    while name.lower() in taken:
        number += 1
        name = f"{wanted}_{number}"
    taken.add(name.lower())
    return name
