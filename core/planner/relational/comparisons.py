"""The grammar of what is said of one column: a value, a bound, a period, part of its text."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from sqlchord.core.language.amounts import Amount
from sqlchord.core.language.periods import DAY, Period
from sqlchord.core.language.plain_english import Plain
from sqlchord.core.planner.plan import (
    OPPOSITE,
    Aggregate,
    Among,
    Attribute,
    Compare,
    During,
    Either,
    Equals,
    Filter,
    Holds,
    Known,
    Matches,
    Matching,
    Named,
    Operator,
    Plan,
    Value,
    Versus,
)
from sqlchord.core.planner.relational.figures import unit_of
from sqlchord.core.planner.relational.lattice import Cursor
from sqlchord.core.planner.relational.meanings import Column, Comparative, InUnit, Stored, Text

Item = TypeVar("Item")
Filters = tuple[Filter, ...]
Said = Iterator[tuple[Filters, Cursor]]
# Limits on a number that is not yet known to be of anything. No operator is equality.
Bound = tuple[tuple[Operator | None, Amount], ...]

_OPERATORS: dict[Plain, Operator] = {
    Plain.OVER: ">",
    Plain.UNDER: "<",
    Plain.AT_LEAST: ">=",
    Plain.AT_MOST: "<=",
}
THAN: dict[Plain, Operator] = {Plain.MORE: ">", Plain.LESS: "<"}
_TRAILING: dict[Plain, Operator] = {Plain.OR_MORE: ">=", Plain.OR_LESS: "<="}
_MATCHINGS: dict[Plain, Matching] = {
    Plain.CONTAINS: "contains",
    Plain.STARTS: "starts with",
    Plain.ENDS: "ends with",
}
# Before a number, these do not mean that very one.
_ROUGH = ("from", "within", "about", "through")
_LONGEST_LIST = 12


def tests_of(field: Attribute, cursor: Cursor) -> Said:
    """What follows a column's name: "is not over 5", "in 2024", "contains 'x'"."""
    # "An age of 30" is a test, but "the title of X" asks for it.
    of = () if "name" in field.dimension.words and field.dimension.type == "text" else (Plain.OF,)
    for start in cursor.past(Plain.THAT, Plain.BE, Plain.HAVE, Plain.WITH, Plain.IN, *of, most=2):
        yield from _tests(field, start)
        for denied in start.after(Plain.NOT):
            for rest in denied.maybe(Plain.BE, Plain.IN):
                yield from ((no, end) for yes, end in _tests(field, rest) if (no := negated(yes)))


def _tests(field: Attribute, cursor: Cursor) -> Said:
    kind = field.dimension.type
    yield from (((Known(field, negated=True),), end) for end in cursor.after(Plain.MISSING))
    if kind in ("year", "date"):
        yield from periods_of(field, cursor)
    if kind in ("number", "year"):
        yield from numbers_of(field, cursor)
    if kind == "text":
        yield from texts_of(field, cursor)
        for sense, start in cursor.senses(*_MATCHINGS):
            for rest in start.maybe(Plain.TEXT):
                for text, end in rest.take(Text):
                    yield (Matches(field, _MATCHINGS[sense], text.text),), end


def listed(
    read: Callable[[Cursor], Iterator[tuple[Item, Cursor]]],
    cursor: Cursor,
    joiner: Plain = Plain.OR,
) -> Iterator[tuple[tuple[Item, ...], Cursor]]:
    """One item, or "A, B or C"."""

    def rest(items: tuple[Item, ...], at: Cursor) -> Iterator[tuple[tuple[Item, ...], Cursor]]:
        commas = at.after(Plain.COMMA)
        for start in (each for before in [at, *commas] for each in before.after(joiner)):
            for item, end in (found for each in start.maybe(Plain.IN) for found in read(each)):
                yield (*items, item), end
                yield from rest((*items, item), end) if len(items) < _LONGEST_LIST else ()
        for item, end in (found for start in commas for found in read(start)):
            yield from rest((*items, item), end) if len(items) < _LONGEST_LIST else ()

    for first, end in read(cursor):
        yield (first,), end
        yield from rest((first,), end)


def conjoined(
    read: Callable[[Cursor], Iterator[tuple[Item, Cursor]]], cursor: Cursor
) -> Iterator[tuple[tuple[Item, ...], Cursor]]:
    """As in "a and B". With a count or a sum, that may ask for one figure or for two."""
    if not cursor.lattice.holds(
        Plain.COUNT, Plain.SUM, Plain.AVERAGE, Plain.MAX, Plain.MIN, Plain.BOTH
    ):
        found = listed(read, cursor, Plain.AND)
        yield from ((items, end.paying(1)) for items, end in found if len(items) > 1)


def texts_of(field: Attribute, cursor: Cursor) -> Said:
    def values(at: Cursor) -> Iterator[tuple[Stored, Cursor]]:
        return (found for found in at.take(Stored) if found[0].field == replace(field, role=None))

    for stored, end in listed(values, cursor):
        yield (Among(field, tuple(row for each in stored for row in each.rows)),), end
    for texts, end in listed(lambda at: at.take(Text), cursor):
        options = tuple((Matches(field, "is", each.text),) for each in texts)
        yield options[0] if len(options) == 1 else (Either(options),), end.paying(1)


def periods_of(field: Attribute, cursor: Cursor) -> Said:
    def periods(at: Cursor) -> Iterator[tuple[Period, Cursor]]:
        for start in at.maybe(Plain.YEAR):
            yield from (found for found in start.take(Period) if _fits(found[0], field))

    for found, end in listed(periods, cursor):
        yield (During(found, field),), end


def _fits(period: Period, field: Attribute) -> bool:
    edges = [edge for edge in (period.start, period.end and period.end + DAY) if edge]
    is_in_years = all((edge.month, edge.day) == (1, 1) for edge in edges)
    is_plain = not (period.fiscal or period.at_end)
    return is_plain and (is_in_years or field.dimension.type == "date")


def _comparatives(cursor: Cursor, field: Value | None) -> Iterator[tuple[bool, Cursor]]:
    for word, end in cursor.take(Comparative):
        if isinstance(field, Attribute) and word.field.dimension == field.dimension:
            yield word.greater, end


def operators(cursor: Cursor, field: Value | None = None) -> Iterator[tuple[Operator, Cursor]]:
    yield from ((_OPERATORS[sense], end) for sense, end in cursor.senses(*_OPERATORS))
    signs = [(THAN[sense], end) for sense, end in cursor.senses(*THAN)]
    signs += [(">" if is_greater else "<", end) for is_greater, end in _comparatives(cursor, field)]
    yield from ((sign, end) for sign, rest in signs for end in rest.after(Plain.THAN))


def bounds(cursor: Cursor, field: Value | None = None) -> Iterator[tuple[Bound, Cursor]]:
    for operator, rest in operators(cursor, field):
        yield from ((((operator, amount),), end) for amount, end in rest.take(Amount))
    for amount, rest in cursor.take(Amount):
        yield ((None, amount),), rest
        yield from ((((_TRAILING[s], amount),), end) for s, end in rest.senses(*_TRAILING))
        for is_greater, end in rest.then(Plain.OR, lambda at: _comparatives(at, field)):
            yield ((">=" if is_greater else "<=", amount),), end
    for low, rest in (found for at in cursor.after(Plain.BETWEEN) for found in at.take(Amount)):
        for high, end in (found for at in rest.after(Plain.AND) for found in at.take(Amount)):
            # In "between 5 and 10 million", the magnitude may be of both.
            if low.value <= high.value and (low.unit == "large" or high.unit != "large"):
                yield ((">=", low), ("<=", high)), end


def times(cursor: Cursor) -> Iterator[tuple[Bound, Cursor]]:
    """As in "more than once" and "at least 3 times"."""
    yield from ((bound, end) for bound, rest in bounds(cursor) for end in rest.after(Plain.TIMES))
    for operator, rest in operators(cursor):
        for sense, end in rest.senses(Plain.ONCE, Plain.TWICE):
            yield ((operator, Amount(Decimal(1 if sense is Plain.ONCE else 2))),), end


def bounded(value: Value, bound: Bound) -> Filters:
    """No filters, if the amounts are not of the value's kind."""
    numbers = [_number(amount, value) for _, amount in bound]
    return tuple(
        Compare(value, operator, number) if operator else Equals(value, (number,))
        for (operator, _), number in zip(bound, numbers, strict=True)
        if number is not None and None not in numbers and (operator or _scale(value) == 1)
    )


def _scale(value: Value | None) -> int:
    if isinstance(value, Aggregate):
        return 1 if value.function == "count" else _scale(value.of)
    return value.measure.scale if isinstance(value, Attribute) and value.measure else 1


def _number(amount: Amount, value: Value) -> Decimal | None:
    field = value.of if isinstance(value, Aggregate) else value
    measure = field.measure if isinstance(field, Attribute) else None
    if amount.unit == "percent":
        return amount.value if measure and measure.unit == "percent" else None
    if amount.unit == "dollars" and isinstance(field, Attribute) and unit_of(field) == "cents":
        return amount.value * 100
    # Of a column kept in millions, "over 30" may be 30 or 30 million.
    is_unclear = amount.value != 0 and amount.value < _scale(value) / 100 and _scale(value) > 1
    return None if amount.unit == "times" or is_unclear else amount.value


def numbers_of(field: Attribute, cursor: Cursor) -> Said:
    # A year is read as a period, where it can be.
    cursor = cursor.paying(field.dimension.type == "year")
    is_rough = cursor.at > 0 and cursor.lattice.tokens[cursor.at - 1].word in _ROUGH
    for bound, rest in bounds(cursor, field):
        if (filters := bounded(field, bound)) and (bound[0][0] or not is_rough):
            yield from ((filters, end) for end in [rest, *past_unit(field, rest)])
    for amounts, end in listed(lambda at: at.take(Amount), cursor):
        numbers = [n for each in amounts if (n := _number(each, field)) is not None]
        if len(numbers) == len(amounts) > 1 and _scale(field) == 1:
            yield (Equals(field, tuple(numbers)),), end
    for operator, rest in operators(cursor, field):
        yield from against_average(field, operator, rest)


def past_unit(field: Attribute, cursor: Cursor) -> list[Cursor]:
    """After a word for the column's own unit. No other is converted."""
    ends = [end for unit, end in cursor.take(InUnit) if unit.name == unit_of(field)]
    return ends + (cursor.after(Plain.YEARS_OLD) if "age" in field.dimension.words else [])


def against_average(field: Attribute, operator: Operator, cursor: Cursor) -> Said:
    own = replace(field, role=None)
    average = Plan(own.dimension.table, (Aggregate("avg", own),))
    for rest in cursor.after(Plain.AVERAGE) if field.measure else ():
        repeated = [end for column, end in rest.take(Column) if own in column.options]
        yield from (((Versus(field, operator, average),), end) for end in [rest, *repeated])


def negated(filters: Filters) -> Filters:
    """No filters, if the opposite cannot be said."""
    match filters:
        case (Among() | Equals() | Matches() | Known() | Holds() | Named() as one,):
            return (replace(one, negated=not one.negated),)
        case (Compare() | Versus() as one,):
            return (replace(one, operator=OPPOSITE[one.operator], is_denial=True),)
        case (Known(field, False), Equals() as nonzero):
            return (Either(((Known(field, negated=True),), (replace(nonzero, negated=False),))),)
        case (During((period,), Attribute() as field),):
            before = Period(None, period.start - DAY, period.unit) if period.start else None
            after = Period(period.end + DAY, None, period.unit) if period.end else None
            outside = During(tuple(filter(None, [before, after])), field)
            # Whoever never left did not leave in 2025.
            return (Either(((outside,), (Known(field, negated=True),))),)
    return ()
