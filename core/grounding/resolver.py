"""Linking mentions through an outside service that speaks the Reconciliation API 0.2."""

import json
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ConfigDict, PositiveInt, TypeAdapter, ValidationError
from sqlglot import exp

from sqlchord.core.answers import Choice, Key
from sqlchord.core.artifacts import Link
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import SettingsError, UnavailableError
from sqlchord.core.language.spans import Mention
from sqlchord.core.packs.references import Resolver
from sqlchord.core.sql.names import table_node

CACHE_SECONDS = 3_600
_CACHED_NAMES = 10_000
_CANDIDATES = 10

Parsed = TypeVar("Parsed")


class _Manifest(BaseModel):
    versions: list[str] = []
    batchSize: PositiveInt = 10  # noqa: N815


class _Type(BaseModel):
    id: str
    broader: list["_Type"] = []

    def is_a(self, wanted: str) -> bool:
        return self.id == wanted or any(kind.is_a(wanted) for kind in self.broader)


class _Candidate(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    name: str = ""
    description: str | None = None
    score: float = 0
    match: bool = False
    type: list[_Type | str] = []

    def may_be_a(self, wanted: str | None) -> bool:
        kinds = (_Type(id=kind) if isinstance(kind, str) else kind for kind in self.type)
        return wanted is None or not self.type or any(kind.is_a(wanted) for kind in kinds)


class _Result(BaseModel):
    result: list[_Candidate]


_MANIFEST = TypeAdapter(_Manifest)
_RESULTS = TypeAdapter(dict[str, _Result])


def resolve_mentions(
    mentions: Sequence[Mention], dataset: Dataset, pins: Sequence[Key] = ()
) -> dict[Mention, Link | None]:
    """A link for each mention, or None when nothing that the role may see has that name."""
    by_table = defaultdict(list)
    for mention in mentions:
        by_table[mention.table].append(mention)
    links: dict[Mention, Link | None] = {}
    for table, asked in by_table.items():
        if resolver := dataset.pack.references.entities[table].resolver:
            found = _service(resolver).reconcile([mention.text for mention in asked])
            likely = {mention: _likely(mention.text, found[mention.text]) for mention in asked}
            stored = _stored(table, {c.id for each in likely.values() for c in each}, dataset)
            links |= {m: _link(m, candidates, stored, pins) for m, candidates in likely.items()}
    return links


def _likely(name: str, candidates: list[_Candidate]) -> list[_Candidate]:
    """Scores have no fixed scale, so a top score alone never makes a neighbour the entity."""
    matches = [candidate for candidate in candidates if candidate.match]
    return matches or [c for c in candidates if c.name.casefold() == name.casefold()]


def _stored(table: str, ids: set[str], dataset: Dataset) -> dict[str, tuple[Key, str]]:
    """The key and label of each of `ids` that the warehouse holds and the role may see."""
    entity = dataset.pack.references.entities[table]
    if not ids or not dataset.schema.has_column(table, entity.key):
        return {}
    key_type = dataset.schema.tables[table].columns[entity.key].type
    if exp.DataType.build(key_type, udt=True).is_type(*exp.DataType.NUMERIC_TYPES):
        keys = [exp.convert(int(key)) for key in sorted(ids) if key.isdecimal() and len(key) < 19]
    else:
        keys = [exp.convert(key) for key in sorted(ids)]
    query = exp.select(exp.column(entity.key), exp.column(entity.label)).from_(table_node(table))
    rows = dataset.select(query.where(exp.column(entity.key).isin(*keys))) if keys else ()
    return {str(key): (key if isinstance(key, str) else int(key), label) for key, label in rows}


def _link(
    mention: Mention,
    candidates: list[_Candidate],
    stored: dict[str, tuple[Key, str]],
    pins: Sequence[Key],
) -> Link | None:
    choices = [
        Choice(
            mention=mention.text,
            table=mention.table,
            id=stored[found.id][0],
            label=stored[found.id][1],
            description=found.description or "",
        )
        for found in {each.id: each for each in candidates if each.id in stored}.values()
    ]
    choices = [choice for choice in choices if str(choice.id) in map(str, pins)] or choices
    if not choices:
        return None
    return Link(
        mention=mention.text,
        table=mention.table,
        id=choices[0].id,
        label=choices[0].label,
        how="resolver",
        namesakes=choices if len(choices) > 1 else [],
    )


class _Service:
    """The cache holds the service's own replies, which no role has filtered yet."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._name = f"The entity resolver at {resolver.url.host}:{resolver.url.port}"
        self._http = httpx.Client(timeout=resolver.timeout_seconds)
        self._batch_size: int | None = None
        self._cache: OrderedDict[str, tuple[float, list[_Candidate]]] = OrderedDict()
        self._lock = threading.Lock()

    def reconcile(self, names: list[str]) -> dict[str, list[_Candidate]]:
        """Each name's candidates, best first."""
        now = time.monotonic()
        with self._lock:
            cached = {name: self._cache[name] for name in names if name in self._cache}
        found = {name: each for name, (expiry, each) in cached.items() if now < expiry}
        missing = [name for name in dict.fromkeys(names) if name not in found]
        fresh: dict[str, list[_Candidate]] = {}
        while missing:
            self._batch_size = self._batch_size or self._read_manifest().batchSize
            fresh |= self._ask(missing[: self._batch_size])
            missing = missing[self._batch_size :]
        with self._lock:
            self._cache.update((name, (now + CACHE_SECONDS, each)) for name, each in fresh.items())
            while len(self._cache) > _CACHED_NAMES:
                self._cache.popitem(last=False)
        return found | fresh

    def _read_manifest(self) -> _Manifest:
        manifest = self._read(self._send("GET"), _MANIFEST)
        if manifest.versions and not {"0.1", "0.2"}.intersection(manifest.versions):
            raise SettingsError(
                f"{self._name} does not speak the Reconciliation API 0.2. Name one that does in "
                "references.yaml."
            )
        return manifest

    def _ask(self, names: list[str]) -> dict[str, list[_Candidate]]:
        wanted = self._resolver.type
        options = {"limit": _CANDIDATES} | ({"type": wanted} if wanted else {})
        queries = {f"q{at}": {"query": name, **options} for at, name in enumerate(names)}
        response = self._send("POST", data={"queries": json.dumps(queries)})
        if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE and len(names) > 1:
            half = len(names) // 2
            return self._ask(names[:half]) | self._ask(names[half:])
        results = self._read(response, _RESULTS)
        if not results.keys() >= queries.keys():
            raise UnavailableError(f"{self._name} left a name unanswered. Try again later.")
        # Neither the order nor the type filter is guaranteed.
        return {
            name: sorted(
                (candidate for candidate in results[key].result if candidate.may_be_a(wanted)),
                key=lambda candidate: (-candidate.score, candidate.id),
            )
            for key, name in zip(queries, names, strict=True)
        }

    def _send(self, method: str, **options: Any) -> httpx.Response:
        try:
            return self._http.request(method, str(self._resolver.url), **options)
        except httpx.TimeoutException:
            raise UnavailableError(
                f"{self._name} did not answer in {self._resolver.timeout_seconds:g} s. Try again, "
                "or raise its timeout_seconds in references.yaml."
            ) from None
        except httpx.HTTPError:
            raise UnavailableError(
                f"{self._name} cannot be reached. Check that it is up, and its url in "
                "references.yaml."
            ) from None

    def _read(self, response: httpx.Response, shape: TypeAdapter[Parsed]) -> Parsed:
        remedy = "Check the service, and its url in references.yaml."
        if not response.is_success:
            raise UnavailableError(f"{self._name} answered HTTP {response.status_code}. {remedy}")
        try:
            return shape.validate_json(response.content)
        except ValidationError:
            raise UnavailableError(
                f"{self._name} did not reply as the Reconciliation API 0.2 does. {remedy}"
            ) from None


_service = cache(_Service)
