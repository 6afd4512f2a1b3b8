"""Where vectors are kept, and the store that needs no server."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from filelock import FileLock

from sqlchord.core.vectors.embedders import Vectors


@dataclass(frozen=True)
class Shelf:
    """The vectors of one list of texts. A shelf never changes: other texts make another one."""

    # One for each dataset, pack version and embedder.
    collection: str
    # A digest of the embedder and the texts.
    name: str
    size: int


class Hit(NamedTuple):
    position: int
    similarity: float


class VectorStore(Protocol):
    def nearest(
        self, shelf: Shelf, vector: Vectors, limit: int, embed_shelf: Callable[[], Vectors]
    ) -> list[Hit]:
        """The nearest by cosine, best first. `embed_shelf` fills a shelf that the store lacks."""


class MemoryStore:
    """Exact search in memory, over files that the processes of one machine share."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shelves: dict[Shelf, Vectors] = {}

    def nearest(
        self, shelf: Shelf, vector: Vectors, limit: int, embed_shelf: Callable[[], Vectors]
    ) -> list[Hit]:
        if shelf not in self._shelves:
            self._shelves[shelf] = self._load(shelf, embed_shelf)
        # Not `@`: BLAS would wake a pool of threads for a product this small.
        similarities = np.einsum("ij,j->i", self._shelves[shelf], vector)
        best = np.argsort(-similarities, kind="stable")[:limit]
        return list(map(Hit, best.tolist(), similarities[best].tolist()))

    def _load(self, shelf: Shelf, embed_shelf: Callable[[], Vectors]) -> Vectors:
        # A name follows from the embedder and the texts, so an edited pack keeps most files.
        file = self._folder / f"{shelf.name}.npy"
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock")):
            try:
                vectors: Vectors = np.load(file)
            except (OSError, ValueError, EOFError):
                # Missing, or cut short by a process that died while writing it.
                vectors = embed_shelf()
                np.save(file, vectors)
        return vectors
