"""What kind of value an expression has, as far as arithmetic cares.

sqlglot's own typing needs a qualified tree, which is too slow to make for every query. This goes
by names alone, and says "unknown" where a name could mean values of different kinds.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from sqlglot import exp


class StoredColumn(NamedTuple):
    """A column as the warehouse's catalog spells it."""

    schema: str
    table: str
    name: str
    type: str


class Kind(IntEnum):
    # Numbers come first, each wider than the one before.
    INTEGER = 1
    BIGINT = 2
    DECIMAL = 3
    FLOAT = 4
    DATE = 5
    TIMESTAMP = 6


WHOLE = (Kind.INTEGER, Kind.BIGINT)
EXACT = (*WHOLE, Kind.DECIMAL)
NUMBERS = (*EXACT, Kind.FLOAT)

_TYPE_NAMES = (
    (Kind.BIGINT, re.compile(r"U?(BIG|HUGE)INT|INT(8|64|128)")),
    (Kind.INTEGER, re.compile(r"U?(TINY|SMALL|MEDIUM)?INT(EGER|2|4)?")),
    (Kind.DECIMAL, re.compile(r"DECIMAL|NUMERIC|NUMBER")),
    (Kind.FLOAT, re.compile(r"DOUBLE|FLOAT\d*|REAL")),
    (Kind.DATE, re.compile(r"DATE")),
    (Kind.TIMESTAMP, re.compile(r"TIMESTAMP\w*|DATETIME")),
)
_FIXED: tuple[tuple[Kind, tuple[type[exp.Expr], ...]], ...] = (
    (Kind.INTEGER, (exp.Length, exp.Ntile, exp.DateDiff)),
    (Kind.BIGINT, (exp.Count, exp.CountIf, exp.RowNumber, exp.Rank, exp.DenseRank, exp.IntDiv)),
    # As in PostgreSQL, where a part of a date divides without truncating.
    (Kind.DECIMAL, (exp.Extract, exp.Year, exp.Quarter, exp.Month, exp.Day)),
    (Kind.FLOAT, (exp.Pow, exp.Sqrt, exp.Ln, exp.Log, exp.Exp)),
    (Kind.DATE, (exp.DateFromParts, exp.CurrentDate, exp.Date)),
    (Kind.TIMESTAMP, (exp.CurrentTimestamp,)),
)
_SAME_AS_ARGUMENT = (
    *(exp.Paren, exp.Alias, exp.Neg, exp.Abs, exp.Nullif, exp.Window, exp.Filter),
    *(exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.DateTrunc, exp.TimestampTrunc),
)
_ONE_OF_ARGUMENTS = (exp.Coalesce, exp.Greatest, exp.Least, exp.Min, exp.Max, exp.Distinct)


def kind_of_type(type_name: str) -> Kind | None:
    word = re.split(r"[ (]", type_name.upper())[0]
    return next((kind for kind, names in _TYPE_NAMES if names.fullmatch(word)), None)


class Kinds:
    def __init__(self, query: exp.Expr, columns: Sequence[StoredColumn]) -> None:
        self._query = query
        self._columns = columns
        self._known: dict[int, Kind | None] = {}

    def of(self, node: exp.Expr | None) -> Kind | None:
        if node is None:
            return None
        if id(node) not in self._known:
            # Stands while the node is worked out, in case its name leads back to it.
            self._known[id(node)] = None
            self._known[id(node)] = self._of_leaf(node) or self._of_operation(node)
        return self._known[id(node)]

    def _of_leaf(self, node: exp.Expr) -> Kind | None:
        if isinstance(node, exp.Column):
            return self._of_column(node)
        if isinstance(node, exp.Literal) and not node.is_string:
            return Kind.INTEGER if node.is_int else Kind.DECIMAL
        if isinstance(node, exp.Cast):
            return kind_of_type(node.to.this.name)
        return next((kind for kind, types in _FIXED if isinstance(node, types)), None)

    def _of_operation(self, node: exp.Expr) -> Kind | None:
        if isinstance(node, _SAME_AS_ARGUMENT):
            return self.of(node.this)
        if isinstance(node, _ONE_OF_ARGUMENTS):
            return self._one_of([node.this, *node.expressions])
        if isinstance(node, exp.Case):
            return self._one_of(
                [*(b.args["true"] for b in node.args["ifs"]), node.args.get("default")]
            )
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select):
            return self._one_of(node.this.expressions)
        if isinstance(node, exp.Sum):
            kind = self.of(node.this)
            return Kind(kind + 1) if kind in WHOLE and kind else kind
        if isinstance(node, exp.Avg):
            return Kind.FLOAT if self.of(node.this) in NUMBERS else None
        if isinstance(node, exp.Round | exp.Floor | exp.Ceil):
            return Kind.DECIMAL if self.of(node.this) in EXACT else None
        if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Mod):
            return self._of_arithmetic(node)
        return None

    def _of_arithmetic(self, node: exp.Binary) -> Kind | None:
        left, right = self.of(node.left), self.of(node.right)
        if left and right and left in NUMBERS and right in NUMBERS:
            widest = max(left, right)
            truncates = node.args.get("typed") and widest in WHOLE
            return Kind.FLOAT if isinstance(node, exp.Div) and not truncates else widest
        if isinstance(node, exp.Mul) and {left, right} & {Kind.DECIMAL, Kind.FLOAT}:
            return Kind.DECIMAL
        if left == right == Kind.DATE:
            return Kind.INTEGER
        if isinstance(node.right, exp.Interval):
            return left if left == Kind.TIMESTAMP or is_whole_days(node.right) else None
        return Kind.DATE if left == Kind.DATE and right in WHOLE else None

    def _one_of(self, choices: Iterable[exp.Expr | None]) -> Kind | None:
        kinds = {self.of(node) for node in choices if node and not isinstance(node, exp.Null)}
        if len(kinds) > 1 and kinds <= set(NUMBERS):
            # SQLite types each value, so among floats there may be an integer.
            return Kind.BIGINT if kinds <= set(WHOLE) else Kind.DECIMAL
        return kinds.pop() if len(kinds) == 1 else None

    def _of_column(self, column: exp.Column) -> Kind | None:
        name = column.name.lower()
        stored = [each for each in self._columns if each.name.lower() == name]
        if table := self._stored_tables.get(column.table.lower()):
            kinds = {kind_of_type(each.type) for each in stored if each.table.lower() == table}
        elif name in self._mixed_names:
            return None
        else:
            around = column.find_ancestor(exp.Alias)
            aliases = (alias for alias in self._aliases[name] if alias is not around)
            kinds = {*(kind_of_type(each.type) for each in stored), *map(self.of, aliases)}
        return kinds.pop() if len(kinds) == 1 else None

    @cached_property
    def _stored_tables(self) -> dict[str, str]:
        """By qualifier, where it means one stored table throughout the query."""
        ctes = {cte.alias.lower() for cte in self._query.find_all(exp.CTE)}
        meanings = defaultdict(set)
        for source in self._query.find_all(exp.Table, exp.Subquery, exp.Lateral, exp.Values):
            name = source.name.lower() if isinstance(source, exp.Table) else ""
            meanings[source.alias_or_name.lower()].add("" if name in ctes else name)
        return {qualifier: names.pop() for qualifier, names in meanings.items() if len(names) == 1}

    @cached_property
    def _aliases(self) -> dict[str, list[exp.Alias]]:
        aliases = defaultdict(list)
        for alias in self._query.find_all(exp.Alias):
            aliases[alias.alias.lower()].append(alias)
        return aliases

    @cached_property
    def _mixed_names(self) -> set[str]:
        """Names that a union or a column list gives to values from elsewhere."""
        unions = self._query.find_all(exp.SetOperation)
        lists = self._query.find_all(exp.TableAlias)
        return {
            *(name.lower() for union in unions for name in union.named_selects),
            *(column.name.lower() for alias in lists for column in alias.columns),
        }


def is_whole_days(interval: exp.Interval) -> bool:
    return unit_of(interval) in ("DAY", "WEEK", "MONTH", "QUARTER", "YEAR")


def unit_of(node: exp.Expr) -> str:
    return node.text("unit").upper().removesuffix("S")
