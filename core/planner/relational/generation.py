"""SQL for a plain question, once the warehouse has borne out what its reading assumes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlchord.core.answers import Cell, Reading, Status
from sqlchord.core.artifacts import Generation, GroundedRow, Grounding, Verdict
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.grounding.catalog import permitted
from sqlchord.core.guard.run import run_guarded
from sqlchord.core.insight.planned import planned_outline
from sqlchord.core.language.terms import Unknown
from sqlchord.core.packs.paths import end_of
from sqlchord.core.planner.binding import Binding, permitted_context
from sqlchord.core.planner.compiler.query import compile_plan
from sqlchord.core.planner.plan import Compare, Equals, Matches, Named, Plan, Versus, parts_of
from sqlchord.core.planner.relational.caveats import caveats
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.reading import PlainReading
from sqlchord.core.planner.relational.wording import PlainWording
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.wording import link_reading
from sqlchord.core.verdicts import ask_which, holder

_MOST_TIES = 5
_TWICE = (
    "Some come more than once, and it does not say whether each time counts. "
    'Ask for the "different" ones, or count the rows that hold them.'
)
_NONE_AT_ALL = (
    "Some have none at all, and it does not say whether they count. "
    'Ask for those that have none, or use "sorted by".'
)


def plain_generation(read: PlainReading, dataset: Dataset, tag: str) -> Generation:
    places = sorted({at for named in parts_of(read.plan, Named) for at in named.mentions})
    links = [read.links[at] for at in places]
    if choices := [choice for link in links for choice in link.namesakes]:
        return Generation(route="planner", verdict=ask_which(choices))
    binding = permitted_context(Binding(read.plan, read.links), dataset)
    if read.overlooked and binding.has_rows(read.overlooked, dataset):
        raise UnreadError(reason=_NONE_AT_ALL)
    if read.repeated and _has_groups(read.repeated, binding, dataset):
        raise UnreadError(reason=_TWICE)
    if verdict := _not_stored(binding, dataset) or _tied(binding, read.is_single, dataset, tag):
        return Generation(route="planner", verdict=verdict)
    plan, statement = binding.plan, binding.statement(dataset)
    sql = dataset.warehouse.render(compile_plan(plan, statement))
    wording = PlainWording(dataset.pack, binding.labels)
    numbers = [each.number for each in parts_of(plan, Compare)]
    numbers += [number for each in parts_of(plan, Equals) for number in each.numbers]
    return Generation(
        route="planner",
        sql=sql,
        grounding=Grounding(
            rows=list(statement.rows.values()),
            entities=[GroundedRow(table=e.table, id=e.id, label=e.label) for e in links],
            numbers=numbers,
        ),
        outline=planned_outline(plan, statement.titles, dataset),
        readings=[
            *map(link_reading, links),
            Reading(kind="rows", meaning=wording.rows(plan)),
            *wording.readings(plan),
            *caveats(plan, dataset),
        ],
    )


def _has_groups(plan: Plan, binding: Binding, dataset: Dataset) -> bool:
    # Where the role may not look, the guard will say so of the answer's query.
    return bool(permitted(dataset, compile_plan(plan, binding.statement(dataset)).limit(1)))


def _not_stored(binding: Binding, dataset: Dataset) -> Verdict | None:
    """Typed text that no row holds is likelier a slip than a count of nothing."""
    for typed in (each for each in parts_of(binding.plan, Matches) if each.how == "is"):
        field = replace(typed.attribute, role=None)
        table = end_of(field.dimension, dataset.pack.schema)
        if binding.has_rows(Plan(table, (field,), (Matches(field, "is", typed.text),)), dataset):
            continue
        if any(word.islower() and word.isalpha() for word in typed.text.split()):
            raise UnreadError(Unknown(words=typed.text))
        noun = dataset.pack.semantics.subjects[table].words[0]
        message = f'{holder(dataset)} no {noun} whose {field.dimension.title} is "{typed.text}".'
        return Verdict(
            status=Status.UNANSWERABLE,
            message=f"{message} Check the spelling, or ask for those that contain it.",
        )
    return None


def _tied(binding: Binding, is_single: bool, dataset: Dataset, tag: str) -> Verdict | None:
    """Where "the" largest are several, the asker expects one row or one thing's total."""
    plans = [binding.plan] if is_single else []
    for best in (each for each in parts_of(binding.plan, Versus) if each.is_single):
        table = dataset.derived(Lexicon).tables[best.plan.table]
        shown = (*(table.labels or table.keys), best.value)
        plans.append(Plan(table.name, shown, (*best.plan.filters, best)))
    for plan in plans:
        query = compile_plan(plan, binding.statement(dataset))
        # The answer's own query will meet the same refusal, and say so.
        with suppress(RefusalError, QueryError):
            found = run_guarded(query, dataset, tag=tag)
            if len(found.rows) > 1:
                return Verdict(status=Status.NEEDS_CLARIFICATION, message=_ties(found.rows, plan))
    return None


def _ties(rows: Sequence[Sequence[Cell]], plan: Plan) -> str:
    # A ranking's first column is the rank.
    named = [", ".join(map(str, row[bool(plan.ranking) :])) for row in rows[:_MOST_TIES]]
    more = f" and {len(rows) - len(named):,} more" if len(rows) > len(named) else ""
    return (
        f"It speaks of one, but {len(rows):,} tie: {'; '.join(named)}{more}. "
        "To take them all, ask in the plural."
    )
