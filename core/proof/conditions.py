"""Small questions about conditions."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from sqlchord.core.proof.terms import (
    COMPARISONS,
    ORDERINGS,
    Block,
    Call,
    Constant,
    Field,
    Source,
    Subquery,
    Term,
    Value,
    Window,
)


def present_sources(block: Block, given: Iterable[Source] = ()) -> set[Source]:
    """Sources that no outer join has filled with NULLs, in rows where `given` are not."""
    present = set(given)
    size = -1
    while size != len(present):
        size = len(present)
        for term, optional in block.conditions:
            # No comparison is true of NULL, and nor is IS NOT NULL.
            test = term.args[0] if term.kind == "not" else term
            needs_values = test.kind in COMPARISONS or (test is not term and test.kind == "is")
            if needs_values and (not optional or optional & present):
                present.update(arg.source for arg in test.args if isinstance(arg, Field))
    return present


def is_like(declared: Term, term: Term) -> bool:
    """Whether two conditions compare the same columns alike, however a dialect builds a date."""
    if declared.kind != term.kind:
        return False
    sides = [[_shape(arg) for arg in condition.args] for condition in (declared, term)]
    return sides[0] == sides[1] or (term.kind == "eq" and sides[0] == sides[1][::-1])


def _shape(term: Term) -> object:
    return [read.place for read in term.fields] or term


def is_same(declared: Term, term: Term, source: Source) -> bool:
    if isinstance(declared, Field):
        return term is source.columns.get(declared.name)
    if not isinstance(declared, Call):
        return declared == term
    return (declared.kind, len(declared.args)) == (term.kind, len(term.args)) and all(
        is_same(one, other, source) for one, other in zip(declared.args, term.args, strict=True)
    )


def listing_of(term: Term) -> tuple[Field, frozenset[Value]] | None:
    """The field and its values, for `a = 1`, `a IN (1, 2)` and `a = 1 OR a = 2`."""
    if term.kind == "or":
        parts = [part for part in map(listing_of, term.args) if part]
        if len(parts) == len(term.args) and len({read for read, _ in parts}) == 1:
            return parts[0][0], frozenset(value for _, values in parts for value in values)
    elif term.kind in ("eq", "in"):
        reads = [arg for arg in term.args if isinstance(arg, Field)]
        values = [arg.value for arg in term.args if isinstance(arg, Constant)]
        if len(reads) == 1 and len(values) == len(term.args) - 1:
            return reads[0], frozenset(values)
    return None


def rows_of(block: Block) -> Sequence[Term | Source]:
    return block.sources if block.group is None else block.group


def is_join(term: Term) -> bool:
    return term.kind == "eq" and all(isinstance(arg, Field) for arg in term.args)


def is_single_row(members: Sequence[Term]) -> bool:
    match members:
        case [Subquery(relation=relation)]:
            return [block.grain for block in relation.branches] == [()]
    return False


def is_first_rank(term: Term) -> bool:
    bound = {"lte": Constant(Decimal(1)), "lt": Constant(Decimal(2))}.get(term.kind)
    return bound is not None and isinstance(term.args[0], Window) and term.args[1] == bound


def correlated_fields(term: Term) -> list[Field]:
    """The fields that a test by a subquery reads, as in "no later row exists"."""
    if term.kind == "exists" or term.kind in ORDERINGS:
        return [read for arg in term.args if isinstance(arg, Subquery) for read in arg.fields]
    return []


def narrowed_fields(call: Call) -> Sequence[Field]:
    # A month's name may single out a date. A year less one says no more than the year does.
    is_offset = call.kind in ("add", "sub") and len(call.fields) == 1
    return () if is_offset or not call.row_wise else call.fields
