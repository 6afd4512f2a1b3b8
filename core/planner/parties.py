"""Who a question about events speaks of, and which role each one plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import (
    Action,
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
)
from sqlchord.core.packs.semantics import Event, Kind, Role, Verb
from sqlchord.core.planner.phrases import Bound, Dated, Grouping, Limit, Where, is_ranking
from sqlchord.core.planner.qualifiers import Qualifier, Related, owner_of
from sqlchord.core.planner.unread import UnreadError, says

_LEADS_TO_A_QUALIFIER = (Sense.THAT, Sense.BE, Sense.IN, Sense.FROM, Sense.NOW)


@dataclass(eq=False)
class Participant:
    """A noun phrase for a subject: a name, "who", "Japanese buyers", "banks in Ohio"."""

    # The place of its noun among the terms, and of its first word and its last.
    at: int
    start: int
    end: int
    term: Term
    qualifiers: list[Qualifier] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return isinstance(self.term, Names)

    @property
    def is_bare_role(self) -> bool:
        return isinstance(self.term, Party) and not self.qualifiers


def is_qualifier(term: Term | None, event: Event) -> bool:
    """Whether it says something of a subject, rather than of the event."""
    return isinstance(term, Where | Dated | Flag | Related) and owner_of(term) != event.table


def is_noun(term: Term | None) -> bool:
    """Whether it stands for an event. "Series A" does, with no "round" after it."""
    return isinstance(term, Noun) or (isinstance(term, Where) and bool(term.dimension.kind))


class Cast:
    """The participants of one clause, read as being about one kind of event, or about any."""

    def __init__(self, terms: Sequence[Term], event: Event, kind: Kind | None) -> None:
        self.terms, self.event, self.kind = terms, event, kind
        self.own = event.own_role
        self.other = event.roles[kind.party] if kind and kind.party else None
        self.verbs = {
            at: verb
            for at, term in enumerate(terms)
            if isinstance(term, Action)
            for of, verb in reversed(term.senses)
            if of == kind
        }
        self.participants = list(self._participants())
        # The places of "by", "to" and "from" that lead to a participant.
        self.prepositions: set[int] = set()

    def term(self, at: int) -> Term | None:
        return self.terms[at] if 0 <= at < len(self.terms) else None

    def role_of(self, party: Party) -> Role:
        roles = [role for kind, role in party.senses if self.kind in (kind, None)]
        return roles[0]

    def castings(self, playing: Sequence[Participant]) -> list[dict[Participant, Role]]:
        """Each way to give the participants different roles, likeliest first."""
        options = [self._roles(participant, playing) for participant in playing]
        castings = [roles for roles in product(*options) if len(set(roles)) == len(roles)]
        if not castings:
            terms = (participant.term for participant in playing)
            raise UnreadError(*terms, reason="It is not clear who plays which part.")
        return [dict(zip(playing, roles, strict=True)) for roles in castings]

    def _participants(self) -> Iterator[Participant]:
        free = 0
        for at, term in enumerate(self.terms):
            if at >= free and self._is_nucleus(at):
                start, end = at, at + 1
                # "Target companies" is one noun.
                end += isinstance(term, Party | Where) and isinstance(self.term(end), Head)
                if not isinstance(term, Names):
                    while start > free and is_qualifier(self.term(start - 1), self.event):
                        start -= 1
                    end = self._end_of_qualifiers(end)
                qualifiers = [t for t in self.terms[start:end] if is_qualifier(t, self.event)]
                yield Participant(at, start, end, term, qualifiers)  # type: ignore[arg-type]
                free = end

    def _is_nucleus(self, at: int) -> bool:
        term, after = self.terms[at], self.term(at + 1)
        if isinstance(term, Party):
            # "Target country" asks for an attribute.
            follower = self.term(at + 2) if says(after, Sense.POSSESSIVE) else after
            return not isinstance(follower, Topic)
        if isinstance(term, Where) and is_qualifier(term, self.event):
            # "Biotechs" are companies; "semis M&A" and "in semis" speak of the deals.
            is_modifier = isinstance(after, Head | Party | Where) or is_noun(after)
            is_adverbial = (
                says(self.term(at - 1), Sense.IN, Sense.FROM) or term.cued or term.negated
            )
            return (
                term.plural
                and term.words.endswith("s")
                and not (is_modifier or is_adverbial or term.dimension.cues)
            )
        if says(term, Sense.WHO):
            is_copula = says(after, Sense.BE) and not says(self.term(at + 2), Sense.IN)
            is_relative = at > 0 and isinstance(self.term(at - 1), Head | Party)
            return not is_relative and not (is_copula and not isinstance(self.term(at + 2), Action))
        if says(term, Sense.WHAT) and says(after, Sense.DO, Sense.HAVE):
            return bool(self.verbs) and not any(verb.money for verb in self.verbs.values())
        return isinstance(term, Head | Names)

    def _end_of_qualifiers(self, end: int) -> int:
        ahead = end
        while ahead < len(self.terms):
            if is_qualifier(self.terms[ahead], self.event):
                if is_noun(self.term(ahead + 1)) or isinstance(self.term(ahead + 1), Head | Party):
                    break
                end = ahead + 1
            elif not says(self.terms[ahead], *_LEADS_TO_A_QUALIFIER):
                break
            ahead += 1
        return end

    def _roles(self, participant: Participant, playing: Sequence[Participant]) -> list[Role]:
        by_verb = self._by_verb(participant, playing)
        if isinstance(participant.term, Party):
            role = self.role_of(participant.term)
            is_sure = by_verb is not None and len(playing) > 1
            return [role] if not is_sure or role in (by_verb or []) else []
        return self._by_noun(participant, playing) if by_verb is None else by_verb

    def _any_role(self) -> list[Role]:
        if self.kind is None:
            return list(self.event.roles.values())
        return [role for role in (self.own, self.other) if role]

    def _by_verb(
        self, participant: Participant, playing: Sequence[Participant]
    ) -> list[Role] | None:
        if not self.verbs or self._owns_role_noun(participant):
            return None
        # With "failed banks bought by X", the verb that has an object is the one that casts.
        at, verb = min(self.verbs.items(), key=lambda item: (item[1].object is None, item[0]))
        before = [each for each in playing if each.at < at]
        after = {each: self._after_verb(each, verb) for each in playing if each.at > at}
        name = (
            after[participant]
            if participant in after
            else self._before_verb(participant, before, after, at, verb)
        )
        if name == "":
            return self._any_role()
        return [self.event.roles[name]] if name else []

    def _after_verb(self, participant: Participant, verb: Verb) -> str | None:
        lead = participant.start - 1
        while (
            isinstance(self.term(lead), Bound | Limit)
            or is_ranking(self.term(lead))
            or says(self.term(lead), Sense.WHAT, Sense.COUNT)
        ):
            lead -= 1
        if says(self.term(lead), Sense.BY, Sense.TO, Sense.FROM):
            self.prepositions.add(lead)
            return verb.subject if says(self.term(lead), Sense.BY) else verb.other
        if isinstance(participant.term, Party):
            return self.role_of(participant.term).name
        is_addition = any(says(t, Sense.AND, Sense.BREAK) for t in self.terms[lead : lead + 1])
        return "" if is_addition else verb.object or self.own.name

    def _before_verb(
        self,
        participant: Participant,
        before: list[Participant],
        after: dict[Participant, str | None],
        at: int,
        verb: Verb,
    ) -> str | None:
        """The name of its role, or "" if the words allow any."""
        undergoer = verb.object or verb.other or (self.other and self.other.name)
        if participant is not before[-1]:
            return undergoer
        if verb.subject in after.values():
            return verb.object
        if verb.object is None or len(before) > 1 or verb.object in after.values():
            return verb.subject
        between = self.terms[participant.end : at]
        ahead = self.term(participant.start - 1)
        if any(says(term, Sense.BE) for term in between) or (
            says(ahead, Sense.BE) and participant.is_named
        ):
            return verb.object
        is_active = (
            verb.money
            or says(participant.term, Sense.WHO)
            or any(
                says(term, Sense.DO, Sense.HAVE, Sense.THAT, Sense.WHO)
                for term in [ahead, *between]
            )
            or any(is_noun(term) for term in self.terms[: participant.start])
            or says(self.term(at + 1), Sense.MOST, Sense.LEAST)
        )
        return verb.subject if is_active else "" if participant.is_named else verb.object

    def _owns_role_noun(self, participant: Participant) -> bool:
        """As in "Acme's investors"."""
        follower = self._noun_after(participant)
        return participant.is_named and isinstance(follower, Party)

    def _noun_after(self, participant: Participant) -> Term | None:
        """The first term after it that is not a mere modifier."""
        for term in self.terms[participant.end :]:
            is_modifier = (
                isinstance(term, Limit | When | Bound)
                or is_ranking(term)
                or is_qualifier(term, self.event)
            )
            if not (is_modifier or says(term, Sense.POSSESSIVE, Sense.TOTAL, Sense.AVERAGE)):
                return term
        return None

    def _by_noun(self, participant: Participant, playing: Sequence[Participant]) -> list[Role]:
        follower, lead = self._noun_after(participant), self.term(participant.start - 1)
        if says(lead, Sense.BY):
            self.prepositions.add(participant.start - 1)
        if participant.is_named and not any(isinstance(t, Action | Party | Superlative) or is_noun(t) for t in self.terms):
            return [self.own]
        after = self.term(participant.end)
        # "The Acme deal" is the one that Acme was the subject of.
        if participant.is_named and len(playing) == 1 and self._is_one_event(after):
            return [self.own]
        if self.kind is None:
            return self._any_role() if participant.is_named else [self.own]
        doer = self.event.roles[self.kind.doer]
        parties = [each.term for each in playing if isinstance(each.term, Party)]
        if self._owns_role_noun(participant) and isinstance(follower, Party):
            return [role for role in self._any_role() if role != self.role_of(follower)]
        if parties or len(playing) > 1:
            return self._any_role()
        if participant.is_named:
            return [doer] if self._is_doer(participant) and doer != self.own else self._any_role()
        if says(participant.term, Sense.WHO) and says(self.term(participant.at + 1), Sense.BE):
            return [role for role in self._any_role() if role != self.own]
        follows_noun = any(map(is_noun, self.terms[: participant.start]))
        if is_noun(follower) or (follows_noun and not says(lead, Sense.BY)):
            return [self.own]
        return [doer]

    def _is_one_event(self, term: Term | None) -> bool:
        is_counted = any(
            is_ranking(t)
            or isinstance(t, Grouping)
            or says(t, Sense.COUNT, Sense.TOTAL, Sense.AVERAGE, Sense.TREND)
            for t in self.terms
        )
        nouns = [t for t in self.terms if isinstance(t, Noun)]
        is_countable = len(nouns) == 1 and not nouns[0].plural and nouns[0].words.isalpha()
        return (
            is_noun(term)
            and is_countable
            and not is_counted
            and not any(isinstance(t, When) for t in self.terms)
        )

    def _is_doer(self, participant: Participant) -> bool:
        """ "Acme's acquisitions" are made by Acme, but "the Acme acquisition" may be of it."""
        lead = self.term(participant.start - 1)
        nouns = [term for term in self.terms if isinstance(term, Noun)]
        follows_noun = any(map(is_noun, self.terms[: participant.start]))
        if follows_noun and says(lead, Sense.OF):
            return False
        is_several = any(noun.plural for noun in nouns) or any(
            is_ranking(t)
            or isinstance(t, Grouping)
            or says(t, Sense.COUNT, Sense.TOTAL, Sense.AVERAGE)
            for t in self.terms
        )
        return is_several or says(lead, Sense.BY, Sense.DO, Sense.HAVE)


def kinds_of(term: Term) -> list[Kind] | None:
    """The kinds of event that a term can speak of, or None if it says nothing about that."""
    match term:
        case (
            Noun(_, Kind() as kind) | Head(_, Kind() as kind) | Superlative(Noun(_, Kind() as kind))
        ):
            return [kind]
        case SizeWord(_, Kind() as kind):
            return [kind]
        case Action(_, senses):
            return list(dict.fromkeys(kind for kind, _ in senses))
        case Party(_, senses):
            return list(dict.fromkeys(kind for kind, _ in senses))
        case Grouping(Party() as party) | Grouping(_, Party() as party):
            return kinds_of(party)
    return None
