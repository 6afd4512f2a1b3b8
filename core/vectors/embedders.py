"""Turning texts into unit vectors."""

import hashlib
import json
import os
import threading
import time
import zlib
from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import HttpUrl, SecretStr

from sqlchord.configs.model_settings import ModelSettings
from sqlchord.core.errors import SettingsError, UnavailableError
from sqlchord.core.vectors.terms import terms

if TYPE_CHECKING:
    from fastembed import TextEmbedding

Vectors = NDArray[np.float32]

DEFAULT_LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_OPENAI_MODEL = "text-embedding-3-small"


class Embedder(Hashable, Protocol):
    @property
    def identity(self) -> str:
        """Equal for two embedders only if their vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors: ...


def embedder_for(settings: ModelSettings) -> Embedder:
    """The embedder that the settings name; one of each in a process."""
    if settings.embedder == "lexical":
        return _LEXICAL
    if settings.embedder == "local":
        return _local_embedder(settings.embedding_model or DEFAULT_LOCAL_MODEL)
    # The chat model's key goes only to the chat model's endpoint.
    shared_key = None if settings.embedding_base_url else settings.api_key
    url, key = settings.embedding_base_url or settings.base_url, settings.embedding_api_key
    if not (key or shared_key) and url.host == "api.openai.com":
        raise SettingsError("SQLCHORD_EMBEDDER=openai needs a key. Set OPENAI_API_KEY.")
    return _endpoint_embedder(
        settings.embedding_model or DEFAULT_OPENAI_MODEL,
        url,
        key or shared_key,
        settings.model_timeout_seconds,
        settings.embedding_retries,
    )


class LexicalEmbedder:
    """Hashed word stems and their letter triples. It knows spelling, not meaning."""

    identity = "lexical 1"
    _DIMENSIONS = 1024

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self._DIMENSIONS), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for term in terms(text):
                self._add(vector, term, 1)
                for start in range(len(term)):
                    self._add(vector, f"<{term}>"[start : start + 3], len(term) ** -0.5)
        return _unit(vectors)

    def _add(self, vector: Vectors, feature: str, weight: float) -> None:
        # A hashed sign makes collisions cancel out on average.
        sign, place = divmod(zlib.crc32(feature.encode()), self._DIMENSIONS)
        vector[place] += weight if sign % 2 else -weight


class LocalEmbedder:
    """A mean-pooled ONNX sentence model, from the Hugging Face Hub or a folder."""

    _WEIGHTS = "onnx/model.onnx"
    _FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
    # On a closed network each attempt can hang, so most questions get the last one's error.
    _RETRY_SECONDS = 600

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._loaded: tuple[str, TextEmbedding] | None = None
        self._failure = ""
        self._retry_at = 0.0

    @property
    def identity(self) -> str:
        return self._load()[0]

    def embed(self, texts: Sequence[str]) -> Vectors:
        return _unit(list(self._load()[1].embed(texts, batch_size=32)))

    def _load(self) -> tuple[str, "TextEmbedding"]:
        with self._lock:
            if self._loaded is None and time.monotonic() >= self._retry_at:
                try:
                    self._loaded = self._open()
                # The Hub's client, the tokenizer and ONNX Runtime share no base class.
                except Exception as error:
                    self._failure = type(error).__name__
                    self._retry_at = time.monotonic() + self._RETRY_SECONDS
        if self._loaded is None:
            raise UnavailableError(
                f"The embedding model {self._name} could not be downloaded or loaded "
                f"({self._failure}). To work offline, set SQLCHORD_EMBEDDER=lexical, or set "
                "SQLCHORD_EMBEDDING_MODEL to a folder that holds the model."
            )
        return self._loaded

    def _open(self) -> tuple[str, "TextEmbedding"]:
        # Both are read once, on import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        folder = self._folder()
        with (folder / self._WEIGHTS).open("rb") as weights:
            identity = f"onnx-{hashlib.file_digest(weights, 'sha256').hexdigest()}"

        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        if all(known["model"] != identity for known in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(
                identity,
                PoolingType.MEAN,
                normalization=False,
                sources=ModelSource(hf=self._name),
                dim=json.loads((folder / "config.json").read_bytes())["hidden_size"],
                model_file=self._WEIGHTS,
            )
        # Workers run many threads of their own, beside which ONNX Runtime's pool only spins.
        return identity, TextEmbedding(
            identity, cache_dir=str(folder), specific_model_path=str(folder), threads=1
        )

    def _folder(self) -> Path:
        if (folder := Path(self._name).expanduser()).is_dir():
            return folder

        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        for file in (self._WEIGHTS, *self._FILES):
            cached = try_to_load_from_cache(self._name, file)
            path = cached if isinstance(cached, str) else hf_hub_download(self._name, file)
        return Path(path).parent


class EndpointEmbedder:
    """An OpenAI-compatible embeddings endpoint."""

    # Within OpenAI's limits for an input and for a request, even at three tokens a character.
    _CHARACTERS = 1_000
    _BATCH = 96

    def __init__(
        self, name: str, url: HttpUrl, key: SecretStr | None, timeout: float, retries: int
    ) -> None:
        from sqlchord.core.models.endpoint import endpoint

        self._name = name
        self._endpoint = endpoint(url, key, timeout, retries)
        self.identity = f"{name} at {self._endpoint.address}{url.path}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        # An empty input is an error there.
        inputs = [text[: self._CHARACTERS].strip() or "?" for text in texts]
        batches = (inputs[at : at + self._BATCH] for at in range(0, len(inputs), self._BATCH))
        return _unit([vector for batch in batches for vector in self._request(batch)])

    def _request(self, batch: list[str]) -> list[list[float]]:
        import openai

        try:
            reply = self._endpoint.client.embeddings.create(
                model=self._name, input=batch, encoding_format="float"
            )
            by_index = {item.index: item.embedding for item in reply.data}
            return [by_index[index] for index in range(len(batch))]
        except openai.OpenAIError as error:
            raise UnavailableError(str(self._endpoint.explain(error))) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise UnavailableError(str(self._endpoint.not_compatible())) from None


def _unit(rows: ArrayLike) -> Vectors:
    vectors = np.asarray(rows, np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


_LEXICAL = LexicalEmbedder()
_local_embedder = cache(LocalEmbedder)
_endpoint_embedder = cache(EndpointEmbedder)
