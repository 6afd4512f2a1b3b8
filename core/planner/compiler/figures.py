"""Figures as SQL: the joins to their periods, their formulas, and their changes."""

from dataclasses import replace

from sqlglot import exp

from sqlchord.core.language.periods import Unit
from sqlchord.core.language.vocabulary import item_table
from sqlchord.core.packs.files import parse_sql
from sqlchord.core.packs.measures import series_of, stored_measures
from sqlchord.core.packs.paths import Path, path_to, step_along
from sqlchord.core.packs.semantics import Measure, Series
from sqlchord.core.planner.compiler import calendar
from sqlchord.core.planner.compiler.money import converted, currency_suffix, divided, operand
from sqlchord.core.planner.compiler.scope import Scope, aliased, column
from sqlchord.core.planner.plan import SCALE_NAMES, Change, Days, Figure, Fiscal, Moment, Timing

Titled = tuple[str, exp.Expr]


class Figures:
    def __init__(self, scope: Scope, optional: bool = False) -> None:
        self._scope = scope
        # A row that lacks the figure is kept, with a null.
        self._optional = optional
        self._statement = scope.statement
        self._pack = scope.statement.dataset.pack
        self._subject = self._pack.semantics.subjects[scope.table]
        # Conditions without which a value means nothing, such as a positive base for growth.
        self.requirements: list[exp.Expr] = []

    def value(self, value: Figure | Change) -> exp.Expr:
        cell = self._figure(value) if isinstance(value, Figure) else self._change(value)
        if self._optional and self.requirements:
            return exp.case().when(exp.and_(*self.requirements), cell)
        return cell

    def title(self, value: Figure | Change) -> str:
        if isinstance(value, Change):
            name = value.end.measure.name
            if value.style == "difference":
                return self.title(value.end).replace(name, f"{name}_change", 1)
            return f"{name}_{'cagr' if value.years else 'change'}_pct"
        measure = value.measure
        is_money = measure.unit in ("money", "price")
        currency = currency_suffix(value.money, self._scope) if is_money else ""
        return (
            measure.name
            + currency
            + ("_pct" if measure.unit == "percent" else scale_suffix(measure.scale))
        )

    def context(self, value: Figure | Change) -> list[Titled]:
        """The columns that say which period, currency and unit a figure is in."""
        if isinstance(value, Change):
            before = [(f"start_{title}", cell) for title, cell in self._when(value.start)[-1:]]
            ends = [
                (f"{end}_{self.title(f)}", self._figure(f))
                for end, f in (("start", value.start), ("end", value.end))
            ]
            return [*before, *self.context(value.end), *ends]
        columns = self._when(value)
        for series in series_of(value.measure, self._subject):
            if (
                series.currency
                and value.money == "original"
                and value.measure.unit in ("money", "price", None)
            ):
                columns.append(("currency", self._currency(series, value.timing)))
            if series.variants and series in self._statement.variants:
                table, _, name = series.variants.code.rpartition(".")
                path = self._path(series)
                columns.append(
                    (
                        name,
                        self._scope.field(
                            path[: [s.table for s in path].index(table) + 1], name, self._optional
                        ),
                    )
                )
            if series.items and series.items.unit and value.measure.unit is None:
                columns.append(("unit", self._unit(value, series)))
        return columns

    def time_key(self, figure: Figure, unit: Unit) -> list[Titled]:
        (series,) = series_of(figure.measure, self._subject)
        if series.fiscal:
            return self._when(figure)[:-1]
        date = self.date(figure)
        if unit == "day":
            return [("date", date)]
        return calendar.named_parts(
            calendar.part_of(date, "year"), calendar.part_of(date, "month"), unit
        )

    def date(self, figure: Figure) -> exp.Expr:
        return self._when(figure)[-1][1]

    def _when(self, figure: Figure) -> list[Titled]:
        columns: list[Titled] = []
        for series in series_of(figure.measure, self._subject):
            timing = _timing(figure.timing, series)
            alias = self._period(series, timing)
            if series.fiscal and isinstance(timing, Fiscal):
                columns.append(("fiscal_year", column(alias, series.fiscal.year)))
                columns += [
                    ("fiscal_quarter", column(alias, series.fiscal.quarter))
                ] * timing.quarterly
                columns.append(("period_end", column(alias, series.fiscal.end_date)))
            elif series.date:
                columns.append(("date", column(alias, series.date)))
        return columns

    def _figure(self, figure: Figure) -> exp.Expr:
        measure = figure.measure
        if not measure.formula:
            return self._stored(figure)
        # Within one series a ratio needs no rates, so a company with none still has its margin.
        is_ratio = measure.unit not in ("money", "price")
        money = figure.money
        if is_ratio:
            money = "original" if len(series_of(measure, self._subject)) == 1 else None

        def part(node: exp.Expr) -> exp.Expr:
            if isinstance(node, exp.Div):
                node.set("typed", False)
            if not isinstance(node, exp.Column):
                return node
            return operand(
                self._figure(Figure(self._subject.measures[node.name], figure.timing, money))
            )

        if measure.only_if:
            self._require(parse_sql(measure.only_if).transform(part))
        return parse_sql(measure.formula).transform(part)

    def _require(self, condition: exp.Expr) -> None:
        if condition not in self.requirements:
            self.requirements.append(condition)

    def _change(self, change: Change) -> exp.Expr:
        start, end = self._figure(change.start), self._figure(change.end)
        if change.style == "difference":
            return exp.Sub(this=end, expression=operand(start))
        # A percentage of nothing, or of a loss, has no meaning.
        self._require(start > 0)
        ratio = divided(end.copy(), start)
        if change.years:
            self._require(end > 0)
            power = divided(calendar.number(1), calendar.number(change.years))
            ratio = exp.Pow(this=ratio, expression=power)
        return exp.Mul(
            this=exp.Literal.number("100.0"),
            expression=exp.paren(exp.Sub(this=ratio, expression=calendar.number(1))),
        )

    def _stored(self, figure: Figure) -> exp.Expr:
        measure = figure.measure
        if measure.series is None:
            return column(self._scope.root, measure.column or "")
        series = self._subject.series[measure.series]
        period = self._period(series, _timing(figure.timing, series))
        value: exp.Expr
        if series.items and measure.item:
            value = column(self._item(measure, series, figure.timing), series.items.value)
        else:
            value = column(period, measure.column) if measure.column else calendar.number(1)
        if measure.unit not in ("money", "price", None):
            return value
        stored_in = column(period, series.currency) if series.currency else None
        date = column(period, series.fiscal.end_date if series.fiscal else series.date or "")
        in_money = converted(
            value.copy(), stored_in, date, figure.money, self._scope, self._optional
        )
        if measure.unit is not None or in_money == value:
            return in_money
        # An item that the pack does not declare may be a count or a rate, which is left as it is.
        if not (series.items and series.items.is_money):
            return value
        item = self._item(measure, series, figure.timing)
        is_money = self._statement.condition(series.items.is_money, item)
        return exp.case().when(is_money, in_money).else_(value)

    def _item(self, measure: Measure, series: Series, timing: Timing | None) -> str:
        assert series.items and measure.item
        timing = _timing(timing, series)
        period = self._period(series, timing)
        step = step_along(series.items.path, self._path(series)[-1].table, self._pack.schema)
        item_column = series.items.item.rpartition(".")[2]
        key = self._statement.labelled(item_table(series, self._pack), measure.item)

        def on(alias: str) -> list[exp.Expr]:
            return [
                *self._scope.on(step, column(period, step.column), alias),
                column(alias, item_column).eq(key),
            ]

        hint = measure.name if measure.unit else "item"
        return self._scope.join(
            (series, timing, measure.item), step.table, on, self._optional, hint
        )

    def _unit(self, figure: Figure, series: Series) -> exp.Expr:
        assert series.items and series.items.unit
        (measure,) = stored_measures(figure.measure, self._subject)
        return self._label(series.items.unit, self._item(measure, series, figure.timing))

    def _currency(self, series: Series, timing: Timing | None) -> exp.Expr:
        link = f"{self._path(series)[-1].table}.{series.currency}"
        return self._label(link, self._period(series, _timing(timing, series)))

    def _label(self, link: str, alias: str) -> exp.Expr:
        """The label of the row that the foreign key `link` of `alias` refers to."""
        step = step_along(link, link.rpartition(".")[0], self._pack.schema)
        joined = self._scope.join(
            (alias, link),
            step.table,
            lambda new: self._scope.on(step, column(alias, step.column), new),
            optional=True,
        )
        return column(joined, self._pack.references.references[step.table].label)

    def _path(self, series: Series) -> Path:
        named = (variant for variant in self._statement.variants if variant == series)
        return path_to(next(named, series), self._pack.schema)

    def _period(self, series: Series, timing: Timing) -> str:
        """The alias of the series' rows at `timing`."""
        path = self._path(series)
        link = self._scope.link(path, self._optional)
        # Joined first, since this join's condition speaks of it.
        anchor = _anchor(timing)
        other = self._period(series, anchor) if anchor else ""

        def on(alias: str) -> list[exp.Expr]:
            if isinstance(timing, Fiscal):
                conditions = self._fiscal(series, timing, alias, other)
            else:
                conditions = self._dated(series, timing, alias)
            return [*self._scope.on(path[-1], link, alias), *conditions]

        hint = "year_before" if isinstance(timing, Fiscal) and timing.year_before else None
        return self._scope.join((series, timing), path[-1].table, on, self._optional, hint)

    def _fiscal(self, series: Series, timing: Fiscal, alias: str, other: str) -> list[exp.Expr]:
        fiscal = series.fiscal
        assert fiscal is not None
        year, quarter = column(alias, fiscal.year), column(alias, fiscal.quarter)
        conditions = [
            self._statement.condition(
                fiscal.quarterly if timing.quarterly else fiscal.annual, alias
            )
        ]
        if timing.year_before:
            same_quarter = [quarter.eq(column(other, fiscal.quarter))] * timing.quarterly
            return [
                *conditions,
                year.eq(exp.Sub(this=column(other, fiscal.year), expression=calendar.number(1))),
                *same_quarter,
            ]
        if timing.newest == 1:
            return [*conditions, self._statement.condition(fiscal.latest, alias)]
        if timing.newest:
            newest = exp.Add(
                this=column(other, fiscal.year) * 4, expression=column(other, fiscal.quarter)
            )
            since = exp.Sub(this=newest, expression=calendar.number(timing.newest))
            return [
                *conditions,
                exp.GT(this=exp.Add(this=year * 4, expression=quarter), expression=since),
            ]
        if timing.periods and timing.periods[0].unit == "quarter":
            return [*conditions, calendar.quarters_within(year, quarter, timing.periods)]
        return (
            [*conditions, calendar.years_within(year, timing.periods)]
            if timing.periods
            else conditions
        )

    def _dated(self, series: Series, timing: Moment | Days, alias: str) -> list[exp.Expr]:
        date = column(alias, series.date or "")
        if isinstance(timing, Days) and not timing.ends:
            return [calendar.dates_within(date, timing.periods)] if timing.periods else []
        # The whole table's newest date, so that a figure that ended long ago is not "today's".
        table = self._path(series)[-1].table
        every = self._statement.alias("dates")
        any_date = column(every, series.date or "")
        newest = exp.select(exp.Max(this=any_date.copy())).from_(aliased(table, every), copy=False)
        if isinstance(timing, Moment):
            if timing.earliest or timing.latest:
                within = calendar.days_between(any_date, timing.earliest, timing.latest)
                newest = newest.where(within, copy=False)
            return [date.eq(newest.subquery(copy=False))]
        if timing.periods:
            newest = newest.where(calendar.dates_within(any_date, timing.periods), copy=False)
        parts = calendar.named_parts(
            calendar.part_of(any_date, "year"),
            calendar.part_of(any_date, "month"),
            timing.ends or "month",
        )
        return [date.isin(query=newest.group_by(*(part for _, part in parts), copy=False))]


def _timing(timing: Timing | None, series: Series) -> Timing:
    return timing or (Fiscal(newest=1) if series.fiscal else Moment())


def _anchor(timing: Timing) -> Fiscal | None:
    """The periods that `timing` is counted from."""
    if not isinstance(timing, Fiscal):
        return None
    if timing.year_before:
        return replace(timing, year_before=False)
    return replace(timing, newest=1) if timing.newest and timing.newest > 1 else None


def scale_suffix(scale: int) -> str:
    return f"_{SCALE_NAMES[scale]}" if scale in SCALE_NAMES else ""
