"""The units of a verified or a model's query, where its columns lead back to the pack's measures.

A column's name proves nothing, and arithmetic may change a unit, so neither is ever trusted.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from sqlchord.core.artifacts import Outline, Output, Unit
from sqlchord.core.dataset import Dataset
from sqlchord.core.grounding.catalog import read_catalog
from sqlchord.core.insight.units import currency_codes
from sqlchord.core.language.vocabulary import item_table
from sqlchord.core.packs.paths import path_to
from sqlchord.core.proof.reading import Reading
from sqlchord.core.proof.terms import Constant, Field, Place, Source, Term

# These give a value in the unit of their first argument.
_SAME_UNIT = frozenset({"sum", "avg", "min", "max", "median", "round", "abs"})


class _Stored(NamedTuple):
    unit: Unit | None
    scale: int
    # The column that holds each row's currency. Without one, it is the default.
    currency: Place | None
    title: str = ""


class _Units:
    """What the pack says of stored columns. A line item's column goes with its key, as text."""

    def __init__(self, dataset: Dataset) -> None:
        self.item_columns: dict[Place, str] = {}
        self.stored: dict[tuple[Place, str | None], _Stored] = {}
        for place, key, stored in self._declared(dataset):
            # Two measures that disagree about a column leave it unknown.
            if self.stored.setdefault((place, key), stored)[:3] != stored[:3]:
                self.stored[place, key] = _Stored(None, 1, stored.currency)

    def _declared(self, dataset: Dataset) -> Iterator[tuple[Place, str | None, _Stored]]:
        pack = dataset.pack
        for event in pack.semantics.events.values():
            if size := event.size:
                currency = (event.table, size.currency) if size.currency else None
                yield (event.table, size.column), None, _Stored("money", size.scale, currency)
        for subject in pack.semantics.subjects.values():
            for measure in subject.measures.values():
                series = subject.series.get(measure.series or "")
                path = path_to(series, pack.schema) if series else ()
                table = path[-1].table if path else subject.table
                currency = (table, series.currency) if series and series.currency else None
                stored = _Stored(measure.unit, measure.scale, currency)
                if measure.column:
                    yield (table, measure.column), None, stored
                elif measure.item and series and series.items:
                    holder, _, item_column = series.items.item.rpartition(".")
                    place = holder, series.items.value
                    self.item_columns[place] = item_column
                    yield place, None, _Stored(None, 1, currency)
                    catalog = dataset.derived(read_catalog)
                    if row := catalog.labelled(item_table(series, pack), measure.item):
                        yield place, str(row.id), stored._replace(title=measure.title)


def traced_outline(
    query: exp.Query, reading: Reading | None, columns: Sequence[str], dataset: Dataset
) -> Outline:
    # The reading's first block is only the first branch of a UNION.
    if reading is None or reading.unresolved or not isinstance(query, exp.Select):
        return Outline()
    terms = [term for _, term in reading.blocks[0].outputs]
    if len(terms) != len(columns):
        return Outline()
    tracer = _Tracer(reading, dict(zip(columns, terms, strict=True)), dataset)
    outputs = list(filter(None, map(tracer.output, columns)))
    first = query.args["order"].expressions[0] if query.args.get("order") else None
    ranked_by = first and _column_of(first.this, query, columns)
    ascending = bool(first and ranked_by and not first.args.get("desc"))
    return Outline(outputs=outputs, ranked_by=ranked_by, ascending=ascending)


def _guarded(divisor: Term) -> Term:
    """What `NULLIF(x, 0)` divides by."""
    return divisor.args[0] if divisor.kind == "nullif" else divisor


def _column_of(key: exp.Expr, query: exp.Select, columns: Sequence[str]) -> str | None:
    """The result's column that ORDER BY means: by its place, its name or its expression."""
    if query.is_star:
        return None
    for place, (select, column) in enumerate(zip(query.selects, columns, strict=False), 1):
        if key in (exp.Literal.number(place), exp.column(select.output_name), select.unalias()):
            return column
    return None


class _Tracer:
    def __init__(self, reading: Reading, terms: dict[str, Term], dataset: Dataset) -> None:
        self._terms = terms
        self._dataset = dataset
        self._units = dataset.derived(_Units)
        self._currencies = dataset.pack.semantics.currencies
        self._conditions = [each for block in reading.whole_blocks() for each in block.conditions]

    def output(self, column: str) -> Output | None:
        term = self._terms[column]
        output = self._traced(term, column)
        # A column that holds every line item is named for none of them.
        is_bare = isinstance(term, Field) and term.name.lower() == column.lower()
        if output and isinstance(term, Field) and is_bare and (stored := self._stored(term)):
            return output.model_copy(update={"title": stored.title})
        return output

    def _traced(self, whole: Term, column: str) -> Output | None:
        term, is_total = _unwrapped(whole)
        if term.kind in ("add", "sub"):
            one, other = (self._traced(part, column) for part in term.args)
            return _of_both(one, other, is_total)
        divisor = _guarded(term.args[1]) if term.kind == "div" else term
        is_rate = term.kind == "div" and self._is_rate(divisor)
        value = term.args[0] if is_rate else term
        if not (isinstance(value, Field) and (stored := self._stored(value))):
            return None
        output = Output(column=column, kind="number", unit=stored.unit, scale=stored.scale)
        if stored.unit is None:
            # Its rows may be different items. One item in one currency is at least comparable.
            is_alike = self._item(value) is not None and (is_rate or stored.currency is None)
            is_mixed = value.place in self._units.item_columns and not is_alike
            return Output(column=column, kind="number", mixed=is_mixed)
        if stored.unit not in ("money", "price"):
            return None if is_rate else output
        if stored.currency is None:
            return None if is_rate else output.model_copy(update={"currency": self._default})
        held_in = self._currency_field(value, stored.currency)
        if is_rate:
            converts = held_in and self._is_rate_of(divisor, held_in)
            return output.model_copy(update={"currency": self._default}) if converts else None
        shown = self._columns_naming(held_in) if held_in and not is_total else []
        return output.model_copy(update={"mixed": True, "unit_columns": shown[:1]})

    @property
    def _default(self) -> str | None:
        label = self._currencies.default if self._currencies else None
        return label and self._dataset.derived(currency_codes).get(label, label)

    def _stored(self, value: Field) -> _Stored | None:
        if value.place is None:
            return None
        stored = self._units.stored
        return stored.get((value.place, self._item(value))) or stored.get((value.place, None))

    def _item(self, value: Field) -> str | None:
        """The one line item that the query's conditions leave in the value's table."""
        column = self._units.item_columns.get(value.place or ("", ""))
        item = value.source.columns.get(column or "")
        keys = [each for each in self._equal_to(item) if isinstance(each, Constant)] if item else []
        return str(keys[0].value) if len(keys) == 1 else None

    def _equal_to(self, field: Field) -> list[Term]:
        """What a field equals wherever it has a value. An outer join binds its own side alone."""
        return [
            other
            for term, optional in self._conditions
            if term.kind == "eq" and (not optional or field.source in optional)
            for one, other in (term.args, term.args[::-1])
            if one is field
        ]

    def _currency_field(self, value: Field, currency: Place) -> Field | None:
        """The currency column of the value's own row, or of the one row that it is joined to."""
        holders: set[Source] = {value.source}
        if value.place and value.place[0] != currency[0]:
            schema = self._dataset.pack.schema
            holders = {
                other.source
                for name, field in value.source.columns.items()
                if (key := schema.foreign_key(value.place[0], name)) and key.target == currency[0]
                for other in self._equal_to(field)
                if isinstance(other, Field) and other.place == (key.target, key.target_column)
            }
        return holders.pop().columns.get(currency[1]) if len(holders) == 1 else None

    def _is_rate(self, term: Term) -> bool:
        rates = self._currencies and self._currencies.rates
        return bool(rates and isinstance(term, Field) and term.place == (rates.table, rates.rate))

    def _is_rate_of(self, rate: Term, currency: Field) -> bool:
        assert self._currencies and isinstance(rate, Field)
        own = rate.source.columns.get(self._currencies.rates.currency)
        return own is not None and currency in self._equal_to(own)

    def _columns_naming(self, currency: Field) -> list[str]:
        """The result's columns that give the label or the code of that currency."""
        table = self._currencies.table if self._currencies else ""
        if (named := self._dataset.pack.references.references.get(table)) is None:
            return []
        return [
            column
            for column, term in self._terms.items()
            if isinstance(term, Field)
            and term.place in [(table, name) for name in (named.label, *named.codes)]
            and (key := term.source.columns.get(named.key))
            and currency in self._equal_to(key)
        ]


def _of_both(one: Output | None, other: Output | None, is_total: bool) -> Output | None:
    """A sum or a difference of like amounts is one too. That of percentages is in points."""
    if one is None or one != other or one.unit not in ("money", "price", "quantity"):
        return None
    return one.model_copy(update={"unit_columns": []}) if is_total else one


def _unwrapped(term: Term) -> tuple[Term, bool]:
    """What is left under derived tables and functions that keep a unit, and if any combine rows."""
    is_total = False
    while True:
        if isinstance(term, Field) and len(term.definitions) == 1:
            term = term.definitions[0]
        elif term.kind in _SAME_UNIT and term.args:
            is_total |= term.kind not in ("round", "abs")
            term = term.args[0]
        else:
            return term, is_total
