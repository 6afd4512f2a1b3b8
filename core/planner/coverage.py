"""Gaps in the data that would leave an answer looking whole."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from sqlglot import exp

from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.language.periods import Period, containing
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.paths import end_of
from sqlchord.core.planner.binding import Binding
from sqlchord.core.planner.plan import (
    Aggregate,
    Change,
    Days,
    During,
    Figure,
    Fiscal,
    Identity,
    Moment,
    Named,
    OfKind,
    Plan,
    parts_of,
)
from sqlchord.core.planner.variants import named_variants
from sqlchord.core.planner.wording import describe_timing
from sqlchord.core.sql.names import table_node

# A period may begin this long before a series does, as on a holiday, and still be covered.
_SLACK = {"day": timedelta(days=7), "month": timedelta(days=31)}


def left_out(binding: Binding, dataset: Dataset) -> list[str]:
    """Of several named entities, those that lack a figure that the others have."""
    figures, mentions = binding.plan.figures, _mentions(binding.plan)
    if not figures or len(mentions) < 2:
        return []
    lacking = [at for at in mentions if not _has(binding, at, figures, dataset)]
    return [binding.labels[at] for at in lacking if len(lacking) < len(mentions)]


def uncovered(binding: Binding, dataset: Dataset) -> Iterator[str]:
    """Figures summed up, counted or ranked over a period that begins before they do."""
    plan = binding.plan
    counted = plan.filters if plan.is_grouped else ()
    for figure in parts_of((*parts_of(plan, Aggregate), plan.ranking, counted), Figure):
        timing, title = figure.timing, figure.measure.title
        if isinstance(timing, Days) and timing.periods:
            (series,) = series_of(figure.measure, dataset.pack.semantics.subjects[plan.table])
            first = dataset.derived(_FirstDates).of(
                end_of(series, dataset.pack.schema), series.date or ""
            )
            start = min(period.start or date.min for period in timing.periods)
            if first and start < first - _SLACK[series.every]:
                yield f"The {title} is held only from {first}. Ask for a later period."
    for figure in parts_of(tuple(parts_of(plan, Aggregate)), Figure):
        for edge, verb in _edges(figure):
            for at in (at for at in _mentions(plan) if not _has(binding, at, [edge], dataset)):
                when = describe_timing(edge.timing)
                missing = f"{figure.measure.title} for {binding.labels[at]}"
                yield f"There is no {missing} in {when}, where that period {verb}."


def cut_short(binding: Binding, today: date, dataset: Dataset) -> Iterator[str]:
    """A warning where the events stop well before the end of the period asked about."""
    plan = binding.plan
    kinds = [each for each in plan.filters if isinstance(each, OfKind)]
    for during in (
        each for each in plan.filters if isinstance(each, During) and not each.attribute
    ):
        end = max(period.end or today for period in during.periods)
        since = min(end, today) - _SLACK["month"]
        own = Identity(dataset.pack.semantics.events[plan.table].own_role)
        later = Plan(plan.table, (own,), (*kinds, During((Period(since, None, None),))))
        if not binding.has_rows(later, dataset):
            yield f"No such event is held from {since} on, so the period may be incomplete."


def stale(binding: Binding, today: date, dataset: Dataset) -> Iterator[str]:
    """A warning where a figure for today, or up to today, is much older."""
    for figure in dict.fromkeys(parts_of(binding.plan, Figure)):
        if isinstance(figure.timing, Moment) and figure.timing.latest == today:
            (series,) = series_of(
                figure.measure, dataset.pack.semantics.subjects[binding.plan.table]
            )
            recent = Figure(figure.measure, Moment(today - _SLACK[series.every], today), "original")
            if not binding.has_rows(Plan(binding.plan.table, (recent,)), dataset):
                yield f"No {figure.measure.title} is held near {today}: see the date shown."


def _edges(figure: Figure) -> Iterator[tuple[Figure, str]]:
    """A fiscal run's figures where each of its periods begins and ends."""
    timing = figure.timing
    if not isinstance(timing, Fiscal) or timing.is_single:
        return
    for period in timing.periods:
        for day, verb in (period.start, "begins"), (period.end, "ends"):
            if day and period.unit:
                edge = replace(timing, periods=(containing(day, period.unit),))
                yield replace(figure, timing=edge), verb


def _mentions(plan: Plan) -> list[int]:
    return [at for each in plan.named for at in each.mentions]


def _has(binding: Binding, at: int, figures: list[Figure | Change], dataset: Dataset) -> bool:
    plan = Plan(binding.plan.table, (Identity(), *figures), (Named((at,)),))
    variants = named_variants(plan, binding.links, dataset) if binding.variants else []
    return replace(binding, variants=variants).has_rows(plan, dataset)


class _FirstDates:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._found: dict[tuple[str, str], list[tuple[Any, ...]] | None] = {}

    def of(self, table: str, column: str) -> date | None:
        if (table, column) not in self._found:
            query = exp.select(exp.Min(this=exp.column(column))).from_(table_node(table))
            self._found[table, column] = permitted(self._dataset, query)
        rows = self._found[table, column]
        return date.fromisoformat(str(rows[0][0])[:10]) if rows and rows[0][0] else None
