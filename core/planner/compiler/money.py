"""Converting between currencies at a day's rate."""

from collections.abc import Hashable

from sqlglot import exp

from sqlchord.core.grounding.catalog import Row, read_catalog
from sqlchord.core.planner.compiler.scope import Scope, column
from sqlchord.core.planner.plan import Money


def converted(
    value: exp.Expr,
    stored_in: exp.Expr | None,
    on_day: exp.Expr,
    money: Money,
    scope: Scope,
    optional: bool = False,
) -> exp.Expr:
    """`value` in the currency `money`. With no `stored_in`, it is in the default currency."""
    if money == "original" or scope.statement.dataset.pack.semantics.currencies is None:
        return value
    if stored_in is not None:
        value = divided(value, _rate(stored_in, on_day, "rate", scope, optional))
    if isinstance(money, Row):
        hint = (
            f"{money.codes[0].lower()}_rate" if money.codes and money.codes[0].isalpha() else "rate"
        )
        value = exp.Mul(
            this=value, expression=_rate(scope.statement.key(money), on_day, hint, scope, optional)
        )
    return value


def divided(dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
    return exp.Div(this=operand(dividend), expression=operand(divisor), typed=False)


def operand(value: exp.Expr) -> exp.Expr:
    return exp.paren(value, copy=False) if isinstance(value, exp.Binary) else value


def _rate(
    currency: exp.Expr, on_day: exp.Expr, hint: str, scope: Scope, optional: bool
) -> exp.Expr:
    currencies = scope.statement.dataset.pack.semantics.currencies
    assert currencies is not None
    rates = currencies.rates
    identity: Hashable = ("rate", currency.sql(), on_day.sql())

    def on(alias: str) -> list[exp.Expr]:
        return [column(alias, rates.currency).eq(currency), column(alias, rates.date).eq(on_day)]

    return column(scope.join(identity, rates.table, on, optional, hint), rates.rate)


def currency_suffix(money: Money, scope: Scope) -> str:
    """Such as "_usd", for a column's name."""
    dataset = scope.statement.dataset
    currencies = dataset.pack.semantics.currencies
    if currencies is None or money == "original":
        return ""
    row = (
        money
        if isinstance(money, Row)
        else dataset.derived(read_catalog).labelled(currencies.table, currencies.default)
    )
    return f"_{row.codes[0].lower()}" if row and row.codes else ""
