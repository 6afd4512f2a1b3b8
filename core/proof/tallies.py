"""What the aggregates of a block add up, for those that repeated rows would change."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlchord.core.proof.terms import PREDICATES, Aggregate, Block, Constant, Field, Term

COUNTS = frozenset({"count", "countif"})
SUMS = frozenset({"sum", "total"})
AVERAGES = frozenset(
    {"avg", "median", "mode", "percentilecont", "percentiledisc", "quantile", "approxquantile"}
    | {"stddev", "stddevpop", "stddevsamp", "variance", "variancepop"}
    | {"corr", "covarpop", "covarsamp"}
)


class Tally(NamedTuple):
    """One thing that an aggregate adds up: all of its argument, or one branch of a CASE."""

    function: str
    # The fields of the value; none when it is the rows that are counted.
    fields: tuple[Field, ...]
    # The keys of the group or partition.
    fixed: tuple[Term, ...] = ()
    # What is true of the rows that take part.
    assumed: tuple[Term, ...] = ()


def tallies(block: Block) -> Iterator[Tally]:
    over = [(aggregate, block.group or ()) for aggregate in block.aggregates]
    # In a grouped block a window runs over the groups, and those do not repeat.
    for window in block.windows if block.group is None else ():
        if isinstance(window.function, Aggregate):
            over.append((window.function, window.partition))
    for aggregate, fixed in over:
        if aggregate.kind in COUNTS | SUMS | AVERAGES and not aggregate.distinct:
            only = (aggregate.only,) if aggregate.only else ()
            for value, tests in _branches(aggregate.args[0] if aggregate.args else Term()):
                if not _adds_nothing(value, aggregate):
                    yield Tally(aggregate.kind, value_fields(value), fixed, (*only, *tests))


def value_fields(term: Term) -> tuple[Field, ...]:
    return () if term.kind in PREDICATES else term.fields


def _branches(term: Term) -> list[tuple[Term, tuple[Term, ...]]]:
    """Each value that `term` may take, with the tests that lead to it."""
    if term.kind in ("cast", "coalesce") and not any(arg.fields for arg in term.args[1:]):
        return _branches(term.args[0])
    if term.kind in PREDICATES:
        return [(term, (term,))]
    if term.kind != "case":
        return [(term, ())]
    tested = zip(term.args[:-1:2], term.args[1::2], strict=True)
    return [
        *((value, (test, *more)) for test, result in tested for value, more in _branches(result)),
        *_branches(term.args[-1]),
    ]


def _adds_nothing(value: Term, aggregate: Aggregate) -> bool:
    if not isinstance(value, Constant):
        return False
    return value.value is None or (value.value == 0 and aggregate.kind in SUMS)
