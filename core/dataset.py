"""A pack and its warehouse, as one role sees them."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import sqlglot
from sqlglot import exp

from sqlchord.core.answers import Key
from sqlchord.core.entitlements.confine import confine
from sqlchord.core.entitlements.entitlement import Entitlement
from sqlchord.core.entitlements.permitted import Permitted
from sqlchord.core.errors import SqlchordError
from sqlchord.core.packs.files import PACK_DIALECT
from sqlchord.core.packs.pack import Pack
from sqlchord.core.packs.references import Reference
from sqlchord.core.packs.schema import Schema
from sqlchord.core.sql.labels import with_keys
from sqlchord.core.sql.names import table_node
from sqlchord.core.sql.resolve import resolve
from sqlchord.core.warehouse.warehouse import Warehouse

Derived = TypeVar("Derived")


class UnknownLabelError(SqlchordError):
    """A pack names a row that this warehouse does not hold, or holds twice."""


class Dataset:
    def __init__(
        self, pack: Pack, warehouse: Warehouse, home: Path, role: str | None = None
    ) -> None:
        self.pack = pack
        self.warehouse = warehouse
        self.home = home
        self.role = role
        self.entitlement = Entitlement.of(pack, role)
        self.permitted = Permitted(
            pack.schema, self.entitlement.role, self.parse, warehouse.dialect
        )
        # Without what the role is denied.
        self.schema: Schema = self.entitlement.schema
        self._derived: dict[object, object] = {}
        self._keys: dict[tuple[str, str], Key] = {}
        self._lock = threading.RLock()

    def derived(self, build: Callable[["Dataset"], Derived]) -> Derived:
        """`build(self)`, computed once for this dataset and role."""
        if build not in self._derived:
            with self._lock:
                if build not in self._derived:
                    self._derived[build] = build(self)
        return cast(Derived, self._derived[build])

    def select(self, query: exp.Expr) -> Iterator[tuple[Any, ...]]:
        """The rows of a query that we built, under the role's limits and with no row limit."""
        if self.entitlement.limits_anything:
            resolved = resolve(query.copy(), self.entitlement.visible, PACK_DIALECT)
            query = confine(resolved, self.permitted)
        return self.warehouse.stream(query)

    def require_permitted(self, query: exp.Expr) -> None:
        """Raise `RefusalError` if `query` names what is unknown or denied. Nothing is run."""
        resolve(query.copy(), self.entitlement.visible, self.warehouse.dialect)

    def parse(self, pack_sql: str) -> exp.Expr:
        """SQL from the pack, with this warehouse's keys in place of labels."""
        return with_keys(sqlglot.parse_one(pack_sql, read=PACK_DIALECT), self.key_of)

    def key_of(self, table: str, label: str) -> Key:
        if (table, label) not in self._keys:
            self._keys[table, label] = self._find_key(table, label)
        return self._keys[table, label]

    def _find_key(self, table: str, label: str) -> Key:
        named = self.pack.references.named_table(table)
        if named is None:
            raise UnknownLabelError(f"KEY names '{table}'. Add that table to references.yaml.")
        reference = named if isinstance(named, Reference) else None
        columns = [named.label, *(reference.aliases + reference.codes if reference else [])]
        matches = exp.or_(*(exp.column(name).eq(exp.Literal.string(label)) for name in columns))
        query = exp.select(exp.column(named.key)).from_(table_node(table)).where(matches)
        keys = list(self.warehouse.stream(query))
        if len(keys) > 1 and reference and reference.prefer:
            keys = list(self.warehouse.stream(query.where(self.parse(reference.prefer)))) or keys
        if len(keys) != 1:
            raise UnknownLabelError(
                f"The pack names '{label}' in {table}, and {len(keys)} rows there have that "
                "label. Use a label that exactly one row has."
            )
        return cast(Key, keys[0][0])
