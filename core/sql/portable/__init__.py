"""Rewrites that make one tree mean the same on every engine, where sqlglot alone does not."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlglot import exp

from sqlchord.core.sql.portable import arithmetic, dates
from sqlchord.core.sql.portable.kinds import Kind, Kinds, StoredColumn

# Takes a node, the kinds of its operands and the dialect. Gives the node, or its replacement.
Rule = Callable[[Any, list[Kind | None], str], exp.Expr]

_RULES: dict[type[exp.Expr], Rule] = {
    exp.Add: dates.add_or_subtract,
    exp.Avg: arithmetic.average,
    exp.Cast: arithmetic.cast,
    exp.DateFromParts: dates.from_parts,
    exp.DateTrunc: dates.truncate,
    exp.Day: dates.part,
    exp.Div: arithmetic.divide,
    exp.Extract: dates.part,
    exp.IntDiv: arithmetic.null_for_zero,
    exp.Log: arithmetic.logarithm,
    exp.Mod: arithmetic.null_for_zero,
    exp.Month: dates.part,
    exp.Quarter: dates.part,
    exp.Round: arithmetic.round_off,
    exp.Sub: dates.add_or_subtract,
    exp.TimestampTrunc: dates.truncate,
    exp.Trunc: arithmetic.round_off,
    exp.Year: dates.part,
}


def portable(query: exp.Expr, dialect: str, columns: Sequence[StoredColumn] = ()) -> exp.Expr:
    """A copy of `query` that means the same in `dialect`, given the columns of its tables."""
    # The parentheses give even the root a parent in which it can be replaced.
    holder = exp.Paren(this=query.copy())
    for node in reversed(list(holder.find_all(exp.Anonymous, exp.DateAdd, exp.Order))):
        _standardize(node)
    kinds = Kinds(holder, columns)
    # Kinds are read before any rewrite hides them, and operands are rewritten before their users.
    nodes = [node for node in holder.walk() if type(node) in _RULES]
    operands = [[kinds.of(operand) for operand in _operands(node)] for node in nodes]
    for node, operand_kinds in zip(reversed(nodes), reversed(operands), strict=True):
        node.replace(_RULES[type(node)](node, operand_kinds, dialect))
    rewritten: exp.Expr = holder.this.pop()
    return rewritten


def _operands(node: exp.Expr) -> list[exp.Expr | None]:
    names = dates.DATE_PARTS if isinstance(node, exp.DateFromParts) else ("this", "expression")
    return [node.args.get(name) for name in names]


def _standardize(node: exp.Expr) -> None:
    if isinstance(node, exp.Order):
        # Only an Ordered says where NULLs go. A bare key puts them last, as PostgreSQL does.
        keys = node.expressions
        node.set(
            "expressions", [k if type(k) is exp.Ordered else exp.Ordered(this=k) for k in keys]
        )
    elif isinstance(node, exp.DateAdd) and node.unit and node.expression.is_int:
        amount = exp.Literal.string(node.expression.to_py())
        step = exp.Interval(this=amount, unit=exp.var(node.unit.name))
        node.replace(exp.Paren(this=exp.Add(this=node.this, expression=step)))
    elif isinstance(node, exp.Anonymous) and node.name.upper() == "MAKE_DATE":
        # sqlglot does not know this function of PostgreSQL's.
        parts = node.expressions
        node.replace(exp.DateFromParts.from_arg_list(parts) if len(parts) == 3 else node)
