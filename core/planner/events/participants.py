"""The noun phrases of a question about events: names, "who", "Japanese buyers", "banks in Ohio"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Action, Head, Names, Party, Term, Topic
from sqlchord.core.packs.semantics import Event
from sqlchord.core.planner.events.kinds import is_noun
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.qualifiers import Qualifier, owner_of
from sqlchord.core.planner.unread import Terms, says

_LEADS_TO_A_QUALIFIER = (Sense.THAT, Sense.BE, Sense.IN, Sense.FROM, Sense.NOW)


@dataclass(eq=False)
class Participant:
    # The place of its noun among the terms, and the places that the whole phrase spans.
    at: int
    start: int
    end: int
    term: Term
    qualifiers: dict[int, Qualifier]

    @property
    def is_named(self) -> bool:
        return isinstance(self.term, Names)

    @property
    def is_excluded(self) -> bool:
        return isinstance(self.term, Names) and self.term.negated

    @property
    def is_bare_role(self) -> bool:
        return isinstance(self.term, Party) and not self.qualifiers


def describes_subject(term: Term | None, event: Event) -> TypeGuard[Qualifier]:
    """Whether it qualifies a subject, rather than the event."""
    return isinstance(term, Qualifier) and owner_of(term) != event.table


def is_plural_row(term: Term | None, event: Event) -> bool:
    """Whether it can be a noun by itself, as "biotechs" can and "Texas" cannot."""
    return (
        isinstance(term, Where)
        and term.dimension.table != event.table
        and term.plural
        and term.words.endswith("s")
        and not (term.dimension.cues or term.negated)
    )


def find_participants(terms: Terms, event: Event) -> Iterator[Participant]:
    free = 0
    for at, term in enumerate(terms):
        if at < free or not _is_nucleus(terms, at, event):
            continue
        # "Target companies" is one noun.
        start, end = at, at + 1 + (isinstance(term, Party) and isinstance(terms[at + 1], Head))
        if not isinstance(term, Names):
            while start > free and describes_subject(terms[start - 1], event):
                start -= 1
            end = _end_of_qualifiers(terms, end, event)
        qualifiers = {
            place: each
            for place in range(start, end)
            if describes_subject(each := terms[place], event)
        }
        yield Participant(at, start, end, term, qualifiers)
        free = end


def _is_nucleus(terms: Terms, at: int, event: Event) -> bool:
    before, term, after = terms[at - 1], terms[at], terms[at + 1]
    if isinstance(term, Party):
        # "Target country" asks for an attribute.
        return not isinstance(terms[at + 2] if says(after, Sense.POSSESSIVE) else after, Topic)
    if is_plural_row(term, event):
        # "Semis M&A" and "in semis" speak of the deals.
        is_modifier = isinstance(after, Head | Party | Where) or is_noun(after)
        return not is_modifier and not says(before, Sense.IN, Sense.FROM)
    if says(term, Sense.WHO):
        # In "who was the biggest buyer", the noun comes later.
        is_copula = says(after, Sense.BE) and not (
            says(terms[at + 2], Sense.IN) or isinstance(terms[at + 2], Action)
        )
        return not is_copula and not isinstance(before, Head | Party)
    if says(term, Sense.WHAT) and says(after, Sense.DO, Sense.HAVE):
        # "What did it buy" asks for a company, and "what did it pay" for a size.
        verbs = [verb for action in terms.of(Action) for _, verb in action.senses]
        return bool(verbs) and not any(verb.money for verb in verbs)
    return isinstance(term, Head | Names)


def _end_of_qualifiers(terms: Terms, end: int, event: Event) -> int:
    for at in range(end, len(terms.all)):
        after = terms[at + 1]
        if describes_subject(terms[at], event) and not (
            is_noun(after) or isinstance(after, Head | Party)
        ):
            end = at + 1
        elif not says(terms[at], *_LEADS_TO_A_QUALIFIER):
            break
    return end
