"""Telling a CTE from a table, so that no engine can take one for the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.names import excerpt, fresh_name, table_node
from sqlchord.core.sql.scopes import Field, Source
from sqlchord.core.sql.sources import aliased_source
from sqlchord.core.sql.visible import Visible


@dataclass
class Cte:
    node: exp.CTE
    # Its name as it was written, folded as the dialect folds it.
    key: str
    fields: Sequence[Field] = ()
    # None until its definition is resolved. A use before then is recursive.
    query: exp.Expr | None = None


class TableNames:
    def __init__(self, visible: Visible, dialect: str) -> None:
        self._visible = visible
        self._dialect = dialect
        self._cte_names: set[str] = set()

    def define(self, node: exp.CTE) -> Cte:
        """Note a CTE, and rename it if it shadows a table, which a row filter may need."""
        alias = node.args.get("alias")
        if not (alias and isinstance(alias.this, exp.Identifier)):
            raise RefusalError("syntax", "a CTE has no name. Write it as `name AS (SELECT ...)`.")
        cte = Cte(node, self._fold(alias.this))
        name = fresh_name(alias.name, self._cte_names)
        while self._visible.has_table(name):
            name = fresh_name(alias.name, self._cte_names)
        alias.this.set("this", name)
        return cte

    def may_recur(self, node: exp.CTE) -> bool:
        """Anywhere but after a UNION, some engine would take the CTE's own name for a table's."""
        declared = node.parent and node.parent.args.get("recursive")
        is_union = isinstance(node.this, exp.Union) and not node.this.args.get("by_name")
        return is_union and bool(declared or self._dialect in ("sqlite", "snowflake"))

    def source(self, node: exp.Table, ctes: Mapping[str, Cte]) -> Source:
        if not all(isinstance(part, exp.Identifier) for part in node.parts) or not node.this:
            raise RefusalError(
                "unknown_table", f"{excerpt(node)} is no table's name. Name a table."
            )
        written = node.name.lower()
        cte = None if len(node.parts) > 1 else ctes.get(self._fold(node.this))
        source = self._use(cte, node) if cte else self._table(node)
        source.written = source.written or written
        source.identifier = source.identifier or node.this
        return source

    def _use(self, cte: Cte, node: exp.Table) -> Source:
        if cte.query is None and cte.node.parent:
            cte.node.parent.set("recursive", True)
        name = cte.node.args["alias"].this
        if name.name.lower() != node.name.lower() and not node.args.get("alias"):
            node.set("alias", exp.TableAlias(this=node.this))
        node.set("this", name.copy())
        return aliased_source(node, cte.fields, cte.query)

    def _table(self, node: exp.Table) -> Source:
        table = self._visible.table(".".join(part.name for part in node.parts))
        if node.alias_column_names:
            raise RefusalError(
                "named_columns",
                f"the columns of {table.name} are renamed by position. Use `column AS name`.",
            )
        declared = table_node(table.name)
        for part in ("this", "db", "catalog"):
            node.set(part, declared.args.get(part))
        source = aliased_source(node, self._visible.fields(table))
        source.table = table
        return source

    def _fold(self, identifier: exp.Identifier) -> str:
        if identifier.quoted and self._dialect in ("postgres", "snowflake"):
            return identifier.name
        return identifier.name.upper() if self._dialect == "snowflake" else identifier.name.lower()
