"""Claim 5: no sum, average or count runs over a join that repeats its rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from networkx.utils import UnionFind

from sqlchord.core.dataset import Dataset
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.dependencies import Dependencies, Fact, present_sources
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import PREDICATES, Aggregate, Block, Field, Source, Term

_COUNTS = frozenset({"count", "countif"})
_SUMS = frozenset({"sum", "total"})
# Repeating every value alike does not move these.
_AVERAGES = frozenset(
    {"avg", "median", "mode", "percentilecont", "percentiledisc", "quantile", "approxquantile"}
    | {"stddev", "stddevpop", "stddevsamp", "variance", "variancepop"}
    | {"corr", "covarpop", "covarsamp"}
)


class Tally(NamedTuple):
    """One thing that an aggregate adds up: all of its argument, or one branch of a CASE."""

    function: str
    # The fields of the value; none when it is the rows that are counted.
    fields: tuple[Field, ...]
    fixed: tuple[Term, ...]
    assumed: tuple[Term, ...]


def check_fan_out(reading: Reading, dataset: Dataset) -> Iterator[Finding]:
    for block in reading.blocks:
        for tally in _tallies(block):
            if len(block.sources) > 1 and (finding := _Check(block, tally, dataset).finding()):
                yield finding
            yield from _check_branches(tally, dataset)


def _tallies(block: Block) -> Iterator[Tally]:
    over = [(aggregate, block.group or ()) for aggregate in block.aggregates]
    if block.group is None:
        over += [
            (w.function, w.partition) for w in block.windows if isinstance(w.function, Aggregate)
        ]
    for aggregate, fixed in over:
        if aggregate.kind in _COUNTS | _SUMS | _AVERAGES and not aggregate.distinct:
            only = (aggregate.only,) if aggregate.only else ()
            for value, tests in _branches(aggregate.args[0]) if aggregate.args else [(None, ())]:
                fields = _value_fields(value) if value else ()
                yield Tally(aggregate.kind, fields, fixed, (*only, *tests))


def _branches(term: Term) -> list[tuple[Term, tuple[Term, ...]]]:
    """Each value that counts for something, with the tests that lead to it."""
    if term.kind == "cast" or (term.kind == "coalesce" and not term.args[-1].fields):
        return _branches(term.args[0]) if len(term.args) <= 2 else [(term, ())]
    if term.kind in PREDICATES:
        return [(term, (term,))]
    if term.kind != "case":
        return [(term, ())]
    tested = zip(term.args[:-1:2], term.args[1::2], strict=True)
    branches = [(v, (test, *tests)) for test, result in tested for v, tests in _branches(result)]
    branches += _branches(term.args[-1])
    return [branch for branch in branches if branch[0].fields or getattr(branch[0], "value", 1)]


def _value_fields(term: Term) -> tuple[Field, ...]:
    return () if term.kind in PREDICATES else term.fields


def _check_branches(tally: Tally, dataset: Dataset) -> Iterator[Finding]:
    """A sum over a UNION ALL also sums over the joins of each branch."""
    for read in tally.fields:
        relation = read.source.relation
        if not relation or relation.distinct:
            continue
        for block, term in zip(relation.branches, read.definitions, strict=False):
            inner = Tally(tally.function, _value_fields(term), (), ())
            if block.grain is None and len(block.sources) > 1:
                if _Check(block, inner, dataset).finding():
                    yield unknown(
                        f"A branch of {read.source} may repeat the values of {read.name}."
                    )


class _Check:
    def __init__(self, block: Block, tally: Tally, dataset: Dataset) -> None:
        self._block = block
        self._tally = tally
        self._dataset = dataset
        self._declared = dataset.derived(Declared)
        self._subjects = list(
            dict.fromkeys(r.source for r in tally.fields if r.source in block.sources)
        )
        self._made: dict[tuple[bool, tuple[Source, ...]], Dependencies] = {}
        self._closures: dict[tuple[bool, tuple[Source, ...]], set[Fact]] = {}

    def finding(self) -> Finding | None:
        if any(self._determines_all(subject) for subject in self._subjects):
            return None
        if self._is_row_count():
            return self._count_finding()
        if self._tally.function in _AVERAGES and all(map(self._is_fixed, self._subjects)):
            return None
        # A product of two parents, once for each row of the table that links them.
        if self._determines_all(*self._subjects) and self._grain():
            return None
        findings = [self._repetition(subject) for subject in self._subjects]
        return min(findings, key=lambda finding: finding.result == "disproved")

    def _is_row_count(self) -> bool:
        if not self._subjects or self._tally.function not in _COUNTS:
            return not self._subjects
        # COUNT of a value that a group fixes, or of a looked-up one, is a way to count rows.
        present = present_sources(self._block)
        optional = {source for c in self._block.conditions for source in c.optional} - present
        is_lookup = self._determines_all(self._block.sources[0])
        return all(
            self._is_fixed(s) or self._is_reference(s) or (is_lookup and s in optional)
            for s in self._subjects
        )

    def _count_finding(self) -> Finding | None:
        """A count is of the first table of FROM, unless that one only names the groups."""
        root = self._block.sources[0]
        if self._determines_all(root):
            return None
        is_counted = not self._is_fixed(root) and not self._is_reference(root)
        idle = [s for s in self._idle(root) if s not in self._known(root, generous=True)]
        if is_counted and idle:
            return disproved(
                f"The count repeats each row of {root} once for each row of {idle[-1]}, which the "
                f"query uses for nothing else. Drop that join or use EXISTS; to count the rows of "
                f"{idle[-1]}, name one of its columns in COUNT."
            )
        if grain := self._grain():
            if not is_counted or self._determines_all(root):
                return None
            return unknown(
                f"The count is of rows of {grain}, so one {root} may count more than once."
            )
        findings = [self._repetition(source) for source in self._block.sources]
        doubts = [finding for finding in findings if finding.result == "unknown"]
        return doubts[0] if doubts else findings[0]

    def _repetition(self, subject: Source) -> Finding:
        """Why rows of `subject` may come more than once."""
        what = f"{self._tally.function.upper()} over {subject}"
        known = self._known(subject, generous=True)
        loose = [source for source in self._block.sources if source not in known]
        idle = [source for source in self._idle(subject) if source in loose]
        if causes := idle[::-1] or [s for s in loose if s not in self._links(loose, known)]:
            return disproved(
                f"{what} takes a row more than once, because several rows of {causes[0]} join to "
                f"it. {self._remedy(causes[0])}"
            )
        strict = self._known(subject)
        cause = next(source for source in self._block.sources if source not in strict)
        return unknown(f"{what} is right only if at most one row of {cause} joins to each row.")

    def _links(self, loose: list[Source], known: set[Fact]) -> set[Source]:
        """Loose sources that link two fixed things, such as one deal and one of its parties.

        They repeat a row only if that pair is linked twice, which keys alone cannot tell.
        """
        reasoning = self._reasoning((), generous=True)
        chains = UnionFind(loose)
        for term, _ in self._block.conditions:
            chains.union(*(read.source for read in term.fields if not reasoning.knows(known, read)))
        linking: set[Source] = set()
        for chain in chains.to_sets():
            ends = [
                [
                    self._declared.domain[r.place]
                    for r in s.columns.values()
                    if self._is_end(r, known)
                ]
                for s in chain
            ]
            if len({end for own in ends for end in own}) > 1 or max(map(len, ends)) > 1:
                linking |= chain
        return linking

    def _is_end(self, read: Field, known: set[Fact]) -> bool:
        domain = self._declared.domain.get(read.place) if read.place else None
        references = self._declared.references.references
        return read in known and domain is not None and domain[0] not in references

    def _idle(self, kept: Source) -> list[Source]:
        """Sources that hang on the query by one key and give it nothing, outermost first."""
        block, tally = self._block, self._tally
        joins = [term for term, _ in block.conditions if self._is_key_join(term)]
        uses = [term for term, _ in block.conditions if term not in joins]
        used = {kept}.union(*(term.sources for term in (*uses, *block.results())))
        used.update(read.source for read in tally.fields)
        idle: list[Source] = []
        while leaf := next(
            (
                source
                for source in block.sources
                if source not in used and source.table and self._hangs_by_one_key(source, joins)
            ),
            None,
        ):
            idle.append(leaf)
            used.add(leaf)
            joins = [term for term in joins if leaf not in term.sources]
        return idle

    def _hangs_by_one_key(self, source: Source, joins: Sequence[Term]) -> bool:
        own = [term for term in joins if source in term.sources]
        return len(own) == 1

    def _is_key_join(self, term: Term) -> bool:
        return term.kind == "eq" and all(
            isinstance(arg, Field) and arg.place in self._declared.domain for arg in term.args
        )

    def _remedy(self, cause: Source) -> str:
        keys = self._declared.unique_keys(cause.table.name) if cause.table else []
        ways = [
            " and ".join(key.columns) + (f" where {key.condition_sql}" if key.conditions else "")
            for key in keys
            if all(column in cause.columns for column in key.columns)
        ]
        fix = (
            f"A row of {cause} is singled out by {'; or by '.join(ways)}. Fix those, or filter"
            if ways
            else "Filter"
        )
        return f"{fix} with EXISTS or IN in place of the join, or aggregate before joining."

    def _grain(self) -> Source | None:
        """The source that has one row for each row of the join."""
        return next(filter(self._determines_all, self._block.sources), None)

    def _is_reference(self, source: Source) -> bool:
        return (
            source.table is not None and source.table.name in self._declared.references.references
        )

    def _is_fixed(self, source: Source) -> bool:
        """Whether a group, or the query itself, names the row or rows of `source`."""
        known, strict = self._known(), self._reasoning(())
        name = source.table.name if source.table else ""
        naming = [*self._declared.naming_columns.get(name, ())]
        naming += (
            self._declared.primary_key(name)[:1] if name in self._declared.naming_columns else ()
        )
        reads = [source.columns[column] for column in naming if column in source.columns]
        return source in known or any(read in known or strict.is_listed(read) for read in reads)

    def _determines_all(self, *sources: Source) -> bool:
        return self._known(*sources).issuperset(self._block.sources)

    def _known(self, *sources: Source, generous: bool = False) -> set[Fact]:
        if (generous, sources) not in self._closures:
            reasoning = self._reasoning(sources, generous=generous)
            self._closures[generous, sources] = reasoning.closure((*sources, *self._tally.fixed))
        return self._closures[generous, sources]

    def _reasoning(self, present: tuple[Source, ...], *, generous: bool = False) -> Dependencies:
        if not any(condition.optional for condition in self._block.conditions):
            present = ()
        if (generous, present) not in self._made:
            self._made[generous, present] = Dependencies(
                self._block,
                self._dataset,
                generous=generous,
                present=present,
                assumed=self._tally.assumed,
            )
        return self._made[generous, present]
