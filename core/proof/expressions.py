"""sqlglot expressions as terms, with the many spellings of a comparison made one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

from sqlglot import exp

from sqlchord.core.proof.terms import Aggregate, Block, Call, Constant, Subquery, Term, Window

NULL = Constant(None)
_WRAPPERS = (exp.Paren, exp.Alias, exp.Ordered, exp.Where, exp.IgnoreNulls, exp.RespectNulls)


class ExpressionReader(ABC):
    """Reads the expressions of one block. A subclass says what names and subqueries mean."""

    def __init__(self, block: Block, calls: dict[tuple[str, tuple[Term, ...]], Call]) -> None:
        self.block = block
        self._calls = calls

    @abstractmethod
    def column(self, node: exp.Column) -> Term: ...

    @abstractmethod
    def subquery(self, node: exp.Expr) -> list[Subquery]:
        """A term for each column of the query."""

    def call(self, kind: str, *args: Term) -> Call:
        if (kind, args) not in self._calls:
            self._calls[kind, args] = Call(kind, args)
        return self._calls[kind, args]

    def terms(self, nodes: Iterable[exp.Expr]) -> tuple[Term, ...]:
        return tuple(map(self.term, nodes))

    def term(self, node: exp.Expr) -> Term:
        while isinstance(node, _WRAPPERS):
            node = node.this
        if isinstance(node, exp.Column):
            return self.column(node)
        if constant := _constant(node):
            return constant
        if isinstance(node, exp.Query | exp.Values):
            return self.subquery(node)[0]
        term = self._predicate(node) or self._choice(node) or self._function(node)
        return self.call("not", term) if node.args.get("negate") else term

    def _predicate(self, node: exp.Expr) -> Term | None:
        match node:
            case exp.And() | exp.Or():
                return self.call(node.key, *self.terms(node.flatten()))
            case exp.EQ() | exp.NullSafeEQ():
                return self._equality(node.this, node.expression)
            case exp.NEQ() | exp.NullSafeNEQ():
                return self.call("not", self._equality(node.this, node.expression))
            case exp.Is() if not isinstance(node.expression, exp.Null):
                return self._equality(node.this, node.expression)
            case exp.In():
                whole = [
                    node.args[arg] for arg in ("query", "unnest", "field") if node.args.get(arg)
                ]
                return self._membership(node.this, whole or node.expressions)
            case exp.Between():
                value, low, high = self.terms(node.args[arg] for arg in ("this", "low", "high"))
                if low == high:
                    return self.call("eq", value, low)
                return self.call("and", self.call("gte", value, low), self.call("lte", value, high))
            case exp.Escape():
                # Not a `like`, whose pattern would be looked up without its escape character.
                return self.call("escape", *self.terms(node.this.iter_expressions()))
        return None

    def _equality(self, left: exp.Expr, right: exp.Expr) -> Term:
        if isinstance(right, exp.Any | exp.All):
            return self._membership(left, [right.this])
        if isinstance(left, exp.Tuple):
            return self._membership(left, [right])
        return self.call("eq", self.term(left), self.term(right))

    def _membership(self, left: exp.Expr, items: list[exp.Expr]) -> Term:
        if isinstance(left, exp.Tuple):
            values = self.terms(left.expressions)
            return self._any([self._row_match(values, item) for item in items])
        value = self.term(left)
        members = [
            member
            for term in self.terms(items)
            for member in (term.args if term.kind == "array" else (term,))
        ]
        is_single = len(members) == 1 and isinstance(members[0], Constant)
        return self.call("eq" if is_single else "in", value, *members)

    def _row_match(self, values: tuple[Term, ...], row: exp.Expr) -> Term:
        if isinstance(row, exp.Query | exp.Values):
            pairs = zip(values, self.subquery(row), strict=False)
            return self.call("and", *(self.call("in", *pair) for pair in pairs))
        cells = zip(values, self.terms(row.expressions), strict=False)
        return self.call("and", *(self.call("eq", *pair) for pair in cells))

    def _any(self, alternatives: list[Term]) -> Term:
        return alternatives[0] if len(alternatives) == 1 else self.call("or", *alternatives)

    def _choice(self, node: exp.Expr) -> Term | None:
        match node:
            case exp.Case():
                subject, default = node.this, node.args.get("default")
                branches = [(branch.this, branch.args["true"]) for branch in node.args["ifs"]]
            case exp.If():
                subject, default = None, node.args.get("false")
                branches = [(node.this, node.args["true"])]
            case exp.DecodeCase():
                subject, *rest = node.expressions
                default = rest[-1] if len(rest) % 2 else None
                branches = list(zip(rest[::2], rest[1::2], strict=False))
            case _:
                return None
        args: list[Term] = []
        for test, result in branches:
            args += self._equality(subject, test) if subject else self.term(test), self.term(result)
        return self.call("case", *args, self.term(default) if default else NULL)

    def _function(self, node: exp.Expr) -> Term:
        if isinstance(node, exp.Window):
            return self._window(node)
        if aggregate := self._aggregate(node):
            self.block.aggregates.append(aggregate)
            return aggregate
        if isinstance(node, exp.Cast):
            value = self.term(node.this)
            is_literal = isinstance(value, Constant) or value.kind == "array"
            return value if is_literal else self.call("cast", value)
        if isinstance(node, exp.Collate):
            return self.call("collate", self.term(node.this))
        args = self._arguments(node)
        if isinstance(node, exp.Unnest | exp.Explode) and len(args) == 1:
            return args[0] if args[0].kind == "array" else self.call(node.key, *args)
        return self.call(_kind(node), *args)

    def _arguments(self, node: exp.Expr) -> tuple[Term, ...]:
        # In the function's own order, which is the same in every dialect.
        values = (node.args.get(name) for name in node.arg_types)
        nodes = (item for value in values for item in (value if type(value) is list else [value]))
        return self.terms(item for item in nodes if isinstance(item, exp.Expr))

    def _aggregate(self, node: exp.Expr) -> Aggregate | None:
        only = order = None
        while isinstance(node, (exp.Filter, exp.WithinGroup, *_WRAPPERS)):
            only = node.expression if isinstance(node, exp.Filter) else only
            order = node.expression if isinstance(node, exp.WithinGroup) else order
            node = node.this
        if not _is_aggregate(node):
            return None
        distinct = isinstance(node.this, exp.Distinct)
        args = self.terms(node.this.expressions) if distinct else self._arguments(node)
        if order:
            args = (*self.terms(order.expressions), *args)
        return Aggregate(_kind(node), args, distinct, self.term(only) if only else None)

    def _window(self, node: exp.Window) -> Window:
        named = self.named_window(node.alias) or node
        order = node.args.get("order") or named.args.get("order")
        window = Window(
            self._aggregate(node.this) or self.term(node.this),
            self.terms(node.args.get("partition_by") or named.args.get("partition_by") or ()),
            self.terms(order.expressions if order else ()),
            self.block,
        )
        self.block.windows.append(window)
        return window

    @abstractmethod
    def named_window(self, name: str) -> exp.Window | None: ...


def _kind(node: exp.Expr) -> str:
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    if isinstance(node, exp.Var | exp.Identifier | exp.DataType):
        # A word such as YEAR, which tells one extraction from another.
        return f"word {node.name.lower()}"
    if isinstance(node, exp.Min | exp.Max) and node.expressions:
        return "greatest" if isinstance(node, exp.Max) else "least"
    return node.key


def _is_aggregate(node: exp.Expr) -> bool:
    # SQLite's TOTAL is a sum, and its MIN and MAX of several arguments are not aggregates.
    kind = _kind(node)
    return kind == "total" or (isinstance(node, exp.AggFunc) and kind not in ("greatest", "least"))


def _constant(node: exp.Expr) -> Constant | None:
    match node:
        case exp.Null():
            return NULL
        case exp.Boolean():
            return Constant(Decimal(node.this))
        case exp.Literal(is_string=True) | exp.RawString() | exp.National() | exp.ByteString():
            return Constant(node.name)
        case exp.Literal():
            return _number(node.name)
        case exp.Neg(this=exp.Literal(is_string=False)):
            return _number(f"-{node.this.name}")
    return None


def _number(text: str) -> Constant:
    try:
        return Constant(Decimal(text))
    except InvalidOperation:
        return Constant(text)
