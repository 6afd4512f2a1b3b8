"""The list of what a query may be made of. Whatever is not on it is refused."""

import re
from collections.abc import Callable
from typing import Any

from sqlglot import Dialect, exp

from sqlchord.core.errors import RefusalError
from sqlchord.core.guard.functions import HARMLESS_FUNCTIONS
from sqlchord.core.guard.parse import not_a_read
from sqlchord.core.sql.names import excerpt
from sqlchord.core.sql.sources import function_name

# The most characters that REPEAT or a padding function may be told to make.
MAX_REPEAT = 10_000

_ENDING = {"with_", "order", "limit", "offset"}
_SET_PARTS = {"this", "expression", "distinct", "by_name", *_ENDING}
_CLAUSES = {"expressions", "distinct", "from_", "joins", "where", "group", "having", "qualify"}
# The nodes that shape a query, each with the parts that it may have.
_SHAPES: dict[type[exp.Expr], set[str]] = {
    exp.Select: {"windows", *_CLAUSES, *_ENDING},
    exp.Union: _SET_PARTS,
    exp.Intersect: _SET_PARTS,
    exp.Except: _SET_PARTS,
    exp.Subquery: {"this", "alias", "joins", *_ENDING},
    exp.With: {"expressions", "recursive"},
    exp.CTE: {"this", "alias", "materialized"},
    exp.Table: {"this", "db", "catalog", "alias", "joins", "ordinality"},
    exp.TableFromRows: {"this", "alias", "joins"},
    exp.Lateral: {"this", "alias", "ordinality"},
    exp.Values: {"expressions", "alias", "joins"},
    exp.Join: {"this", "on", "using", "side", "kind", "method", "match_condition"},
    exp.Column: {"this", "table", "db", "catalog"},
    exp.Star: {"except_", "replace", "rename"},
    exp.In: {"this", "expressions", "query", "unnest"},
    exp.Limit: {"expression", "offset", "limit_options"},
    exp.DataType: {"this", "expressions", "nested", "nullable"},
}
_PLAIN_NODES = frozenset(
    getattr(exp, name)
    for name in """
    Add Alias All Any AtTimeZone Between BitwiseAnd BitwiseLeftShift BitwiseNot BitwiseOr
    BitwiseRightShift BitwiseXor Boolean Bracket ByteString Cube DataTypeParam Distinct Div DPipe EQ
    Escape Fetch Filter From Glob Group GroupingSets GT GTE Having Identifier IgnoreNulls ILike
    IntDiv Interval IntervalSpan Is JSONKeyValue JSONPath JSONPathKey JSONPathRoot JSONPathSubscript
    JSONPathWildcard Kwarg Like LimitOptions Literal LT LTE Mod Mul National Neg NEQ Not Null
    NullSafeEQ NullSafeNEQ Offset Order Ordered Overlaps Paren PropertyEQ Qualify RawString
    RespectNulls Rollup SimilarTo Slice Sub TableAlias Tuple Var Where Window WindowSpec WithinGroup
    """.split()
)
# A name or a keyword anywhere else would be written out bare, and could then be read as a column.
_NAME_HOLDERS = exp.Column | exp.Table | exp.TableAlias | exp.Join | exp.Window
_NAME_PLACES = {("alias", "alias"), ("unnest", "offset"), ("propertyeq", "this")}
_KEYWORD_HOLDERS = exp.DataTypeParam | exp.WindowSpec | exp.Fetch
_KEYWORD_PLACES = {("kwarg", "this"), ("normalize", "form"), ("collate", "expression")}
_UNITS = {
    *Dialect.DATE_PART_MAPPING,
    *Dialect.DATE_PART_MAPPING.values(),
    *("ISODOW", "ISOWEEK", "ISOYEAR", "JULIAN", "TIMEZONE", "WEEK", "YEAROFWEEK", "YEARWEEK"),
}
_WORD = re.compile(r"\w+")
_COLLATION = re.compile(r"\w+|[a-z]{2}([-_.][a-z0-9]{1,4})+", re.IGNORECASE)
_NUMBER = re.compile(r"-?(\d[\d_]*\.?[\d_]*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)

_WRITES: dict[type[exp.Expr], str] = {
    exp.Insert: "INSERT",
    exp.Update: "UPDATE",
    exp.Delete: "DELETE",
    exp.Merge: "MERGE",
    exp.Into: "INTO",
    exp.Lock: "a lock such as FOR UPDATE",
}
_BY_POSITION = (exp.Columns, exp.PositionalColumn, exp.StarMap)


def check_allowed(query: exp.Expr) -> None:
    for node in query.walk():
        kind = type(node)
        if kind in _SHAPES:
            _check_parts(node, _SHAPES[kind])
        elif isinstance(node, exp.Func):
            _check_function(node)
        elif kind not in _PLAIN_NODES:
            raise _refusal(node)
        if kind in _IS_SOUND and not _IS_SOUND[kind](node):
            raise _refusal(node if isinstance(node, exp.Func) else node.parent or node)


def _check_parts(node: exp.Expr, allowed: set[str]) -> None:
    for key, value in node.args.items():
        if value and key not in allowed:
            if key == "field":
                raise RefusalError(
                    "constructs", f"IN {excerpt(value)} reads a whole table. Use IN (SELECT ...)."
                )
            part = value[0] if isinstance(value, list) else value
            raise _refusal(part if isinstance(part, exp.Expr) and key != "ilike" else node)


def _check_function(function: exp.Func) -> None:
    name = function_name(function)
    if isinstance(function, _BY_POSITION):
        raise _refusal(function)
    is_quoted = isinstance(function, exp.Anonymous) and not isinstance(function.this, str)
    if name not in HARMLESS_FUNCTIONS or is_quoted:
        raise RefusalError(
            "functions",
            f"{name[:60]} is not on the list of harmless functions. "
            "Use standard ones for numbers, text and dates.",
        )
    if isinstance(function, exp.Repeat | exp.Pad):
        _check_repeats(function)


def _check_repeats(function: exp.Expr) -> None:
    count = function.args.get("times") or function.expression
    is_small = isinstance(count, exp.Literal) and count.is_int and int(count.name) <= MAX_REPEAT
    is_nested = isinstance(function, exp.Repeat) and function.find_ancestor(exp.Repeat)
    if not is_small or is_nested:
        raise RefusalError(
            "functions",
            f"{excerpt(function)} could fill the warehouse's memory. Give it a count of at most "
            f"{MAX_REPEAT:,}, as a number.",
        )


def _place(node: exp.Expr) -> tuple[str, str | None]:
    return node.parent.key if node.parent else "", node.arg_key


def _is_name_in_place(name: exp.Identifier) -> bool:
    if isinstance(name.parent, _NAME_HOLDERS):
        return name.arg_key not in ("on", "match_condition", "partition_by")
    return _place(name) in _NAME_PLACES or _place(name) == ("collate", "expression")


def _is_keyword_in_place(keyword: exp.Var) -> bool:
    if isinstance(keyword.parent, exp.Ordered | exp.Limit):
        return keyword.name.upper() == "ALL"
    if keyword.arg_key == "unit" or isinstance(keyword.parent, exp.Extract | exp.IntervalSpan):
        return keyword.name.upper() in _UNITS or keyword.name.upper().removesuffix("S") in _UNITS
    is_placed = isinstance(keyword.parent, _KEYWORD_HOLDERS) or _place(keyword) in _KEYWORD_PLACES
    return is_placed and bool(_WORD.fullmatch(keyword.name))


_IS_SOUND: dict[type[exp.Expr], Callable[[Any], bool]] = {
    exp.Identifier: _is_name_in_place,
    exp.Var: _is_keyword_in_place,
    exp.Literal: lambda literal: literal.is_string or bool(_NUMBER.fullmatch(literal.name)),
    # sqlglot pastes these into its output unescaped.
    exp.Collate: lambda collate: bool(_COLLATION.fullmatch(collate.expression.name)),
    exp.MakeInterval: lambda interval: not any(node.is_string for node in interval.walk()),
    exp.JSONArrayAgg: lambda call: isinstance(call.args.get("order"), exp.Order | None),
    exp.Column: lambda column: isinstance(column.this, exp.Identifier | exp.Star | exp.Parameter),
    # A table's name is a type too, and a cast to any type of the warehouse's own runs its code.
    exp.DataType: lambda kind: kind.this != exp.DType.USERDEFINED,
}


def _refusal(node: exp.Expr) -> RefusalError:
    if type(node) in _WRITES:
        return not_a_read(_WRITES[type(node)])
    if isinstance(node, exp.HexString):
        return RefusalError("constructs", "engines read hex literals differently. Use a decimal.")
    if isinstance(node, exp.Placeholder):
        return RefusalError("constructs", f"{excerpt(node)} has no value. Write the value itself.")
    if isinstance(node, (*_BY_POSITION, exp.Parameter, exp.Star)):
        return RefusalError(
            "named_columns",
            f"{excerpt(node)} is a position, a pattern or a variable. Name the columns you need.",
        )
    if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Func):
        name = excerpt(node).partition("(")[0]
        return RefusalError(
            "functions", f"{name} may be anyone's function. Call a standard one by its bare name."
        )
    return RefusalError(
        "constructs", f"{excerpt(node)} is not on the list of allowed SQL. Write it another way."
    )
