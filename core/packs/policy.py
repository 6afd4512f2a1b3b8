"""`policy.yaml`: limits for every query, and roles."""

from collections.abc import Iterator

import sqlglot
from pydantic import Field, PositiveInt
from sqlglot import exp

from sqlchord.core.errors import RefusalError, SettingsError
from sqlchord.core.packs.files import PACK_DIALECT, PackModel, Sql, did_you_mean
from sqlchord.core.packs.references import References
from sqlchord.core.packs.schema import Schema
from sqlchord.core.sql.labels import named_rows
from sqlchord.core.sql.names import table_node
from sqlchord.core.sql.resolve import resolve
from sqlchord.core.sql.visible import Visible


class Role(PackModel):
    deny_tables: list[str] = []
    # Each as `table.column`.
    deny_columns: list[str] = []
    # By table: the condition that a row must meet.
    row_filters: dict[str, Sql] = {}
    # Whether a row that refers to a hidden row is hidden too.
    cascade: bool = False


class Policy(PackModel):
    max_rows: PositiveInt = Field(default=10_000, le=10**12)
    max_bytes: PositiveInt = 10_000_000
    timeout_seconds: float = Field(default=30, gt=0, le=86_400)
    max_joins: int | None = Field(default=None, ge=0)
    require_filter: list[str] = []
    roles: dict[str, Role] = {}

    def role(self, name: str | None) -> Role:
        """The role called `name`. With no name, only the policy's limits bind."""
        if name is None:
            return Role()
        if name not in self.roles:
            remedy = f"Use one of {', '.join(self.roles)}, or add it" if self.roles else "Add it"
            raise SettingsError(f"There is no role '{name}'. {remedy} to the pack's policy.yaml.")
        return self.roles[name]


def policy_faults(
    policy: Policy, schema: Schema, references: References
) -> Iterator[tuple[str, str]]:
    """A misspelt name would be a limit that silently never holds, so it is an error."""
    tables = list(schema.tables)
    yield from _unknown(policy.require_filter, tables, "table", "require_filter")
    for name, role in policy.roles.items():
        place = f"roles.{name}"
        columns = [f"{each}.{column}" for each in tables for column in schema.tables[each].columns]
        yield from _unknown(role.deny_tables, tables, "table", f"{place}.deny_tables")
        yield from _unknown(role.deny_columns, columns, "table.column", f"{place}.deny_columns")
        yield from _unknown(list(role.row_filters), tables, "table", f"{place}.row_filters")
        for table, condition in role.row_filters.items():
            if table in tables and (problem := _fault_in(condition, table, schema, references)):
                yield f"{place}.row_filters.{table}", problem


def _unknown(
    names: list[str], known: list[str], what: str, place: str
) -> Iterator[tuple[str, str]]:
    for name in names:
        if name not in known:
            alike = [each for each in known if each.lower() == name.lower()]
            remedy = f"Write it as {alike[0]}." if alike else did_you_mean(name, known)
            yield place, f"schema.csv has no {what} {name}. {remedy}"


def _fault_in(condition: str, table: str, schema: Schema, references: References) -> str | None:
    tree = sqlglot.parse_one(condition, read=PACK_DIALECT)
    is_value = isinstance(tree, exp.Literal | exp.Null)
    if is_value or not isinstance(tree, exp.Condition) or tree.find(exp.Placeholder, exp.Parameter):
        return "this is not a condition on a row. Write what would follow WHERE, with no variable."
    rows = list(named_rows(tree))
    calls = [call for call in tree.find_all(exp.Anonymous) if call.name.upper() == "KEY"]
    if len(calls) > len(rows):
        return "KEY takes two strings. Write it as KEY('table', 'Label')."
    for named, _ in rows:
        if references.named_table(named) is None:
            return f"KEY names {named}, which references.yaml does not list. Add it there."
    query = exp.select("1").from_(table_node(table)).where(tree)
    try:
        resolve(query, Visible(schema), PACK_DIALECT)
    except RefusalError as refusal:
        return str(refusal).partition(": ")[2]
    return None
