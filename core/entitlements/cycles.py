"""Cascading around a cycle of foreign keys, such as that from an employee to a manager."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlchord.core.entitlements.cascade import Reference
from sqlchord.core.packs.schema import Schema
from sqlchord.core.sql.names import fresh_name, table_node


@dataclass(frozen=True)
class Cycle:
    schema: Schema
    references: list[Reference]
    dialect: str

    def is_not_reached(self, table: str, tests_of: Callable[[str], list[exp.Expr]]) -> exp.Expr:
        """True of a row from which no chain of references leads to a row that fails its tests."""
        hidden = fresh_name("hidden", {name.lower() for name in self.schema.tables})
        row_id = exp.column("row_id", hidden)
        tests = {each.table: tests_of(each.table) for each in self.references}
        failing = [self._failing(name, tests[name]) for name in tests if tests[name]]
        edges = _union_all([self._edges(each) for each in self.references]).subquery("edge")
        on = exp.column("parent", "edge").eq(row_id)
        step = exp.select("edge.child").from_(edges).join(hidden, on=on)
        # Snowflake has no recursive UNION. There, rows that form a loop end at the time limit.
        spread = exp.union(_union_all(failing), step, distinct=self.dialect != "snowflake")
        reached = (
            exp.select(row_id)
            .from_(hidden)
            .where(row_id.is_(exp.null()).not_())
            .with_(f"{hidden}(row_id)", spread, recursive=True)
        )
        return self._row_id(table).isin(query=reached).not_()

    def _failing(self, table: str, tests: list[exp.Expr]) -> exp.Select:
        # NOT would miss the rows for which a test is NULL.
        fails = exp.case().when(exp.and_(*tests), "0").else_("1").eq(1)
        return exp.select(self._row_id(table)).from_(table_node(table)).where(fails)

    def _edges(self, reference: Reference) -> exp.Select:
        pairs = zip(reference.columns, reference.target_columns, strict=True)
        on = [exp.column(ours, "child").eq(exp.column(theirs, "parent")) for ours, theirs in pairs]
        child = self._row_id(reference.table, "child").as_("child")
        parent = self._row_id(reference.target, "parent").as_("parent")
        return (
            exp.select(child, parent)
            .from_(table_node(reference.table, "child"))
            .join(table_node(reference.target, "parent"), on=exp.and_(*on))
        )

    def _row_id(self, table: str, alias: str | None = None) -> exp.Expr:
        """Text that tells a row from those of every table in the cycle."""
        referred = next(each.target_columns for each in self.references if each.target == table)
        row_id: exp.Expr = exp.Literal.string(table)
        for name in self.schema.tables[table].primary_key or referred:
            row_id = exp.DPipe(this=row_id, expression=exp.Literal.string(" "))
            row_id = exp.DPipe(this=row_id, expression=exp.cast(exp.column(name, alias), "TEXT"))
        return exp.paren(row_id, copy=False)


def _union_all(selects: Sequence[exp.Select]) -> exp.Query:
    return exp.union(*selects, distinct=False) if len(selects) > 1 else selects[0]
