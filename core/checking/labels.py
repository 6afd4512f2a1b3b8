"""Whether each label in a pack is that of exactly one row."""

from dataclasses import replace
from functools import cache, partial

from rapidfuzz import fuzz, process, utils
from sqlglot import exp

from sqlchord.core.checking.findings import Place
from sqlchord.core.checking.inspection import Findings, Inspection
from sqlchord.core.checking.label_uses import label_uses
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import QueryError
from sqlchord.core.grounding.catalog import Catalog, Row, read_catalog
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.packs.pack import load_pack, shipped_packs
from sqlchord.core.packs.references import Reference, References
from sqlchord.core.sql.labels import named_rows
from sqlchord.core.sql.names import table_node

# How many of a table's labels are searched for the one that was meant.
_SEARCHED_LABELS = 50_000
# From this likeness, a label that no row has is taken for a slip in typing.
_SLIP_SCORE = 88


def check_labels(inspection: Inspection) -> Findings:
    offered = cache(partial(_offered, inspection))
    stored = cache(partial(_stored_labels, inspection))
    failed: set[str] = set()
    for use in label_uses(inspection.pack):
        place = inspection.places.in_yaml(use.file, use.path)
        if use.table in failed or not inspection.can_look_up(use.table):
            continue
        try:
            rows = offered(use.table) if use.is_offered else None
            count = _count(inspection, use.table, use.label, rows)
            is_excused = use.is_optional and _is_excused(inspection, use.table, use.label)
            if count > 1 or not (count or is_excused):
                labels = [] if count else stored(use.table)
                yield from _mismatch(place, use.table, use.label, count, labels)
        except (QueryError, UnknownLabelError) as error:
            failed.add(use.table)
            problem = f"The labels of {use.table} were not checked. {error}"
            yield place.warning("unchecked", problem, "Mend that, or raise --timeout.")
    yield from _text_values(inspection)


def check_keys_named(inspection: Inspection, place: Place, tree: exp.Expr) -> Findings:
    """The faults of each KEY in `tree`."""
    for table, label in dict.fromkeys(named_rows(tree)):
        try:
            if inspection.can_look_up(table) and (count := _count(inspection, table, label)) != 1:
                labels = [] if count else _stored_labels(inspection, table)
                yield from _mismatch(place, table, label, count, labels)
        except QueryError as error:
            yield inspection.failure(place, "label", error)


def _is_excused(inspection: Inspection, table: str, label: str) -> bool:
    """The demo's invented rows are not meant to hold all that a real warehouse does."""
    return inspection.is_demo and (table, label) in _shipped_labels()


@cache
def _shipped_labels() -> set[tuple[str, str]]:
    packs = [load_pack(name) for name in shipped_packs()]
    return {(use.table, use.label) for pack in packs for use in label_uses(pack)} | {
        (name, label)
        for pack in packs
        for name, values in pack.references.values.items()
        for label in values.synonyms
    }


def _mismatch(
    place: Place, table: str, label: str, count: int, stored: list[str], may_lapse: bool = False
) -> Findings:
    """A value of a text column `may_lapse`: no order is "cancelled" today, but one will be."""
    if count:
        remedy = "Use a label or alias that one row has, or choose among them with `prefer`."
        yield place.error("label", f"'{label}' is the label of {count:,} rows of {table}.", remedy)
    elif label in stored:
        problem = f"The curation of {table} leaves out '{label}'."
        yield place.error("label", problem, "Widen the curation, or remove this.")
    else:
        near = process.extractOne(
            label, stored, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=70
        )
        is_slip = near is not None and near[1] >= _SLIP_SCORE
        report = place.warning if may_lapse and not is_slip else place.error
        remedy = f"Did you mean '{near[0]}'?" if near else "Write it as it is stored, or remove it."
        yield report("label", f"No row of {table} has the label '{label}'.", remedy)


def _count(inspection: Inspection, table: str, label: str, offered: list[Row] | None = None) -> int:
    """How many rows the pipeline has to choose from: none, one, or more."""
    if offered is None:
        try:
            inspection.dataset.key_of(table, label)
        except UnknownLabelError:
            columns = _naming_columns(inspection, table)
            named = exp.or_(*(column.eq(exp.Literal.string(label)) for column in columns))
            return inspection.count(exp.select("1 AS one").from_(table_node(table)).where(named))
        return 1
    rows = [row for row in offered if row.label == label] or [
        row for row in offered if label in row.names or label in row.codes
    ]
    return len([row for row in rows if row.preferred] or rows)


def _offered(inspection: Inspection, table: str) -> list[Row] | None:
    reference = inspection.pack.references.references.get(table)
    if reference is None:
        return None
    # These may name rows of tables that the catalog will not have.
    conditions = {"curation": reference.curation, "prefer": reference.prefer}
    parse = inspection.dataset.parse
    keyed = {name: parse(sql).sql(PACK_DIALECT) for name, sql in conditions.items() if sql}
    alone = References(references={table: reference.model_copy(update=keyed)})
    return _catalog(inspection, alone).rows.get(table, [])


def _catalog(inspection: Inspection, references: References) -> Catalog:
    """A catalog of one table alone, so that its faults do not hide those of others."""
    whole = inspection.dataset
    pack = replace(whole.pack, references=references)
    return read_catalog(Dataset(pack, whole.warehouse, whole.home))


def _naming_columns(inspection: Inspection, table: str) -> list[exp.Column]:
    named = inspection.pack.references.named_table(table)
    more = [*named.aliases, *named.codes] if isinstance(named, Reference) else []
    return [exp.column(name) for name in ([named.label, *more] if named else [])]


def _stored_labels(inspection: Inspection, table: str) -> list[str]:
    query = exp.select(*_naming_columns(inspection, table)).from_(table_node(table))
    rows = inspection.rows(query.limit(_SEARCHED_LABELS))
    return [str(cell) for row in rows for cell in row if cell is not None]


def _text_values(inspection: Inspection) -> Findings:
    for name, values in inspection.pack.references.values.items():
        table, _, column = name.rpartition(".")
        if not values.synonyms or not inspection.can_read(table, [column]):
            continue
        at = partial(inspection.places.in_yaml, "references.yaml")
        try:
            rows = _catalog(inspection, References(values={name: values})).values.get(name, [])
        except QueryError as error:
            yield inspection.failure(at(f"values.{name}"), "label", error)
            continue
        stored = [row.label for row in rows]
        # The words of such an entry are spellings of one value, and any of them may be stored.
        spellings = set(map(utils.default_process, stored))
        for label, words in values.synonyms.items():
            is_stored = not spellings.isdisjoint(map(utils.default_process, [label, *words]))
            if not is_stored and not _is_excused(inspection, name, label):
                place = at(f"values.{name}.synonyms.{label}")
                yield from _mismatch(place, name, label, 0, stored, may_lapse=True)
