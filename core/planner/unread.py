"""How the planner declines."""

from collections.abc import Iterable

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Term, Word


class UnreadError(Exception):
    """Some words have no place in a plan, or more than one."""

    def __init__(self, *terms: Term | None, reason: str = "") -> None:
        super().__init__(reason)
        self.words = list(dict.fromkeys(term.words for term in terms if term and term.words))
        # What the asker could say instead, where that is known.
        self.reason = reason


def says(term: Term | None, *senses: Sense) -> bool:
    return isinstance(term, Word) and term.sense in senses


def require_read(terms: Iterable[Term], harmless: Iterable[Sense]) -> None:
    """Decline unless every one of `terms` is a word that changes nothing."""
    senses = tuple(harmless)
    if unread := [term for term in terms if not says(term, *senses)]:
        raise UnreadError(*unread)
