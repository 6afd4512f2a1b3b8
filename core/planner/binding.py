"""Binding a plan to entities. Where names or roles leave a choice, the data may make it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from sqlchord.core.artifacts import Link, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import RefusalError
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.grounding.linking import UNSURE
from sqlchord.core.packs.semantics import Series
from sqlchord.core.planner.compiler.query import compile_plan, compile_sample
from sqlchord.core.planner.compiler.scope import Statement
from sqlchord.core.planner.evidence import presence
from sqlchord.core.planner.plan import Named, Plan, Value, parts_of
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.variants import named_variants
from sqlchord.core.verdicts import ask_which

# Each one costs a query. With more, the asker is asked.
_MOST_TRIALS = 24


@dataclass(frozen=True)
class Binding:
    plan: Plan
    # One for each of the question's mentions.
    links: tuple[Link, ...]
    variants: Sequence[Series] = ()

    @property
    def labels(self) -> list[str]:
        # With a variant, the code typed is what may lack data, not the entity.
        return [
            f"{link.label} ({link.mention})" if self.variants else link.label for link in self.links
        ]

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
    chosen = permitted_context(chosen, dataset)
    return replace(chosen, variants=named_variants(chosen.plan, chosen.links, dataset))


def permitted_context(binding: Binding, dataset: Dataset) -> Binding:
    """Without the outputs that nobody asked for and that the role may not read."""
    plan = binding.plan
    denied = [v for v in plan.context if dataset.role and not binding.may_read(v, dataset)]
    outputs = tuple(value for value in plan.outputs if value not in denied)
    return replace(binding, plan=replace(plan, outputs=outputs))


def _choose(plans: Sequence[Plan], links: Sequence[Link], dataset: Dataset) -> Binding | Verdict:
    unsettled = [link for link in links if link.namesakes]
    if len(plans) == 1 and not unsettled:
        return Binding(plans[0], tuple(links))
    casts = product(*map(_alternatives, links))
    trials = list(
        islice((Binding(plan, cast) for cast in casts for plan in plans), _MOST_TRIALS + 1)
    )
    if len(trials) > _MOST_TRIALS or any(link.how == UNSURE for link in links):
        return ask_which([choice for link in unsettled for choice in link.namesakes])
    viable = [
        t for t in trials if all(t.has_rows(p, dataset) for p in presence(t.plan, dataset.pack))
    ]
    excludes = any(each.negated for each in parts_of(tuple(plans), Named))
    if len(viable) == 1 or not (viable or unsettled or excludes):
        return (viable or trials)[0]
    if not unsettled or len({tuple(link.id for link in trial.links) for trial in viable}) == 1:
        raise UnreadError(reason="A name in it may play either part. Say who did what to whom.")
    held = {link.id for trial in viable or trials for link in trial.links}
    return ask_which([c for link in unsettled for c in link.namesakes if c.id in held])


def _alternatives(link: Link) -> list[Link]:
    return [link.settled_on(choice) for choice in link.namesakes] or [link]
