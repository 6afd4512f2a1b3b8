"""Rows that an answer would lack without a word: a side with none, or those a join drops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import Row, permitted
from sqlchord.core.planner.binding import Binding
from sqlchord.core.planner.compiler.query import compile_sample
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Change,
    Compare,
    During,
    Figure,
    Filter,
    Fiscal,
    Identity,
    Known,
    Named,
    Plan,
    Size,
    Value,
    parts_of,
)
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.wording import describe_timing
from sqlchord.core.verdicts import holder

# Each one costs a query. A longer list is a set, such as a sector's industries.
_MOST_SIDES = 6
_COUNT = Aggregate("count")


def omissions(binding: Binding, dataset: Dataset) -> Iterator[str]:
    """A warning for each thing that was asked for and has no row."""
    for sides in _lists(binding, dataset):
        if 1 < len(sides) <= _MOST_SIDES:
            absent = [label for label, plan in sides.items() if not binding.has_rows(plan, dataset)]
            if 0 < len(absent) < len(sides):
                yield f"{holder(dataset)} nothing of the kind for {' or '.join(absent)}."
    plan = binding.plan
    runs = [value for value in plan.outputs if isinstance(value, Figure | Change) and _runs(value)]
    runs = [run for run in runs if run not in plan.further_figures]
    if plan.named and _differ(binding, [[run] for run in runs], dataset):
        yield "Periods that lack one of the figures are left out. Ask for each apart to see them."


def require_whole_totals(binding: Binding, dataset: Dataset) -> None:
    """Declines where one total would lose the rows that another figure lacks."""
    outputs = binding.plan.outputs
    summed = dict.fromkeys(value.of for value in outputs if isinstance(value, Aggregate))
    figures = [value for value in summed if isinstance(value, Figure | Change)]
    each: list[list[Value]] = [[figure] for figure in figures]
    # Beside a run, what is counted is the run's own rows.
    if _COUNT in outputs and not any(map(_runs, figures)):
        each.append([])
    if _differ(binding, each, dataset):
        raise UnreadError(
            reason="Its figures are not all held for the same rows. Ask for each apart."
        )


def unconverted(binding: Binding, dataset: Dataset) -> str | None:
    """Why sizes cannot be summed up or ranked in the currency asked for, if some have no rate."""
    plan = binding.plan
    for size in parts_of((*parts_of(plan.outputs, Aggregate), plan.ranking), Size):
        if isinstance(size.money, Row):
            held, converted = (
                _count(binding, [], dataset, Compare(each, ">=", Decimal(0)))
                for each in (Size(), size)
            )
            if converted < held:
                lacking = f"{held - converted} of {held} known sizes. Ask without it."
                return f"There is no exchange rate into {size.money.label} for {lacking}"
            break
    return None


def with_losses(binding: Binding, dataset: Dataset) -> Binding:
    """With changes in money, where "whose profit fell" would miss a loss that deepened.

    Such a change has no percentage. Where no row is lost by it, the percentage tells more.
    """
    plan = binding.plan
    bounds = [each for each in plan.filters if isinstance(each, Compare)]
    measured = (plan.ranking, *parts_of(plan, Aggregate), *(b for b in bounds if b.number))
    in_money: dict[Value, Value] = {
        change: replace(change, style="difference")
        for change in (bound.value for bound in bounds)
        if isinstance(change, Change) and isinstance(change.end.timing, Fiscal)
        if change.style == "percent" and not change.years
        if change not in parts_of(measured, Change)
    }
    if not in_money:
        return binding
    outputs = tuple(in_money.get(value, value) for value in plan.outputs)
    filters = tuple(
        replace(each, value=in_money.get(each.value, each.value))
        if isinstance(each, Compare)
        else each
        for each in plan.filters
    )
    wider = replace(binding, plan=replace(plan, outputs=outputs, filters=filters))
    return wider if _count(wider, [], dataset) > _count(binding, [], dataset) else binding


def _runs(value: Figure | Change) -> bool:
    timing = (value.end if isinstance(value, Change) else value).timing
    return bool(timing and not timing.is_single)


def _lists(binding: Binding, dataset: Dataset) -> Iterator[dict[str, Plan]]:
    """For each list in the question, the plan for the rows of each member."""
    plan, figures = binding.plan, binding.plan.figures
    needed: list[Value] = [each for each in figures if each not in plan.further_figures] or [
        _any_column(plan, dataset)
    ]
    for listed in plan.row_filters:
        others = tuple(each for each in plan.row_filters if each != listed)
        yield {
            label: Plan(plan.table, tuple(needed), (*others, member))
            for label, member in _members(listed, binding)
        }
    for figure in figures[:1]:
        if isinstance(figure, Figure) and isinstance(timing := figure.timing, Fiscal):
            apart = (replace(timing, periods=(period,)) for period in timing.periods)
            picking = tuple(each for each in plan.filters if not isinstance(each, Compare))
            yield {
                describe_timing(one): Plan(plan.table, (replace(figure, timing=one),), picking)
                for one in apart
            }


def _any_column(plan: Plan, dataset: Dataset) -> Value:
    """The subject of each row, or for a sum of sizes, the size that each must have."""
    event = dataset.pack.semantics.events.get(plan.table)
    subject = Identity(event.own_role if event else None)
    is_counted = any(each.function == "count" for each in parts_of(plan.outputs, Aggregate))
    sizes = parts_of((*parts_of(plan.outputs, Aggregate), plan.ranking), Size)
    return subject if is_counted else next(sizes, subject)


def _members(listed: Filter, binding: Binding) -> list[tuple[str, Filter]]:
    plan = binding.plan
    has_row_each = plan.is_grouped or bool(plan.ranking and plan.ranking.per)
    match listed:
        case During(periods, None):
            return [(period.describe(), During((period,))) for period in periods]
        case Among(attribute, rows, False) if has_row_each and attribute in plan.outputs:
            return [(row.label, replace(listed, rows=(row,))) for row in rows]
        case Named(mentions, role, False) if role and Identity(role) in plan.outputs:
            return [(binding.labels[at], replace(listed, mentions=(at,))) for at in mentions]
    return []


def _differ(binding: Binding, each: Sequence[Sequence[Value]], dataset: Dataset) -> bool:
    """Whether fewer rows have all the figures than have those of any one list."""
    if len(each) < 2:
        return False
    together = _count(binding, [value for values in each for value in values], dataset)
    # With no rows at all, the empty answer will say what is missing.
    return together > 0 and any(_count(binding, values, dataset) > together for values in each)


def _count(binding: Binding, having: Sequence[Value], dataset: Dataset, *more: Filter) -> int:
    """How many of the plan's rows have some figures, or 0 if the role may not look."""
    plan = binding.plan
    is_of_groups = plan.is_grouped and Identity() not in plan.outputs
    keys = [Known(key) for key in plan.outputs if isinstance(key, Attribute) and is_of_groups]
    outputs = (_COUNT, *(Aggregate("max", value) for value in having))
    counting = Plan(plan.table, outputs, (*plan.row_filters, *keys, *more))
    rows = permitted(dataset, compile_sample(counting, binding.statement(dataset)))
    return int(rows[0][0]) if rows else 0
