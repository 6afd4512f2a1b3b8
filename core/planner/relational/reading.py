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
from sqlchord.core.planner.plan import Plan
from sqlchord.core.planner.relational.building import Candidate
from sqlchord.core.planner.relational.hints import hints
from sqlchord.core.planner.relational.lattice import Cursor, Lattice
from sqlchord.core.planner.relational.plans import plans_of
from sqlchord.core.planner.relational.questions import Questions
from sqlchord.core.planner.relational.requests import Request
from sqlchord.core.planner.relational.rivals import WIDEST_DOUBT, likeliest
from sqlchord.core.planner.unread import UnreadError

# Where the likeliest reading of the words gives no plan, one that costs this much more may stand
# in. A worse one is an accident of the words.
_SECOND_BEST = 2
_NO_SENSE = "Its words are known, but they do not say in just one way what to show of which rows."


class PlainReading(NamedTuple):
    plan: Plan
    # Every entity that the words may name. The plan's filters give the places of those meant.
    links: tuple[Link, ...]
    # Unless this finds no row, the plan leaves out things that would come first.
    overlooked: Plan | None = None
    # It asks for the one that comes first.
    is_single: bool = False
    # Unless this finds no row, it matters whether a thing that comes twice is counted twice.
    repeated: Plan | None = None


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
    least = min(requests.values(), default=0)
    costs: dict[Candidate, int] = {}
    for request, cost in sorted(requests.items(), key=lambda each: each[1]):
        best_cost, margin = (min(costs.values()), WIDEST_DOUBT) if costs else (least, _SECOND_BEST)
        if cost > best_cost + margin:
            break
        for candidate, more in plans_of(request, lexicon):
            costs[candidate] = min(cost + more, costs.get(candidate, cost + more))
    if not costs:
        if hint := next(hints(lattice), None):
            raise UnreadError(reason=hint)
        raise UnreadError(reason=_NO_SENSE) if requests else lattice.stumble()
    best = likeliest(costs, lattice)
    return PlainReading(
        best.plan, tuple(lattice.links), best.overlooked, best.is_single, best.repeated
    )
