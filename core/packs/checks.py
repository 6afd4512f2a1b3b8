"""Whether a pack's files agree with one another."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import ParamSpec

from sqlglot import exp

from sqlchord.core.packs.bank import Bank
from sqlchord.core.packs.files import did_you_mean, parse_sql
from sqlchord.core.packs.measures import operands
from sqlchord.core.packs.paths import end_of, fans_out, own_columns, path_to, qualifier, step_along
from sqlchord.core.packs.references import References
from sqlchord.core.packs.schema import Schema
from sqlchord.core.packs.semantics import (
    Dimension,
    Event,
    Kind,
    Measure,
    Reached,
    Semantics,
    Series,
    Subject,
)
from sqlchord.core.sql.labels import named_rows

# Each fault's place in its file, and what to do.
Faults = Iterator[tuple[str, str]]
Arguments = ParamSpec("Arguments")


def _up_to_a_broken_path(check: Callable[Arguments, Faults]) -> Callable[Arguments, Faults]:
    """What lies along a broken path cannot be checked. `Checks._path` reports the path itself."""

    def stopping(*arguments: Arguments.args, **options: Arguments.kwargs) -> Faults:
        with suppress(ValueError):
            yield from check(*arguments, **options)

    return stopping


def _known(place: str, sort: str, name: str | None, known: Collection[str]) -> Faults:
    if name is not None and name not in known:
        yield place, f"there is no {sort} '{name}'. {did_you_mean(name, list(known))}"


@dataclass(frozen=True)
class Checks:
    schema: Schema
    references: References

    def of_references(self) -> Faults:
        for table, reference in self.references.references.items():
            place = f"references.{table}"
            columns = [reference.key, reference.label, reference.notes]
            yield from self._columns(place, table, *columns, *reference.aliases, *reference.codes)
            yield from self._condition(f"{place}.curation", table, reference.curation)
            yield from self._condition(f"{place}.prefer", table, reference.prefer)
        for name in self.references.values:
            yield from self._columns(f"values.{name}", *name.rpartition(".")[::2])
        for table, entity in self.references.entities.items():
            place = f"entities.{table}"
            yield from self._columns(place, table, entity.key, entity.label)
            for at, source in enumerate(entity.names):
                yield from self._keyed_query(f"{place}.names.{at}.sql", source.sql)
            yield from self._keyed_query(f"{place}.traits", entity.traits)
            yield from self._keyed_query(
                f"{place}.prominence.sql", entity.prominence.sql if entity.prominence else None
            )

    def of_bank(self, bank: Bank, semantics: Semantics) -> Faults:
        table = bank.entity.table if bank.entity else None
        yield from _known("entity.table", "entity table", table, self.references.entities)
        for at, example in enumerate(bank.examples):
            yield from self._sql(f"examples.{at}.sql", example.sql, semantics.ctes)

    def of_semantics(self, semantics: Semantics) -> Faults:
        for name, cte in semantics.ctes.items():
            if name in self.schema.tables:
                yield f"ctes.{name}", "a table has that name. Rename the CTE."
            yield from self._sql(f"ctes.{name}.sql", cte.sql, semantics.ctes)
        if money := semantics.currencies:
            rates = money.rates
            yield from _known(
                "currencies.table", "reference table", money.table, self.references.references
            )
            yield from self._columns(
                "currencies.rates", rates.table, rates.currency, rates.date, rates.rate
            )
        for owner in semantics.owners:
            place = f"{'subjects' if isinstance(owner, Subject) else 'events'}.{owner.name}"
            if owner.table not in self.schema.tables:
                yield from self._columns(place, owner.table)
            elif isinstance(owner, Subject):
                yield from self._subject(place, owner, semantics)
            else:
                yield from self._event(place, owner, semantics)

    def _columns(self, place: str, table: str, *columns: str | None) -> Faults:
        yield from _known(place, "table", table, self.schema.tables)
        for column in columns if table in self.schema.tables else ():
            yield from _known(
                place, f"column of {table} named", column, self.schema.tables[table].columns
            )

    def _sql(self, place: str, sql: str, ctes: Collection[str] = ()) -> Faults:
        tree = parse_sql(sql)
        known = [*self.schema.tables, *ctes, *(cte.alias for cte in tree.find_all(exp.CTE))]
        for table in tree.find_all(exp.Table):
            name = ".".join(part.name for part in table.parts)
            if name.lower() not in map(str.lower, known):
                yield from _known(place, "table", name, known)
        named = [*self.references.references, *self.references.entities]
        for name, _ in named_rows(tree):
            yield from _known(place, "reference or entity table", name, named)

    def _keyed_query(self, place: str, sql: str | None) -> Faults:
        if sql:
            tree = parse_sql(sql)
            if not isinstance(tree, exp.Query) or len(tree.selects) < 2:
                yield (
                    place,
                    "this selects too little. Select the entity's key, and then one more column.",
                )
            yield from self._sql(place, sql)

    def _condition(self, place: str, table: str | None, sql: str | None) -> Faults:
        """A condition on `table`, or with none, on the tables that its columns name."""
        if sql:
            yield from self._sql(place, sql)
            for column in own_columns(parse_sql(sql)):
                yield from self._columns(place, table or qualifier(column), column.name)

    def _path(self, place: str, reached: Reached) -> Faults:
        try:
            path_to(reached, self.schema)
        except ValueError as error:
            yield place, f"{error}."
        yield from self._condition(f"{place}.where", None, reached.where)

    def _link(self, place: str, link: str | None, table: str) -> Faults:
        """A foreign key of `table` that leads to a reference table."""
        if link:
            try:
                target = step_along(link, table, self.schema).table
            except ValueError as error:
                yield place, f"{error}."
                return
            yield from _known(place, "reference table", target, self.references.references)

    def _owner(self, place: str, owner: Subject | Event, needs_key: bool = True) -> Faults:
        yield from self._columns(place, owner.table)
        if needs_key and len(self.schema.tables[owner.table].primary_key) != 1:
            yield place, "its table needs a primary key of one column. Mark one in schema.csv."
        for name, dimension in owner.dimensions.items():
            yield from self._dimension(f"{place}.dimensions.{name}", dimension)
        for name, condition in owner.conditions.items():
            yield from self._condition(f"{place}.conditions.{name}.sql", owner.table, condition.sql)

    @_up_to_a_broken_path
    def _dimension(self, place: str, dimension: Dimension) -> Faults:
        yield from self._path(place, dimension)
        table = end_of(dimension, self.schema)
        if dimension.column:
            yield from self._columns(f"{place}.column", table, dimension.column)
        elif table not in self.references.references:
            yield (
                place,
                f"{table} is not a reference table. Give a `column`, or add it to references.yaml.",
            )
        yield from self._condition(f"{place}.elsewhere", dimension.table, dimension.elsewhere)

    def _subject(self, place: str, subject: Subject, semantics: Semantics) -> Faults:
        is_plain = semantics.relational and not subject.series
        yield from self._owner(place, subject, needs_key=not is_plain)
        for name in subject.shown:
            yield from _known(f"{place}.shown", "dimension", name, subject.dimensions)
        for name, role in subject.roles.items():
            yield from self._path(f"{place}.roles.{name}", role)
        yield from _known(f"{place}.size", "measure", subject.size, subject.measures)
        yield from _known(f"{place}.moves", "measure", subject.moves, subject.measures)
        yield from _known(f"{place}.age", "dimension", subject.age, subject.dimensions)
        for name, series in subject.series.items():
            if series.currency and not semantics.currencies:
                yield (
                    f"{place}.series.{name}.currency",
                    "this needs a `currencies` section. Add one.",
                )
            yield from self._series(f"{place}.series.{name}", series)
        for name, measure in subject.measures.items():
            yield from self._measure(f"{place}.measures.{name}", measure, subject)
        try:
            TopologicalSorter(
                {name: _parts(each) for name, each in subject.measures.items()}
            ).prepare()
        except CycleError as error:
            yield (
                f"{place}.measures",
                f"{' and '.join(error.args[1][1:])} are defined in a circle. Break it.",
            )

    @_up_to_a_broken_path
    def _series(self, place: str, series: Series) -> Faults:
        if not series.path:
            yield place, "a series needs a `path` to the table that holds it. Add one."
        yield from self._path(place, series)
        table = end_of(series, self.schema)
        yield from self._columns(place, table, series.date, series.currency)
        yield from self._link(
            f"{place}.currency", series.currency and f"{table}.{series.currency}", table
        )
        if fiscal := series.fiscal:
            yield from self._columns(
                f"{place}.fiscal", table, fiscal.year, fiscal.quarter, fiscal.end_date
            )
            for sql in (fiscal.annual, fiscal.quarterly, fiscal.latest):
                yield from self._condition(f"{place}.fiscal", table, sql)
        if items := series.items:
            yield from self._path(
                f"{place}.items.path", Reached(name="", table=table, path=[items.path])
            )
            holder = step_along(items.path, table, self.schema).table
            yield from self._columns(f"{place}.items.value", holder, items.value)
            yield from self._link(f"{place}.items.item", items.item, holder)
            yield from self._link(f"{place}.items.unit", items.unit, holder)
            yield from self._condition(f"{place}.items.is_money", holder, items.is_money)
        if variants := series.variants:
            holder, _, code = variants.code.rpartition(".")
            along = [step.table for step in path_to(series, self.schema)[:-1]]
            yield from _known(f"{place}.variants.code", "table along the path named", holder, along)
            yield from self._columns(f"{place}.variants.code", holder, code)
            yield from self._path(
                f"{place}.variants", series.model_copy(update={"where": variants.where})
            )

    @_up_to_a_broken_path
    def _measure(self, place: str, measure: Measure, subject: Subject) -> Faults:
        yield from _known(f"{place}.series", "series", measure.series, subject.series)
        series = subject.series.get(measure.series or "")
        table = end_of(series, self.schema) if series else subject.table
        yield from self._columns(f"{place}.column", table, measure.column)
        if measure.item and not (series and series.items):
            yield f"{place}.item", "an item needs a `series` that has `items`. Name one."
        for name in [*_parts(measure), *operands(measure.only_if or "TRUE")]:
            yield from _known(place, "measure", name, subject.measures)

    @_up_to_a_broken_path
    def _event(self, place: str, event: Event, semantics: Semantics) -> Faults:
        yield from self._owner(place, event)
        yield from self._columns(
            f"{place}.date", event.table, event.date.column, *event.date.parts or ()
        )
        yield from self._link(
            f"{place}.kind", event.kind and f"{event.table}.{event.kind}", event.table
        )
        if size := event.size:
            yield from self._columns(f"{place}.size", event.table, size.column, size.currency)
            if size.currency and not semantics.currencies:
                yield f"{place}.size.currency", "this needs a `currencies` section. Add one."
        for name, role in event.roles.items():
            yield from self._path(f"{place}.roles.{name}", role)
            yield from _known(
                f"{place}.roles.{name}.path",
                "subject",
                end_of(role, self.schema),
                semantics.subjects,
            )
        if fans_out(path_to(event.own_role, self.schema)):
            yield f"{place}.roles", "the first role is the event's one subject. Put that one first."
        for name, dimension in event.dimensions.items():
            yield from _known(
                f"{place}.dimensions.{name}.kind", "kind", dimension.kind, event.kinds
            )
        for name, kind in event.kinds.items():
            yield from _known(f"{place}.kinds.{name}.party", "role", kind.party, event.roles)
            for role_name in _roles_named(kind):
                playing = [event.own_role.name, *filter(None, [kind.party])]
                yield from _known(
                    f"{place}.kinds.{name}", "role in this kind named", role_name, playing
                )


def _parts(measure: Measure) -> list[str]:
    return (
        list(operands(measure.formula))
        if measure.formula
        else list(filter(None, [measure.change_of]))
    )


def _roles_named(kind: Kind) -> list[str | None]:
    of_verbs = [role for verb in kind.verbs for role in (verb.subject, verb.object, verb.other)]
    return [kind.doer, *kind.role_words, *of_verbs]
