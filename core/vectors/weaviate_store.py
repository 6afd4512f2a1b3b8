"""Weaviate as the vector store. The vectors are ours; the server needs no modules."""

import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from typing import Any

import weaviate
from pydantic import HttpUrl, SecretStr
from weaviate.classes.config import Configure, DataType, Property, Tokenization
from weaviate.classes.data import DataObject
from weaviate.classes.init import AdditionalConfig, Auth, Timeout
from weaviate.classes.query import Filter, MetadataQuery
from weaviate.collections import Collection
from weaviate.exceptions import UnexpectedStatusCodeError, WeaviateBaseError, WeaviateQueryError
from weaviate.util import generate_uuid5

from sqlchord.core.errors import UnavailableError
from sqlchord.core.vectors.embedders import Vectors
from sqlchord.core.vectors.store import Hit, Shelf

_GRPC_PORT = 50051
_BATCH = 200


class WeaviateStore:
    def __init__(self, url: HttpUrl, grpc_url: HttpUrl | None, key: SecretStr | None) -> None:
        self._url, self._key = url, key
        self._grpc_host = str((grpc_url or url).host)
        self._grpc_port = grpc_url.port if grpc_url and grpc_url.port else _GRPC_PORT
        self._grpc_secure = (grpc_url or url).scheme == "https"
        self._client: weaviate.WeaviateClient | None = None
        self._filled: dict[Shelf, Collection] = {}
        self._lock = threading.Lock()

    def nearest(
        self, shelf: Shelf, vector: Vectors, limit: int, embed_shelf: Callable[[], Vectors]
    ) -> list[Hit]:
        self._check_listening()
        try:
            hits = []
            if shelf in self._filled:
                with suppress(WeaviateQueryError):
                    hits = self._search(shelf, vector, limit)
            # Either this is the first search, or the server has lost what it held.
            if not hits:
                self._prepare(shelf, embed_shelf)
                hits = self._search(shelf, vector, limit)
        # The client raises KeyError when what answers at the URL is some other service.
        except (WeaviateBaseError, KeyError) as error:
            raise self._unavailable(f"failed ({type(error).__name__})") from None
        return sorted(hits, key=lambda hit: (-hit.similarity, hit.position))

    def ping(self) -> None:
        """Raise `UnavailableError` unless the server answers and takes the key. Nothing is kept."""
        self._check_listening()
        try:
            with closing(self._connect()) as client:
                client.collections.exists("Sqlchord")
        except (WeaviateBaseError, KeyError) as error:
            raise self._unavailable(f"failed ({type(error).__name__})") from None

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _check_listening(self) -> None:
        # Left to itself, the client retries a closed gRPC port for a minute, on every search.
        try:
            socket.create_connection((self._grpc_host, self._grpc_port), timeout=2).close()
        except OSError:
            raise self._unavailable(f"takes no gRPC on port {self._grpc_port}") from None

    def _prepare(self, shelf: Shelf, embed_shelf: Callable[[], Vectors]) -> None:
        with self._lock:
            self._client = self._client or self._connect()
            _create(self._client, shelf.collection)
            collection = self._client.collections.use(shelf.collection)
            self._fill(collection, shelf, embed_shelf)
            self._filled[shelf] = collection

    def _search(self, shelf: Shelf, vector: Vectors, limit: int) -> list[Hit]:
        found = self._filled[shelf].query.near_vector(
            vector.tolist(),
            limit=limit,
            filters=Filter.by_property("shelf").equal(shelf.name),
            return_properties=["position"],
            return_metadata=MetadataQuery(distance=True),
        )
        return [
            Hit(int(str(each.properties["position"])), 1 - (each.metadata.distance or 0))
            for each in found.objects
        ]

    def _connect(self) -> weaviate.WeaviateClient:
        url = self._url
        return weaviate.connect_to_custom(
            http_host=str(url.host),
            http_port=url.port or 80,
            http_secure=url.scheme == "https",
            grpc_host=self._grpc_host,
            grpc_port=self._grpc_port,
            grpc_secure=self._grpc_secure,
            auth_credentials=Auth.api_key(self._key.get_secret_value()) if self._key else None,
            additional_config=AdditionalConfig(timeout=Timeout(init=2, query=10, insert=60)),
            # Among those checks is a request to PyPI for the client's newest version.
            skip_init_checks=True,
        )

    def _fill(
        self, collection: Collection, shelf: Shelf, embed_shelf: Callable[[], Vectors]
    ) -> None:
        on_shelf = Filter.by_property("shelf").equal(shelf.name)
        if collection.aggregate.over_all(filters=on_shelf).total_count == shelf.size:
            return
        # Ids are repeatable, so workers that fill one shelf at once write the same objects.
        objects: list[DataObject[Any, Any]] = [
            DataObject(
                properties={"shelf": shelf.name, "position": position},
                uuid=generate_uuid5(f"{shelf.name}/{position}"),
                vector=vector,
            )
            for position, vector in enumerate(embed_shelf().tolist())
        ]
        for start in range(0, len(objects), _BATCH):
            # It raises only when every object fails.
            if errors := collection.data.insert_many(objects[start : start + _BATCH]).errors:
                reason = next(iter(errors.values())).message
                raise self._unavailable(f"rejected {len(errors)} of a batch's vectors ({reason})")

    def _unavailable(self, what: str) -> UnavailableError:
        return UnavailableError(
            f"Weaviate at {self._url.host}:{self._url.port} {what}. Check the server and the "
            "SQLCHORD_WEAVIATE_* settings, or unset SQLCHORD_WEAVIATE_URL to search in memory."
        )


def _create(client: weaviate.WeaviateClient, name: str) -> None:
    if client.collections.exists(name):
        return
    try:
        client.collections.create(
            name,
            vector_config=Configure.Vectors.self_provided(),
            properties=[
                Property(name="shelf", data_type=DataType.TEXT, tokenization=Tokenization.FIELD),
                Property(name="position", data_type=DataType.INT),
            ],
        )
    except UnexpectedStatusCodeError:
        # Another worker may have been quicker.
        if not client.collections.exists(name):
            raise


weaviate_store = cache(WeaviateStore)
