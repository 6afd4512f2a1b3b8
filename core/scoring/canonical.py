"""A query as a tree in which aliases, and orders that mean nothing, have left no trace.

Every rule here keeps the rows, and the order of the columns. `equivalence` says when the rules
that reorder may be used.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from sqlglot import exp

from sqlchord.core.scoring.dates import date_call
from sqlchord.core.scoring.trees import Tree, tree
from sqlchord.core.sql.scopes import Block, Field, Resolved, Source

# Five uses of one table. Past that, they keep the order in which they were written.
MAX_NAMINGS = 120
# Namings multiply through subqueries, and each use of a CTE is written out.
MAX_STEPS = 100_000

_MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {exp.GT: exp.LT, exp.GTE: exp.LTE}
_ARITHMETIC = exp.Add | exp.Sub | exp.Mul | exp.Div
# Every engine binds these more tightly than a comparison.
_OPERAND = exp.Column | exp.Literal | exp.Func | exp.Paren | exp.Subquery | exp.Neg | _ARITHMETIC
_CLAUSES = ("distinct", "having", "qualify", "windows")


class TooLargeError(Exception):
    """A canonical tree would take more than `MAX_STEPS` to build."""


class Canonical:
    """Builds the trees of one query. With `reorder` off, only its names are standardized."""

    def __init__(self, resolved: Resolved, dialect: str, *, reorder: bool) -> None:
        self._resolved = resolved
        self._dialect = dialect
        self._reorder = reorder
        self._names: dict[Source, str] = {}
        self._depth = 0
        self._steps = 0
        # Whether some part was only approximated, so that equal trees prove nothing.
        self.is_rough = False

    def of(self, node: exp.Expr) -> Tree:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooLargeError
        if isinstance(node, exp.Select):
            return self._select(self._resolved.blocks[id(node)])
        if isinstance(node, exp.Query):
            return self._compound(node)
        if isinstance(node, exp.Column):
            return self._column(node)
        if isinstance(node, exp.Paren) and _is_needless(node):
            return self.of(node.this)
        if call := date_call(node, self._dialect):
            return tree(call[0], *map(self.of, call[1]))
        if isinstance(node, exp.Count) and _counts_rows(node):
            return tree("count", tree("*"))
        return (self._reorder and self._reordered(node)) or self._as_written(node)

    def _as_written(self, node: exp.Expr, without: Sequence[str] = ()) -> Tree:
        if isinstance(node, exp.Literal):
            return tree(repr(node.name) if node.is_string else node.name)
        if isinstance(node, exp.Anonymous):
            return tree(f"{node.name.upper()}()", *map(self.of, node.expressions))
        label, children = node.key, []
        for key, value in sorted(node.args.items()):
            if key in without or value is None or value is False or value == []:
                continue
            parts = value if isinstance(value, list) else [value]
            # The label says what each child is, so that no two calls share a tree.
            label += f" {key}:{[None if isinstance(part, exp.Expr) else part for part in parts]}"
            children += [self.of(part) for part in parts if isinstance(part, exp.Expr)]
        return tree(label, *children)

    def _reordered(self, node: exp.Expr) -> Tree | None:
        if isinstance(node, exp.And):
            return tree("and", *self._conjuncts([node]))
        if isinstance(node, exp.Or):
            return tree("or", *sorted(map(self.of, _operands(node, exp.Or))))
        if isinstance(node, exp.In) and _is_literal_list(node):
            return tree("in", self.of(node.this), *sorted(set(map(self.of, node.expressions))))
        if not all(isinstance(side, _OPERAND) for side in node.iter_expressions()):
            return None
        if isinstance(node, exp.EQ | exp.NEQ):
            return tree(node.key, *sorted((self.of(node.left), self.of(node.right))))
        if isinstance(node, exp.LT | exp.LTE):
            return tree(node.key, self.of(node.left), self.of(node.right))
        if type(node) in _MIRRORED:
            return tree(_MIRRORED[type(node)].key, self.of(node.expression), self.of(node.this))
        return None

    def _conjuncts(self, conditions: Iterable[exp.Expr]) -> list[Tree]:
        found: list[Tree] = []
        for part in (part for each in conditions for part in _operands(each, exp.And)):
            if self._reorder and _is_plain_range(part):
                value = self.of(part.this)
                low, high = self.of(part.args["low"]), self.of(part.args["high"])
                found += [tree("lte", low, value), tree("lte", value, high)]
            elif part != exp.true():
                found.append(self.of(part))
        return sorted(found) if self._reorder else found

    def _column(self, column: exp.Column) -> Tree:
        source, field = self._resolved.bindings.get(id(column), (None, None))
        if source is None or field is None or source not in self._names:
            return self._rough(column.name.lower())
        self.is_rough |= len(_places(source.fields, field.name)) != 1
        name = field.name if source.table else list(source.fields).index(field)
        return tree(f"{self._names[source]}.{name}")

    def _select(self, block: Block) -> Tree:
        joins = block.select.args.get("joins") or []
        is_inner = all(
            not join.side and not join.method and join.kind in ("", "INNER", "CROSS")
            for join in joins
        )
        pooled = self._reorder and is_inner
        # Joins in brackets are not followed. After USING, a bare name may mean either side.
        self.is_rough |= len(block.sources) > len(joins) + 1
        self.is_rough |= not is_inner and any(join.args.get("using") for join in joins)
        self._depth += 1
        trees = []
        for naming in self._namings(block.sources, pooled):
            self._names |= naming
            items = self._pooled(block) if pooled else self._joined(block, joins)
            trees.append(tree("select", *items, *self._clauses(block)))
        self._depth -= 1
        for source in block.sources:
            del self._names[source]
        return min(trees)

    def _namings(self, sources: list[Source], pooled: bool) -> Iterator[dict[Source, str]]:
        """Each way to number the sources that read the same table."""
        stems = {source: source.table.name if source.table else "query" for source in sources}
        namesakes = [[s for s in sources if stems[s] == stem] for stem in set(stems.values())]
        ways = math.prod(map(math.factorial, Counter(stems.values()).values()))
        permute = pooled and ways <= MAX_NAMINGS
        orders = [itertools.permutations(each) if permute else [each] for each in namesakes]
        for choice in itertools.product(*orders):
            yield {
                source: f"{self._depth}/{stems[source]}/{number}"
                for order in choice
                for number, source in enumerate(order)
            }

    def _pooled(self, block: Block) -> list[Tree]:
        """Among inner joins, neither the order of the tables nor ON against WHERE matters."""
        conditions = self._conjuncts(condition.predicate for condition in block.conditions)
        return [tree("from", *sorted(map(self._source, block.sources))), tree("where", *conditions)]

    def _joined(self, block: Block, joins: list[exp.Join]) -> list[Tree]:
        items = [self._source(source) for source in block.sources]
        for join in joins:
            self.is_rough |= bool(join.args.get("match_condition"))
            kind = "" if join.kind in ("INNER", "OUTER") else join.kind
            using = [name.name for name in join.args.get("using") or []]
            on = self._conjuncts(filter(None, [join.args.get("on")]))
            items.append(tree(f"join {join.method} {join.side} {kind} {using}", *on))
        where = block.select.args.get("where")
        return [
            tree("from", *items),
            tree("where", *self._conjuncts([where.this] if where else [])),
        ]

    def _source(self, source: Source) -> Tree:
        name = self._names[source]
        if source.table:
            return tree(name)
        if source.query is None:
            # A table function, literal rows, or a CTE within itself.
            return self._rough(name)
        # A CTE may be computed apart, and then gives its rows in another order.
        is_cte = isinstance(cte := source.query.parent, exp.CTE) and not self._reorder
        how = f" cte {cte.args.get('materialized')}" if cte and is_cte else ""
        return tree(name + how, self.of(source.query))

    def _clauses(self, block: Block) -> list[Tree]:
        select = block.select
        columns = [self.of(f.value) if f.value else self._rough("*") for f in block.fields]
        clauses = [tree("columns", *columns)]
        if group := select.args.get("group"):
            keys = [self._key(key, columns) for key in group.expressions]
            rest = self._as_written(group, without=["expressions"])
            clauses.append(
                tree(rest.label, *rest.children, *(sorted(keys) if self._reorder else keys))
            )
        for name in _CLAUSES:
            clause = select.args.get(name) or []
            clauses += map(self.of, clause if isinstance(clause, list) else [clause])
        # The keys of DISTINCT ON may be positions or names of the result.
        self.is_rough |= bool(
            select.args.get("distinct") and select.args["distinct"].args.get("on")
        )
        return clauses + self._ending(select, block.fields, columns)

    def _compound(self, query: exp.Query) -> Tree:
        fields = self._resolved.arms(query)[0].fields
        ending = self._ending(query, fields, [tree(f"#{at}") for at in range(len(fields))])
        self.is_rough |= bool(query.args.get("by_name"))
        body = self._as_written(query, without=["with_", "alias", "order", "limit", "offset"])
        return tree(body.label, *body.children, *ending)

    def _ending(self, query: exp.Expr, fields: Sequence[Field], columns: list[Tree]) -> list[Tree]:
        clauses = [self.of(query.args[key]) for key in ("limit", "offset") if query.args.get(key)]
        for term in query.args["order"].expressions if query.args.get("order") else ():
            key = term.this
            is_name = isinstance(key, exp.Column) and id(key) not in self._resolved.bindings
            places = _places(fields, key.name) if is_name else []
            value = columns[places[0]] if len(places) == 1 else self._key(key, columns)
            clauses.append(tree(self._as_written(term, without=["this"]).label, value))
        return clauses

    def _key(self, key: exp.Expr, columns: list[Tree]) -> Tree:
        """A key of GROUP BY or ORDER BY, where a number is a column's position."""
        if key.is_int and 0 < key.to_py() <= len(columns):
            return columns[int(key.to_py()) - 1]
        self.is_rough |= not key.find(exp.Column, exp.Star)
        return self.of(key)

    def _rough(self, label: str) -> Tree:
        self.is_rough = True
        return tree(label)


def _places(fields: Sequence[Field], name: str) -> list[int]:
    return [at for at, field in enumerate(fields) if field.name.lower() == name.lower()]


def _operands(node: exp.Expr, connector: type[exp.Connector]) -> Iterator[exp.Expr]:
    while isinstance(node, exp.Paren):
        node = node.this
    if isinstance(node, connector):
        yield from _operands(node.left, connector)
        yield from _operands(node.right, connector)
    else:
        yield node


def _is_needless(brackets: exp.Paren) -> bool:
    """Engines and sqlglot rank some operators differently, so brackets beside those must stay."""
    inner, outer = brackets.this, brackets.parent
    if isinstance(inner, _ARITHMETIC) and isinstance(outer, _ARITHMETIC):
        return True
    is_whole = isinstance(inner, exp.Column | exp.Literal | exp.Paren)
    return is_whole or isinstance(outer, exp.Connector | exp.Alias | exp.Select | exp.Having)


def _is_literal_list(node: exp.In) -> bool:
    listed = node.expressions
    return bool(listed) and all(isinstance(item, exp.Literal) for item in listed)


def _is_plain_range(node: exp.Expr) -> bool:
    parts = node.iter_expressions()
    is_plain = not node.args.get("symmetric") and all(isinstance(p, _OPERAND) for p in parts)
    return isinstance(node, exp.Between) and is_plain


def _counts_rows(count: exp.Count) -> bool:
    counted = count.this
    return bool(counted and not count.expressions) and (counted.is_int or counted == exp.Star())
