"""Seeded faults in right queries. Knows the schema and the data, and nothing of the proof."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from string import ascii_lowercase

from sqlglot import exp

from sqlchord.core.artifacts import GroundedRow, Grounding
from sqlchord.core.dataset import Dataset


@dataclass(frozen=True)
class Case:
    id: str
    query: exp.Query
    grounding: Grounding


class Mutator:
    """Each method gives the mutants of one kind: one for each place where the fault can go."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self._dataset = dataset
        self._schema = dataset.schema
        self._random = Random(seed)
        self._rows = cache(self._read_rows)
        self._repeats = cache(self._read_repeats)

    @property
    def kinds(self) -> dict[str, Callable[[Case], Iterator[exp.Query]]]:
        return {
            "another key": self.another_key,
            "misspelt label": self.misspelt_label,
            "dropped entity": self.dropped_entity,
            "wrong join column": self.wrong_join_column,
            "repeating join": self.repeating_join,
        }

    def another_key(self, case: Case) -> Iterator[exp.Query]:
        grounded = {(row.table, row.id) for row in _rows_of(case)}
        for literal, row in self._key_literals(case):
            others = [key for key in self._rows(row.table) if (row.table, key) not in grounded]
            if others:
                yield _with(case.query, literal, exp.convert(self._random.choice(others)))

    def misspelt_label(self, case: Case) -> Iterator[exp.Query]:
        for literal, row in self._key_literals(case):
            labels = self._rows(row.table)
            typo = self._typo(labels[row.id])
            if typo not in labels.values():
                yield _with(case.query, literal, self._lookup(row.table, typo))

    def by_label(self, case: Case) -> Iterator[exp.Query]:
        """Not a fault: each key in turn looked up by its right label."""
        for literal, row in self._key_literals(case):
            yield _with(case.query, literal, self._lookup(row.table, self._rows(row.table)[row.id]))

    def dropped_entity(self, case: Case) -> Iterator[exp.Query]:
        for entity in case.grounding.entities:
            query = case.query.copy()
            for literal in list(query.find_all(exp.Literal)):
                if literal.name == str(entity.id) and (test := literal.parent):
                    is_listed = isinstance(test, exp.In) and len(test.expressions) > 1
                    literal.pop() if is_listed else test.replace(exp.true())
            yield query

    def wrong_join_column(self, case: Case) -> Iterator[exp.Query]:
        for equality in case.query.find_all(exp.EQ):
            columns = [column for column in equality.find_all(exp.Column) if self._table(column)]
            if len({column.table for column in columns}) > 1 and not equality.find(exp.Select):
                column = self._random.choice(columns)
                names = [
                    n for n in self._schema.tables[self._table(column)].columns if n != column.name
                ]
                yield _with(
                    case.query, column, exp.column(self._random.choice(names), column.table)
                )

    def repeating_join(self, case: Case) -> Iterator[exp.Query]:
        """A to-many join added under a sum, average or count; or part of a join's ON left out."""
        for select in case.query.find_all(exp.Select):
            totals = select.find_all(exp.Sum, exp.Avg, exp.Count)
            if not any(t.parent_select is select and not t.find(exp.Distinct) for t in totals):
                continue
            for table in select.find_all(exp.Table):
                joins = list(self._to_many(table)) if table.parent_select is select else []
                if joins:
                    yield _with(case.query, select, select.join(self._random.choice(joins)))
            for join in select.args.get("joins") or ():
                if isinstance(on := join.args.get("on"), exp.And):
                    part = self._random.choice(list(on.flatten()))
                    if len({column.table for column in part.find_all(exp.Column)}) > 1:
                        yield _with(case.query, part, exp.true())

    def _to_many(self, table: exp.Table) -> Iterator[exp.Join]:
        own = {
            (key.target, key.target_column): key.column
            for key in self._schema.foreign_keys
            if key.table == table.name
        }
        for key in self._schema.foreign_keys:
            column = (
                key.target_column
                if key.target == table.name
                else own.get((key.target, key.target_column))
            )
            if column and self._repeats(key.table, key.column):
                on = exp.column(key.column, "extra").eq(exp.column(column, table.alias_or_name))
                side = self._random.choice([None, "LEFT"])
                yield exp.Join(this=exp.table_(key.table, alias="extra"), on=on, side=side)

    def _key_literals(self, case: Case) -> Iterator[tuple[exp.Literal, GroundedRow]]:
        rows = {(row.table, str(row.id)): row for row in _rows_of(case)}
        for literal in case.query.find_all(exp.Literal):
            column = literal.parent.this if literal.parent else None
            if isinstance(column, exp.Column) and (table := self._table(column)):
                key = self._schema.foreign_key(table, column.name)
                is_own = self._schema.tables[table].primary_key == (column.name,)
                target = key.target if key else table if is_own else ""
                if row := rows.get((target, literal.name)):
                    yield literal, row

    def _table(self, column: exp.Column) -> str:
        select = column.parent_select
        while select:
            for table in select.find_all(exp.Table):
                is_named = table.parent_select is select and column.table in (
                    "",
                    table.alias_or_name,
                )
                if is_named and self._schema.has_column(table.name, column.name):
                    return table.name
            select = select.parent_select
        return ""

    def _typo(self, label: str) -> str:
        at = self._random.randrange(len(label))
        letter = self._random.choice(ascii_lowercase)
        return self._random.choice(
            [
                label[:at] + label[at + 1 :],
                label[:at] + letter + label[at:],
                label[:at] + letter + label[at + 1 :],
                label.swapcase(),
                label + "s",
            ]
        )

    def _lookup(self, table: str, label: str) -> exp.Expr:
        named = self._dataset.pack.references.named_table(table)
        assert named
        return (
            exp.select(named.key).from_(table).where(exp.column(named.label).eq(label)).subquery()
        )

    def _read_rows(self, table: str) -> dict[int | str, str]:
        named = self._dataset.pack.references.named_table(table)
        assert named
        return dict(
            self._dataset.select(exp.select(named.key, named.label).from_(table).order_by("1"))
        )

    def _read_repeats(self, table: str, column: str) -> bool:
        query = exp.select(column).from_(table).where(f"{column} IS NOT NULL").group_by(column)
        return bool(list(self._dataset.select(query.having("COUNT(*) > 1").limit(1))))


def _rows_of(case: Case) -> list[GroundedRow]:
    return [*case.grounding.rows, *case.grounding.entities]


def _with(query: exp.Query, old: exp.Expr, new: exp.Expr) -> exp.Query:
    """A copy of `query` with `new` in the place of `old`."""
    if old is query:
        assert isinstance(new, exp.Query)
        return new
    copy = query.copy()
    next(twin for node, twin in zip(query.walk(), copy.walk(), strict=True) if node is old).replace(
        new
    )
    return copy
