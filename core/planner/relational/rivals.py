"""Choosing among a question's readings, and declining where a second is nearly as likely."""

from sqlchord.core.planner.plan import Among, Attribute, Named, Plan, parts_of
from sqlchord.core.planner.relational.building import Candidate
from sqlchord.core.planner.relational.doubts import doubts
from sqlchord.core.planner.relational.lattice import Lattice
from sqlchord.core.planner.relational.wording import PlainWording
from sqlchord.core.planner.unread import UnreadError

# A name that two tables hold is not settled by a lead of this much, which is two joins.
WIDEST_DOUBT = 4
# Nor is which tables to read, by this much.
_NARROW = 1


def likeliest(costs: dict[Candidate, int], lattice: Lattice) -> Candidate:
    least = min(costs.values())
    first, *tied = (candidate for candidate, cost in costs.items() if cost == least)
    for each in (first, *tied):
        if doubt := next(doubts(each.plan, lattice), each.doubt):
            raise UnreadError(reason=doubt)
    rivals = [
        each.plan
        for each, cost in costs.items()
        if _is_rival(first.plan, each.plan, cost - least, lattice)
    ]
    if rivals:
        wording = PlainWording(lattice.lexicon.pack, [link.label for link in lattice.links])
        raise UnreadError(reason=_two_ways([first.plan, *rivals], wording))
    return first


def _is_rival(best: Plan, other: Plan, lead: int, lattice: Lattice) -> bool:
    if lead == 0:
        return _gist(best) != _gist(other)
    if lead <= _NARROW and _differ(_tables(best), _tables(other)):
        return True
    return lead <= WIDEST_DOUBT and _differ(_named(best, lattice), _named(other, lattice))


def _differ(one: set[str], other: set[str]) -> bool:
    """Each has something that the other lacks."""
    return not (one <= other or other <= one)


def _gist(plan: Plan) -> object:
    asked = frozenset(plan.outputs) - frozenset(plan.context)
    return plan.table, asked, frozenset(plan.filters), plan.ranking, plan.distinct


def _tables(plan: Plan) -> set[str]:
    read = {each.table for each in parts_of(plan, Plan)}
    return read | {each.dimension.table for each in parts_of(plan, Attribute)}


def _named(plan: Plan, lattice: Lattice) -> set[str]:
    """The tables in which the plan takes some words for a row's name."""
    tables = {lattice.links[at].table for each in parts_of(plan, Named) for at in each.mentions}
    for place in (each.attribute.dimension for each in parts_of(plan, Among)):
        labels = lattice.lexicon.tables[place.table].labels
        if not place.column or any(label.dimension == place for label in labels):
            tables.add(place.table)
    return tables


def _two_ways(plans: list[Plan], wording: PlainWording) -> str:
    first, *others = map(wording.parts, plans)
    said = [first, next((parts for parts in others if parts != first), first)]
    one, other = ([part for part in said[at] if part not in said[1 - at]] for at in (0, 1))
    ways = f': "{"; ".join(one)}", or "{"; ".join(other)}"' if one and other else ""
    return f"It can be read in two ways{ways}."
