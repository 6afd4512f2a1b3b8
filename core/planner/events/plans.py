"""Planning one clause about events."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Action,
    Disclosed,
    Head,
    Names,
    Noun,
    Party,
    SizeWord,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Event, Kind
from sqlchord.core.planner.events.conditions import read_conditions
from sqlchord.core.planner.events.inquiry import Inquiry
from sqlchord.core.planner.events.kinds import Capacity, is_noun, is_sum, kinds_of, possible_kinds
from sqlchord.core.planner.events.measures import read_measures
from sqlchord.core.planner.events.participants import Participant, find_participants
from sqlchord.core.planner.events.ranking import read_ranking
from sqlchord.core.planner.events.roles import Roles
from sqlchord.core.planner.events.shapes import read_lists, shape
from sqlchord.core.planner.filters import Currency, Where
from sqlchord.core.planner.folding import Folded, fold
from sqlchord.core.planner.phrases import UNITS
from sqlchord.core.planner.plan import Aggregate, OfKind, Plan, Share
from sqlchord.core.planner.unread import Terms, UnreadError, says

_HARMLESS = (
    Sense.WHAT, Sense.BE, Sense.DO, Sense.HAVE, Sense.WITH, Sense.THAT, Sense.OF,
    Sense.IN, Sense.FOR, Sense.AND, Sense.COMMA, Sense.BREAK, Sense.POSSESSIVE, Sense.NAME,
    Sense.ALL_TIME, Sense.WHERE,
)  # fmt: skip
_AMOUNTS = (Sense.HOW_MUCH, Sense.HOW_BIG, Sense.TOTAL, Sense.SUM, Sense.AVERAGE)


def plan_events(terms: Sequence[Term], event: Event, schema: Schema) -> list[Plan]:
    """Every reading of the terms, likeliest first. Only the data can choose among several."""
    match terms:
        case [Word(Sense.WHAT), Word(Sense.SHARE_OF), *rest] | [Word(Sense.SHARE_OF), *rest]:
            return _shares(rest, event, schema)
    terms = fold(terms, _compound, _capacity, _undisclosed, _columns)
    _require_event(terms, event)
    kinds = possible_kinds(terms, event)
    # With a name, the data can tell which kind an unclear verb means.
    is_named = any(isinstance(term, Names) for term in terms)
    plans: list[Plan] = []
    errors: list[UnreadError] = []
    for kind in kinds if is_named else kinds[:1]:
        try:
            plans += _plans(terms, event, kind, schema)
        except UnreadError as error:
            errors.append(error)
    if not plans:
        raise errors[0]
    return list(dict.fromkeys(plans))


def _plans(
    words: Sequence[Term], event: Event, kind: Kind | None, schema: Schema
) -> Iterator[Plan]:
    terms = Terms(words)
    participants = list(find_participants(terms, event))
    focus_at = _focus_at(terms, participants)
    roles = Roles(terms, event, kind, [p for p in participants if _plays(p, terms, focus_at)])
    for casting in roles.castings():
        inquiry = Inquiry(event, kind, schema, Terms(words), focus_at)
        inquiry.terms.take_at(*roles.prepositions)
        read_conditions(inquiry, participants, casting)
        read_measures(inquiry)
        ranking = read_ranking(inquiry)
        read_lists(inquiry)
        for at in [0, *(each.end for each in participants)]:
            # It opens "who was the top buyer", or a clause; anywhere else it asks for a party.
            inquiry.terms.take_if(at, Sense.WHO)
        inquiry.terms.require_read(*_HARMLESS)
        yield shape(inquiry, ranking)


def _focus_at(terms: Terms, participants: list[Participant]) -> int | None:
    """The place of the first term that can be listed or counted."""
    nuclei = {each.at for each in participants if not each.is_named}
    for at, term in enumerate(terms):
        after = terms[at + 1]
        is_key = any(says(earlier, Sense.BY) for earlier in terms.all[:at])
        if is_key and (is_sum(term) or says(term, *_AMOUNTS)) and nuclei:
            # "Top 5 by total funding among Texas companies".
            continue
        if isinstance(term, SizeWord | Currency) or says(term, *_AMOUNTS):
            # "How much did Asian buyers spend" asks for one figure, not for the buyers.
            return next(
                (place for place in range(at, len(terms.all)) if is_noun(terms[place])), None
            )
        # In "US company acquisitions" and "seed investors", the last noun is the one meant.
        if at in nuclei and not (isinstance(term, Head) and not term.plural and is_noun(after)):
            return at
        if is_noun(term) and not isinstance(after, Party | Head):
            return at
        if isinstance(term, Topic) or says(term, Sense.WHEN, *UNITS):
            return at
    return None


def _plays(participant: Participant, terms: Terms, focus_at: int | None) -> bool:
    """A bare role after the first noun only asks for a column: "…, with the buyer"."""
    if participant.at == focus_at or participant.is_named or participant.qualifiers:
        return True
    is_listed = any(says(term, Sense.BREAK, Sense.COMMA) for term in terms.all[: participant.at])
    return not (participant.is_bare_role or is_listed)


def _require_event(terms: Sequence[Term], event: Event) -> None:
    """Declines words that fit an event's grammar but ask something else."""
    if not any(isinstance(term, Noun) or kinds_of(term, event) for term in terms):
        sizes = (term for term in terms if isinstance(term, SizeWord))
        raise UnreadError(*sizes, reason="It names no event.")
    # "Acme stock price" is not about an acquisition that was paid for in stock.
    of_event = [t for t in terms if isinstance(t, Where) and t.dimension.table == event.table]
    if of_event and not any(
        is_noun(term) or isinstance(term, Action | Party | Head) for term in terms
    ):
        raise UnreadError(*of_event, reason="It names no event.")
    if says(terms[0], Sense.WHERE):
        raise UnreadError(terms[0], reason="Say which place is meant.")
    for first, second in pairwise(terms):
        # "VC funding" is not about the investors.
        if isinstance(first, Party) and not first.plural and isinstance(second, Noun):
            raise UnreadError(first, second)


def _compound(terms: Sequence[Term]) -> Folded:
    """ "Funding deals" are events, not a sum."""
    match terms:
        case [Noun(event, kind, sums=True), Noun(kind=None, sums=False) as noun, *_]:
            return [Noun(event, kind, plural=noun.plural)], 2
    return None


def _capacity(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Word(Sense.AS), Party(plural=False) as party, *_]:
            return [Capacity(party)], 2
    return None


def _undisclosed(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Disclosed() as said, SizeWord(), *_] | [SizeWord(), Disclosed() as said, *_]:
            return [said], 2
        case [SizeWord(), Word(Sense.BE), Disclosed() as said, *_]:
            return [said], 3
        case [SizeWord(), Word(Sense.BE), Word(Sense.NOT), Disclosed(event, True), *_]:
            return [Disclosed(event, known=False)], 4
        case [Word(Sense.NOT), Disclosed(event, True), SizeWord(), *_] | [
            Word(Sense.NOT),
            SizeWord(),
            Disclosed(event, True),
            *_,
        ]:
            return [Disclosed(event, known=False)], 3
        case [Word(Sense.NOT), Disclosed(event, True) | SizeWord(event), *_]:
            return [Disclosed(event, known=False)], 2
    return None


def _columns(terms: Sequence[Term]) -> Folded:
    """A plus or a slash between columns, as in "name + amount", is an "and"."""
    match terms:
        case [first, Word(Sense.PLUS | Sense.SLASH), second, *_] if _is_column(
            first
        ) and _is_column(second):
            return [first, Word(Sense.AND)], 2
        case [Word(Sense.PLUS), Word(Sense.WHO | Sense.WHEN | Sense.COUNT | Sense.HOW_MUCH), *_]:
            return [Word(Sense.AND)], 1
    return None


def _is_column(term: Term) -> bool:
    return isinstance(term, Topic | Party | SizeWord | Currency) or says(
        term, Sense.NAME, Sense.WHEN, *UNITS
    )


def _shares(words: Sequence[Term], event: Event, schema: Schema) -> list[Plan]:
    """ "What % of A were B" counts A, and the part of it that is also B."""
    terms = [term for term in words if not says(term, Sense.PERCENT)]
    noun = next((at for at, term in enumerate(terms) if is_noun(term)), len(terms))
    links = [
        at for at in range(noun, len(terms)) if says(terms[at], Sense.BE, Sense.HAVE, Sense.WITH)
    ]
    shares: list[Plan] = []
    # A share of funding is one of money, which is not counted.
    if len(links) == 1 and not any(map(is_sum, terms)):
        count = Word(Sense.COUNT)
        # A period at the end, as in "… were cash in 2012", narrows the whole too.
        periods = [term for term in terms[links[0] :] if isinstance(term, When)]
        wholes = plan_events([count, *terms[: links[0]], *periods], event, schema)
        parts = plan_events([count, *terms], event, schema)
        shares = [share for whole in wholes for part in parts if (share := _share(whole, part))]
    if not shares:
        raise UnreadError(reason="It is not clear what is a share of what.")
    return shares


def _share(whole: Plan, part: Plan) -> Plan | None:
    count = Aggregate("count")
    if not (whole.outputs == part.outputs == (count,) and set(whole.filters) < set(part.filters)):
        return None
    meeting = tuple(each for each in part.filters if each not in whole.filters)
    # "What % of deals were all cash" may be of all events, or of the kind that can be.
    if len(meeting) > 1 and any(isinstance(each, OfKind) for each in meeting):
        return None
    return replace(whole, outputs=(count, Share(meeting)))
