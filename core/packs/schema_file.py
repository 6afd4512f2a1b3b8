"""Reading and writing `schema.csv`. What a row declares depends on which cells it fills.

| column | type | key     | references   | condition | The row declares                        |
| ------ | ---- | ------- | ------------ | --------- | --------------------------------------- |
|        |      |         |              |           | the table's description                 |
| name   | type | any     | table.column |           | a column, and its keys if any           |
| a+b    |      | a key   |              | optional  | a key over columns declared in the file |
| name   |      |         | table.column |           | one more foreign key of a column        |
|        |      |         | table        | required  | a computed join                         |
"""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import sqlglot
from pydantic import ValidationError, field_validator, model_validator
from rapidfuzz import process
from sqlglot import exp

from sqlchord.core.packs.files import PACK_DIALECT, Fault, PackModel, Sql, did_you_mean
from sqlchord.core.packs.schema import Column, ComputedJoin, ForeignKey, Schema, Table, UniqueKey
from sqlchord.core.tabular import SPREADSHEET_ERROR, TableError, read_table

HEADER = ("table", "column", "type", "key", "references", "condition", "description")


class _Row(PackModel):
    table: str = ""
    column: str = ""
    type: str = ""
    key: str = ""
    references: str = ""
    condition: Sql | None = None
    description: str = ""

    @field_validator("table", "column", "type", "references", "condition", mode="before")
    @classmethod
    def _survived_a_spreadsheet(cls, cell: str) -> str:
        if SPREADSHEET_ERROR.fullmatch(cell):
            raise ValueError(
                f"a spreadsheet has put {cell} in a cell that it took for a formula. "
                "Format the column as text, and type the cell again"
            )
        return cell

    @field_validator("key")
    @classmethod
    def _known_key(cls, key: str) -> str:
        # As a spreadsheet saves a box that is not ticked. A ticked one could mean either kind.
        if key.lower() == "false":
            return ""
        if (kind := key.lower().removesuffix(" key")) not in ("", "primary", "unique"):
            raise ValueError(f"the key is '{key}'. Write primary or unique, or leave it empty")
        return kind

    @model_validator(mode="after")
    def _declares_one_thing(self) -> Self:
        joins = bool(self.references and not self.column)
        if not self.table:
            raise ValueError("the table is empty. Name it on every row")
        if (self.type or self.key) and not self.column:
            raise ValueError("there is a type or a key, but no column. Name the column")
        if self.column and not (self.type or self.key or self.references):
            raise ValueError(f"the column {self.column} has no type. Add one, such as TEXT")
        if joins and not self.condition:
            raise ValueError("a join with no column needs a condition. Add one of the two")
        if self.condition and not (joins or self.key == "unique"):
            raise ValueError("only a unique key or a computed join takes a condition. Remove it")
        return self


class _RowError(Exception):
    """What is wrong with the row at hand."""


def read_schema(file: Path) -> Schema:
    schema, faults = salvage_schema(file)
    if faults:
        raise faults[0].error()
    return schema


def salvage_schema(file: Path) -> tuple[Schema, list[Fault]]:
    """What the sound rows declare, and the faults of the others."""
    faults: list[Fault] = []
    rows = list(_read_rows(file, faults))
    draft = _Draft(Counter(row.table for _, row in rows))
    # Twice through, because a row may refer to a column that is declared below it.
    for step in (draft.declare, draft.relate):
        for line, row in rows:
            try:
                step(row)
            except _RowError as error:
                faults.append(Fault(file, f"line {line}", str(error)))
    if not rows and not faults:
        faults.append(Fault(file, "", "it lists no table. Add a row for each column."))
    return draft.schema(), faults


def format_schema(schema: Schema) -> str:
    """The text of a `schema.csv` that reads back as `schema`."""
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADER, lineterminator="\n")
    writer.writeheader()
    for table in schema.tables.values():
        writer.writerows({"table": table.name, **row} for row in _rows_of(table, schema))
    return text.getvalue()


def _read_rows(file: Path, faults: list[Fault]) -> Iterator[tuple[int, _Row]]:
    def note(error: TableError) -> None:
        faults.append(Fault(file, f"line {error.line}" if error.line else "", error.problem))

    try:
        rows = list(read_table(file, HEADER[:3], note))
    except TableError as error:
        note(error)
        return
    faults += [Fault(file, "header", problem) for problem in _misspelt(rows[0][1] if rows else ())]
    for line, cells in rows:
        try:
            yield line, _Row.model_validate({n: cells[n] for n in HEADER if cells.get(n)})
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            faults.append(Fault(file, f"line {line}", f"{problem}."))


def _misspelt(names: Collection[str]) -> Iterator[str]:
    """An owner may add columns of notes, but a misspelt one would drop keys without a word."""
    missing = [name for name in HEADER if name not in names]
    for name in names:
        if name not in HEADER and (near := process.extractOne(name, missing, score_cutoff=80)):
            yield f"there is a column '{name}'. Rename it to {near[0]}."


class _Draft:
    def __init__(self, spellings: Counter[str]) -> None:
        # Of the spellings of one name, that of most rows is meant.
        self._usual: dict[str, str] = {}
        for name, _ in spellings.most_common():
            self._usual.setdefault(_folded(name), name)
        # By lower-case name.
        self._tables: dict[str, Table] = {}
        self._foreign_keys: list[ForeignKey] = []
        self._joins: list[ComputedJoin] = []

    def declare(self, row: _Row) -> None:
        usual = self._usual[_folded(row.table)]
        table = self._tables.setdefault(usual.lower(), Table(usual))
        if row.type:
            if row.column.lower() in map(str.lower, table.columns):
                raise _RowError(f"{table.name}.{row.column} is declared twice. Remove one row.")
            table.columns[row.column] = Column(row.column, row.type.upper(), row.description)
        elif not row.column and not row.references:
            self._update(table, description=f"{table.description} {row.description}".strip())

    def relate(self, row: _Row) -> None:
        table = self._table(self._usual[_folded(row.table)])
        if not table.columns:
            raise _RowError(f"the table {table.name} has no columns. Add them, or mend its name.")
        if row.key:
            self._add_key(table, row)
        if row.references and row.column:
            target, column = self._target(row.references)
            key = ForeignKey(table.name, _column(table, row.column), target, column)
            self._foreign_keys.append(key)
        elif row.references and row.condition:
            other = self._table(row.references)
            if not other.columns:
                raise _RowError(f"the table {other.name} has no columns. Add them.")
            _check_columns(row.condition, [table, other])
            self._joins.append(ComputedJoin(table.name, other.name, row.condition, row.description))

    def schema(self) -> Schema:
        tables = {}
        for table in (each for each in self._tables.values() if each.columns):
            primary = [UniqueKey(table.primary_key)] if table.primary_key else []
            keys = tuple(dict.fromkeys([*primary, *table.unique_keys]))
            tables[table.name] = replace(table, unique_keys=keys)
        return Schema(tables, tuple(dict.fromkeys(self._foreign_keys)), tuple(self._joins))

    def _add_key(self, table: Table, row: _Row) -> None:
        names = [row.column] if row.column in table.columns else row.column.split("+")
        columns = tuple(_column(table, name.strip()) for name in names)
        if row.key == "primary":
            self._update(table, primary_key=tuple(dict.fromkeys(table.primary_key + columns)))
            return
        if row.condition:
            _check_columns(row.condition, [table])
        self._update(table, unique_keys=(*table.unique_keys, UniqueKey(columns, row.condition)))

    def _update(self, table: Table, **changes: Any) -> None:
        self._tables[table.name.lower()] = replace(table, **changes)

    def _table(self, name: str) -> Table:
        if name.lower() not in self._tables:
            remedy = did_you_mean(name, [table.name for table in self._tables.values()])
            raise _RowError(f"there is no table {name}. {remedy}")
        return self._tables[name.lower()]

    def _target(self, reference: str) -> tuple[str, str]:
        if "." not in reference or reference.lower() in self._tables:
            raise _RowError(f"the reference is '{reference}'. Write it as table.column.")
        table_name, _, column = reference.rpartition(".")
        table = self._table(table_name)
        return table.name, _column(table, column)


def _folded(name: str) -> str:
    """Without what typing aids add: capitals, a full stop, full-width letters."""
    return unicodedata.normalize("NFKC", name).lower().removesuffix(".")


def _column(table: Table, name: str) -> str:
    for column in table.columns:
        if column.lower() == name.lower():
            return column
    raise _RowError(f"{table.name} has no column {name}. {did_you_mean(name, list(table.columns))}")


def _check_columns(condition: str, tables: list[Table]) -> None:
    tree = sqlglot.parse_one(condition, read=PACK_DIALECT)
    if not isinstance(tree, exp.Condition | exp.Paren):
        raise _RowError("the condition is not one. Write it as you would after WHERE.")
    # Within a subquery, a name may belong to any table.
    for node in tree.walk(prune=lambda node: isinstance(node, exp.Query)):
        if isinstance(node, exp.Column):
            _column(_owner(node, tables), node.name)


def _owner(column: exp.Column, tables: list[Table]) -> Table:
    qualifier = ".".join(part.name for part in column.parts[:-1]).lower()
    if not qualifier and len(tables) == 1:
        return tables[0]
    for table in tables:
        if qualifier and f".{table.name.lower()}".endswith(f".{qualifier}"):
            return table
    names = " or ".join(table.name for table in tables)
    raise _RowError(f"the condition has {column.sql()}. Put {names} before each column.")


def _rows_of(table: Table, schema: Schema) -> Iterator[dict[str, str]]:
    yield {"description": table.description}
    unique = [key for key in table.unique_keys if key != UniqueKey(table.primary_key)]
    foreign = [key for key in schema.foreign_keys if key.table == table.name]
    for name, column in table.columns.items():
        first, *more = [
            f"{key.target}.{key.target_column}" for key in foreign if key.column == name
        ] or [""]
        key = "primary" if name in table.primary_key else ""
        if not key and UniqueKey((name,)) in unique:
            key = "unique"
            unique.remove(UniqueKey((name,)))
        about = column.description
        yield {
            "column": name,
            "type": column.type,
            "key": key,
            "references": first,
            "description": about,
        }
        yield from ({"column": name, "references": target} for target in more)
    for each in unique:
        yield {"column": "+".join(each.columns), "key": "unique", "condition": each.condition or ""}
    for join in schema.computed_joins:
        if join.table == table.name:
            yield {
                "references": join.target,
                "condition": join.condition,
                "description": join.description,
            }
