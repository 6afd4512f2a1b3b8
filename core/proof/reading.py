"""Resolves every name in a query, through aliases, CTEs, derived tables and subqueries.

sqlglot's `qualify` would cost more than the whole proof, gives up at the first unknown name, and
reads a CTE once where each use of it needs rows of its own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.packs.schema import Table
from sqlchord.core.proof.expressions import ExpressionReader
from sqlchord.core.proof.terms import (
    MAX_BLOCKS,
    MAX_SOURCES,
    Block,
    Call,
    Condition,
    Field,
    Relation,
    Source,
    Subquery,
    Term,
    TooIntricateError,
    conjuncts,
)

Columns = list[tuple[str, Term]]


class _Cte(NamedTuple):
    node: exp.CTE
    # The CTEs that it can see. Its own name there means a recursive use.
    visible: "Mapping[str, _Cte | None]"
    outer: "_Select | None"


_Ctes = Mapping[str, _Cte | None]


@dataclass
class Reading:
    """All that was read of one query."""

    # By lower-case name.
    tables: Mapping[str, Table]
    blocks: list[Block] = field(default_factory=list)
    calls: dict[tuple[str, tuple[Term, ...]], Call] = field(default_factory=dict)
    # Columns that INTERSECT and EXCEPT match with each other.
    matched: list[tuple[Term, Term]] = field(default_factory=list)
    cte_names: set[str] = field(default_factory=set)
    unresolved: list[str] = field(default_factory=list)

    def whole_blocks(self) -> list[Block]:
        return [block for block in self.blocks if not block.merged]


def read_query(query: exp.Expr, tables: Mapping[str, Table]) -> Reading:
    """The first block of the reading is the query's own, or that of its first branch."""
    reading = Reading(tables)
    _relation(query, reading, {}, None)
    return reading


def _relation(node: exp.Expr, reading: Reading, ctes: _Ctes, outer: "_Select | None") -> Relation:
    ctes = _with_ctes(node, ctes, outer)
    if isinstance(node, exp.Subquery | exp.Paren):
        return _relation(node.this, reading, ctes, outer)
    if isinstance(node, exp.SetOperation):
        left = _relation(node.this, reading, ctes, outer)
        right = _relation(node.expression, reading, ctes, outer)
        if isinstance(node, exp.Union):
            return Relation(left.branches + right.branches, bool(node.args.get("distinct")))
        for position in range(len(left.names)):
            reading.matched += zip(left.column(position), right.column(position), strict=False)
        return Relation(left.branches, bool(node.args.get("distinct")))
    if isinstance(node, exp.Values):
        return _Select(node, reading, ctes, outer).read_values()
    return Relation([_Select(node, reading, ctes, outer).read()])


def _with_ctes(node: exp.Expr, ctes: _Ctes, outer: "_Select | None") -> _Ctes:
    clause = node.args.get("with_")
    for cte in clause.expressions if clause else ():
        name = cte.alias.lower()
        visible = {**ctes, name: None} if clause and clause.args.get("recursive") else ctes
        ctes = {**ctes, name: _Cte(cte, visible, outer)}
    return ctes


class _Select(ExpressionReader):
    def __init__(
        self, node: exp.Expr, reading: Reading, ctes: _Ctes, outer: "_Select | None"
    ) -> None:
        super().__init__(Block(), reading.calls)
        if len(reading.blocks) >= MAX_BLOCKS:
            raise TooIntricateError
        reading.blocks.append(self.block)
        self._node = node
        self._reading = reading
        self._ctes = ctes
        self._outer = outer
        self._by_alias: dict[str, dict[str, Term]] = {}
        # What `*` stands for, and what a bare name means.
        self._star: Columns = []
        self._bare: dict[str, Term] = {}
        # Sources whose columns are not known, by alias.
        self._opaque: dict[str, Source] = {}
        # This block's fields, each time that a query inside it reads one.
        self._lent: list[Field] = []

    def read(self) -> Block:
        block, args = self.block, self._node.args
        if args.get("from_"):
            self._add_columns(self._item(args["from_"].this))
        for join in [*(args.get("joins") or ()), *(args.get("laterals") or ())]:
            self._join(join)
        if len(block.sources) > MAX_SOURCES:
            raise TooIntricateError
        for projection in self._node.expressions:
            self._project(projection)
        if args.get("where"):
            block.conditions += map(Condition, conjuncts(self.term(args["where"])))
        late = [self.term(args[name].this) for name in ("having", "qualify") if args.get(name)]
        block.others += self.terms(args["order"].expressions) if args.get("order") else ()
        block.group = self._group()
        if block.group is None:
            block.conditions += (Condition(part) for term in late for part in conjuncts(term))
        else:
            block.having += late
        block.grain = self._grain()
        return block

    def read_values(self) -> Relation:
        rows = [self.terms(row.expressions or [row]) for row in self._node.expressions]
        outputs = [[(f"column{n}", cell) for n, cell in enumerate(row, 1)] for row in rows]
        return Relation([Block(outputs=row, grain=()) for row in outputs])

    def column(self, node: exp.Column) -> Term:
        alias, name = node.table.lower(), node.name.lower()
        select: _Select | None = self
        while select:
            if term := select._find(alias, name):
                if select is not self:
                    select._lent += term.fields
                return term
            select = select._outer
        if node.is_star:
            return self.call("star")
        self._reading.unresolved.append(node.name)
        return Field(Source(alias, self.block), name)

    def subquery(self, node: exp.Expr) -> list[Subquery]:
        marks = [(select, len(select._lent)) for select in self._and_outer()]
        relation = _relation(node, self._reading, self._ctes, self)
        taken = [read for select, mark in marks for read in select._lent[mark:]]
        return [Subquery(relation, n, taken) for n in range(max(len(relation.names), 1))]

    def named_window(self, name: str) -> exp.Window | None:
        windows = self._node.args.get("windows") or ()
        return next((window for window in windows if window.name.lower() == name.lower()), None)

    def _and_outer(self) -> Iterator["_Select"]:
        yield self
        if self._outer:
            yield from self._outer._and_outer()

    def _find(self, alias: str, name: str) -> Term | None:
        term = (self._by_alias.get(alias, {}) if alias else self._bare).get(name)
        source = self._opaque.get(alias) if alias else next(iter(self._opaque.values()), None)
        if term or not source:
            return term
        return source.columns.setdefault(name, Field(source, name))

    def _add_columns(self, columns: Columns) -> None:
        self._star += columns
        for name, term in columns:
            self._bare.setdefault(name, term)

    def _join(self, join: exp.Expr) -> None:
        block = self.block
        sources, conditions = len(block.sources), len(block.conditions)
        columns = self._item(join.this if isinstance(join, exp.Join) else join)
        right = dict(columns)
        shared = [name.name.lower() for name in join.args.get("using") or ()]
        if join.text("method").upper() == "NATURAL":
            shared = [name for name in right if name in self._bare]
        shared = [name for name in shared if name in self._bare and name in right]
        terms: list[Term] = [self.call("eq", self._bare[name], right[name]) for name in shared]
        self._add_columns([column for column in columns if column[0] not in shared])
        if join.args.get("on"):
            terms += conjuncts(self.term(join.args["on"]))

        side, kind = join.text("side").upper(), join.text("kind").upper()
        if kind in ("SEMI", "ANTI") or join.text("method").upper() == "ASOF":
            # Such a join adds at most one row to each row before it.
            block.at_most_one.update(block.sources[sources:])
        # Which sources an outer join may fill with NULLs, and which conditions are theirs.
        optional, theirs = {
            "LEFT": (block.sources[sources:], range(conditions, len(block.conditions))),
            "RIGHT": (block.sources[:sources], range(conditions)),
            "FULL": (block.sources, range(0)),
        }.get(side, ([], range(0)))
        for at in theirs:
            own = block.conditions[at]
            block.conditions[at] = Condition(own.term, own.optional or frozenset(optional))
        block.conditions += (Condition(term, frozenset(optional)) for term in terms)

    def _item(self, node: exp.Expr) -> Columns:
        """Adds one item of a FROM clause to the block, and gives its columns."""
        alias = node.alias_or_name.lower()
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Table):
            columns = self._item(node.this)
        else:
            columns = self._columns_of(node, alias)
        self._by_alias[alias] = dict(reversed(columns))
        # Joins in brackets hang on their first table.
        if node.args.get("joins"):
            start = len(self._star)
            bare, self._bare = self._bare, dict(columns)
            for join in node.args["joins"]:
                self._join(join)
            self._bare = bare
            columns, self._star = columns + self._star[start:], self._star[:start]
        return columns

    def _columns_of(self, node: exp.Expr, alias: str) -> Columns:
        names = [name.lower() for name in node.alias_column_names]
        query = node.this if isinstance(node, exp.Lateral) else node
        if isinstance(query, exp.Subquery | exp.Values) and not query.args.get("pivots"):
            # DuckDB needs no LATERAL for a derived table to read the items before it.
            mark = len(self._lent)
            relation = _relation(query, self._reading, self._ctes, self)
            return self._derived(relation, alias or query.alias.lower(), names, self._lent[mark:])
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            return self._named(node, alias, names)
        self.block.others += self.terms(node.iter_expressions())
        return self._unknown_rows(alias)

    def _named(self, node: exp.Table, alias: str, names: list[str]) -> Columns:
        name, tables = node.name.lower(), self._reading.tables
        if node.args.get("pivots"):
            self._reading.unresolved.append(node.name)
            return self._unknown_rows(alias)
        if not node.db and name in self._ctes:
            cte = self._ctes[name]
            if cte is None:
                return self._unknown_rows(alias)
            self._reading.cte_names.add(name)
            relation = _relation(cte.node.this, self._reading, cte.visible, cte.outer)
            declared = [name.lower() for name in cte.node.alias_column_names]
            return self._derived(relation, alias, names or declared, [])
        table = tables.get(f"{node.db.lower()}.{name}") or tables.get(name)
        if table is None:
            self._reading.unresolved.append(node.name)
            return self._unknown_rows(alias)
        source = Source(alias, self.block, table)
        source.columns = {column: Field(source, column) for column in table.columns}
        self.block.sources.append(source)
        return _renamed([(n.lower(), read) for n, read in source.columns.items()], names)

    def _derived(
        self, relation: Relation, alias: str, names: list[str], takes: list[Field]
    ) -> Columns:
        inner, *more = relation.branches
        if not more and not relation.distinct and inner.grain is None:
            inner.merged = True
            self.block.sources += inner.sources
            self.block.conditions += inner.conditions
            self.block.at_most_one |= inner.at_most_one
            self.block.others += inner.others
            return _renamed(inner.outputs, names)
        source = Source(alias, self.block, relation=relation, takes=takes)
        self.block.sources.append(source)
        columns: Columns = []
        for position, (name, _) in enumerate(_renamed(inner.outputs, names)):
            read = source.columns[str(position)] = Field(source, name, relation.column(position))
            columns.append((name, read))
        return columns

    def _unknown_rows(self, alias: str) -> Columns:
        source = self._opaque[alias] = Source(alias, self.block)
        self.block.sources.append(source)
        return []

    def _project(self, node: exp.Expr) -> None:
        if isinstance(node, exp.Star):
            self.block.outputs += self._star
        elif isinstance(node, exp.Column) and node.is_star:
            self.block.outputs += reversed(self._by_alias.get(node.table.lower(), {}).items())
        else:
            name, term = node.output_name.lower(), self.term(node)
            self.block.outputs.append((name, term))
            # Three of the four dialects let later clauses use the name.
            self._bare.setdefault(name, term)

    def _group(self) -> tuple[Term, ...] | None:
        clause = self._node.args.get("group")
        if not clause:
            return () if self.block.aggregates else None
        if clause.args.get("all"):
            return tuple(term for _, term in self.block.outputs if term.row_wise)
        # The keys of a ROLLUP or CUBE stay whole, since its totals do not fix them.
        return tuple(map(self._key, clause.iter_expressions()))

    def _key(self, node: exp.Expr) -> Term:
        if node.is_int and 0 < int(node.name or 0) <= len(self.block.outputs):
            return self.block.outputs[int(node.name) - 1][1]
        return self.term(node)

    def _grain(self) -> tuple[Term, ...] | None:
        limit, distinct = self._node.args.get("limit"), self._node.args.get("distinct")
        count = limit and (limit.expression or limit.args.get("count"))
        if count and count.name == "1":
            return ()
        if distinct and distinct.args.get("on"):
            return tuple(map(self._key, distinct.args["on"].expressions))
        if distinct and self.block.group != ():
            return tuple(term for _, term in self.block.outputs)
        return self.block.group


def _renamed(columns: Columns, names: list[str]) -> Columns:
    renamed = [(name, term) for name, (_, term) in zip(names, columns, strict=False)]
    return renamed + columns[len(renamed) :]
