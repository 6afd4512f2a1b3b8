"""Which role each participant plays, by the verb or, with none, by the nouns around it."""

from collections.abc import Sequence
from itertools import product

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Head, Noun, Party, Superlative, Term, When
from sqlchord.core.packs.semantics import Event, Kind, Role, Verb
from sqlchord.core.planner.events.kinds import Capacity, is_noun
from sqlchord.core.planner.events.participants import Participant, describes_subject
from sqlchord.core.planner.phrases import Bound, Grouping, Limit, is_ranking
from sqlchord.core.planner.unread import Terms, UnreadError, says

Casting = dict[Participant, Role]
_SUMMING = (Sense.COUNT, Sense.TALLY, Sense.TOTAL, Sense.AVERAGE, Sense.TREND)


def verbs_of(terms: Terms, kind: Kind | None) -> dict[int, Verb]:
    """By its place, what each verb means in this kind of event."""
    return {
        at: next(verb for of, verb in term.senses if of == kind)
        for at, term in enumerate(terms)
        if isinstance(term, Action)
    }


def role_of(party: Party, kind: Kind | None) -> Role:
    return next(role for of, role in party.senses if kind in (of, None))


class Roles:
    def __init__(
        self, terms: Terms, event: Event, kind: Kind | None, playing: Sequence[Participant]
    ) -> None:
        self._terms, self._event, self._kind, self._playing = terms, event, kind, playing
        self._own = event.own_role
        in_kind = [self._own, *([event.roles[kind.party]] if kind and kind.party else [])]
        self._any = in_kind if kind else list(event.roles.values())
        # The places of the words that gave a participant its role: "by", "to", "as the buyer".
        self.prepositions: set[int] = set()

    def castings(self) -> list[Casting]:
        """Each way to give the participants different roles, likeliest first."""
        options = product(*map(self._options, self._playing))
        castings = [dict(zip(self._playing, roles, strict=True)) for roles in options]
        if fitting := [casting for casting in castings if _has_distinct_roles(casting)]:
            return fitting
        terms = (participant.term for participant in self._playing)
        raise UnreadError(*terms, reason="It is not clear who plays which part.")

    def _options(self, participant: Participant) -> list[Role]:
        term = participant.term
        if participant.is_excluded:
            return self._any
        capacities = self._terms.of(Capacity)
        if participant.is_named and len(capacities) == 1 == sum(
            each.is_named and not each.is_excluded for each in self._playing
        ):
            self.prepositions.add(self._terms.all.index(capacities[0]))
            return [role_of(capacities[0].party, self._kind)]
        follower = self._noun_after(participant)
        if participant.is_named and isinstance(follower, Party):
            # "Acme's investors" are the other side of Acme's events.
            return [role for role in self._any if role != role_of(follower, self._kind)]
        by_verb = self._by_verb(participant)
        if isinstance(participant.term, Party):
            role = role_of(participant.term, self._kind)
            is_contradicted = by_verb is not None and len(self._playing) > 1 and role not in by_verb
            return [] if is_contradicted else [role]
        roles = self._by_noun(participant) if by_verb is None else by_verb
        # A kind with its own word for its subjects is not about just any: startups are no banks.
        is_generic = isinstance(term, Head) and not term.kind and self._kind and self._kind.heads
        return [role for role in roles if not (is_generic and role == self._own)]

    def _named(self, name: str | None) -> list[Role]:
        return [self._event.roles[name]] if name else []

    def _by_verb(self, participant: Participant) -> list[Role] | None:
        verbs = verbs_of(self._terms, self._kind)
        if not verbs:
            return None
        # In "who took it over when it failed", the verb that has an object gives the roles.
        at, verb = min(verbs.items(), key=lambda item: (item[1].object is None, item[0]))
        others = [each for each in self._playing if not each.is_excluded]
        after = {each: self._after_verb(each, verb) for each in others if each.at > at}
        if participant in after:
            return after[participant]
        before = [each for each in others if each.at < at]
        if participant is not before[-1]:
            # "The companies that Acme bought": the nearer one acts.
            return [role for role in self._any if role.name != verb.subject]
        if self._named(verb.subject) in after.values():
            return self._named(verb.object)
        has_object = len(before) > 1 or self._named(verb.object) in after.values()
        return (
            self._named(verb.subject) if has_object else self._alone_before(participant, at, verb)
        )

    def _after_verb(self, participant: Participant, verb: Verb) -> list[Role]:
        at = participant.start - 1
        while _is_quantifier(self._terms[at]):
            at -= 1
        lead = self._terms[at]
        if says(lead, Sense.BY, Sense.TO, Sense.FROM):
            self.prepositions.add(at)
            return self._named(verb.subject if says(lead, Sense.BY) else verb.other)
        if isinstance(participant.term, Party):
            return [role_of(participant.term, self._kind)]
        return (
            self._any
            if says(lead, Sense.AND, Sense.BREAK)
            else self._named(verb.object or self._own.name)
        )

    def _alone_before(self, participant: Participant, at: int, verb: Verb) -> list[Role]:
        """Whether the only participant acts ("has bought") or is acted on ("was bought")."""
        lead, between = self._terms[participant.start - 1], self._terms.all[participant.end : at]
        if verb.object is None:
            return self._named(verb.subject)
        if any(says(term, Sense.BE) for term in between) or (
            says(lead, Sense.BE) and participant.is_named
        ):
            return self._named(verb.object)
        is_active = (
            verb.money
            or any(
                says(term, Sense.DO, Sense.HAVE, Sense.THAT, Sense.WHO)
                for term in [lead, participant.term, *between]
            )
            or self._follows_noun(participant)
            or says(self._terms[at + 1], Sense.MOST, Sense.LEAST)
        )
        if is_active:
            return self._named(verb.subject)
        return self._any if participant.is_named else self._named(verb.object)

    def _by_noun(self, participant: Participant) -> list[Role]:
        lead = self._terms[participant.start - 1]
        if says(lead, Sense.BY):
            self.prepositions.add(participant.start - 1)
        if sum(not each.is_excluded for each in self._playing) > 1:
            return self._any
        if participant.is_named:
            return self._of_name(participant)
        if self._kind is None or is_noun(self._noun_after(participant)):
            return [self._own]
        if says(participant.term, Sense.WHO) and says(self._terms[participant.end], Sense.BE):
            return self._any[1:]
        if not self._follows_noun(participant) or says(lead, Sense.BY, Sense.DO, Sense.HAVE):
            return self._named(self._kind.doer)
        return [self._own] if says(lead, Sense.OF, Sense.FOR, Sense.IN) else []

    def _of_name(self, participant: Participant) -> list[Role]:
        """ "Acme's acquisitions" are made by Acme, but "the Acme acquisition" is of it."""
        terms, lead = self._terms, self._terms[participant.start - 1]
        nouns = terms.of(Noun)
        if any(noun.by_party for noun in nouns):
            return [self._own] if says(lead, Sense.IN) else self._any[1:]
        is_several = (
            any(noun.plural or not noun.words.isalpha() for noun in nouns)
            or terms.has(*_SUMMING)
            or any(is_ranking(term) or isinstance(term, Grouping) for term in terms)
        )
        names_no_event = not any(
            is_noun(term) or isinstance(term, Party | Superlative) for term in terms
        )
        is_one = (
            len(nouns) == 1
            and is_noun(terms[participant.end])
            and not (is_several or terms.of(When))
        )
        if names_no_event or is_one:
            return [self._own]
        is_doer = is_several or says(lead, Sense.BY, Sense.DO, Sense.HAVE)
        is_either = self._follows_noun(participant) and says(lead, Sense.OF)
        # "Acme's rounds" may be raised or backed by it, which only the data can tell.
        if self._kind and self._kind.doer != self._own.name and is_doer and not is_either:
            return self._named(self._kind.doer)
        return self._any

    def _follows_noun(self, participant: Participant) -> bool:
        return any(map(is_noun, self._terms.all[: participant.start]))

    def _noun_after(self, participant: Participant) -> Term | None:
        """The first term after it that is not a mere modifier."""
        later = (
            term
            for term in self._terms.all[participant.end :]
            if not (
                _is_quantifier(term)
                or isinstance(term, When)
                or describes_subject(term, self._event)
            )
            and not says(term, Sense.POSSESSIVE, Sense.TOTAL, Sense.AVERAGE)
        )
        return next(later, None)


def _is_quantifier(term: Term | None) -> bool:
    return (
        isinstance(term, Bound | Limit) or is_ranking(term) or says(term, Sense.WHAT, Sense.COUNT)
    )


def _has_distinct_roles(casting: Casting) -> bool:
    roles = [role for participant, role in casting.items() if not participant.is_excluded]
    return len(set(roles)) == len(roles)
