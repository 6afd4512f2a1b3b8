"""Claim 3: every linked entity constrains the query."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from sqlchord.core.artifacts import GroundedRow, Grounding
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import QueryError, RefusalError
from sqlchord.core.proof.comparisons import LiteralTest, is_key
from sqlchord.core.proof.conditions import present_sources
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.labels import label_matches
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.stored import StoredLabels
from sqlchord.core.proof.terms import (
    COMPARISONS,
    ORDERINGS,
    Aggregate,
    Block,
    Condition,
    Constant,
    Term,
    places,
    written,
)
from sqlchord.core.text import first_few


class Hold(IntEnum):
    """How firmly an entity holds the rows of a query."""

    NONE = 0
    LOOSE = 1
    FIRM = 2


def check_entities(
    reading: Reading, tests: list[LiteralTest], grounding: Grounding, dataset: Dataset
) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    singled = [
        _by_key(entity, tests, declared) or _by_name(entity, tests, dataset)
        for entity in grounding.entities
    ]
    any_entity = {comparison for comparisons in singled for comparison in comparisons}
    for entity, comparisons in zip(grounding.entities, singled, strict=True):
        hold = max(_hold(block, comparisons, any_entity) for block in reading.whole_blocks())
        if hold == Hold.LOOSE:
            yield unknown(f"The rows may not all be about {entity.label}.")
        elif hold == Hold.NONE and (reading.unresolved or _is_argument(entity, reading)):
            yield unknown(f"It was not shown that the query is about {entity.label}.")
        elif hold == Hold.NONE:
            yield disproved(
                f"Nothing limits the query to {entity.label}, which the question names. Compare "
                f"{_key_columns(entity, reading, declared)} with {written(entity.id)} in a WHERE "
                "clause."
            )


def _by_key(entity: GroundedRow, tests: list[LiteralTest], declared: Declared) -> dict[Term, Hold]:
    return {
        test.comparison: Hold.LOOSE if test.comparison.kind in ORDERINGS else Hold.FIRM
        for test in tests
        if is_key(test.value, entity.id)
        and any(entity.table in declared.key_tables.get(p, ()) for p in places(test.subject))
    }


def _by_name(entity: GroundedRow, tests: list[LiteralTest], dataset: Dataset) -> dict[Term, Hold]:
    """Comparisons with a name of the entity: firm when no other entity has that name."""
    declared, stored = dataset.derived(Declared), dataset.derived(StoredLabels)
    holds: dict[Term, Hold] = {}
    for test in tests:
        try:
            keys = {
                str(key)
                for match in label_matches(test, declared)
                for table, names in declared.name_queries.get(match.place, ())
                if table == entity.table
                for key in stored.keys_named(match, names)
            }
        except (RefusalError, QueryError):
            holds[test.comparison] = Hold.LOOSE
            continue
        if str(entity.id) in keys:
            holds[test.comparison] = Hold.FIRM if len(keys) == 1 else Hold.LOOSE
    return holds


def _hold(block: Block, comparisons: dict[Term, Hold], any_entity: set[Term]) -> Hold:
    @cache
    def names_an_entity(term: Term) -> bool:
        return term in any_entity or any(map(names_an_entity, term.args))

    @cache
    def hold(term: Term) -> Hold:
        if term in comparisons:
            return comparisons[term]
        only = [term.only] if isinstance(term, Aggregate) and term.only else []
        best = max(map(hold, [*term.args, *only]), default=Hold.NONE)
        if term.kind != "or" or not best:
            return best
        if any(map(_is_always_true, term.args)):
            return Hold.NONE
        return best if all(map(names_an_entity, term.args)) else Hold.LOOSE

    holds = [min(hold(c.term), _reach(c, block)) for c in block.conditions if hold(c.term)]
    # Outside an aggregate, a comparison among the results marks rows and removes none.
    holds += (min(hold(t), Hold.LOOSE) if t.row_wise else hold(t) for t in block.results())
    return max([*holds, *map(hold, block.having)], default=Hold.NONE)


def _reach(condition: Condition, block: Block) -> Hold:
    """The most that a condition can do: that of an outer join removes no row."""
    optional = condition.optional
    if not optional or optional & present_sources(block):
        return Hold.FIRM
    elsewhere = [*block.results(), *(c.term for c in block.conditions if c.optional != optional)]
    return Hold.LOOSE if any(term.sources & optional for term in elsewhere) else Hold.NONE


def _is_always_true(term: Term) -> bool:
    if isinstance(term, Constant):
        return bool(term.value)
    return term.kind == "eq" and term.args[0] == term.args[1]


def _is_argument(entity: GroundedRow, reading: Reading) -> bool:
    """Whether the key goes into a function that may compare with it."""
    return any(
        isinstance(arg, Constant) and is_key(arg.value, entity.id)
        for call in reading.calls.values()
        if call.kind not in COMPARISONS
        for arg in call.args
    )


def _key_columns(entity: GroundedRow, reading: Reading, declared: Declared) -> str:
    columns = dict.fromkeys(
        str(read)
        for block in reading.blocks
        for source in block.sources
        for read in source.columns.values()
        if read.place and entity.table in declared.key_tables.get(read.place, ())
    )
    if len(columns) > 1:
        return f"one of {first_few(list(columns))}"
    return next(iter(columns), f"the key of {entity.table}")
