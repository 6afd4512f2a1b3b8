"""An index of entities' names: one SQLite file for each warehouse and role, shared by processes."""

import hashlib
import json
import sqlite3
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from sqlchord.core.answers import Key
from sqlchord.core.dataset import Dataset, UnknownLabelError
from sqlchord.core.errors import QueryError
from sqlchord.core.grounding.freshness import Freshness
from sqlchord.core.grounding.names import STRUCTURAL, Name, acronyms, read_name
from sqlchord.core.grounding.stored_names import (
    Source,
    StoredName,
    StoredNames,
    by_key,
    digest_of,
    read_names,
)
from sqlchord.core.packs.references import EntityTable

# Raise it when the file's layout or the making of keys changes, so that old files are passed over.
_FORMAT = 1
# A word at the end of this share of names, like "Systems", does little to tell them apart.
_GENERIC_SHARE = 1 / 1000
_GENERIC_AT_LEAST = 3
# The best-known entities kept for one key: "First" begins thousands of names.
_MOST_PER_KEY = 25
# Questions wait while the index is rebuilt, so a larger one is left for `sqlchord refresh`.
MOST_NAMES_TO_REBUILD = 200_000

# How much of a name a key holds: all of it, all but words like "Holdings", all but generic words
# like "Systems", its first words, its last word, or its initials.
Extent = Literal["whole", "core", "shortened", "start", "end", "initials"]


@dataclass(frozen=True)
class Entity:
    table: str
    id: Key
    label: str
    prominence: float
    traits: str


@dataclass(frozen=True)
class Match:
    entity: Entity
    name: Name
    source: Source
    extent: Extent


class NameIndex:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._file = dataset.home / "names" / f"{_identity(dataset)}.sqlite"
        self._freshness_file = self._file.with_suffix(".json")
        self._local = threading.local()

    def find(self, keys: Collection[str]) -> dict[str, list[Match]]:
        """The entities that each key stands for. Keys that stand for none are left out."""
        rows = self._connection().execute(
            """SELECT n.key, e.source_table, e.id, e.label, e.prominence, e.traits,
                      n.words, n.form, n.source, n.extent
               FROM json_each(?) wanted
               CROSS JOIN name n ON n.key = wanted.value
               CROSS JOIN entity e ON e.number = n.entity
               ORDER BY e.prominence DESC, e.label, e.traits""",
            [json.dumps(list(keys))],
        )
        found = defaultdict(list)
        for key, *entity, words, form, source, extent in rows:
            name = Name(tuple(words.split()), tuple(form.split()))
            found[key].append(Match(Entity(*entity), name, source, extent))
        return dict(found)

    def rebuild(self) -> None:
        with self._lock():
            self._renew(None)

    def is_stale(self) -> bool:
        """Whether the last comparison found changes that only a refresh will bring in."""
        freshness = self._freshness()
        return freshness is not None and freshness.is_stale

    def differs(self) -> bool:
        """Whether there is an index, and the warehouse now holds other names."""
        last = self._freshness()
        return last is not None and last.digest != digest_of(read_names(self._dataset))

    def _freshness(self) -> Freshness | None:
        return Freshness.load(self._freshness_file) if self._file.exists() else None

    def _lock(self) -> FileLock:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self._file.with_suffix(".lock"))

    def _keep_fresh(self) -> None:
        if (last := self._freshness()) and not last.is_due:
            return
        # The others wait too: with the old index, they could link a new name to a namesake.
        with self._lock():
            if (last := self._freshness()) is None or last.is_due:
                self._renew(last)

    def _renew(self, last: Freshness | None) -> None:
        """Read the names, and index them unless they are those of `last`."""
        started, digest = time.monotonic(), last.digest if last else ""
        try:
            names = read_names(self._dataset)
            found, seconds = digest_of(names), time.monotonic() - started
            is_small = sum(map(len, names.values())) <= MOST_NAMES_TO_REBUILD
            if found != digest and (last is None or is_small):
                self._replace(names)
                digest = found
        except QueryError:
            if last is None:
                raise
            # The old index still serves, with a warning. `refresh` will give the cause.
            found, seconds = None, time.monotonic() - started
        Freshness(
            digest=digest, compared_at=time.time(), read_seconds=seconds, is_stale=found != digest
        ).save(self._freshness_file)

    def _replace(self, names: StoredNames) -> None:
        draft = self._file.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        _write(draft, names, self._dataset)
        draft.replace(self._file)

    def _connection(self) -> sqlite3.Connection:
        self._keep_fresh()
        # A refresh replaces the file, and every reader follows at its next question.
        status = self._file.stat()
        version = (status.st_ino, status.st_mtime_ns)
        if getattr(self._local, "version", None) != version:
            uri = f"{self._file.absolute().as_uri()}?mode=ro&immutable=1"
            self._local.connection, self._local.version = sqlite3.connect(uri, uri=True), version
        connection: sqlite3.Connection = self._local.connection
        return connection


def refresh_names(dataset: Dataset) -> None:
    """Read the warehouse's names again. Running workers see them at their next question."""
    dataset.derived(NameIndex).rebuild()


def _identity(dataset: Dataset) -> str:
    pack = dataset.pack
    entities = {table: spec.model_dump_json() for table, spec in pack.references.entities.items()}
    limits = pack.policy.roles[dataset.role].model_dump_json() if dataset.role else None
    parts = [_FORMAT, dataset.warehouse.fingerprint, entities, limits, repr(pack.schema)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _write(file: Path, names: StoredNames, dataset: Dataset) -> None:
    with closing(sqlite3.connect(file)) as index:
        index.executescript(
            """PRAGMA journal_mode = OFF;
               CREATE TABLE entity (
                   number INTEGER PRIMARY KEY, source_table, id, label, prominence, traits);
               CREATE TEMP TABLE every_name (key, entity, words, form, source, extent);"""
        )
        for table, spec in dataset.pack.references.entities.items():
            first = index.execute("SELECT COUNT(*) FROM entity").fetchone()[0]
            entities = _entities(table, spec, names[table], dataset)
            numbers = {entity.id: first + at for at, entity in enumerate(entities)}
            index.executemany(
                "INSERT INTO entity VALUES (?, ?, ?, ?, ?, ?)",
                ((numbers[e.id], table, e.id, e.label, e.prominence, e.traits) for e in entities),
            )
            index.executemany(
                "INSERT INTO every_name VALUES (?, ?, ?, ?, ?, ?)",
                _keys(_names(table, spec, names[table], dataset), numbers),
            )
        index.executescript(
            f"""CREATE TABLE name AS
                SELECT key, entity, words, form, source, extent FROM (
                    SELECT n.*, ROW_NUMBER() OVER (
                        PARTITION BY n.key, n.extent ORDER BY e.prominence DESC, e.label) AS place
                    FROM every_name n JOIN entity e ON e.number = n.entity)
                WHERE place <= {_MOST_PER_KEY};
                CREATE INDEX name_key ON name (key);"""
        )


def _entities(
    table: str, spec: EntityTable, stored: list[StoredName], dataset: Dataset
) -> list[Entity]:
    scores = dict(by_key(spec.prominence.sql if spec.prominence else None, dataset))
    traits = dict(by_key(spec.traits, dataset))
    return [
        Entity(
            table=table,
            id=key,
            label=label,
            prominence=float(scores.get(key, [0])[0] or 0),
            traits=", ".join(str(trait) for trait in traits.get(key, []) if trait),
        )
        for key, label, source in stored
        if source == "name"
    ]


def _names(
    table: str, spec: EntityTable, stored: list[StoredName], dataset: Dataset
) -> list[tuple[Key, Name, Source]]:
    texts = list(stored)
    for label, synonyms in spec.synonyms.items():
        # A pack serves copies of a warehouse that do not hold every entity.
        with suppress(UnknownLabelError):
            texts += [(dataset.key_of(table, label), synonym, "synonym") for synonym in synonyms]
    names = ((key, read_name(text), source) for key, text, source in texts)
    return list(dict.fromkeys(entry for entry in names if entry[1].words))


def _keys(
    names: list[tuple[Key, Name, Source]], numbers: dict[Key, int]
) -> Iterator[tuple[str, int, str, str, Source, Extent]]:
    endings = Counter(
        word for _, name, source in names if source == "name" for word in name.words[1:]
    )
    often = max(_GENERIC_AT_LEAST, len(numbers) * _GENERIC_SHARE)
    generic = {word for word, count in endings.items() if count >= often} | STRUCTURAL
    for key, name, source in names:
        if key in numbers:
            stored = (numbers[key], " ".join(name.words), " ".join(name.form), source)
            yield from ((text, *stored, extent) for text, extent in _forms(name, source, generic))


def _forms(name: Name, source: Source, generic: set[str]) -> Iterator[tuple[str, Extent]]:
    if source == "code":
        yield name.key + "".join(name.form), "whole"
        return
    yield name.key, "whole"
    for length in range(1, len(name.words) if source != "synonym" else 0):
        start, rest = "".join(name.words[:length]), set(name.words[length:])
        yield start, "core" if rest <= STRUCTURAL else "shortened" if rest <= generic else "start"
    if source in ("name", "everyday"):
        yield from ((letters, "initials") for letters in acronyms(name))
        if len(name.words) == 2 and name.words[1] not in generic:
            yield name.words[1], "end"
