"""The reference rows and text values that a role may see, with all their names."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import RefusalError
from sqlchord.core.grounding.countries import country_names
from sqlchord.core.packs.references import Reference
from sqlchord.core.sql.names import table_node

# The commonest values of a text column that are kept.
MAX_TEXT_VALUES = 20_000


@dataclass(frozen=True)
class Row:
    table: str
    column: str
    id: Key
    label: str
    # Aliases, synonyms and standard names.
    names: tuple[str, ...] = field(default=(), compare=False)
    codes: tuple[str, ...] = field(default=(), compare=False)
    notes: str = field(default="", compare=False)
    preferred: bool = field(default=False, compare=False)
    # For a text value, how many rows hold it.
    uses: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Catalog:
    # By table, preferred rows first and then by label, so that keys do not affect the order.
    rows: dict[str, list[Row]]
    # By `table.column`; a row's `id` is the stored text.
    values: dict[str, list[Row]]

    def labelled(self, table: str, label: str) -> Row | None:
        """The row that a pack means by `label`, if this warehouse holds it."""
        rows = self.rows.get(table, [])
        by_label = (row for row in rows if row.label == label)
        by_alias = (row for row in rows if label in row.names or label in row.codes)
        return next(by_label, None) or next(by_alias, None)


def read_catalog(dataset: Dataset) -> Catalog:
    references = dataset.pack.references
    rows = {table: _rows(table, spec, dataset) for table, spec in references.references.items()}
    values = {name: _values(name, dataset) for name in references.values}
    return Catalog(
        rows={table: found for table, found in rows.items() if found},
        values={name: found for name, found in values.items() if found},
    )


def permitted(dataset: Dataset, query: exp.Expr) -> list[tuple[Any, ...]] | None:
    """The query's rows, or None when the role may not run it."""
    try:
        return list(dataset.select(query))
    except RefusalError:
        return None


def _rows(table: str, reference: Reference, dataset: Dataset) -> list[Row]:
    wanted = [reference.key, reference.label, *reference.aliases, *reference.codes, reference.notes]
    columns = [name for name in wanted if name and dataset.schema.has_column(table, name)]
    if columns[:2] != [reference.key, reference.label]:
        return []
    query = exp.select(*map(exp.column, columns)).from_(table_node(table))

    def meeting(condition: str | None) -> list[tuple[Any, ...]] | None:
        return permitted(dataset, query.where(dataset.parse(condition))) if condition else None

    curated = meeting(reference.curation)
    preferred = {key for key, *_ in meeting(reference.prefer) or []}
    rows = [
        _row(table, reference, dict(zip(columns, cells, strict=True)), cells[0] in preferred)
        for cells in (permitted(dataset, query) or [] if curated is None else curated)
        if cells[1] is not None
    ]
    rows.sort(key=lambda row: (not row.preferred, row.label, row.names, row.codes))
    return _with_synonyms(table, rows, reference)


def _row(table: str, reference: Reference, cells: dict[str, Any], preferred: bool) -> Row:
    def texts(columns: list[str]) -> list[str]:
        return [str(cells[name]) for name in columns if cells.get(name)]

    label, codes = str(cells[reference.label]), texts(reference.codes)
    standard = country_names([*codes, label]) if reference.standard == "countries" else []
    return Row(
        table=table,
        column=reference.key,
        id=as_key(cells[reference.key]),
        label=label,
        names=(*texts(reference.aliases), *standard),
        codes=tuple(codes),
        notes=" ".join(texts([reference.notes or ""])),
        preferred=preferred,
    )


def _with_synonyms(table: str, rows: list[Row], reference: Reference) -> list[Row]:
    plain = Catalog({table: rows}, {})
    synonyms: dict[Row | None, list[str]] = defaultdict(list)
    for label, words in reference.synonyms.items():
        synonyms[plain.labelled(table, label)] += words
    return [replace(row, names=(*synonyms[row], *row.names)) for row in rows]


def _values(name: str, dataset: Dataset) -> list[Row]:
    table, column = name.rsplit(".", 1)
    uses = exp.Count(this=exp.Star())
    query = (
        exp.select(exp.column(column), uses)
        .from_(table_node(table))
        .where(exp.column(column).is_(exp.null()).not_())
        .group_by(exp.column(column))
        .order_by(uses.desc(), exp.column(column))
        .limit(MAX_TEXT_VALUES)
    )
    found = sorted(permitted(dataset, query) or [], key=lambda cells: (-cells[1], str(cells[0])))
    return [Row(table, column, str(text), str(text), uses=int(count)) for text, count in found]


def as_key(cell: Any) -> Key:
    """A key as JSON holds it. Some drivers give whole numbers as decimals."""
    return cell if isinstance(cell, int | str) else int(cell) if _is_whole(cell) else str(cell)


def _is_whole(cell: Any) -> bool:
    return str(cell).removeprefix("-").isdecimal()
