"""The grammar of an order: "sorted by age", "in descending order of price"."""

from collections.abc import Iterator

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.meanings import Column, Superlative
from sqlchord.core.planner.relational.noun_phrases import NounPhrases
from sqlchord.core.planner.relational.requests import Order
from sqlchord.core.planner.relational.things import Total

_DESCENDING = {
    Plain.ASCENDING: False,
    Plain.ALPHABETICAL: False,
    Plain.DESCENDING: True,
    Plain.REVERSE_ALPHABETICAL: True,
}


def orders(
    cursor: Cursor, phrases: NounPhrases, is_announced: bool
) -> Iterator[tuple[Order, Cursor]]:
    starts = [(is_announced, False, cursor)]
    for sense, rest in cursor.senses(Plain.SORT, Plain.RANK):
        starts += [(True, sense is Plain.RANK, at) for at in rest.maybe(Plain.RESULTS)]
    for is_said, usual, start in starts:
        for (descending, implied), rest in _directions(start):
            yield Order(implied, descending), rest
            for at in rest.maybe(Plain.OF, Plain.BY, Plain.IN):
                keys = phrases.measures(at)
                yield from ((Order(by, descending), end) for by, end in keys if _agree(by, implied))
        for by, rest in (found for at in start.after(Plain.BY) for found in phrases.measures(at)):
            yield from [(Order(by, usual), rest)] if is_said else []
            for (descending, implied), end in (
                f for at in rest.maybe(Plain.COMMA) for f in _directions(at)
            ):
                yield from [(Order(by, descending), end)] if _agree(by, implied) else []


def _agree(by: Column | Total, implied: Column | None) -> bool:
    return implied is None or (isinstance(by, Column) and implied.options[0] in by.options)


def _directions(cursor: Cursor) -> Iterator[tuple[tuple[bool, Column | None], Cursor]]:
    """Whether the greatest comes first, and the column, if the words tell: "oldest to youngest"."""
    for start in cursor.maybe(Plain.IN, Plain.BY):
        yield from (((_DESCENDING[s], None), end) for s, end in start.senses(*_DESCENDING))
        for first, rest in start.take(Superlative):
            for last, end in (
                found for at in rest.after(Plain.IN) for found in at.take(Superlative)
            ):
                if last == Superlative(first.field, not first.descending):
                    yield (first.descending, Column((first.field,))), end
