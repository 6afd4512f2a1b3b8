"""Periods as conditions on dates, on years, and on dates kept in parts."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from sqlglot import exp

from sqlchord.core.language.periods import DAY, Period, Unit, quarter_of


def number(value: Decimal | int) -> exp.Expr:
    text = f"{Decimal(value).normalize():f}"
    return exp.Literal.number(text)


def day(value: date) -> exp.Expr:
    return exp.Literal.string(value.isoformat())


def between(
    value: exp.Expr, start: date | None, end: date | None, literal: Callable[[date], exp.Expr]
) -> exp.Expr:
    """`value` lies from `start` to `end`, which `literal` writes in the value's own terms."""
    value = value.copy()
    low, high = (literal(edge) if edge else None for edge in (start, end))
    if low is not None and high is not None:
        return value.eq(low) if low == high else exp.Between(this=value, low=low, high=high)
    return exp.GTE(this=value, expression=low) if low else exp.LTE(this=value, expression=high)


def any_of(conditions: Sequence[exp.Expr]) -> exp.Expr:
    return conditions[0] if len(conditions) == 1 else exp.paren(exp.or_(*conditions), copy=False)


def dates_within(value: exp.Expr, periods: Sequence[Period]) -> exp.Expr:
    return any_of([days_between(value, period.start, period.end) for period in periods])


def days_between(value: exp.Expr, first: date | None, last: date | None) -> exp.Expr:
    """Up to the start of the day after `last`, so that a time on that day is included."""
    edges: list[exp.Expr] = [exp.GTE(this=value.copy(), expression=day(first))] if first else []
    edges += [exp.LT(this=value.copy(), expression=day(last + DAY))] if last else []
    return exp.and_(*edges, copy=False)


def years_within(year: exp.Expr, periods: Sequence[Period]) -> exp.Expr:
    return any_of([between(year, p.start, p.end, lambda edge: number(edge.year)) for p in periods])


def quarters_within(year: exp.Expr, quarter: exp.Expr, periods: Sequence[Period]) -> exp.Expr:
    def within(period: Period) -> exp.Expr:
        if period.start and period.is_single:
            return exp.paren(
                exp.and_(year.eq(period.start.year), quarter.eq(quarter_of(period.start)))
            )
        both = exp.Add(this=year * 10, expression=quarter)
        return between(
            both, period.start, period.end, lambda edge: number(edge.year * 10 + quarter_of(edge))
        )

    return any_of([within(period) for period in periods])


def parts_within(
    year: exp.Expr, month: exp.Expr, of_month: exp.Expr, periods: Sequence[Period]
) -> exp.Expr:
    def within(period: Period) -> exp.Expr:
        edges = [edge for edge in (period.start, period.end and period.end + DAY) if edge]
        if all((edge.month, edge.day) == (1, 1) for edge in edges):
            return years_within(year, [period])
        whole = sortable(year, month, of_month)
        return between(whole, period.start, period.end, lambda edge: number(int(f"{edge:%Y%m%d}")))

    return any_of([within(period) for period in periods])


def sortable(year: exp.Expr, month: exp.Expr, of_month: exp.Expr) -> exp.Expr:
    """A date in parts as one number, such as 20240131."""
    return exp.Add(
        this=exp.Add(this=year * 10_000, expression=month * 100), expression=of_month.copy()
    )


def part_of(value: exp.Expr, unit: str) -> exp.Expr:
    return exp.Extract(this=exp.var(unit.upper()), expression=value.copy())


def named_parts(year: exp.Expr, month: exp.Expr, unit: Unit) -> list[tuple[str, exp.Expr]]:
    """The columns that name a calendar year, quarter or month."""
    if unit == "quarter":
        quarter = exp.case()
        for nth in (1, 2, 3):
            quarter = quarter.when(month <= nth * 3, number(nth))
        return [("year", year), ("quarter", quarter.else_(number(4)))]
    return [("year", year), ("month", month)] if unit == "month" else [("year", year)]
