"""The rows and columns of each table that a role may read, as SQL."""

from collections.abc import Callable
from functools import cached_property

from sqlglot import exp

from sqlchord.core.entitlements.cascade import Cascade, Reference
from sqlchord.core.entitlements.cycles import Cycle
from sqlchord.core.packs.policy import Role
from sqlchord.core.packs.schema import Schema
from sqlchord.core.sql.names import table_node


class Permitted:
    """`parse` reads a row filter, with the warehouse's keys in place of labels."""

    def __init__(
        self, schema: Schema, role: Role, parse: Callable[[str], exp.Expr], dialect: str
    ) -> None:
        self.dialect = dialect
        self.table_names = {name.rpartition(".")[2].lower() for name in schema.tables}
        self._schema = schema
        self._role = role
        self._parse = parse
        self._conditions: dict[str, exp.Expr] = {}

    def hides_rows(self, table: str) -> bool:
        return table in self._role.row_filters or table in self._cascade.reached

    def hides_columns(self, table: str) -> bool:
        return len(self.columns(table)) < len(self._schema.tables[table].columns)

    def columns(self, table: str) -> list[str]:
        columns = self._schema.tables[table].columns
        return [name for name in columns if f"{table}.{name}" not in self._role.deny_columns]

    def condition(self, table: str) -> exp.Expr:
        """What a row of `table` must meet. It sees other tables whole, whatever the role."""
        if table not in self._conditions:
            tests = self._own_tests(table)
            if references := self._cascade.cycle(table):
                cycle = Cycle(self._schema, references, self.dialect)
                tests.append(cycle.is_not_reached(table, self._own_tests))
            self._conditions[table] = exp.and_(*tests, copy=False)
        return self._conditions[table].copy()

    @cached_property
    def _cascade(self) -> Cascade:
        return Cascade(self._schema, self._role.row_filters if self._role.cascade else ())

    def _own_tests(self, table: str) -> list[exp.Expr]:
        """The table's own filter, and a test for each reference that is in no cycle."""
        own = self._role.row_filters.get(table)
        tests = [self._parse(own)] if own else []
        return tests + [self._refers_to_permitted(each) for each in self._cascade.outward(table)]

    def _refers_to_permitted(self, reference: Reference) -> exp.Expr:
        targets = exp.select(*map(exp.column, reference.target_columns))
        targets.from_(table_node(reference.target), copy=False)
        targets.where(self.condition(reference.target), copy=False)
        columns = [exp.column(name) for name in reference.columns]
        key = columns[0] if len(columns) == 1 else exp.Tuple(expressions=columns)
        # A NULL refers to nothing, so it hides nothing. A primary key has none.
        never_null = self._schema.tables[reference.table].primary_key
        nulls = [
            exp.column(name).is_(exp.null()) for name in reference.columns if name not in never_null
        ]
        return exp.or_(*nulls, exp.In(this=key, query=exp.Subquery(this=targets)), copy=False)
