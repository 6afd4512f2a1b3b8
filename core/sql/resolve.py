"""Resolving every table and column of a query, through CTEs, aliases, stars and subqueries.

sqlglot's `qualify` does this too, but it rewrites the whole query and takes the schema for
complete. This pass changes only what an engine could read otherwise than it was checked.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.sql.binding import Binder
from sqlchord.core.sql.joins import Side, join_sides
from sqlchord.core.sql.names import excerpt
from sqlchord.core.sql.scopes import (
    Block,
    Condition,
    Field,
    Resolved,
    Source,
    columns_of,
    named,
)
from sqlchord.core.sql.sources import (
    aliased_source,
    field_of,
    function_fields,
    literal_fields,
    relabelled,
)
from sqlchord.core.sql.stars import expand_star, is_bare_star, is_star
from sqlchord.core.sql.tables import Cte, TableNames
from sqlchord.core.sql.visible import Visible, require_permitted

# Each level of `SELECT *, * FROM (...)` doubles the columns.
MAX_STAR_COLUMNS = 10_000
_MODIFIERS = ("with_", "order", "limit", "offset")


def resolve(query: exp.Expr, visible: Visible, dialect: str) -> Resolved:
    """Resolve `query` in place, by the rules of `dialect`. An unknown or denied name is refused."""
    resolver = _Resolver(Binder(Resolved(query), visible, dialect))
    require_permitted(resolver.query(query, _Place(None, {})))
    resolved = resolver.binder.resolved
    if resolver.binder.doubts_all:
        resolved.doubted.update(source.table.name for source in resolved.sources() if source.table)
    return resolved


class _Place(NamedTuple):
    """What is in scope at some place in a query."""

    block: Block | None
    ctes: Mapping[str, Cte]
    in_cte: bool = False


class _Resolver:
    def __init__(self, binder: Binder) -> None:
        self.binder = binder
        self.names = TableNames(binder.visible, binder.dialect)
        self._expanded = 0

    def query(self, query: exp.Expr, place: _Place, own: Cte | None = None) -> Sequence[Field]:
        """The fields of `query`. The last arm of a UNION may read `own`, the CTE that it makes."""
        if query.args.get("with_"):
            place = self._define_ctes(query.args["with_"], place)
        if isinstance(query, exp.Select):
            return self._select(query, place)
        if not isinstance(query, exp.SetOperation | exp.Subquery) or query.args.get("joins"):
            raise _misplaced(query)
        fields = self.query(query.this, place)
        if isinstance(query, exp.SetOperation):
            if own:
                own.fields = relabelled(fields, own.node)
                place = place._replace(ctes={**place.ctes, own.key: own})
            others = self.query(query.expression, place)
            require_permitted([*fields, *others])
            if query.args.get("by_name"):
                fields = [*fields, *(field for field in others if not named(fields, field.name))]
        if order := query.args.get("order"):
            require_permitted(fields)
            self._order(order, fields, _Place(self.binder.resolved.arms(query)[0], place.ctes), "")
        for key in ("limit", "offset"):
            self._expression(query.args.get(key), place)
        return fields

    def _define_ctes(self, with_: exp.With, place: _Place) -> _Place:
        for node in with_.expressions:
            cte = self.names.define(node)
            own = cte if self.names.may_recur(node) else None
            fields = self.query(node.this, place._replace(in_cte=True), own)
            cte.fields, cte.query = relabelled(fields, node), node.this
            place = place._replace(ctes={**place.ctes, cte.key: cte})
        return place

    def _select(self, select: exp.Select, outer: _Place) -> list[Field]:
        block = Block(select, outer.block, outer.in_cte)
        place = _Place(block, outer.ctes)
        joins = select.args.get("joins") or []
        if from_ := select.args.get("from_"):
            block.columns = self._join(
                self._item(from_.this, block, place), joins, block, place
            ).columns
        elif joins:
            raise _misplaced(joins[0])
        for at, (predicate, restricts) in enumerate(block.conditions):
            block.conditions[at] = Condition(self._rooted(predicate, place, "on"), restricts)
        self._project(block, place)
        for key, clause in select.args.items():
            if key == "order" and clause:
                self._order(clause, block.fields, place, key)
            elif key not in ("with_", "from_", "joins", "expressions"):
                for node in clause if isinstance(clause, list) else [clause]:
                    self._expression(node, place, key)
        if where := select.args.get("where"):
            block.conditions.append(Condition(where.this, block.sources))
        if _reads_every_field(select):
            require_permitted(block.fields)
        self.binder.resolved.blocks[id(select)] = block
        return block.fields

    def _join(self, left: Side, joins: list[exp.Join], block: Block, place: _Place) -> Side:
        for join in joins:
            left = join_sides(left, self._item(join.this, block, place), join, block, self.binder)
        return left

    def _item(self, node: exp.Expr, block: Block, place: _Place) -> Side:
        if _is_bracketed_join(node):
            if any(map(node.args.get, ("alias", *_MODIFIERS))):
                raise _misplaced(node)
            side = self._item(node.this, block, place)
        else:
            source = self._source(node, place)
            name = source.identifier and source.identifier.name.lower()
            if any(
                other.identifier and other.identifier.name.lower() == name
                for other in block.sources
            ):
                self.binder.rename(source, source.written)
            block.sources.append(source)
            side = Side([source], columns_of(source))
        return self._join(side, node.args.get("joins") or [], block, place)

    def _source(self, node: exp.Expr, place: _Place) -> Source:
        """A subquery sees the tables before it, as it does in DuckDB, even without LATERAL."""
        if isinstance(node, exp.Table) and not isinstance(node.this, exp.Func):
            return self.names.source(node, place.ctes)
        holds = isinstance(node, exp.Table | exp.Lateral | exp.TableFromRows | exp.Subquery)
        inner = node.this if holds else node
        if isinstance(inner, exp.Query):
            if isinstance(node, exp.Subquery) and any(map(node.args.get, _MODIFIERS)):
                raise _misplaced(node)
            return aliased_source(node, self.query(inner, place), query=inner)
        fields = (
            literal_fields(inner) if isinstance(inner, exp.Values) else function_fields(inner, node)
        )
        for argument in list(inner.iter_expressions()):
            if argument.arg_key != "joins":
                self._expression(argument, place)
        return aliased_source(node, fields)

    def _project(self, block: Block, place: _Place) -> None:
        select = block.select
        if isinstance(select.parent, exp.Exists) and not _reads_every_field(select):
            select.set(
                "expressions",
                [
                    exp.Literal.number(1) if is_bare_star(node) else node
                    for node in select.expressions
                ],
            )
        selected = []
        for node in list(select.expressions):
            if is_star(node):
                nodes, fields = expand_star(node, block, self.binder)
                for replaced in (new for new in nodes if isinstance(new, exp.Alias)):
                    self._expression(replaced, place)
                selected += nodes
                block.fields += fields
                self._count_expanded(len(fields))
            else:
                selected.append(self._rooted(node, place))
                block.fields.append(field_of(selected[-1], self.binder.dialect))
        if not selected:
            require_permitted(block.fields)
            raise RefusalError("syntax", "a SELECT has no columns. Name at least one.")
        # A name that was implicit may have become an alias meanwhile.
        select.set("expressions", [_with_alias(node) for node in selected])

    def _count_expanded(self, columns: int) -> None:
        self._expanded += columns
        if self._expanded > MAX_STAR_COLUMNS:
            raise RefusalError(
                "max_length",
                f"the stars stand for more than the limit of {MAX_STAR_COLUMNS:,} columns in all. "
                "Name the columns you need.",
            )

    def _order(self, order: exp.Order, fields: Sequence[Field], place: _Place, clause: str) -> None:
        for term in order.expressions:
            key = term.this
            is_name = isinstance(key, exp.Column) and not key.table
            # In every engine, a bare name here is first of all a column of the result.
            if is_name and (field := named(fields, key.name)):
                require_permitted([field])
                key.set("this", field.identifier())
            else:
                self._expression(term, place, clause)

    def _rooted(self, node: exp.Expr, place: _Place, clause: str = "") -> exp.Expr:
        """Resolve `node`, and return what then stands in its place."""
        if isinstance(node, exp.Column) and not is_star(node):
            return self.binder.bind(node, place.block, clause) or node
        self._expression(node, place, clause)
        return node

    def _expression(self, root: object, place: _Place, clause: str = "") -> None:
        pending = [root] if isinstance(root, exp.Expr) else []
        while pending:
            node = pending.pop()
            if is_star(node):
                _check_counted(node)
            elif isinstance(node, exp.Column):
                is_bound = id(node) in self.binder.resolved.bindings
                if not is_bound and (value := self.binder.bind(node, place.block, clause)):
                    pending.append(value)
            elif isinstance(node, exp.Query):
                require_permitted(self.query(node, place))
            elif isinstance(node, exp.Table | exp.Join | exp.With):
                raise _misplaced(node)
            else:
                pending += node.iter_expressions(reverse=True)


def _with_alias(node: exp.Expr) -> exp.Expr:
    return node.parent if isinstance(node.parent, exp.Alias) else node


def _is_bracketed_join(node: exp.Expr) -> bool:
    """Whether `node` is brackets around tables, as opposed to brackets around a query."""
    if not isinstance(node, exp.Subquery):
        return False
    inner = node.this
    if isinstance(inner, exp.Subquery):
        return bool(inner.alias or inner.args.get("joins")) or _is_bracketed_join(inner)
    return not isinstance(inner, exp.Query)


def _reads_every_field(select: exp.Select) -> bool:
    """Whether the rows may depend on a selected column that nothing names."""
    order = select.args.get("order")
    by_position = order and any(not term.find(exp.Column) for term in order.expressions)
    return bool(select.args.get("distinct") or select.args.get("group") or by_position)


def _check_counted(star: exp.Expr) -> None:
    if not (is_bare_star(star) and isinstance(star.parent, exp.Count)):
        raise RefusalError(
            "named_columns",
            f"{excerpt(star)} stands for a whole row here. Name the columns you need, or COUNT(*).",
        )


def _misplaced(node: exp.Expr) -> RefusalError:
    return RefusalError(
        "constructs", f"{excerpt(node)} is not allowed in that place. Write it as a plain SELECT."
    )
