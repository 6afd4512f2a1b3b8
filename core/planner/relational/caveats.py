"""What an answer leaves out or mixes, where its question gives no hint of that."""

from collections.abc import Iterator

from sqlchord.core.answers import Reading
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Compare,
    Equals,
    Holds,
    Matches,
    Plan,
    parts_of,
)
from sqlchord.core.planner.relational.figures import currency_of, money_in
from sqlchord.core.planner.relational.lexicon import Lexicon


def caveats(plan: Plan, dataset: Dataset) -> list[Reading]:
    found = [
        *(("left out", f"Those whose {title} is unknown are left out.") for title in _denied(plan)),
        *(("unit", said) for said in _moneys(plan)),
        *(("warning", said) for said in _mixed_currencies(plan, dataset)),
    ]
    return [Reading(kind=kind, meaning=meaning) for kind, meaning in dict.fromkeys(found)]


def _denied(plan: Plan) -> Iterator[str]:
    for said in parts_of(plan, object):
        match said:
            case Among(field, _, True) | Matches(field, _, _, True):
                yield field.dimension.title
            case Equals(Attribute() as field, _, True):
                yield field.dimension.title
            case Holds(condition, _, True):
                yield f'"{condition.title}"'


def _moneys(plan: Plan) -> Iterator[str]:
    for field in parts_of(tuple(parts_of(plan, Compare)), Attribute):
        if money := money_in(field):
            yield f"The number is taken to be in {money}."


def _mixed_currencies(plan: Plan, dataset: Dataset) -> Iterator[str]:
    fixed = [each.dimension for each in plan.outputs if isinstance(each, Attribute)]
    fixed += (
        each.attribute.dimension
        for each in plan.filters
        if isinstance(each, Among) and len(each.rows) == 1 and not each.negated
    )
    for field in parts_of(tuple(parts_of(plan, Aggregate)), Attribute):
        currency = currency_of(field, dataset.derived(Lexicon))
        if currency is None or (place := currency.dimension) in fixed:
            continue
        held = dataset.derived(read_catalog).values.get(f"{place.table}.{place.column}")
        if held is None or len(held) > 1:
            yield (
                f"This takes {field.dimension.title} in every currency as it stands, "
                f'with no conversion. Add "by {place.title}" to keep them apart.'
            )
