"""The comparisons of a query, wherever they stand."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from sqlchord.core.answers import Key
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import COMPARISONS, PATTERNS, Call, Constant, Term, Value


class LiteralTest(NamedTuple):
    """A literal compared with something that the query reads."""

    comparison: Call
    subject: Term
    value: Decimal | str


def compared_pairs(reading: Reading) -> Iterator[tuple[Call, Term, Term]]:
    for call in reading.calls.values():
        if call.kind in COMPARISONS:
            yield from ((call, call.args[0], other) for other in call.args[1:])


def literal_tests(reading: Reading) -> list[LiteralTest]:
    tests: list[LiteralTest] = []
    for call, left, right in compared_pairs(reading):
        sides = [(left, right)] if call.kind in PATTERNS else [(left, right), (right, left)]
        for subject, other in sides:
            own = {origin.term for origin in subject.origins}
            # COALESCE(city, 'none') = 'none' tests the stand-in, not the column.
            if not all(isinstance(term, Constant) for term in own):
                values = (value for value in _literals(other) if Constant(value) not in own)
                tests += (LiteralTest(call, subject, value) for value in values)
    return tests


def is_key(value: Value, key: Key | Decimal) -> bool:
    """Whether a literal means `key`. Every engine reads '7' as 7 beside a number."""
    if isinstance(key, str):
        return str(value) == key
    try:
        return value is not None and Decimal(value) == key
    except InvalidOperation:
        return False


def _literals(term: Term) -> Iterator[Decimal | str]:
    is_mixed = not all(isinstance(origin.term, Constant) for origin in term.origins)
    for origin, via in term.origins:
        if not isinstance(origin, Constant) or origin.value is None:
            continue
        if is_mixed and via & {"coalesce", "case"}:
            continue
        value = origin.value
        if isinstance(value, str):
            value = value.lower() if "lower" in via else value.upper() if "upper" in via else value
        yield value
