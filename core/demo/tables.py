"""Rows under construction, with the opaque keys that tie them together."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from sqlchord.core.packs.schema import Schema

LABELS: dict[str, Any] = yaml.safe_load(
    (Path(__file__).parent / "labels.yaml").read_text(encoding="utf-8")
)


class Tables:
    def __init__(self, schema: Schema, seed: int) -> None:
        self.random = random.Random(seed)
        self.rows: dict[str, list[dict[str, object]]] = defaultdict(list)
        self._schema = schema
        self._used_keys: set[int] = set()
        self._keys_by_name: dict[tuple[str, str], int] = {}

    def add(self, table: str, known_as: str | None = None, /, **values: object) -> int:
        """Add a row under a new key, which `key(table, known_as)` finds again."""
        key = self._new_key()
        (key_column,) = self._schema.tables[table].primary_key
        self.rows[table].append({key_column: key, **values})
        if known_as is not None:
            self._keys_by_name[table, known_as] = key
        return key

    def add_labels(self, table: str, column: str, labels: Iterable[str]) -> None:
        for label in labels:
            self.add(table, label, **{column: label})

    def append(self, table: str, /, **values: object) -> None:
        """Add a row to a table that has no key of its own."""
        self.rows[table].append(values)

    def key(self, table: str, known_as: str | None) -> int | None:
        return None if known_as is None else self._keys_by_name[table, known_as]

    def _new_key(self) -> int:
        # No two tables share a key, so a join on the wrong column finds nothing.
        while (key := self.random.randrange(10_000, 10_000_000)) in self._used_keys:
            pass
        self._used_keys.add(key)
        return key
