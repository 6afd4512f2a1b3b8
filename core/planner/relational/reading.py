"""The one reading of a plain question about rows and columns."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlchord.core.answers import Question
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.language.segments import Segment
from sqlchord.core.language.spans import Mention
from sqlchord.core.language.terms import Action, Measured, Noun, Party, Signed, Topic
from sqlchord.core.packs.pack import Pack
from sqlchord.core.planner.plan import Among, Named, Plan, parts_of
from sqlchord.core.planner.relational.building import Candidate
from sqlchord.core.planner.relational.doubts import doubts
from sqlchord.core.planner.relational.lattice import Cursor, Lattice
from sqlchord.core.planner.relational.plans import plans_of
from sqlchord.core.planner.relational.questions import Questions
from sqlchord.core.planner.relational.requests import Request
from sqlchord.core.planner.unread import UnreadError
from sqlchord.core.planner.wording import Wording

# Readings that cost this much more than the best are not worked out.
_HOPELESS = 8
# A name that two tables hold is not settled by a lead of this much, which is two joins.
_NAMESAKE = 4
_NO_SENSE = "Its words are known, but they do not say in just one way what to show of which rows."


class PlainReading(NamedTuple):
    plan: Plan
    # Every entity that the words may name. The plan's filters give the places of those meant.
    links: tuple[Link, ...]
    # Unless this finds no row, the plan leaves out things that would come first.
    overlooked: Plan | None = None
    # It asks for the one that comes first.
    is_single: bool = False


def is_plain(segments: Sequence[Segment], pack: Pack) -> bool:
    """Whether the question is one for this reader: it names nothing but tables and columns."""
    return pack.semantics.relational and not any(map(_is_derived, (s.term for s in segments)))


def _is_derived(term: object) -> bool:
    match term:
        case Measured(measure) | Signed(measure):
            return bool(measure.series or not measure.column or isinstance(term, Signed))
        case Topic(dimensions):
            return all(each.path for each in dimensions)
    return isinstance(term, Noun | Action | Party)


def read_plain(
    question: Question, dataset: Dataset, mentions: Sequence[Mention] = ()
) -> PlainReading:
    """Raises `UnreadError` unless one reading takes less for granted than all others."""
    lattice = Lattice(question, mentions, dataset)
    lexicon = lattice.lexicon
    requests: dict[Request, int] = {}
    for request, cost in Questions(lexicon).read(Cursor(lattice)):
        requests[request] = min(cost, requests.get(request, cost))
    costs: dict[Candidate, int] = {}
    for request, cost in sorted(requests.items(), key=lambda each: each[1]):
        is_beaten = cost > min(costs.values(), default=cost) + _NAMESAKE
        if is_beaten or cost > min(requests.values()) + _HOPELESS:
            break
        for candidate, more in plans_of(request, lexicon):
            costs[candidate] = min(cost + more, costs.get(candidate, cost + more))
    if not costs:
        raise UnreadError(reason=_NO_SENSE) if requests else lattice.stumble()
    best = _likeliest(costs, lattice)
    return PlainReading(best.plan, tuple(lattice.links), best.overlooked, best.is_single)


def _likeliest(costs: dict[Candidate, int], lattice: Lattice) -> Candidate:
    least = min(costs.values())
    best = [candidate for candidate, cost in costs.items() if cost == least]
    for each in best:
        if doubt := next(doubts(each.plan, lattice), each.doubt):
            raise UnreadError(reason=doubt)
    named = _named_tables(best[0].plan, lattice)
    for each in (each for each, cost in costs.items() if cost <= least + _NAMESAKE):
        others = _named_tables(each.plan, lattice)
        best += [each] if named - others and others - named else []
    if len({_gist(each.plan) for each in best}) > 1:
        wording = Wording(lattice.lexicon.pack, [link.label for link in lattice.links])
        raise UnreadError(reason=_two_ways([each.plan for each in best], wording))
    return best[0]


def _named_tables(plan: Plan, lattice: Lattice) -> set[str]:
    """The tables in which the plan takes some words for a row's name."""
    tables = {lattice.links[at].table for each in parts_of(plan, Named) for at in each.mentions}
    for place in (each.attribute.dimension for each in parts_of(plan, Among)):
        labels = lattice.lexicon.tables[place.table].labels
        if not place.column or any(label.dimension == place for label in labels):
            tables.add(place.table)
    return tables


def _gist(plan: Plan) -> object:
    asked = frozenset(plan.outputs) - frozenset(plan.context)
    return plan.table, asked, frozenset(plan.filters), plan.ranking, plan.distinct


def _two_ways(plans: list[Plan], wording: Wording) -> str:
    first, *others = map(wording.parts, plans)
    said = [first, next((parts for parts in others if parts != first), first)]
    one, other = ([part for part in said[at] if part not in said[1 - at]] for at in (0, 1))
    ways = f': "{"; ".join(one)}", or "{"; ".join(other)}"' if one and other else ""
    return f"It can be read in two ways{ways}."
