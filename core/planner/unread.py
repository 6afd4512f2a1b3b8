"""Keeping account of every word, and declining when one has no place."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from sqlchord.core.language.english import Sense
from sqlchord.core.language.terms import Term, Word

Sort = TypeVar("Sort", bound=Term)


class UnreadError(Exception):
    """Some words have no place in a plan, or more than one."""

    def __init__(self, *terms: Term | None, reason: str = "") -> None:
        super().__init__(reason)
        self.words = list(dict.fromkeys(term.words for term in terms if term and term.words))
        # What the asker could say instead, where that is known.
        self.reason = reason


def says(term: Term | None, *senses: Sense) -> bool:
    return isinstance(term, Word) and term.sense in senses


class Terms:
    """A question's terms by their places. A reader takes each one as it finds its meaning."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.all = list(terms)
        self.unread = dict(enumerate(terms))

    def __iter__(self) -> Iterator[Term]:
        return iter(self.all)

    def __getitem__(self, at: int | None) -> Term | None:
        """None beyond either end, so that a neighbour can be asked for freely."""
        return self.all[at] if at is not None and 0 <= at < len(self.all) else None

    def of(self, sort: type[Sort]) -> list[Sort]:
        """Those of one sort, read or not."""
        return [term for term in self.all if isinstance(term, sort)]

    def has(self, *senses: Sense) -> bool:
        return any(says(term, *senses) for term in self.all)

    def take(self, sort: type[Sort]) -> dict[int, Sort]:
        found = {at: term for at, term in self.unread.items() if isinstance(term, sort)}
        self.take_at(*found)
        return found

    def take_words(self, *senses: Sense) -> dict[int, Word]:
        found = {
            at: term
            for at, term in self.unread.items()
            if isinstance(term, Word) and term.sense in senses
        }
        self.take_at(*found)
        return found

    def take_at(self, *places: int) -> None:
        for at in places:
            self.unread.pop(at, None)

    def take_if(self, at: int, *senses: Sense) -> bool:
        """Take the term at `at` if it is still unread and has one of `senses`."""
        if is_there := says(self.unread.get(at), *senses):
            self.take_at(at)
        return is_there

    def require_read(self, *harmless: Sense) -> None:
        """Decline unless all that remains is words that change nothing."""
        if left := [term for term in self.unread.values() if not says(term, *harmless)]:
            raise UnreadError(*left)
