"""A plan as one SELECT."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlchord.core.packs.paths import fans_out
from sqlchord.core.planner.compiler import calendar
from sqlchord.core.planner.compiler.conditions import Conditions
from sqlchord.core.planner.compiler.figures import Titled
from sqlchord.core.planner.compiler.money import divided
from sqlchord.core.planner.compiler.scope import Scope, Statement
from sqlchord.core.planner.compiler.titles import titles_of
from sqlchord.core.planner.compiler.values import Columns, Values
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    Change,
    Compare,
    Figure,
    Identity,
    Plan,
    Ranking,
    Share,
    Size,
    Sized,
    TimeKey,
    Value,
    is_aggregate,
    is_on_groups,
    parts_of,
)
from sqlchord.core.sql.names import fresh_name


def compile_plan(plan: Plan, statement: Statement) -> exp.Select:
    return _Compiler(plan, statement).answer()


def compile_sample(plan: Plan, statement: Statement) -> exp.Select:
    """A query for any one of the plan's rows."""
    return _Compiler(plan, statement).sample()


def compile_keys(plan: Plan, statement: Statement) -> exp.Select:
    """A query for just the keys of the plan's first output."""
    return _Compiler(plan, statement).keys()


class _Compiler:
    def __init__(self, plan: Plan, statement: Statement) -> None:
        self.plan = plan
        self.scope = Scope(statement, plan.table)
        own = (plan.outputs, tuple(each for each in plan.filters if isinstance(each, Compare)))
        self.values = Values(self.scope, set(parts_of(own, Aggregate)))
        self.conditions = Conditions(self.values, lambda inner: compile_keys(inner, statement))

    def keys(self) -> exp.Select:
        key = self.values.key(self.plan.outputs[0])
        is_a_group = self.plan.is_grouped and not is_aggregate(self.plan.outputs[0])
        return self._filtered([key], [key.copy()] if is_a_group else [], [])

    def sample(self) -> exp.Select:
        return self._filtered([self.values.key(v) for v in self.plan.outputs], [], []).limit(
            1, copy=False
        )

    def answer(self) -> exp.Select:
        plan = self.plan
        columns = {value: self._columns(value) for value in plan.outputs}
        shown = _with_distinct_titles(self._shown(columns))
        self.scope.statement.titles = {
            value: titles_of(each.shown, each.context, shown) for value, each in columns.items()
        }
        keys = (
            [value for value in plan.outputs if not is_aggregate(value)] if plan.is_grouped else []
        )
        groups = [
            cell for key in keys for cell in [columns[key].key, *(c for _, c in columns[key].shown)]
        ]
        # An unknown value is no group, and has no place in a ranking.
        needed: list[Value] = [
            key for key in keys if isinstance(key, Attribute) and self._is_required(key)
        ]
        needed += [plan.ranking.value] if plan.ranking and plan.ranking.limit else []
        needed += [
            value
            for value in plan.outputs
            if isinstance(value, Figure) and value.measure.formula and not plan.is_grouped
            if self._is_required(value)
        ]
        known = [value for value in dict.fromkeys(needed) if _may_be_null(value)]
        cells = [exp.alias_(cell, title, quoted=True) for title, cell in shown]
        if plan.ranking and plan.ranking.limit:
            return self._ranked(plan.ranking, cells, groups, known, columns)
        order = [self._ordered(plan.ranking)] if plan.ranking else []
        query = self._filtered(cells, groups, known)
        if groups or not plan.is_grouped:
            order += [_ascending(_title(title)) for title, _ in self._sort_columns(shown, columns)]
        query = query.distinct(distinct=plan.distinct, copy=False)
        return query.order_by(*order, copy=False) if order else query

    def _is_required(self, value: Value) -> bool:
        """Whether rows that lack the value are left out. In a plain list, they are kept."""
        plan = self.plan
        if isinstance(value, Figure | Change):
            return value not in plan.further_figures
        if plan.keeps_unknown:
            ranking = plan.ranking
            return bool(ranking and ranking.limit and value in (ranking.value, *ranking.per))
        if (
            isinstance(value, Attribute)
            and plan.is_grouped
            and Identity(value.role) in plan.outputs
        ):
            return bool(plan.ranking and value in plan.ranking.per)
        if plan.is_grouped or (
            plan.ranking and plan.ranking.limit and value in (plan.ranking.value, *plan.ranking.per)
        ):
            return True
        if (
            isinstance(value, Size)
            and Sized(known=True) in plan.filters
            and value not in plan.context
        ):
            return True
        path = self.values.attribute_path(value) if isinstance(value, Attribute) else ()
        return (plan.distinct and value == plan.outputs[0]) or fans_out(path)

    def _columns(self, value: Value) -> Columns:
        if isinstance(value, Share):
            meets = exp.and_(*self.conditions.of(value.meeting, optional=True))
            part = exp.Sum(
                this=exp.case().when(meets, calendar.number(1)).else_(calendar.number(0))
            )
            share = divided(
                exp.Mul(this=exp.Literal.number("100.0"), expression=part),
                exp.Count(this=exp.Star()),
            )
            return Columns([("share_pct", share)], share)
        return self.values.columns(value, optional=not self._is_required(value))

    def _shown(self, columns: dict[Value, Columns]) -> Iterator[Titled]:
        """Names first, then periods, then figures."""
        is_figure = {
            value: isinstance(value, Figure | Change | Size) or is_aggregate(value)
            for value in columns
        }
        yield from (
            cell for value, each in columns.items() if not is_figure[value] for cell in each.shown
        )
        yield from (cell for each in columns.values() for cell in each.context)
        yield from (
            cell for value, each in columns.items() if is_figure[value] for cell in each.shown
        )

    def _sort_columns(self, shown: list[Titled], columns: dict[Value, Columns]) -> list[Titled]:
        """Events go by date. Other rows go by their names, and then their periods."""
        if TimeKey("day") not in columns:
            return shown[:4]
        dates = [cell for _, cell in columns[TimeKey("day")].shown]
        return [each for each in shown if each[1] in dates] + shown[:1]

    def _filtered(
        self, cells: Sequence[exp.Expr], groups: list[exp.Expr], known: list[Value]
    ) -> exp.Select:
        screens = list(filter(is_on_groups, self.plan.filters))
        where = self.conditions.of([f for f in self.plan.filters if f not in screens])
        having = self.conditions.of(screens)
        for value in known:
            (having if is_aggregate(value) else where).append(
                self.values.key(value).is_(exp.null()).not_()
            )
        query = self.scope.select(*cells).where(*where, *self.values.requirements, copy=False)
        if groups:
            query = query.group_by(*dict.fromkeys(group.copy() for group in groups), copy=False)
        return query.having(*having, copy=False)

    def _ordered(self, ranking: Ranking) -> exp.Ordered:
        return exp.Ordered(
            this=self.values.key(ranking.value, optional=not ranking.limit),
            desc=ranking.descending or None,
            nulls_first=False,
        )

    def _ranked(
        self,
        ranking: Ranking,
        cells: Sequence[exp.Expr],
        groups: list[exp.Expr],
        known: list[Value],
        columns: dict[Value, Columns],
    ) -> exp.Select:
        """RANK rather than LIMIT, which would hide a tie for the last place."""
        ordered = self._ordered(ranking)
        # No value here is null, so each engine may keep its own order for nulls.
        ordered.set("nulls_first", not ranking.descending)
        partition = [self.values.key(value) for value in ranking.per]
        place = exp.Window(
            this=exp.Rank(), partition_by=partition, order=exp.Order(expressions=[ordered])
        )
        titles = [cell.alias for cell in cells]
        rank = fresh_name("rank", {title.lower() for title in titles})
        inner = self._filtered([exp.alias_(place, rank, quoted=True), *cells], groups, known)
        within = [cell for value in ranking.per for _, cell in columns[value].shown]
        order = [*(cell.alias for cell in cells if cell.this in within), rank, *titles[:2]]
        return (
            exp.select(*(_title(title, "ranked") for title in [rank, *titles]))
            .from_(inner.subquery("ranked", copy=False), copy=False)
            .where(_title(rank, "ranked") <= ranking.limit, copy=False)
            .distinct(distinct=self.plan.distinct and self.plan.keeps_unknown, copy=False)
            .order_by(
                *(_ascending(_title(title, "ranked")) for title in dict.fromkeys(order)), copy=False
            )
        )


def _may_be_null(value: Value) -> bool:
    return not (
        isinstance(value, TimeKey) or (isinstance(value, Aggregate) and value.function == "count")
    )


def _title(title: str, table: str | None = None) -> exp.Column:
    return exp.Column(
        this=exp.to_identifier(title, quoted=True), table=table and exp.to_identifier(table)
    )


def _ascending(cell: exp.Expr) -> exp.Ordered:
    return exp.Ordered(this=cell, nulls_first=True)


def _with_distinct_titles(columns: Iterator[Titled]) -> list[Titled]:
    """Each column once, under a title of its own."""
    titled: dict[str, exp.Expr] = {}
    for title, cell in columns:
        same_title = [
            other for name, other in titled.items() if name.rstrip("_0123456789") == title
        ]
        if cell not in same_title:
            titled[f"{title}_{len(same_title) + 1}" if title in titled else title] = cell
    return list(titled.items())
