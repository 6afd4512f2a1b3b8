"""Binding a plan to entities. Where names or roles leave a choice, the data may make it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice, product
from typing import Any

from sqlglot import exp

from sqlchord.core.answers import Choice, Status
from sqlchord.core.artifacts import Link, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import RefusalError
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.grounding.linking import UNSURE
from sqlchord.core.packs.measures import series_of
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Series
from sqlchord.core.planner.compiler.query import compile_plan, compile_sample
from sqlchord.core.planner.compiler.scope import Statement
from sqlchord.core.planner.evidence import presence
from sqlchord.core.planner.plan import (
    Aggregate,
    Change,
    Days,
    Figure,
    Identity,
    Named,
    Plan,
    Value,
    parts_of,
)
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.variants import named_variants
from sqlchord.core.sql.names import table_node

# Each one costs a query. With more, the asker is asked.
_MOST_TRIALS = 24
# A period may begin this long before a series does, as on a holiday, and still be covered.
_SLACK = {"day": timedelta(days=7), "month": timedelta(days=31)}


@dataclass(frozen=True)
class Binding:
    plan: Plan
    # One for each of the question's mentions.
    links: tuple[Link, ...]
    variants: Sequence[Series] = ()

    @property
    def labels(self) -> list[str]:
        return [link.label for link in self.links]

    def statement(self, dataset: Dataset) -> Statement:
        return Statement(dataset, [link.id for link in self.links], self.variants)

    def may_read(self, value: Value, dataset: Dataset) -> bool:
        query = compile_plan(Plan(self.plan.table, (value,)), self.statement(dataset))
        try:
            dataset.require_permitted(query)
        except RefusalError:
            return False
        return True

    def has_rows(self, plan: Plan, dataset: Dataset) -> bool:
        """True too where the role may not look: the guard will say so of the answer's query."""
        return permitted(dataset, compile_sample(plan, self.statement(dataset))) != []


def bind(plans: Sequence[Plan], links: Sequence[Link], dataset: Dataset) -> Binding | Verdict:
    chosen = _choose(plans, links, dataset)
    if isinstance(chosen, Verdict):
        return chosen
    plan = chosen.plan
    if dataset.role:
        denied = [value for value in plan.context if not chosen.may_read(value, dataset)]
        plan = replace(plan, outputs=tuple(v for v in plan.outputs if v not in denied))
    return Binding(plan, chosen.links, named_variants(plan, chosen.links, dataset))


def _choose(plans: Sequence[Plan], links: Sequence[Link], dataset: Dataset) -> Binding | Verdict:
    unsettled = [link for link in links if link.namesakes]
    if len(plans) == 1 and not unsettled:
        return Binding(plans[0], tuple(links))
    casts = product(*map(_alternatives, links))
    trials = list(
        islice((Binding(plan, cast) for cast in casts for plan in plans), _MOST_TRIALS + 1)
    )
    if len(trials) > _MOST_TRIALS or any(link.how == UNSURE for link in links):
        return _ask_which([choice for link in unsettled for choice in link.namesakes])
    viable = [
        t for t in trials if all(t.has_rows(p, dataset) for p in presence(t.plan, dataset.pack))
    ]
    excludes = any(each.negated for each in parts_of(tuple(plans), Named))
    if len(viable) == 1 or not (viable or unsettled or excludes):
        return (viable or trials)[0]
    if not unsettled or len({tuple(link.id for link in trial.links) for trial in viable}) == 1:
        raise UnreadError(reason="A name in it may play either part. Say who did what to whom.")
    held = {link.id for trial in viable or trials for link in trial.links}
    return _ask_which([c for link in unsettled for c in link.namesakes if c.id in held])


def _alternatives(link: Link) -> list[Link]:
    how = "the only namesake with such data"
    return [
        Link(mention=c.mention, table=c.table, id=c.id, label=c.label, how=how)
        for c in link.namesakes
    ] or [link]


def _ask_which(choices: list[Choice]) -> Verdict:
    mentions = " and ".join(dict.fromkeys(f'"{choice.mention}"' for choice in choices))
    doubt = (
        "may be the one listed, or one that is not held"
        if len(choices) == 1
        else "may be any of those listed"
    )
    return Verdict(
        status=Status.NEEDS_CLARIFICATION,
        message=f"{mentions} {doubt}. Give the full name, or pin the id of the one that you mean.",
        choices=choices,
    )


def left_out(binding: Binding, dataset: Dataset) -> list[str]:
    """Of several named entities, those that lack a figure that the plan needs."""
    plan = binding.plan
    named = next((f for f in plan.filters if isinstance(f, Named) and not f.negated), None)
    inner = [value.of if isinstance(value, Aggregate) else value for value in plan.outputs]
    figures = [value for value in inner if isinstance(value, Figure | Change)]
    if not (named and figures) or len(named.mentions) < 2:
        return []
    query = compile_plan(
        Plan(plan.table, (Identity(), *figures), (named,)), binding.statement(dataset)
    )
    rows = permitted(dataset, query)
    present = {row[0] for row in rows or []}
    return [
        binding.labels[at] for at in named.mentions if rows and binding.labels[at] not in present
    ]


def uncovered(plan: Plan, dataset: Dataset) -> Iterator[str]:
    """Figures summed up, counted or ranked over a period that begins before their series does."""
    counted = plan.filters if plan.is_grouped else ()
    for figure in parts_of((*parts_of(plan, Aggregate), plan.ranking, counted), Figure):
        if isinstance(figure.timing, Days) and figure.timing.periods:
            (series,) = series_of(
                figure.measure, dataset.pack.semantics.subjects[figure.measure.table]
            )
            first = dataset.derived(_FirstDates).of(
                end_of(series, dataset.pack.schema), series.date or ""
            )
            start = min(period.start or date.min for period in figure.timing.periods)
            if first and start < first - _SLACK[series.every]:
                title = figure.measure.title
                yield f"The {title} is held only from {first}. Ask for a later period."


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
