"""Claim 4: a join follows a declared key or join path."""

from collections.abc import Hashable, Iterator
from itertools import product

from networkx.utils import UnionFind

from sqlchord.core.dataset import Dataset
from sqlchord.core.proof.comparisons import compared_pairs
from sqlchord.core.proof.conditions import is_like
from sqlchord.core.proof.declared import Declared, JoinPath
from sqlchord.core.proof.dependencies import Dependencies
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import (
    Block,
    Constant,
    Field,
    Place,
    Source,
    Term,
    conjuncts,
    places,
)
from sqlchord.core.text import first_few

_NUMBERS = {"integer", "number"}


def check_joins(reading: Reading, dataset: Dataset) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    equated = [(a, b) for call, a, b in compared_pairs(reading) if call.kind in ("eq", "in")]
    for left, right in [*equated, *reading.matched]:
        yield from _check_pair(_without_offset(left), _without_offset(right), dataset)
    for block in reading.whole_blocks():
        if len(block.sources) > 1:
            for path in declared.paths:
                yield from _check_path(block, path, reading)
            yield from _check_connection(block, reading, dataset)


def _without_offset(term: Term) -> Term:
    """The column of "a year less one", which is of the same kind as the whole."""
    is_offset = term.kind in ("add", "sub") and isinstance(term.args[1], Constant)
    return term.args[0] if is_offset else term


def _check_pair(left: Term, right: Term, dataset: Dataset) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    is_cast = any("cast" in origin.via for origin in (*left.origins, *right.origins))
    for one, other in product(places(left), places(right)):
        if _are_tied(one, other, declared):
            continue
        joined = f"{'.'.join(one)} is joined to {'.'.join(other)}"
        is_lopsided = one[0] == other[0] and left.sources != right.sources
        families = {declared.family(one), declared.family(other)}
        if _are_at_odds(one, other, declared) or (
            "date" in families and families & _NUMBERS and not is_cast
        ):
            yield disproved(
                f"{joined}, which holds another kind of value. {_ways(one[0], other[0], dataset)}"
            )
        elif declared.is_identifier(one) or declared.is_identifier(other) or is_lopsided:
            yield unknown(f"{joined}, and the pack declares no such join.")


def _are_tied(one: Place, other: Place, declared: Declared) -> bool:
    if declared.domain.get(one, one) == declared.domain.get(other, other):
        return True
    return any(
        term.kind == "eq" and {one, other} == {read.place for read in term.fields}
        for path in declared.paths
        for term in path.conditions
    )


def _are_at_odds(one: Place, other: Place, declared: Declared) -> bool:
    """Whether a key meets another kind of column, where the pack knows both tables' joins."""
    islands = {declared.island.get(table) for table, _ in (one, other)}
    keys = [place for place in (one, other) if declared.is_identifier(place)]
    if not keys or None in islands or len(islands) > 1:
        return False
    if len(keys) == 2:
        return True
    # More likely an undeclared foreign key than a slip: a column named like the key, or one that
    # meets the primary key of a table to which its own has no declared tie.
    is_primary = declared.primary_key(keys[0][0]) == keys[0][1:]
    is_only_way = is_primary and not declared.kinds(one[0]) & declared.kinds(other[0])
    return one[1].lower() != other[1].lower() and not is_only_way


def _ways(one: str, other: str, dataset: Dataset) -> str:
    """The declared joins between two tables or, failing those, from each."""
    declared, schema = dataset.derived(Declared), dataset.schema
    columns = [
        [(table, name) for name in schema.tables[table].columns if (table, name) in declared.domain]
        for table in (one, other)
    ]
    between = [
        path.condition_sql for path in declared.paths if {path.table, path.target} == {one, other}
    ] + [
        f"{'.'.join(a)} = {'.'.join(b)}"
        for a, b in product(*columns)
        if declared.domain[a] == declared.domain[b]
    ]
    if between:
        return f"The declared joins between them are: {first_few(between)}."
    around = [
        f"{key.table}.{key.column} = {key.target}.{key.target_column}"
        for key in schema.foreign_keys
        if {key.table, key.target} & {one, other}
    ]
    return f"No key ties them; go through other tables, by: {first_few(around)}."


def _check_path(block: Block, path: JoinPath, reading: Reading) -> Iterator[Finding]:
    """A computed join that is begun and then left off, or finished on the wrong column."""
    for source, target in product(_uses(block, path.table), _uses(block, path.target)):
        terms = [term for term, _ in block.conditions if term.sources == {source, target}]
        missing = [part for part in path.conditions if not any(is_like(part, t) for t in terms)]
        if not terms or not missing:
            continue
        remedy = f"The declared join is {path.condition_sql}."
        needed = {r.name for part in missing for r in part.fields if str(r.source) == path.target}
        read = _fields_read(block, reading)
        unset = [name for name in sorted(needed) if target.columns.get(name) not in read]
        if unset and (_is_calculated_with(target, reading) or len(terms) == len(path.conditions)):
            yield disproved(f"{target} is joined to {source} with no {first_few(unset)}. {remedy}")
        for term in terms:
            if term.kind != "eq" or any(is_like(part, term) for part in path.conditions):
                continue
            if any(_parts(term) == _parts(part) > 1 for part in missing):
                yield disproved(f"The join to {target} is built from the wrong columns. {remedy}")
            else:
                yield unknown(f"{target} is joined to {source} otherwise than declared.")


def _parts(equality: Term) -> int:
    """How many columns the larger side is put together from, as a date is from three."""
    sides = [arg.args[0] if arg.kind == "cast" else arg for arg in equality.args]
    return max(sum(isinstance(part, Field) for part in side.args) for side in sides)


def _uses(block: Block, table: str) -> list[Source]:
    return [source for source in block.sources if source.table and source.table.name == table]


def _fields_read(block: Block, reading: Reading) -> set[Field]:
    terms = [*block.results(), *reading.calls.values()]
    return {read for term in terms for read in term.fields}


def _is_calculated_with(source: Source, reading: Reading) -> bool:
    """Whether a value of `source` meets one of another source in arithmetic."""
    return any(
        call.kind in ("mul", "div", "add", "sub")
        and source in call.sources
        and len(call.sources) > 1
        for call in reading.calls.values()
    )


def _check_connection(block: Block, reading: Reading, dataset: Dataset) -> Iterator[Finding]:
    declared = dataset.derived(Declared)
    by_key: UnionFind[Hashable] = UnionFind(block.sources)
    somehow: UnionFind[Hashable] = UnionFind(block.sources)
    # Two keys set to one literal are joined as well as if they were set to each other.
    for term, _ in block.conditions:
        tied = [*term.sources, *_shared_literal(term, declared)]
        somehow.union(*tied)
        if _follows_a_key(term, declared) or len(term.sources) == 1:
            by_key.union(*tied)
    for source in block.sources:
        by_key.union(source, *(read.source for read in source.takes))
        somehow.union(source, *(read.source for read in source.takes))
    if len({by_key[source] for source in block.sources}) == 1:
        return
    yield from _forgotten_joins(block, somehow, reading, dataset)
    single = Dependencies(block, dataset).closure(())
    many = {by_key[s]: s for s in reversed(block.sources) if s not in single and _is_stored(s)}
    if len(many) > 1:
        *_, other, one = many.values()
        yield unknown(f"{one} and {other} are combined by no declared key.")


def _is_stored(source: Source) -> bool:
    """False for a list of values, or a function's rows, to which no key could be declared."""
    branches = source.relation.branches if source.relation else []
    return source.table is not None or any(_is_stored(s) for b in branches for s in b.sources)


def _shared_literal(term: Term, declared: Declared) -> list[tuple[Place, Term]]:
    literals = [arg for arg in term.args if isinstance(arg, Constant)] if term.kind == "eq" else []
    keys = [place for arg in term.args for place in places(arg) if place in declared.domain]
    return [(declared.domain[key], literal) for key in keys for literal in literals]


def _follows_a_key(term: Term, declared: Declared) -> bool:
    if term.kind == "or":
        options = (conjuncts(option) for option in term.args)
        return all(any(_follows_a_key(part, declared) for part in parts) for parts in options)
    if any(is_like(part, term) for path in declared.paths for part in path.conditions):
        return True
    if term.kind not in ("eq", "in"):
        return False
    first, *others = term.args
    return any(
        _are_tied(one, other, declared)
        and (one in declared.domain or one[1] in declared.primary_key(one[0]) or _is_derived(term))
        for one, other in product(places(first), (p for arg in others for p in places(arg)))
    )


def _is_derived(term: Term) -> bool:
    return any(source.relation for source in term.sources)


def _forgotten_joins(
    block: Block, connected: "UnionFind[Hashable]", reading: Reading, dataset: Dataset
) -> Iterator[Finding]:
    """Two tables of one FROM clause with a foreign key between them, and nothing in its place."""
    compared = {read for _, *pair in compared_pairs(reading) for t in pair for read in t.fields}
    compared_places = {read.place for read in compared}
    for source, target in product(block.sources, repeat=2):
        if source.owner is not target.owner or connected[source] == connected[target]:
            continue
        for name, read in source.columns.items():
            key = dataset.schema.foreign_key(str(source), name) if source.table else None
            if (
                key
                and target.table
                and key.target == str(target)
                and read.place not in compared_places
            ):
                yield disproved(
                    f"Nothing joins {source} to {target}, so every row meets every row. "
                    f"{_ways(key.table, key.target, dataset)}"
                )
