"""The grammar of an order: "sorted by age", "in descending order of price"."""

from collections.abc import Iterator

from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.relational.descriptions import columns
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.meanings import Column, Superlative
from sqlchord.core.planner.relational.noun_phrases import NounPhrases
from sqlchord.core.planner.relational.requests import Order
from sqlchord.core.planner.relational.things import Total

_DIRECTIONS = {
    Plain.ASCENDING: Order(None, False),
    Plain.DESCENDING: Order(None, True),
    Plain.ALPHABETICAL: Order(None, False, "text"),
    Plain.REVERSE_ALPHABETICAL: Order(None, True, "text"),
    Plain.LEAST_FIRST: Order(None, False, "number"),
    Plain.MOST_FIRST: Order(None, True, "number"),
    Plain.EARLIEST_FIRST: Order(None, False, "date"),
    Plain.LATEST_FIRST: Order(None, True, "date"),
}


def orders(
    cursor: Cursor, phrases: NounPhrases, is_announced: bool
) -> Iterator[tuple[Order, Cursor]]:
    """In "sorted by age and height", the height is no thing to show. No order has two keys."""
    for order, end in _orders(cursor, phrases, is_announced):
        starts = end.after(Plain.AND, Plain.COMMA) if order.by else []
        if not any(any(columns(at)) and not at.after(Plain.THEIR) for at in starts):
            yield order, end


def _orders(
    cursor: Cursor, phrases: NounPhrases, is_announced: bool
) -> Iterator[tuple[Order, Cursor]]:
    starts = [(is_announced, False, cursor)]
    for sense, rest in cursor.senses(Plain.SORT, Plain.RANK):
        starts += [(True, sense is Plain.RANK, at) for at in rest.maybe(Plain.RESULTS)]
    for is_said, usual, start in starts:
        for order, rest in _directions(start):
            yield order, rest
            for at in rest.maybe(Plain.OF, Plain.BY, Plain.IN):
                keys = phrases.measures(at)
                yield from ((order._replace(by=by), end) for by, end in keys if _agree(by, order))
        for by, rest in (found for at in start.after(Plain.BY) for found in phrases.measures(at)):
            yield from [(Order(by, usual), rest)] if is_said else []
            for order, end in (f for at in rest.maybe(Plain.COMMA) for f in _directions(at)):
                yield from [(order._replace(by=by), end)] if _agree(by, order) else []


def _agree(by: Column | Total, said: Order) -> bool:
    """By age, "oldest first" is the greatest first. By a date, it is the least."""
    options = by.options if isinstance(by, Column) else ()
    if isinstance(said.by, Column):
        return said.by.options[0] in options
    return said.kind != "date" or any(each.dimension.type in ("date", "year") for each in options)


def _directions(cursor: Cursor) -> Iterator[tuple[Order, Cursor]]:
    """With the column, if the words tell: "oldest to youngest", "cheapest first"."""
    for start in cursor.maybe(Plain.IN, Plain.BY):
        for sense, end in start.senses(*_DIRECTIONS):
            yield _DIRECTIONS[sense], end.paying(3 * (_DIRECTIONS[sense].kind == "date"))
        for first, rest in start.take(Superlative):
            opposite = Superlative(first.field, not first.descending)
            lasts = rest.then(Plain.IN, lambda at: at.take(Superlative))
            for end in [*rest.after(Plain.FIRST), *(at for last, at in lasts if last == opposite)]:
                yield Order(Column((first.field,)), first.descending), end
