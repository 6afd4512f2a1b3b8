"""Which events are meant: their parties, qualifiers and period; and the attributes asked for."""

from collections import defaultdict
from dataclasses import replace

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Action,
    Aside,
    Disclosed,
    Names,
    Noun,
    Party,
    Topic,
    When,
    Word,
)
from sqlchord.core.packs.paths import end_of
from sqlchord.core.packs.semantics import Dimension, Role
from sqlchord.core.planner.events.inquiry import Inquiry
from sqlchord.core.planner.events.kinds import is_noun
from sqlchord.core.planner.events.participants import Participant, describes_subject
from sqlchord.core.planner.events.roles import Casting, role_of
from sqlchord.core.planner.filters import Currency, Dated, Where
from sqlchord.core.planner.phrases import RECURRING, UNITS, Grouping
from sqlchord.core.planner.plan import (
    Attribute,
    During,
    Has,
    Identity,
    Lacks,
    Named,
    OfKind,
    Plan,
    Sized,
    TimeKey,
    Value,
)
from sqlchord.core.planner.qualifiers import (
    Qualifier,
    filters_of,
    require_no_unions,
    take_qualifiers,
)
from sqlchord.core.planner.unread import UnreadError, says

_EITHER_SIDE = "It may describe either side."


def read_conditions(inquiry: Inquiry, participants: list[Participant], casting: Casting) -> None:
    terms = inquiry.terms
    inquiry.filters += [OfKind(inquiry.kind)] if inquiry.kind else []
    for each in participants:
        terms.take_at(*range(each.start, each.end))
        if each not in casting:
            _read_column(inquiry, each)
        elif isinstance(each.term, Names):
            _read_names(inquiry, each.term, casting[each], casting)
        else:
            inquiry.values[each.at] = Identity(casting[each])
            if each.at != inquiry.focus_at and says(each.term, Sense.WHO):
                inquiry.shown.append(Identity(casting[each]))
    _read_qualifiers(inquiry, casting)
    _read_attributes(inquiry)
    _read_period(inquiry)
    if len(disclosed := set(terms.take(Disclosed).values())) > 1:
        raise UnreadError(*disclosed)
    inquiry.filters += [Sized(term.known) for term in disclosed]
    terms.take(Noun)
    terms.take(Action)
    _read_asides(inquiry)


def _read_column(inquiry: Inquiry, participant: Participant) -> None:
    """A role that plays no part in the sentence is asked for, or said to be missing."""
    term = participant.term
    role = role_of(term, inquiry.kind) if isinstance(term, Party) else inquiry.own
    if inquiry.terms.take_if(participant.start - 1, Sense.NOT):
        inquiry.filters.append(Lacks(role))
    elif isinstance(inquiry.terms[participant.end], Action | Noun):
        # "VC-backed" names no one in particular, and asks for no column.
        raise UnreadError(term)
    else:
        inquiry.values[participant.at] = Identity(role)
        # "Buyers of failed banks" only says what the events are of.
        if not (role == inquiry.own and says(inquiry.terms[participant.start - 1], Sense.OF)):
            inquiry.shown.append(Identity(role))


def _read_names(inquiry: Inquiry, names: Names, role: Role, casting: Casting) -> None:
    # "Acme / Zenith" may be the two sides of one event.
    if names.table != end_of(role, inquiry.schema) or names.link in (Sense.SLASH, Sense.PLUS):
        raise UnreadError(names)
    listed = next((part for each, part in casting.items() if each.at == inquiry.focus_at), None)
    if names.link is Sense.BOTH:
        names = _read_both(inquiry, names, role, listed)
    elif (
        names.link is Sense.AND
        and listed
        and any(inquiry.is_shared(Identity(r)) for r in (role, listed))
    ):
        raise UnreadError(names, reason="Say 'both' or 'or'.")
    inquiry.filters.append(Named(names.mentions, role, names.negated))
    if not names.negated:
        inquiry.named.add(role)
        inquiry.lists += [(Identity(role), names.link, names)] if names.link else []


def _read_both(inquiry: Inquiry, names: Names, role: Role, listed: Role | None) -> Names:
    """ "Backed by both" holds of a company across all its events. Gives back the first name."""
    has_conditions = inquiry.terms.of(When) or any(
        not describes_subject(where, inquiry.event) for where in inquiry.terms.of(Where)
    )
    if listed is None or inquiry.kind is None or has_conditions:
        raise UnreadError(names)
    for mention in names.mentions[1:]:
        filters = (OfKind(inquiry.kind), Named((mention,), role))
        inquiry.filters.append(Has(Plan(inquiry.event.table, (Identity(listed),), filters), listed))
    return replace(names, mentions=names.mentions[:1], link=None)


def _read_qualifiers(inquiry: Inquiry, casting: Casting) -> None:
    require_no_unions(inquiry.terms)
    by_role: dict[Role | None, list[Qualifier]] = defaultdict(list)
    for each, part in casting.items():
        for at, qualifier in each.qualifiers.items():
            whose = _whose(inquiry, at, each, part)
            # "Backed by non-US investors" may be by some such, or by no others.
            is_denied = not isinstance(qualifier, Dated) and qualifier.negated
            if is_denied and inquiry.is_shared(Identity(whose)) and each.at != inquiry.focus_at:
                raise UnreadError(qualifier, reason="It may hold of any one of them, or of all.")
            by_role[whose].append(qualifier)
    for at, qualifier in take_qualifiers(inquiry.terms).items():
        inquiry.terms.take_if(at - 1, Sense.FROM, Sense.NOW)
        by_role[_whose_alone(inquiry, at, qualifier)].append(qualifier)
    for role, qualifiers in by_role.items():
        if role in inquiry.named:
            raise UnreadError(*qualifiers)
        table = end_of(role, inquiry.schema) if role else inquiry.event.table
        inquiry.filters += filters_of(qualifiers, table, role, inquiry.schema)
        inquiry.lists += [
            (Attribute(each.dimension, role), each.link, each)
            for each in qualifiers
            if isinstance(each, Where) and each.link and not each.negated
        ]


def _whose(inquiry: Inquiry, at: int, participant: Participant, role: Role) -> Role:
    """The role that a participant's qualifier describes, which may be the event's own subject."""
    qualifier = participant.qualifiers[at]
    if role == inquiry.own or not isinstance(qualifier, Where):
        return role
    if qualifier.dimension.name in role.borrows:
        return inquiry.own
    is_place = bool(qualifier.dimension.cues) or len(qualifier.dimension.path) > 1
    if at > participant.at and says(inquiry.terms[at - 1], Sense.IN) and not qualifier.cued:
        # "Buyers in Texas" may be from there, or buy there.
        if is_place:
            raise UnreadError(qualifier, reason="Say 'based in', or name the other side.")
        return inquiry.own
    if not is_place and isinstance(participant.term, Party) and participant.at == inquiry.focus_at:
        raise UnreadError(qualifier, participant.term, reason=_EITHER_SIDE)
    return role


def _whose_alone(inquiry: Inquiry, at: int, qualifier: Qualifier) -> Role | None:
    """A qualifier with no noun is the event's, or its own subject's."""
    if not describes_subject(qualifier, inquiry.event):
        return None
    terms, focus = inquiry.terms, inquiry.focus
    is_predicate = (
        any(says(terms[place], Sense.BE, Sense.THAT) for place in (at - 2, at - 1))
        or not isinstance(qualifier, Where)
        or qualifier.cued
    )
    is_of_party = isinstance(focus, Identity) and focus.role != inquiry.own
    # "Acme India" is another company, not Acme's deals in India.
    is_in_doubt = (is_of_party and is_predicate) or isinstance(terms[at - 1], Names)
    if is_in_doubt and not is_noun(terms[at + 1]):
        raise UnreadError(qualifier, reason=_EITHER_SIDE)
    return inquiry.own


def _read_attributes(inquiry: Inquiry) -> None:
    terms = inquiry.terms
    inquiry.groups += [_group(inquiry, grouping) for grouping in terms.take(Grouping).values()]
    inquiry.groups += [TimeKey(RECURRING[w.sense]) for w in terms.take_words(*RECURRING).values()]
    asked: dict[int, Value] = {}
    for at, topic in terms.take(Topic).items():
        owner_at = at - 2 if says(terms[at - 1], Sense.POSSESSIVE) else at - 1
        owner = terms.unread.get(owner_at)
        if isinstance(owner, Party):
            terms.take_at(owner_at)
        asked[at] = _attribute(inquiry, topic, owner if isinstance(owner, Party) else None)
    for at, word in terms.take_words(*UNITS, Sense.WHEN).items():
        asked[at] = TimeKey(UNITS.get(word.sense, "day"))
    inquiry.values |= asked
    inquiry.shown += [value for at, value in asked.items() if at != inquiry.focus_at]


def _group(inquiry: Inquiry, grouping: Grouping) -> Value:
    match grouping.key:
        case Topic() as topic:
            return _attribute(inquiry, topic, grouping.owner)
        case Party() as party:
            return Identity(role_of(party, inquiry.kind))
        case Word(sense):
            return TimeKey(UNITS[sense])
    if inquiry.kind and inquiry.kind.doer == inquiry.own.name:
        return Identity(inquiry.own)
    raise UnreadError(grouping, reason=_EITHER_SIDE)


def _attribute(inquiry: Inquiry, topic: Topic, owner: Party | None) -> Attribute:
    tables = [inquiry.subject_table] if owner else [inquiry.event.table, inquiry.subject_table]
    dimension = next(
        (each for each in topic.dimensions if each.table in tables and _applies(each, inquiry)),
        None,
    )
    if dimension is None:
        raise UnreadError(topic)
    if dimension.table == inquiry.event.table:
        return Attribute(dimension)
    if owner:
        return Attribute(dimension, role_of(owner, inquiry.kind))
    parties = {v.role for v in inquiry.values.values() if isinstance(v, Identity)} - {inquiry.own}
    if parties and inquiry.own not in inquiry.named:
        raise UnreadError(topic, reason="Say whose it is, as in 'target country'.")
    return Attribute(dimension, parties.pop() if parties else inquiry.own)


def _applies(dimension: Dimension, inquiry: Inquiry) -> bool:
    """ "Type" is the kind of event, unless that is settled: then it is that kind's own."""
    kind = inquiry.kind
    if inquiry.event.tells_kind(dimension):
        return kind is None
    return dimension.kind in (None, kind and kind.name)


def _read_period(inquiry: Inquiry) -> None:
    whens = inquiry.terms.take(When)
    for at, when in whens.items():
        unit = when.periods[0].unit
        if len(whens) > 1 or any(period.fiscal or period.at_end for period in when.periods):
            raise UnreadError(*whens.values())
        inquiry.terms.take_if(at - 1, Sense.FROM)
        inquiry.filters.append(During(when.periods))
        is_by_unit = unit and TimeKey(unit) in inquiry.groups
        if when.link is Sense.VERSUS and not (is_by_unit or all(p.is_single for p in when.periods)):
            raise UnreadError(when, reason="Ask for each period apart.")
        if when.link and unit in UNITS.values() and unit is not None:
            inquiry.lists.append((TimeKey(unit), when.link, when))
        elif when.link:
            raise UnreadError(when)


def _read_asides(inquiry: Inquiry) -> None:
    terms = inquiry.terms
    for at, term in list(terms.unread.items()):
        if isinstance(term, Aside) and term.words.lower() in inquiry.event.fillers:
            terms.take_at(at)
        # "Acquisitions in euros" may be those priced in them, or all of them shown in them.
        follows_noun = is_noun(terms[at - 1]) or is_noun(terms[at - 2])
        if isinstance(term, Currency) and term.money and follows_noun and not inquiry.named:
            raise UnreadError(term, reason="Say 'priced in', or 'value in'.")
