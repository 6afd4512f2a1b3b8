"""A role's view of a pack. None of this needs a warehouse."""

from dataclasses import replace

import sqlglot
from sqlglot import exp

from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.policy import Policy, Role
from sqlchord.core.packs.schema import Schema, Table
from sqlchord.core.sql.visible import Visible


class Entitlement:
    """With no role, only the policy's limits bind."""

    def __init__(self, schema: Schema, policy: Policy, role: str | None = None) -> None:
        self.policy = policy
        self.role = policy.role(role)
        self.visible = Visible(schema, self.role.deny_tables, self.role.deny_columns)
        denies = self.role.deny_tables or self.role.deny_columns
        self.limits_anything = bool(denies or self.role.row_filters)
        # Without what the role is denied, or any key or join that would name it.
        self.schema = _without_denied(schema, self.role) if denies else schema

    @classmethod
    def of(cls, pack: Pack, role: str | None) -> "Entitlement":
        return cls(pack.schema, pack.policy, role)


def _without_denied(schema: Schema, role: Role) -> Schema:
    def is_permitted(table: str, column: str) -> bool:
        return table not in role.deny_tables and f"{table}.{column}" not in role.deny_columns

    def reads_permitted(condition: str | None, *tables: str) -> bool:
        columns = sqlglot.parse_one(condition or "TRUE", read=PACK_DIALECT).find_all(exp.Column)
        return all(
            is_permitted(table, column.name)
            for column in columns
            for table in tables
            if column.table in ("", table.rpartition(".")[2])
        )

    def view(table: Table) -> Table:
        columns = {name: c for name, c in table.columns.items() if is_permitted(table.name, name)}
        return replace(
            table,
            columns=columns,
            primary_key=table.primary_key if columns.keys() >= set(table.primary_key) else (),
            unique_keys=tuple(
                key
                for key in table.unique_keys
                if columns.keys() >= set(key.columns) and reads_permitted(key.condition, table.name)
            ),
        )

    tables = {name: view(t) for name, t in schema.tables.items() if name not in role.deny_tables}
    return replace(
        schema,
        tables=tables,
        foreign_keys=tuple(
            key
            for key in schema.foreign_keys
            if is_permitted(key.table, key.column) and is_permitted(key.target, key.target_column)
        ),
        computed_joins=tuple(
            join
            for join in schema.computed_joins
            if tables.keys() >= {join.table, join.target}
            and reads_permitted(join.condition, join.table, join.target)
        ),
    )
