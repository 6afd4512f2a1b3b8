"""Planning a question about events: which, whose, and what of them is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Action,
    Aside,
    Disclosed,
    Flag,
    Head,
    Names,
    Noun,
    Party,
    SizeWord,
    Superlative,
    Term,
    Topic,
    When,
    Word,
)
from sqlchord.core.packs.paths import end_of, fans_out, path_to
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import Event, Kind, Role
from sqlchord.core.planner.event_shapes import Inquiry, shape
from sqlchord.core.planner.parties import Cast, Participant, is_noun, is_qualifier, kinds_of
from sqlchord.core.planner.phrases import (
    RECURRING,
    UNITS,
    Currency,
    Dated,
    Folded,
    Grouping,
    Limit,
    Where,
    fold,
)
from sqlchord.core.planner.plan import (
    Aggregate,
    Attribute,
    During,
    Has,
    Identity,
    Lacks,
    Named,
    OfKind,
    Plan,
    Share,
    Sized,
    TimeKey,
    Value,
)
from sqlchord.core.planner.qualifiers import Qualifier, Related, filters_of, owner_of
from sqlchord.core.planner.unread import UnreadError, says

Sort = TypeVar("Sort", bound=Term)

_AMOUNTS = (Sense.HOW_MUCH, Sense.HOW_BIG, Sense.TOTAL, Sense.SUM, Sense.AVERAGE)


def plan_events(terms: Sequence[Term], event: Event, schema: Schema) -> list[Plan]:
    """Every reading of the terms, likeliest first. Only the data can choose among several."""
    opening = 1 if says(terms[0], Sense.WHAT) else 0
    if len(terms) > opening and says(terms[opening], Sense.SHARE_OF):
        return _shares(terms[opening + 1 :], event, schema)
    terms = fold(terms, _undisclosed, _money_raised, _name_and_figure)
    _require_event(terms)
    kinds = possible_kinds(terms, event)
    is_named = any(isinstance(term, Names) for term in terms)
    plans: list[Plan] = []
    errors: list[UnreadError] = []
    for kind in kinds if is_named else kinds[:1]:
        try:
            plans += _Reader(terms, event, kind, schema).plans()
        except UnreadError as error:
            errors.append(error)
    if not plans:
        raise errors[0]
    return list(dict.fromkeys(plans))


def _require_event(terms: Sequence[Term]) -> None:
    """Declines words that fit an event's grammar but ask something else."""
    if not any(
        isinstance(term, Action | Party | Superlative | Head | Topic)
        or is_noun(term)
        or getattr(term, "kind", None)
        for term in terms
    ):
        raise UnreadError(
            *(term for term in terms if isinstance(term, SizeWord)), reason="It names no event."
        )
    for first, second in pairwise(term for term in terms if not isinstance(term, Limit)):
        # "VC funding" is not of the investors, nor "the oldest company" the oldest event.
        is_compound = isinstance(first, Party) and not first.plural and isinstance(second, Noun)
        if is_compound or (first.words.lower() in ("oldest", "youngest") and not is_noun(second)):
            raise UnreadError(first, second)


def kinds_in(term: Term, event: Event) -> list[Kind] | None:
    dimension = term.dimension if isinstance(term, Where) else None
    topic = term.key if isinstance(term, Grouping) else term
    if isinstance(topic, Topic) and len(topic.dimensions) == 1:
        dimension = topic.dimensions[0]
    return [event.kinds[dimension.kind]] if dimension and dimension.kind else kinds_of(term)


def possible_kinds(terms: Sequence[Term], event: Event) -> Sequence[Kind | None]:
    """The kinds that fit every term. None stands for all kinds together."""
    signals = [(term, kinds) for term in terms if (kinds := kinds_in(term, event))]
    if not signals:
        return [None]
    shared = [kind for kind in signals[0][1] if all(kind in kinds for _, kinds in signals)]
    if not shared:
        raise UnreadError(*(term for term, _ in signals), reason="It mixes kinds of event.")
    return shared


def _undisclosed(terms: Sequence[Term]) -> Folded:
    match terms:
        case [Disclosed() as disclosed, SizeWord(), *_] | [
            SizeWord(),
            Disclosed() as disclosed,
            *_,
        ]:
            return [disclosed], 2
        case [SizeWord(), Word(Sense.BE), Disclosed() as disclosed, *_]:
            return [disclosed], 3
        case [SizeWord(), Word(Sense.BE), Word(Sense.NOT), Disclosed(known=True) as known, *_]:
            return [replace(known, known=False)], 4
        case [Word(Sense.NOT), Disclosed(known=True) as known, SizeWord(), *_]:
            return [replace(known, known=False)], 3
        case [Word(Sense.NOT), Disclosed(event, known=True) | SizeWord(event), *_]:
            return [Disclosed(event, known=False)], 2
    return None


def _money_raised(terms: Sequence[Term]) -> Folded:
    """In "raised seed money", the last word asks for no figure."""
    match terms:
        case [Action() | Where() as first, SizeWord(words="money" | "capital"), *_]:
            return [first], 2
    return None


def _name_and_figure(terms: Sequence[Term]) -> Folded:
    """A plus or a slash between columns, as in "name + amount", is an "and"."""
    match terms:
        case [
            first,
            Word(Sense.PLUS | Sense.SLASH),
            Topic() | Party() | SizeWord() | Word(Sense.WHEN),
            *_,
        ]:
            if isinstance(first, Topic | Party | SizeWord) or says(first, Sense.NAME, Sense.WHEN):
                return [first, Word(Sense.AND)], 2
    return None


def _shares(terms: Sequence[Term], event: Event, schema: Schema) -> list[Plan]:
    """ "What % of A were B" counts A, and the part of it that is also B."""
    terms = [term for term in terms if not says(term, Sense.PERCENT)]
    noun = next((at for at, term in enumerate(terms) if is_noun(term)), len(terms))
    verbs = [at for at in range(noun, len(terms)) if says(terms[at], Sense.BE, Sense.HAVE)]
    if len(verbs) != 1:
        raise UnreadError(reason="It is not clear what is a share of what.")
    count = Word(Sense.COUNT)
    base = [term for term in terms[: verbs[0]] if not says(term, Sense.THAT)]
    # A period at the end, as in "… were cash in 2012", narrows the whole too.
    periods = [term for term in terms[verbs[0] :] if isinstance(term, When)]
    wholes = plan_events([count, *base, *periods], event, schema)
    shares = []
    for whole in wholes:
        for part in plan_events([count, *terms], event, schema):
            extra = tuple(each for each in part.filters if each not in whole.filters)
            is_counted = whole.outputs == part.outputs == (Aggregate("count"),)
            if is_counted and extra and set(whole.filters) < set(part.filters):
                shares.append(replace(whole, outputs=(Aggregate("count"), Share(extra))))
    if not shares:
        raise UnreadError(reason="It is not clear what is a share of what.")
    return shares


class _Reader:
    """Finds a place for each term, and leaves to `shape` the words about measures and ranks."""

    def __init__(
        self, terms: Sequence[Term], event: Event, kind: Kind | None, schema: Schema
    ) -> None:
        self.terms, self.event, self.kind, self.schema = terms, event, kind, schema
        self.cast = Cast(terms, event, kind)
        self.subject = end_of(event.own_role, schema)
        self.lacking = {
            each.start - 1: each for each in self.cast.participants
            if each.is_bare_role and says(self.cast.term(each.start - 1), Sense.NOT)
        }  # fmt: skip
        self.focus_at = self._focus_at()

    def plans(self) -> Iterator[Plan]:
        playing = [each for each in self.cast.participants if self._plays(each)]
        for casting in self.cast.castings(playing):
            self.rest = dict(enumerate(self.terms))
            yield shape(self._inquiry(casting))

    def _focus_at(self) -> int | None:
        """The place of the first term that can be listed or counted."""
        nuclei = {each.at for each in self.cast.participants if not each.is_named}
        for at, term in enumerate(self.terms):
            after = self.cast.term(at + 1)
            if isinstance(term, SizeWord | Currency) or says(term, *_AMOUNTS):
                # "How much did Asian buyers spend" asks for one figure, not for the buyers.
                return next(
                    (place for place in range(at, len(self.terms)) if is_noun(self.terms[place])),
                    None,
                )
            # In "acquisition targets" and "seed investors", the last noun is the one meant.
            is_modifier = isinstance(after, Party | Head) and is_noun(term)
            is_askable = is_noun(term) or isinstance(term, Topic) or says(term, Sense.WHEN, *UNITS)
            is_owned = isinstance(term, Party) and at not in nuclei
            if (at in nuclei and not self._describes_event(at)) or (
                is_askable and not is_modifier and not is_owned
            ):
                return at
        return None

    def _describes_event(self, at: int) -> bool:
        """As "company" does in "US company acquisitions"."""
        term = self.terms[at]
        return isinstance(term, Head) and not term.plural and is_noun(self.cast.term(at + 1))

    def _plays(self, participant: Participant) -> bool:
        """A bare role after the first noun only asks for a column: "…, with the buyer"."""
        if participant.at == self.focus_at or participant.is_named or participant.qualifiers:
            return True
        if participant in self.lacking.values():
            return False
        is_listed = any(says(t, Sense.BREAK, Sense.COMMA) for t in self.terms[: participant.at])
        return not isinstance(participant.term, Party) and not is_listed

    def _take(self, sort: type[Sort]) -> dict[int, Sort]:
        found = {at: term for at, term in self.rest.items() if isinstance(term, sort)}
        self.rest = {at: term for at, term in self.rest.items() if at not in found}
        return found

    def _inquiry(self, casting: dict[Participant, Role]) -> Inquiry:
        inquiry = Inquiry(self.event, self.kind, self.subject, self.terms, self.cast.verbs)
        inquiry.filters = [OfKind(self.kind)] if self.kind else []
        inquiry.focus_at = self.focus_at
        inquiry.many = {role for role in self.event.roles.values() if self._is_many(role)}
        self._read_participants(inquiry, casting)
        self._read_qualifiers(inquiry, casting)
        self._read_topics(inquiry, casting)
        self._read_periods(inquiry)
        inquiry.filters += [Sized(term.known) for term in self._take(Disclosed).values()]
        self._take(Noun)
        self._take(Action)
        self._read_asides()
        inquiry.rest = {at: t for at, t in self.rest.items() if at not in self.cast.prepositions}
        return inquiry

    def _is_many(self, role: Role) -> bool:
        return fans_out(path_to(role, self.schema))

    def _read_participants(self, inquiry: Inquiry, casting: dict[Participant, Role]) -> None:
        for each in self.cast.participants:
            for at in range(each.start, each.end):
                if not says(self.terms[at], Sense.WHAT):
                    del self.rest[at]
            role = casting.get(each)
            if role is None:
                self._read_bare(inquiry, each)
                continue
            inquiry.playing[each.at] = role
            if isinstance(each.term, Names):
                self._read_names(inquiry, each.term, role, casting)
            elif (
                each.at != self.focus_at
                and role != self.cast.own
                and not each.qualifiers
                and says(each.term, Sense.WHO)
            ):
                inquiry.shown.append(Identity(role))

    def _read_bare(self, inquiry: Inquiry, participant: Participant) -> None:
        role = (
            self.cast.role_of(participant.term)
            if isinstance(participant.term, Party)
            else self.cast.own
        )
        if participant in self.lacking.values():
            del self.rest[participant.start - 1]
            inquiry.filters.append(Lacks(role))
        elif isinstance(self.cast.term(participant.end), Action | Noun):
            # "VC funding" and "VC-backed" name no one in particular, and ask for no column.
            raise UnreadError(participant.term)
        else:
            inquiry.playing[participant.at] = role
            inquiry.shown.append(Identity(role))

    def _read_names(
        self, inquiry: Inquiry, names: Names, role: Role, casting: dict[Participant, Role]
    ) -> None:
        # "Acme / Zenith" may be the two sides of one event.
        if names.table != end_of(role, self.schema) or names.link is Sense.SLASH:
            raise UnreadError(names)
        listed = next((r for each, r in casting.items() if each.at == self.focus_at), None)
        if names.link is Sense.BOTH:
            # "Backed by both" holds of a company across all its events.
            if listed is None or len(self.cast.participants) > 2 or self._has_conditions():
                raise UnreadError(names)
            for mention in names.mentions[1:]:
                filters = (*inquiry.filters[:1], Named((mention,), role))
                inquiry.filters.append(
                    Has(Plan(self.event.table, (Identity(listed),), filters), listed)
                )
            names = replace(names, mentions=names.mentions[:1], link=None)
        elif (
            names.link is Sense.AND
            and listed
            and self._is_many(role if listed == self.cast.own else listed)
        ):
            raise UnreadError(names, reason="Say 'both' or 'or'.")
        inquiry.filters.append(Named(names.mentions, role, names.negated))
        if names.link and not names.negated:
            inquiry.lists.append((Identity(role), names.link, names))
        if not names.negated:
            inquiry.named.add(role)

    def _has_conditions(self) -> bool:
        return any(
            isinstance(t, When) or (isinstance(t, Where) and not is_qualifier(t, self.event))
            for t in self.terms
        )

    def _read_qualifiers(self, inquiry: Inquiry, casting: dict[Participant, Role]) -> None:
        by_role: dict[Role | None, list[Qualifier]] = {}
        for each, role in casting.items():
            for qualifier in each.qualifiers:
                by_role.setdefault(self._whose(qualifier, each, role), []).append(qualifier)
        loose: dict[int, Qualifier] = {
            **self._take(Where), **self._take(Dated), **self._take(Flag), **self._take(Related),
        }  # fmt: skip
        for at, qualifier in loose.items():
            is_own = is_qualifier(qualifier, self.event)
            if is_own:
                self._require_about_subject(at, inquiry)
            if says(self.cast.term(at - 1), Sense.FROM):
                self.rest.pop(at - 1, None)
            by_role.setdefault(self.cast.own if is_own else None, []).append(qualifier)
        for role, qualifiers in by_role.items():
            owner = end_of(role, self.schema) if role else self.event.table
            if strangers := [q for q in qualifiers if owner_of(q) not in (None, owner)]:
                raise UnreadError(*strangers)
            if role in inquiry.named:
                raise UnreadError(*qualifiers)
            inquiry.filters += filters_of(qualifiers, role, self.schema)
            inquiry.lists += [
                (Attribute(q.dimension, role), q.link, q)
                for q in qualifiers
                if isinstance(q, Where) and q.link and not q.negated
            ]
        self._require_no_unions()

    def _whose(self, qualifier: Qualifier, participant: Participant, role: Role) -> Role:
        if role == self.cast.own or not isinstance(qualifier, Where):
            return role
        if qualifier.dimension.name in role.borrows:
            return self.cast.own
        at = self.terms.index(qualifier)
        is_place = bool(qualifier.dimension.cues) or len(qualifier.dimension.path) > 1
        if at > participant.at and says(self.terms[at - 1], Sense.IN) and not qualifier.cued:
            # "Buyers in Texas" may be from there, or buy there.
            if is_place:
                raise UnreadError(qualifier, reason="Say 'based in', or name the targets.")
            return self.cast.own
        if not is_place and isinstance(participant.term, Party) and participant.at == self.focus_at:
            raise UnreadError(qualifier, participant.term, reason="It may describe either side.")
        return role

    def _require_about_subject(self, at: int, inquiry: Inquiry) -> None:
        """A qualifier that stands alone is the subject's, unless it is said of the focus."""
        focus = inquiry.playing.get(self.focus_at if self.focus_at is not None else -1)
        term = self.terms[at]
        is_said_of_focus = any(
            says(t, Sense.BE, Sense.THAT) for t in self.terms[max(at - 2, 0) : at]
        )
        is_predicate = is_said_of_focus or not isinstance(term, Where) or term.cued
        if (
            focus
            and focus != self.cast.own
            and is_predicate
            and not is_noun(self.cast.term(at + 1))
        ):
            raise UnreadError(term, reason="It may describe either side.")

    def _require_no_unions(self) -> None:
        for first, link, second in zip(self.terms, self.terms[1:], self.terms[2:], strict=False):
            is_pair = (
                isinstance(first, Where)
                and isinstance(second, Where)
                and not (second.cued or second.negated)
            )
            if is_pair and says(link, Sense.AND):
                raise UnreadError(first, second)

    def _read_topics(self, inquiry: Inquiry, casting: dict[Participant, Role]) -> None:
        for at, term in self._take(Grouping).items():
            inquiry.groups.append(self._key(term, inquiry))
        for at, topic in self._take(Topic).items():
            owner = at - 2 if says(self.cast.term(at - 1), Sense.POSSESSIVE) else at - 1
            party = self.rest.pop(owner) if isinstance(self.rest.get(owner), Party) else None
            value = self._attribute(topic, party if isinstance(party, Party) else None, inquiry)
            inquiry.values[at] = value
            if at != self.focus_at:
                inquiry.shown.append(value)
        for at, word in list(self.rest.items()):
            if isinstance(word, Word) and word.sense in RECURRING:
                inquiry.groups.append(TimeKey(RECURRING[word.sense]))
            elif isinstance(word, Word) and (word.sense in UNITS or word.sense is Sense.WHEN):
                inquiry.values[at] = TimeKey(UNITS.get(word.sense, "day"))
                if at != self.focus_at:
                    inquiry.shown.append(inquiry.values[at])
            else:
                continue
            del self.rest[at]

    def _key(self, grouping: Grouping, inquiry: Inquiry) -> Value:
        match grouping.key:
            case Topic() as topic:
                return self._attribute(topic, grouping.owner, inquiry)
            case Party() as party:
                return Identity(self.cast.role_of(party))
            case Word(sense):
                return TimeKey(UNITS[sense])
        if self.kind and self.event.roles[self.kind.doer] == self.cast.own:
            return Identity(self.cast.own)
        raise UnreadError(grouping, reason="It may mean either side.")

    def _attribute(self, topic: Topic, party: Party | None, inquiry: Inquiry) -> Attribute:
        dimension = next(
            (d for d in topic.dimensions if d.table in (self.event.table, self.subject)), None
        )
        if dimension is None or (party and dimension.table == self.event.table):
            raise UnreadError(topic)
        if dimension.table == self.event.table:
            return Attribute(dimension)
        if party:
            return Attribute(dimension, self.cast.role_of(party))
        others = {role for at, role in inquiry.playing.items() if role not in inquiry.named} - {
            self.cast.own
        }
        if others and self.cast.own in inquiry.named:
            return Attribute(dimension, others.pop())
        if others:
            raise UnreadError(topic, reason="Say whose it is, as in 'target country'.")
        return Attribute(dimension, self.cast.own)

    def _read_periods(self, inquiry: Inquiry) -> None:
        whens = self._take(When)
        if len(whens) > 1 or any(p.fiscal or p.at_end for w in whens.values() for p in w.periods):
            raise UnreadError(*whens.values())
        for at, when in whens.items():
            inquiry.filters.append(During(when.periods))
            if says(self.cast.term(at - 1), Sense.FROM):
                self.rest.pop(at - 1, None)
            unit = when.periods[0].unit
            if when.link and unit in ("year", "quarter", "month", "day"):
                inquiry.lists.append((TimeKey(unit), when.link, when))
            elif when.link:
                raise UnreadError(when)

    def _read_asides(self) -> None:
        for at, term in list(self.rest.items()):
            if isinstance(term, Aside) and term.words.lower() in self.event.fillers:
                del self.rest[at]
            # "Acquisitions in euros" may mean priced in them, or shown in them.
            elif (
                isinstance(term, Currency)
                and term.money
                and any(map(is_noun, self.terms[max(at - 2, 0) : at]))
                and not any(isinstance(t, Names) for t in self.terms)
            ):
                raise UnreadError(term, reason="Say 'priced in', or 'value in'.")
