"""What an answer leaves out or mixes, where its question gives no hint of that."""

from collections.abc import Iterator

from sqlchord.core.answers import Reading
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.language.tokens import plural
from sqlchord.core.packs.semantics import Role
from sqlchord.core.planner.plan import (
    Aggregate,
    Among,
    Attribute,
    Compare,
    Equals,
    Holds,
    Matches,
    Plan,
    Versus,
    parts_of,
)
from sqlchord.core.planner.relational.figures import currency_of, money_in
from sqlchord.core.planner.relational.lexicon import Lexicon
from sqlchord.core.planner.relational.links import Hop


def caveats(plan: Plan, dataset: Dataset) -> list[Reading]:
    lexicon = dataset.derived(Lexicon)
    found = [
        *(("route", said) for said in _routes(plan, lexicon)),
        *(("left out", f"Those whose {title} is unknown are left out.") for title in _denied(plan)),
        *(("default", said) for said in _deleted(plan, lexicon)),
        *(("unit", said) for said in _moneys(plan)),
        *(("warning", said) for said in _mixed_currencies(plan, dataset)),
    ]
    return [Reading(kind=kind, meaning=meaning) for kind, meaning in dict.fromkeys(found)]


def _routes(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    """Elsewhere, what lies several keys away is called only by its noun."""
    for role in parts_of(plan, Role):
        keys = [lexicon.pack.schema.foreign_key(*step.rsplit(".", 1)) for step in role.path]
        if len(keys) > 1:
            route = tuple(Hop(key, True) for key in keys if key)
            yield f"The {role.title} is found {lexicon.links.described(route)}."


def _denied(plan: Plan) -> Iterator[str]:
    for said in parts_of(plan, object):
        match said:
            case Among(field, _, True) | Matches(field, _, _, True):
                yield field.dimension.title
            case Equals(Attribute() as field, _, True):
                yield field.dimension.title
            case Compare(Attribute() as field) | Versus(Attribute() as field) if said.is_denial:
                yield field.dimension.title
            case Holds(condition, _, True) if "NULL" not in condition.sql.upper():
                yield f'"{condition.title}"'


def _deleted(plan: Plan, lexicon: Lexicon) -> Iterator[str]:
    table, said = lexicon.tables[plan.table], {each.condition for each in parts_of(plan, Holds)}
    for condition in table.subject.conditions.values():
        if condition.name in ("deleted", "archived") and condition not in said:
            yield f"{condition.name.capitalize()} {plural(table.noun)} are included."


def _moneys(plan: Plan) -> Iterator[str]:
    for field in parts_of(plan, Attribute):
        if field.measure and (money := money_in(field)):
            yield f"{field.dimension.title} is in {money}, as it is stored"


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
