"""What the first rows of each table say about its columns. Every read here is bounded."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from sqlglot import exp

from sqlchord.core.answers import Cell
from sqlchord.core.drafting.names import Words, column_words
from sqlchord.core.drafting.sensitive import sensitive_by_name, sensitive_shape
from sqlchord.core.errors import QueryError
from sqlchord.core.packs.schema import Table
from sqlchord.core.sql.names import table_node
from sqlchord.core.warehouse.rows import Rows
from sqlchord.core.warehouse.warehouse import Warehouse

SAMPLE_ROWS = 10_000
SAMPLE_BYTES = 5_000_000
# A guessed key is checked on this many rows, and a guessed join on this many values.
KEY_ROWS = 1_000_000
JOIN_VALUES = 200
SECONDS = 20

_OF_BIRTH = frozenset({"birth", "birthdate", "birthday"})

Holds = Literal["number", "date", "text", "truth", "other"]
_DECLARED: dict[Holds, re.Pattern[str]] = {
    "other": re.compile(r"BLOB|BINARY|BYTEA|JSON|VARIANT|OBJECT|ARRAY|STRUCT|MAP|GEO|INTERVAL|\["),
    "truth": re.compile(r"BOOL"),
    "date": re.compile(r"DATE|TIMESTAMP"),
    "number": re.compile(r"INT\b|INTEGER|INT\d|SERIAL|DOUBLE|REAL|FLOAT|NUM|DEC"),
}
# With a leading zero, digits are a code.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_PLACEHOLDERS = frozenset({"", "null", "none", "nan", "na", "n/a", "unknown", "-", "?"})
_ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-[0-3]\d([ T]\d\d:\d\d.*)?")


@dataclass
class ColumnSample:
    name: str
    words: Words
    declared: Holds
    # How many sampled rows hold each value. Empty for a sensitive column.
    values: Counter[Cell] = field(default_factory=Counter)
    # Why it looks sensitive, if it does.
    sensitive: str | None = None

    @property
    def holds(self) -> Holds:
        """What the values are, whatever the declared type says."""
        filled = [value for value in self.values if value != ""]
        if not filled or self.declared in ("other", "truth"):
            return self.declared
        if all(isinstance(value, str) and _ISO_DATE.fullmatch(value) for value in filled):
            return "date"
        if all(not isinstance(value, str) or _NUMBER.fullmatch(value) for value in filled):
            return "number"
        return "text"

    @property
    def is_stored_as_text(self) -> bool:
        return self.declared == "text" and all(isinstance(value, str) for value in self.values)

    @property
    def has_stray_blanks(self) -> bool:
        """Empty text among numbers or dates, as SQLite allows. It compares as if it were one."""
        return "" in self.values and self.declared in ("number", "date")

    @property
    def has_placeholders(self) -> bool:
        """Numbers, but for words such as "n/a". As text, 9 would sort after 10."""
        texts = [str(value).strip().lower() for value in self.values]
        words = {text for text in texts if not _NUMBER.fullmatch(text)}
        return bool(words - {""}) and words <= _PLACEHOLDERS and len(words) < len(set(texts))

    @property
    def length(self) -> float:
        """Of its average value."""
        return sum(len(str(value)) for value in self.values) / max(len(self.values), 1)


@dataclass
class TableSample:
    name: str
    words: Words
    columns: dict[str, ColumnSample]
    rows: int = 0
    # Every row of the table was read.
    is_whole: bool = False
    # Why no rows could be read, if so.
    failure: str | None = None

    def has_no_repeats(self, column: ColumnSample) -> bool:
        """Whether each sampled row has a value of its own."""
        return 0 < self.rows == len(column.values)


class Sampler:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def sample(self, table: Table, words: Words, nouns: Collection[str]) -> TableSample:
        columns = {
            name: ColumnSample(name, own, _declared(table.columns[name].type))
            for name, own in column_words(table.columns, nouns).items()
        }
        for column in columns.values():
            if sensitive_by_name(column.words, words):
                column.sensitive = "its name suggests it"
        sample = TableSample(table.name, words, columns)
        read = [
            each for each in columns.values() if not (each.sensitive or each.declared == "other")
        ]
        cells: list[exp.Expr] = [_column(each.name) for each in read]
        cells = cells or [exp.Literal.number(1)]
        try:
            found = self._run(_first(SAMPLE_ROWS + 1, table.name, cells))
        except QueryError as error:
            sample.failure = str(error)
            return sample
        sample.rows, sample.is_whole = len(found.rows), not found.truncated
        for at, column in enumerate(read):
            values = [row[at] for row in found.rows if row[at] is not None]
            if shape := sensitive_shape(values):
                column.sensitive = f"some values look like {shape}"
            else:
                column.values = Counter(values)
        for column in columns.values():
            if column.sensitive and not _OF_BIRTH.isdisjoint(column.words):
                self._check_dates(table.name, column)
        return sample

    def _check_dates(self, table: str, column: ColumnSample) -> None:
        """Whether text that may not be read holds ISO dates. Only a count leaves the database."""
        is_loose = column.declared == "date" and self._warehouse.dialect == "sqlite"
        if column.declared != "text" and not is_loose:
            return
        cell = _column(column.name)
        first = _first(SAMPLE_ROWS, table, [cell]).subquery("first_rows")
        odd = exp.and_(cell.neq(""), cell.like("____-__-__%").not_())
        with suppress(QueryError):
            ((count,),) = self._run(
                exp.select(exp.Count(this=exp.Star())).from_(first).where(odd)
            ).rows
            column.declared = "text" if count else "date"

    def unique_among(self, table: TableSample, column: ColumnSample) -> str | None:
        """The rows in which each has its own value of `column`, in words. None if two share one."""
        if not table.has_no_repeats(column):
            return None
        if table.is_whole:
            return f"all {table.rows:,} rows"
        counts = [exp.Star(), exp.Distinct(expressions=[_column(column.name)])]
        first = _first(KEY_ROWS, table.name, [_column(column.name)]).subquery("first_rows")
        with suppress(QueryError):
            query = exp.select(*(exp.Count(this=each) for each in counts)).from_(first)
            ((rows, different),) = self._run(query).rows
            if rows == different:
                return f"{'the first' if rows == KEY_ROWS else 'all'} {rows:,} rows"
        return None

    def held(self, values: Collection[Cell], table: TableSample, column: ColumnSample) -> int:
        """How many of `values` the column holds."""
        wanted = set(map(_as_text, values))
        found = wanted & set(map(_as_text, column.values))
        if not table.is_whole and found != wanted:
            cell = _column(column.name)
            query = _first(JOIN_VALUES, table.name, [cell]).where(cell.isin(*values))
            with suppress(QueryError):
                found |= wanted & {_as_text(value) for (value,) in self._run(query).rows}
        return len(found)

    def _run(self, query: exp.Select) -> Rows:
        return self._warehouse.run(
            query, max_rows=SAMPLE_ROWS, max_bytes=SAMPLE_BYTES, timeout_seconds=SECONDS
        )


def _declared(type_name: str) -> Holds:
    found = (holds for holds, names in _DECLARED.items() if names.search(type_name.upper()))
    return next(found, "text")


def _as_text(value: Cell) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _column(name: str) -> exp.Column:
    return exp.column(name, quoted=True)


def _first(rows: int, table: str, cells: Sequence[exp.Expr]) -> exp.Select:
    return exp.select(*cells).from_(table_node(table)).limit(rows)
