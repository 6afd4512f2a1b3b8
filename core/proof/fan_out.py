"""Claim 5: no sum, average or count runs over a join that repeats its rows."""

from collections.abc import Iterator

from networkx.utils import UnionFind

from sqlchord.core.dataset import Dataset
from sqlchord.core.proof.conditions import present_sources
from sqlchord.core.proof.declared import Declared
from sqlchord.core.proof.dependencies import Dependencies, Fact
from sqlchord.core.proof.findings import Finding, disproved, unknown
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.tallies import AVERAGES, COUNTS, Tally, tallies, value_fields
from sqlchord.core.proof.terms import Block, Field, Source, Term


def check_fan_out(reading: Reading, dataset: Dataset) -> Iterator[Finding]:
    for block in reading.blocks:
        for tally in dict.fromkeys(tallies(block)):
            if finding := _Check(block, tally, dataset).finding():
                yield finding
            yield from _check_branches(tally, dataset)


def _check_branches(tally: Tally, dataset: Dataset) -> Iterator[Finding]:
    """A sum over a UNION ALL also sums over the joins of each branch."""
    for read in tally.fields:
        relation = read.source.relation
        branches = relation.branches if relation and not relation.distinct else []
        for block, term in zip(branches, read.definitions, strict=False):
            inner = Tally(tally.function, value_fields(term))
            if block.grain is None and _Check(block, inner, dataset).finding():
                yield unknown(f"A branch of {read.source} may repeat the values of {read.name}.")


class _Check:
    def __init__(self, block: Block, tally: Tally, dataset: Dataset) -> None:
        self._block = block
        self._tally = tally
        self._dataset = dataset
        self._declared = dataset.derived(Declared)
        read = {field.source for field in tally.fields}
        self._subjects = [source for source in block.sources if source in read]
        self._reasonings: dict[tuple[bool, tuple[Source, ...]], Dependencies] = {}
        self._closures: dict[tuple[bool, tuple[Source, ...]], set[Fact]] = {}

    def finding(self) -> Finding | None:
        if len(self._block.sources) < 2 or any(map(self._determines_all, self._subjects)):
            return None
        if not self._subjects or (self._tally.function in COUNTS and self._counts_rows()):
            return self._count_finding()
        # The average of one value is that value, however often it comes.
        if self._tally.function in AVERAGES and self._known().issuperset(self._subjects):
            return None
        # A product of two parents, once for each row of the table that links them.
        if self._determines_all(*self._subjects) and self._grain():
            return None
        return self._mildest(self._subjects)

    def _counts_rows(self) -> bool:
        """COUNT of a column that names the group, or of a looked-up one, is a count of rows."""
        optional = {source for c in self._block.conditions for source in c.optional}
        optional -= present_sources(self._block)
        is_lookup = self._determines_all(self._block.sources[0])
        return all(
            self._is_named(s)
            or self._seems_named(s)
            or (is_lookup and (s in optional or self._is_reference(s)))
            for s in self._subjects
        )

    def _count_finding(self) -> Finding | None:
        """A count is taken to be of the first table of FROM, unless that only names the groups."""
        root = self._block.sources[0]
        if self._determines_all(root):
            return None
        is_heading = self._is_named(root) or self._is_reference(root)
        idle = self._idle(root)
        if idle and not is_heading and not self._seems_named(root):
            return disproved(
                f"The count repeats each row of {root} once for each row of {idle[-1]}, which the "
                f"query uses for nothing else. Drop that join or use EXISTS; to count the rows of "
                f"{idle[-1]}, name one of its columns in COUNT."
            )
        grain = self._grain()
        if not grain:
            return self._mildest(self._block.sources)
        # What else the count might have been meant for.
        if not is_heading or (idle and not self._is_named(root)):
            rivals = [root]
        else:
            rest = [s for s in self._block.sources if idle and s not in idle]
            rivals = [s for s in rest if not self._is_named(s) and s not in self._known(root)]
        return unknown(f"The count is of rows of {grain}, not of {rivals[0]}.") if rivals else None

    def _mildest(self, subjects: list[Source]) -> Finding:
        findings = [self._repetition(subject) for subject in subjects]
        return min(findings, key=lambda finding: finding.result == "disproved")

    def _repetition(self, subject: Source) -> Finding:
        """Why rows of `subject` may come more than once."""
        what = f"{self._tally.function.upper()} over {subject}"
        events = [s for s in self._block.sources if self._is_one_event(s, subject)]
        known = self._known(subject, *events, generous=True)
        loose = [source for source in self._block.sources if source not in known]
        idle = self._idle(subject)
        links = self._links(loose, known)
        if causes := [source for source in loose if source in idle or source not in links]:
            cause = self._nearest(causes, known)
            return disproved(
                f"{what} takes a row more than once, because several rows of {cause} join to it. "
                f"{self._remedy(cause)}"
            )
        known = self._known(subject)
        cause = self._nearest([s for s in self._block.sources if s not in known], known)
        return unknown(f"{what} is right only if at most one row of {cause} joins to each row.")

    def _nearest(self, loose: list[Source], known: set[Fact]) -> Source:
        """The loose source at which the repeating starts."""
        joins = [term.sources for term, _ in self._block.conditions]
        return min(loose, key=lambda s: not any(s in join and join & known for join in joins))

    def _links(self, loose: list[Source], known: set[Fact]) -> set[Source]:
        """Loose sources that link two fixed things, such as one order and one of its parties.

        They repeat a row only if that pair is linked twice, which keys alone cannot tell.
        """
        chains = UnionFind(loose)
        for term, _ in self._block.conditions:
            chains.union(*(r.source for r in term.fields if r.source in loose and r not in known))
        linking: set[Source] = set()
        for chain in chains.to_sets():
            ends = [table for source in chain for table in self._fixed_keys(source, known)]
            if sum(table not in self._declared.references.references for table in ends) > 1:
                linking |= chain
        return linking

    def _fixed_keys(self, source: Source, known: set[Fact]) -> list[str]:
        """The tables of which `source` holds a fixed key."""
        domain = self._declared.domain
        fixed = (read.place for read in source.columns.values() if read in known)
        return [domain[place][0] for place in fixed if place and place in domain]

    def _is_one_event(self, source: Source, subject: Source) -> bool:
        """A self-join to a named entity's row of one kind, as in "before it was sold"."""
        tables = set(self._fixed_keys(source, self._known()))
        named = self._declared.references
        has_both = bool(tables & named.entities.keys() and tables & named.references.keys())
        return has_both and source.table is subject.table

    def _idle(self, kept: Source) -> list[Source]:
        """Sources that hang on the query by one key and give it only repeats, outermost first."""
        block = self._block
        joins = [term for term, _ in block.conditions if self._is_key_join(term)]
        uses = [*(term for term, _ in block.conditions if term not in joins), *block.results()]
        used = {kept, *(read.source for term in uses for read in term.fields)}
        idle: list[Source] = []
        while leaves := [
            source
            for source in block.sources
            if source not in used and sum(source in term.sources for term in joins) == 1
        ]:
            idle += leaves
            joins = [term for term in joins if term.sources.isdisjoint(leaves)]
        rest = self._known(*(s for s in block.sources if s not in idle), generous=True)
        return [source for source in idle if source not in rest]

    def _is_key_join(self, term: Term) -> bool:
        return term.kind == "eq" and all(
            isinstance(arg, Field) and arg.place in self._declared.domain for arg in term.args
        )

    def _remedy(self, cause: Source) -> str:
        ways = [
            " and ".join(key.columns) + (f" where {key.condition_sql}" if key.conditions else "")
            for key in (self._declared.unique_keys(cause.table.name) if cause.table else [])
            if all(column in cause.columns for column in key.columns)
        ]
        rest = "with EXISTS or IN in place of the join, or aggregate before joining."
        if not ways:
            return f"Filter {rest}"
        return f"One row of {cause} is fixed by {'; or by '.join(ways)}. Fix one, filter {rest}"

    def _grain(self) -> Source | None:
        """The source that has one row for each row of the join."""
        return next(filter(self._determines_all, self._block.sources), None)

    def _is_reference(self, source: Source) -> bool:
        return str(source) in self._declared.references.references and bool(source.table)

    def _is_named(self, source: Source) -> bool:
        """Whether a group, or the query itself, says which row or rows of `source` it means."""
        known, reasoning = self._known(), self._reasoning(())
        naming = self._declared.naming_columns.get(str(source), []) if source.table else []
        if naming:
            naming = [*naming, *self._declared.primary_key(str(source))[:1]]
        reads = [source.columns[column] for column in naming if column in source.columns]
        return source in known or any(r in known or reasoning.is_listed(r) for r in reads)

    def _seems_named(self, source: Source) -> bool:
        """Whether some text of `source` is fixed that, for all the pack says, may be its name."""
        declared = self._declared
        fixed = [read.place for read in source.columns.values() if read in self._known()]
        return any(p and declared.family(p) == "text" and p not in declared.labels for p in fixed)

    def _determines_all(self, *sources: Source) -> bool:
        return self._known(*sources).issuperset(self._block.sources)

    def _known(self, *sources: Source, generous: bool = False) -> set[Fact]:
        """What one row of each of `sources` fixes, within a group."""
        if (generous, sources) not in self._closures:
            reasoning = self._reasoning(sources, generous=generous)
            self._closures[generous, sources] = reasoning.closure((*sources, *self._tally.fixed))
        return self._closures[generous, sources]

    def _reasoning(self, present: tuple[Source, ...], *, generous: bool = False) -> Dependencies:
        if not any(condition.optional for condition in self._block.conditions):
            present = ()
        if (generous, present) not in self._reasonings:
            self._reasonings[generous, present] = Dependencies(
                self._block,
                self._dataset,
                generous=generous,
                present=present,
                assumed=self._tally.assumed,
            )
        return self._reasonings[generous, present]
