"""Finding a query's tables and columns among those that a role may see."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from rapidfuzz import process

from sqlchord.core.errors import RefusalError
from sqlchord.core.packs.schema import Schema, Table
from sqlchord.core.sql.scopes import Field

# What the engines call the schema of a table that a pack names without one.
_DEFAULT_SCHEMAS = ("main", "public")


class Visible:
    def __init__(
        self, schema: Schema, deny_tables: Collection[str] = (), deny_columns: Collection[str] = ()
    ) -> None:
        self._schema = schema
        self._deny_tables = deny_tables
        self._deny_columns = deny_columns
        self._fields: dict[str, list[Field]] = {}
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        for name in schema.tables:
            for spelling in _spellings(name.lower()):
                self._by_spelling[spelling].append(name)

    def has_table(self, name: str) -> bool:
        return name.lower() in self._by_spelling

    def table(self, written: str) -> Table:
        """The table that `written` means, with or without its schema."""
        names = self._by_spelling.get(written.lower(), [])
        names = (
            [name for name in names if name == written]
            or [name for name in names if name.lower() == written.lower()]
            or names
        )
        permitted = [name for name in names if name not in self._deny_tables]
        if len(permitted) == 1:
            return self._schema.tables[permitted[0]]
        if permitted:
            choices = " or ".join(permitted)
            raise RefusalError("unknown_table", f"{written} may be {choices}. Say which.")
        if names:
            raise _denied("deny_tables", f"the table {names[0]}")
        known = (name for name in self._schema.tables if name not in self._deny_tables)
        remedy = suggest(written, known) or "Use a table that schema.csv lists."
        raise RefusalError("unknown_table", f"the dataset has no table {written}. {remedy}")

    def fields(self, table: Table) -> Sequence[Field]:
        if table.name not in self._fields:
            paths = {name: f"{table.name}.{name}" for name in table.columns}
            self._fields[table.name] = [
                Field(name, denied=path if path in self._deny_columns else None)
                for name, path in paths.items()
            ]
        return self._fields[table.name]


def require_permitted(fields: Iterable[Field]) -> None:
    for field in fields:
        if field.denied:
            raise _denied("deny_columns", f"the column {field.denied}")


def suggest(name: str, known: Iterable[str]) -> str:
    near = process.extractOne(name, list(known), processor=str.lower, score_cutoff=80)
    return f"Did you mean {near[0]}?" if near else ""


def _denied(rule: str, what: str) -> RefusalError:
    return RefusalError(
        rule, f"this role may not read {what}. Leave it out, or ask the data's owner for access."
    )


def _spellings(name: str) -> list[str]:
    parts = name.split(".")
    if len(parts) == 1:
        return [name, *(f"{schema}.{name}" for schema in _DEFAULT_SCHEMAS)]
    return [".".join(parts[start:]) for start in range(len(parts))]
