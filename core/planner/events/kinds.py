"""Which kind of event some words speak of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlchord.core.language.terms import (
    Action,
    Head,
    Noun,
    Party,
    SizeWord,
    Superlative,
    Term,
    Topic,
)
from sqlchord.core.packs.semantics import Dimension, Event, Kind
from sqlchord.core.planner.filters import Where
from sqlchord.core.planner.phrases import Grouping
from sqlchord.core.planner.unread import UnreadError


@dataclass(frozen=True)
class Capacity(Term):
    """The role that the question's one name is said to play: "as the buyer"."""

    party: Party


def is_noun(term: Term | None) -> bool:
    """Whether it stands for an event. "Series A" does, with no "round" after it."""
    return isinstance(term, Noun) or (isinstance(term, Where) and term.dimension.noun)


def is_sum(term: Term | None) -> bool:
    return isinstance(term, Noun) and term.sums


def kinds_of(term: Term, event: Event) -> list[Kind]:
    """The kinds that a term can speak of. None at all means that it says nothing about that."""
    match term:
        case Noun(_, Kind() as kind) | Head(_, Kind() as kind) | SizeWord(_, Kind() as kind):
            return [kind]
        case Action() | Party():
            return list(dict.fromkeys(kind for kind, _ in term.senses))
        case Where(Dimension(kind=str(name))) | Topic((Dimension(kind=str(name)),)):
            return [event.kinds[name]]
        case Superlative(Noun() as inner) | Capacity(inner):
            return kinds_of(inner, event)
        case Grouping(key, owner):
            return kinds_of(owner or key, event)
    return []


def shared_kinds(terms: Iterable[Term], event: Event) -> list[Kind] | None:
    """The kinds that fit every term, likeliest first, or None if no term speaks of a kind."""
    signals = [kinds for term in terms if (kinds := kinds_of(term, event))]
    if not signals:
        return None
    return [kind for kind in signals[0] if all(kind in kinds for kinds in signals)]


def possible_kinds(terms: Sequence[Term], event: Event) -> Sequence[Kind | None]:
    """The kinds that a clause may be about. None stands for all kinds together."""
    kinds = shared_kinds(terms, event)
    if kinds == []:
        signals = (term for term in terms if kinds_of(term, event))
        raise UnreadError(*signals, reason="It mixes kinds of event.")
    if kinds and not any(map(is_noun, terms)):
        senses = [sense for term in terms if isinstance(term, Action) for sense in term.senses]
        kinds = [
            kind for kind in kinds if not any(of == kind and verb.needs_noun for of, verb in senses)
        ] or kinds
    return kinds or [None]
