"""What follows, among the rows of a block, from fixing some of its values or rows.

A source is known when one row of it remains, and a term when one value does. Strict reasoning uses
only what the pack declares, and can prove. Generous reasoning also gives the benefit of the doubt
to each filter that might leave one row, so that what it cannot reach is disproved.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import compress

from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.proof.conditions import (
    correlated_fields,
    is_first_rank,
    is_join,
    is_like,
    is_same,
    is_single_row,
    listing_of,
    narrowed_fields,
    present_sources,
    rows_of,
)
from sqlchord.core.proof.declared import Declared, JoinPath, Uniqueness
from sqlchord.core.proof.terms import (
    ORDERINGS,
    Aggregate,
    Block,
    Call,
    Condition,
    Constant,
    Field,
    Source,
    Term,
    Value,
    Window,
    conjuncts,
)

Fact = Term | Source
Rule = tuple[Sequence[Fact], Fact]


class Dependencies:
    def __init__(
        self,
        block: Block,
        dataset: Dataset,
        *,
        generous: bool = False,
        present: Iterable[Source] = (),
        assumed: Iterable[Term] = (),
    ) -> None:
        """Reasons about the rows where `present` found a match and `assumed` is true."""
        self._block = block
        self._dataset = dataset
        self._declared = dataset.derived(Declared)
        self._generous = generous
        self._local = set(block.sources)
        self._inner: dict[Source, Dependencies] = {}
        self._inside: dict[tuple[Source, tuple[bool, ...]], list[Fact]] = {}
        matched = present_sources(block, present)
        self._conditions = [
            Condition(term) if optional & matched else Condition(term, optional)
            for term, optional in block.conditions
        ] + [Condition(part) for term in assumed for part in conjuncts(term)]
        self._values = self._possible_values()
        self._rules = [
            *(((), read) for read, values in self._values.items() if len(values) == 1),
            *((premises, fact) for c in self._conditions for premises, fact in self._from(c)),
            *(rule for source in block.sources for rule in self._from_keys(source)),
        ]

    def closure(self, facts: Iterable[Fact]) -> set[Fact]:
        known = set(facts)
        derived = [source for source in self._block.sources if source.relation]
        size = -1
        while size != len(known):
            size = len(known)
            for premises, fact in self._rules:
                if fact not in known and all(self.knows(known, premise) for premise in premises):
                    known.add(fact)
            for fact in [fact for fact in known if isinstance(fact, Call)]:
                known.update(self._undone(fact, known))
            for source in derived:
                if source not in known:
                    known.update(self._from_inside(source, known))
        return known

    def knows(self, known: set[Fact], fact: Fact) -> bool:
        if fact in known or isinstance(fact, Constant):
            return True
        if isinstance(fact, Field):
            # A field of an enclosing query is fixed while this one runs.
            return fact.source in known or fact.source not in self._local
        if isinstance(fact, Source | Aggregate):
            return False
        parts: Sequence[Fact] = fact.args or fact.fields
        if isinstance(fact, Window):
            parts = rows_of(fact.block)
        if not all(self.knows(known, part) for part in parts):
            return False
        known.add(fact)
        return True

    def is_listed(self, read: Field) -> bool:
        """Whether the query spells out every value that the field may have."""
        return read in self._values

    def _possible_values(self) -> dict[Field, frozenset[Value]]:
        values: dict[Field, frozenset[Value]] = {}
        equal = []
        for term, optional in self._conditions:
            if listing := listing_of(term):
                read, allowed = listing
                if not optional or read.source in optional:
                    values[read] = values.get(read, allowed) & allowed
            elif term.kind == "eq":
                for one, other in (term.args, term.args[::-1]):
                    if isinstance(other, Field) and (not optional or other.source in optional):
                        equal.append((one, other))
        values = dict(self._keys_by_label(values)) | values
        while spread := {b: values[a] for a, b in equal if a in values and b not in values}:
            values |= spread
        return values

    def _keys_by_label(
        self, values: dict[Field, frozenset[Value]]
    ) -> Iterator[tuple[Field, frozenset[Value]]]:
        for read, labels in values.items():
            table, column = read.place or ("", "")
            reference = self._declared.references.references.get(table)
            if reference and column == reference.label and reference.key in read.source.columns:
                with suppress(UnknownLabelError):
                    keys = [self._dataset.key_of(table, str(label)) for label in labels]
                    found = frozenset(k if isinstance(k, str) else Decimal(k) for k in keys)
                    yield read.source.columns[reference.key], found

    def _from(self, condition: Condition) -> Iterator[Rule]:
        term, optional = condition
        for premises, fact in self._from_term(term):
            sources = {fact} if isinstance(fact, Source) else fact.sources
            if not optional or sources <= optional:
                yield premises, fact

    def _from_term(self, term: Term) -> Iterator[Rule]:
        is_equality = term.kind == "eq" or (term.kind == "in" and is_single_row(term.args[1:]))
        if is_equality:
            left, right = term.args
            yield from [((left,), right), ((right,), left)]
        elif term.kind == "is" or is_first_rank(term):
            yield (), term.args[0]
        for window in (arg for arg in term.args if isinstance(arg, Window)):
            yield rows_of(window.block), window
        if self._generous:
            yield from (((), fact) for fact in self._doubts(term, is_equality))

    def _doubts(self, term: Term, is_equality: bool) -> Iterator[Fact]:
        """What a filter may narrow to one value or row, for all that can be told."""
        inner = term.args[0] if term.kind == "not" else term
        if correlated := correlated_fields(inner):
            yield from (read.source for read in correlated)
        elif term.kind == "not" and inner.kind in ("is", "eq", "in"):
            # Leaving some values out leaves many.
            return
        elif listing := listing_of(term):
            read, values = listing
            if len(values) == 1 and self._is_text(read):
                yield read.source
        elif is_equality:
            yield from (
                read for arg in term.args if isinstance(arg, Call) for read in narrowed_fields(arg)
            )
        elif not self._is_whole_number_range(term):
            yield from (read.source if self._is_text(read) else read for read in term.fields)

    def _is_text(self, read: Field) -> bool:
        return bool(read.place and self._declared.family(read.place) == "text")

    def _is_whole_number_range(self, term: Term) -> bool:
        if term.kind not in ORDERINGS or not isinstance(term.args[1], Constant):
            return False
        read = term.args[0]
        place = read.place if isinstance(read, Field) else None
        return place is not None and self._declared.family(place) == "integer"

    def _from_keys(self, source: Source) -> Iterator[Rule]:
        if source in self._block.at_most_one:
            yield (), source
        yield from (((source,), read) for read in source.takes)
        if not source.table:
            if self._generous and not source.relation:
                yield (), source
            return
        name, columns = source.table.name, source.columns
        keys = self._declared.unique_keys(name)
        for key in keys:
            if all(column in columns for column in key.columns) and self._meets(source, key):
                yield [columns[column] for column in key.columns], source
        for path in self._declared.paths:
            if path.target == name:
                yield from (((other,), source) for other in self._joined_by(path, source))
        if self._generous:
            naming = [*self._declared.naming_columns.get(name, ()), *self._declared.targets[name]]
            yield from (((columns[label],), source) for label in naming if label in columns)
            if not keys or self._has_a_valid_period(source):
                yield (), source

    def _has_a_valid_period(self, source: Source) -> bool:
        """Whether two of its dates are tested, as a row's first and last days of validity are."""
        tested = {read for term, _ in self._conditions if term.kind != "eq" for read in term.fields}
        own = [read.place for read in tested if read.source is source and read.place]
        return sum(self._declared.family(place) == "date" for place in own) > 1

    def _meets(self, source: Source, key: Uniqueness) -> bool:
        return all(self._implies(source, condition) for condition in key.conditions)

    def _implies(self, source: Source, required: Term) -> bool:
        listing = listing_of(required)
        reads = [source.columns[r.name] for r in required.fields if r.name in source.columns]
        if listing and reads and reads[0] in self._values:
            return self._values[reads[0]] <= listing[1]
        terms = [term for term, optional in self._conditions if not optional or source in optional]
        if any(is_same(required, term, source) for term in terms):
            return True
        on_them = (term for term in terms if not set(reads).isdisjoint(term.fields))
        return self._generous and any(self._may_single_out(term, source) for term in on_them)

    def _may_single_out(self, term: Term, source: Source) -> bool:
        """Any filter on a column may. A join may if it leads to rows that are picked in turn."""
        if not is_join(term):
            return True
        references = self._declared.references.references
        filtered = {s for c in self._conditions if len(c.term.sources) == 1 for s in c.term.sources}
        return any(
            not other.table or (other in filtered and other.table.name in references)
            for other in term.sources - {source}
        )

    def _joined_by(self, path: JoinPath, target: Source) -> Iterator[Source]:
        for source in self._block.sources:
            if source.table and source.table.name == path.table:
                terms = [c.term for c in self._conditions if c.term.sources <= {source, target}]
                if all(any(is_like(part, term) for term in terms) for part in path.conditions):
                    yield source

    def _undone(self, call: Call, known: set[Fact]) -> Sequence[Fact]:
        """What a known result says of what went into it."""
        if isinstance(call, Window):
            ranks = ("rownumber", "rank", "denserank") if self._generous else ("rownumber",)
            if call.function.kind in ranks and all(self.knows(known, t) for t in call.partition):
                return rows_of(call.block)
        elif call.kind in ("add", "sub"):
            if any(self.knows(known, arg) for arg in call.args):
                return call.args
        elif self._generous and call.kind in ("cast", "lower", "upper", "trim", "coalesce"):
            return call.args
        return ()

    def _from_inside(self, source: Source, known: set[Fact]) -> list[Fact]:
        """What is known of a derived table, from those of its columns that are."""
        if not all(self.knows(known, read) for read in source.takes):
            return []
        fixed = tuple(self.knows(known, read) for read in source.columns.values())
        if (source, fixed) not in self._inside:
            self._inside[source, fixed] = list(self._look_inside(source, fixed))
        return self._inside[source, fixed]

    def _look_inside(self, source: Source, fixed: tuple[bool, ...]) -> Iterator[Fact]:
        assert source.relation
        block, *more = source.relation.branches
        if (source.relation.distinct and all(fixed)) or (self._generous and (more or block.having)):
            yield source
        if more:
            return
        if source not in self._inner:
            self._inner[source] = Dependencies(block, self._dataset, generous=self._generous)
        inner, outputs = self._inner[source], [term for _, term in block.outputs]
        inside = inner.closure(compress(outputs, fixed))
        for grain in (block.grain, rows_of(block)):
            if grain is not None and all(inner.knows(inside, part) for part in grain):
                yield source
        yield from compress(source.columns.values(), (inner.knows(inside, t) for t in outputs))
