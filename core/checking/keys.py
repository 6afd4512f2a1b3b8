"""Whether the rows keep to the keys that the pack declares, which the proof takes on trust."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from sqlchord.core.checking.findings import Place
from sqlchord.core.checking.inspection import (
    SAMPLE_ROWS,
    Findings,
    Inspection,
    bare,
    source,
    without_schemas,
)
from sqlchord.core.dataset import UnknownLabelError
from sqlchord.core.entitlements.cascade import Cascade, Reference
from sqlchord.core.errors import QueryError
from sqlchord.core.packs.schema import ComputedJoin, UniqueKey
from sqlchord.core.sql.names import table_node
from sqlchord.core.text import counted

# A computed join can cost a query for each row.
JOIN_SAMPLE_ROWS = 1_000


def check_keys(inspection: Inspection) -> Findings:
    for place, code, findings in _checks(inspection):
        try:
            yield from findings
        except QueryError as error:
            yield inspection.failure(place, code, error)
        except UnknownLabelError as error:
            yield place.told("label", error)
    for table in sorted(inspection.large):
        yield inspection.places.in_schema(table).warning(
            "unchecked",
            f"{table} is too large to read in {inspection.seconds:g} seconds, so its keys were "
            f"checked on {SAMPLE_ROWS:,} rows at most.",
            "Raise --timeout to check them all.",
        )


def _checks(inspection: Inspection) -> Iterator[tuple[Place, str, Findings]]:
    """Each check, not yet begun, with the place to blame if its query fails."""
    schema, places = inspection.pack.schema, inspection.places
    for table, key, place in _unique_keys(inspection):
        if inspection.can_read(table, key.columns):
            yield place, "not-unique", _unique(inspection, table, key, place)
    cascade = Cascade(schema, schema.tables)
    references = (
        each for name in schema.tables for each in cascade.outward(name) + cascade.cycle(name)
    )
    for each in dict.fromkeys(references):
        place = places.in_schema(each.table, each.columns[0], references=f"{each.target}.")
        ends = ((each.table, each.columns), (each.target, each.target_columns))
        if all(inspection.can_read(*end) for end in ends):
            yield place, "orphans", _orphans(inspection, each, place)
            if not _is_declared_unique(inspection, each):
                yield place, "not-unique", _one_target_each(inspection, each, place)
    for join in schema.computed_joins:
        place = places.in_schema(join.table, references=join.target, condition=join.condition)
        is_readable = inspection.can_read(join.table) and inspection.can_read(join.target)
        if is_readable and bare(join.table) != bare(join.target):
            yield place, "not-unique", _one_row_each(inspection, join, place)


def _unique_keys(inspection: Inspection) -> Iterator[tuple[str, UniqueKey, Place]]:
    schema, references = inspection.pack.schema, inspection.pack.references
    for name, table in schema.tables.items():
        for key in table.unique_keys:
            columns, cells = "+".join(key.columns), {"condition": key.condition or ""}
            kind = "primary" if key == UniqueKey(table.primary_key) else "unique"
            yield name, key, inspection.places.in_schema(name, columns, key=kind, **cells)
    for section, entries in (
        ("references", references.references),
        ("entities", references.entities),
    ):
        for name, entry in entries.items():
            key = UniqueKey((entry.key,))
            if name in schema.tables and key not in schema.tables[name].unique_keys:
                path = f"{section}.{name}.key"
                yield name, key, inspection.places.in_yaml("references.yaml", path)


def _unique(inspection: Inspection, table: str, key: UniqueKey, place: Place) -> Findings:
    condition = [without_schemas(inspection.dataset.parse(key.condition))] if key.condition else []

    repeated = partial(_repeated, key.columns, condition)
    if count := inspection.scan(table, repeated):
        among = f" where {key.condition}" if key.condition else ""
        yield place.error(
            "not-unique",
            f"{' + '.join(key.columns)} is declared unique{among}, but {count:,} of its values "
            f"{'is' if count == 1 else 'are'} repeated. Sums over joins can be too high.",
            "Remove the key, give it a condition, or mend the rows.",
            inspection.dataset.warehouse.render(repeated(source(table))),
        )


def _repeated(names: tuple[str, ...], conditions: list[exp.Expr], rows: exp.Expr) -> exp.Select:
    columns = [exp.column(name) for name in names]
    query = exp.select(*columns).from_(rows).where(*map(_is_filled, columns), *conditions)
    return query.group_by(*columns).having("COUNT(*) > 1")


def _is_declared_unique(inspection: Inspection, reference: Reference) -> bool:
    """With a condition, too: its owner then knows that the join needs one."""
    keys = inspection.pack.schema.tables[reference.target].unique_keys
    named = inspection.pack.references.named_table(reference.target)
    declared = [key.columns for key in keys] + ([(named.key,)] if named else [])
    return any(set(columns) <= set(reference.target_columns) for columns in declared)


def _one_target_each(inspection: Inspection, reference: Reference, place: Place) -> Findings:
    repeated = partial(_repeated, reference.target_columns, [])
    if count := inspection.scan(reference.target, repeated):
        yield place.warning(
            "not-unique",
            f"This refers to {' + '.join(reference.target_columns)} of {reference.target}, where "
            f"{count:,} {'value is' if count == 1 else 'values are'} repeated. "
            "Sums over the join can be too high.",
            "Refer to a unique column, remove the reference, or mend the rows.",
            inspection.dataset.warehouse.render(repeated(source(reference.target))),
        )


def _orphans(inspection: Inspection, reference: Reference, place: Place) -> Findings:
    orphans = partial(_without_target, reference)
    if count := inspection.scan(reference.table, orphans):
        yield place.warning(
            "orphans",
            f"A join to {reference.target} drops {counted(count)} of "
            f"{reference.table}, whose key is not there.",
            "Mend the rows, or remove the reference if it is not one.",
            inspection.dataset.warehouse.render(orphans(source(reference.table))),
        )


def _without_target(reference: Reference, rows: exp.Expr) -> exp.Select:
    own = [exp.column(name, bare(reference.table)) for name in reference.columns]
    theirs = [exp.column(name, "referred_to") for name in reference.target_columns]
    matches = exp.and_(*(column.eq(other) for column, other in zip(own, theirs, strict=True)))
    return (
        exp.select(*own)
        .from_(rows)
        .join(table_node(reference.target, "referred_to"), on=matches, join_type="LEFT")
        .where(*map(_is_filled, own), theirs[0].is_(exp.null()))
    )


def _one_row_each(inspection: Inspection, join: ComputedJoin, place: Place) -> Findings:
    rows = exp.select("1 AS one").from_(source(join.table, JOIN_SAMPLE_ROWS))
    condition = without_schemas(inspection.dataset.parse(join.condition))
    joined = rows.join(table_node(join.target), on=condition, join_type="LEFT")
    if inspection.count(joined) > inspection.count(rows):
        yield place.error(
            "not-unique",
            f"This join gives some rows of {join.table} several rows of {join.target}. "
            "Sums over it can be too high.",
            "Narrow its condition to one row.",
        )


def _is_filled(column: exp.Column) -> exp.Expr:
    return column.is_(exp.null()).not_()
