"""What the names in a query stand for. `resolve` builds these; rules and rewrites read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.packs.schema import Table


@dataclass(eq=False)
class Field:
    """A column that a table or a query offers. An expression with no alias has no name."""

    name: str = ""
    quoted: bool | None = None
    # What a query computes it from.
    value: exp.Expr | None = None
    # The engine's own name for an expression, which must become an alias before it is used.
    implicit: bool = False
    # The `table.column` behind it, if the role may not read that.
    denied: str | None = None

    def identifier(self) -> exp.Identifier:
        identifier = exp.to_identifier(self.name, quoted=self.quoted)
        if self.implicit and self.value:
            alias = exp.Alias(alias=identifier.copy())
            self.value.replace(alias)
            alias.set("this", self.value)
            self.implicit = False
        return identifier


def named(fields: Sequence[Field], name: str) -> Field | None:
    """The field called `name`: as it is spelt, or else in another letter case."""
    folded = name.lower()
    alike = [field for field in fields if field.name.lower() == folded]
    return next((field for field in alike if field.name == name), alike[0] if alike else None)


@dataclass(eq=False)
class Source:
    """One item of a FROM clause: a table, a subquery, a use of a CTE, or a table function."""

    node: exp.Expr
    fields: Sequence[Field]
    table: Table | None = None
    query: exp.Expr | None = None
    # What the SQL called it, in lower case, and what it is called now.
    written: str = ""
    identifier: exp.Identifier | None = None


class Binding(NamedTuple):
    source: Source
    field: Field


class Condition(NamedTuple):
    predicate: exp.Expr
    # The sources that lose rows by it. An outer join keeps all the rows of one side, or of both.
    restricts: Sequence[Source]


class Joined(NamedTuple):
    """A column of a FROM clause. USING merges two, and a FULL JOIN takes it from either side."""

    bindings: tuple[Binding, ...]
    merged: bool = False

    @property
    def name(self) -> str:
        return self.bindings[0].field.name


def columns_of(source: Source) -> list[Joined]:
    return [Joined((Binding(source, field),)) for field in source.fields]


@dataclass(eq=False)
class Block:
    """One SELECT."""

    select: exp.Select
    outer: "Block | None"
    # Whether a CTE's definition stands between this block and `outer`.
    in_cte: bool = False
    sources: list[Source] = field(default_factory=list)
    columns: list[Joined] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    def and_outer(self) -> Iterator["Block"]:
        block: Block | None = self
        while block:
            yield block
            block = block.outer


@dataclass
class Resolved:
    """A query whose every table and column is known, and spelt as its definition spells it."""

    query: exp.Expr
    # By the `id` of a SELECT or a column, as sqlglot's nodes compare by value.
    blocks: dict[int, Block] = field(default_factory=dict)
    bindings: dict[int, Binding] = field(default_factory=dict)
    # Tables in which an engine might find a name that we found elsewhere, as a column that the
    # pack leaves out. They must be read through a list of their columns.
    doubted: set[str] = field(default_factory=set)

    def sources(self) -> Iterator[Source]:
        for block in self.blocks.values():
            yield from block.sources

    def arms(self, query: exp.Expr) -> list[Block]:
        """The SELECTs that give the rows of `query`."""
        if isinstance(query, exp.SetOperation):
            return self.arms(query.this) + self.arms(query.expression)
        if isinstance(query, exp.Subquery):
            return self.arms(query.this)
        return [self.blocks[id(query)]]
