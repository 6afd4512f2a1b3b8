"""Finding the texts nearest to a question."""

import hashlib
import json
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.dataset import Dataset
from sqlchord.core.errors import UnavailableError, missing_extra
from sqlchord.core.models.settings import model_settings
from sqlchord.core.vectors.embedders import Embedder, Vectors, embedder_for
from sqlchord.core.vectors.store import Hit, MemoryStore, Shelf, VectorStore

if TYPE_CHECKING:
    from sqlchord.core.vectors.weaviate_store import WeaviateStore

# A cache alone would let two threads each make their own.
_opening = threading.Lock()


class Corpus:
    """Texts to search. They are embedded on first use, and once for all processes."""

    def __init__(self, dataset: Dataset, texts: Sequence[str]) -> None:
        self._dataset = dataset
        self._texts = texts
        self._digest = _digest(*texts)

    def nearest(self, question: str, limit: int) -> list[Hit]:
        """Raises UnavailableError when the embedder or the store is down."""
        if not self._texts:
            return []
        settings, pack = model_settings(), self._dataset.pack
        with _opening:
            embedder = embedder_for(settings)
            store = _store_for(settings, self._dataset.home)
            vector = _question_vector(embedder, question)
        shelf = Shelf(
            collection=f"Sqlchord_{_digest(pack.name, pack.version, embedder.identity)}",
            name=_digest(embedder.identity, self._digest),
            size=len(self._texts),
        )
        return store.nearest(shelf, vector.get(), limit, lambda: embedder.embed(self._texts))


def without_search(error: UnavailableError) -> str:
    """The warning of a stage that went on. All stages word it alike, so it is shown once."""
    return f"Went on without examples, matching by spelling alone. {error}"


class _QuestionVector:
    """Lookup and retrieval ask at the same moment; the second waits for the first."""

    def __init__(self, embedder: Embedder, question: str) -> None:
        self._embed = cache(lambda: embedder.embed([question]))
        self._lock = threading.Lock()

    def get(self) -> Vectors:
        with self._lock:
            vector: Vectors = self._embed()[0]
        return vector


_question_vector = lru_cache(maxsize=512)(_QuestionVector)
_memory_store = cache(MemoryStore)


def _store_for(settings: ModelSettings, home: Path) -> VectorStore:
    return weaviate_for(settings) or _memory_store(home / "vectors")


def weaviate_for(settings: ModelSettings) -> "WeaviateStore | None":
    if settings.weaviate_url is None:
        return None
    try:
        from sqlchord.core.vectors.weaviate_store import weaviate_store
    except ModuleNotFoundError:
        raise missing_extra("weaviate") from None
    return weaviate_store(
        settings.weaviate_url, settings.weaviate_grpc_url, settings.weaviate_api_key
    )


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
