"""One suite for every vector store.

SQLCHORD_TEST_WEAVIATE_URL, with SQLCHORD_TEST_WEAVIATE_GRPC_URL if that is not port 50051 of the
same host, runs it on a real server too. It leaves collections named `Test_*` there.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from unittest.mock import Mock
from uuid import uuid4

import numpy as np
import pytest
from pydantic import HttpUrl

from sqlchord.core.errors import UnavailableError
from sqlchord.core.vectors.store import MemoryStore, Shelf
from sqlchord.core.vectors.weaviate_store import WeaviateStore
from tests.pipeline.scripted import Response, serving
from tests.pipeline.weaviate_stand_in import weaviate_stand_in

REAL_URL = os.environ.get("SQLCHORD_TEST_WEAVIATE_URL")
REAL_GRPC_URL = os.environ.get("SQLCHORD_TEST_WEAVIATE_GRPC_URL")
# More than one batch, on a quarter circle: the nearest to each are its neighbours.
ANGLES = np.linspace(0, np.pi / 2, 250)
VECTORS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1).astype(np.float32)


def weaviate(url, grpc_url):
    return closing(WeaviateStore(HttpUrl(url), HttpUrl(grpc_url) if grpc_url else None, None))


def new_shelf(collection=None):
    return Shelf(collection or f"Test_{uuid4().hex}", uuid4().hex, len(VECTORS))


def positions(store, shelf, embed=lambda: VECTORS):
    return [hit.position for hit in store.nearest(shelf, VECTORS[-1], 3, embed)]


@pytest.fixture
def stand_in():
    with weaviate_stand_in() as server:
        yield server


@pytest.fixture(params=["memory", "weaviate stand-in", *(["real weaviate"] if REAL_URL else [])])
def open_store(request, tmp_path):
    """Each call gives another process's view of the same store."""
    if request.param == "memory":
        yield lambda: MemoryStore(tmp_path)
        return
    urls = REAL_URL, REAL_GRPC_URL
    if request.param == "weaviate stand-in":
        server = request.getfixturevalue("stand_in")
        urls = server.url, server.grpc_url
    with ExitStack() as stack:
        yield lambda: stack.enter_context(weaviate(*urls))


def test_the_nearest_come_first_with_their_cosines(open_store):
    hits = open_store().nearest(new_shelf(), VECTORS[0], 100, lambda: VECTORS)
    assert [hit.position for hit in hits] == list(range(100))
    assert [hit.similarity for hit in hits] == pytest.approx(np.cos(ANGLES[:100]), abs=1e-5)


def test_a_shelf_is_embedded_once_for_all_threads_and_processes(open_store):
    store, shelf, embed = open_store(), new_shelf(), Mock(return_value=VECTORS)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: positions(store, shelf, embed), range(4)))
    assert [*found, positions(open_store(), shelf, embed)] == [[249, 248, 247]] * 5
    assert embed.call_count == 1


def test_shelves_do_not_mix(open_store):
    store, first = open_store(), new_shelf()
    assert positions(store, first) == [249, 248, 247]
    assert positions(store, new_shelf(first.collection), lambda: VECTORS[::-1]) == [0, 1, 2]
    assert positions(store, first) == [249, 248, 247]


def test_a_failed_embedding_leaves_nothing_behind(open_store):
    store, shelf = open_store(), new_shelf()
    with pytest.raises(UnavailableError, match="no embedder"):
        positions(store, shelf, Mock(side_effect=UnavailableError("no embedder")))
    assert positions(store, shelf) == [249, 248, 247]


def test_a_file_that_was_cut_short_is_written_again(tmp_path):
    shelf = new_shelf()
    positions(MemoryStore(tmp_path), shelf)
    [file] = tmp_path.glob("*.npy")
    file.write_bytes(file.read_bytes()[:300])
    assert positions(MemoryStore(tmp_path), shelf) == [249, 248, 247]


def test_a_batch_that_partly_fails_is_noticed_and_later_completed(stand_in):
    shelf = new_shelf()
    with weaviate(stand_in.url, stand_in.grpc_url) as store:
        stand_in.rejected_positions = {249}
        with pytest.raises(UnavailableError, match="disk is full"):
            positions(store, shelf)
        stand_in.rejected_positions = set()
        assert positions(store, shelf) == [249, 248, 247]
        assert len(stand_in.collections[shelf.collection]) == len(VECTORS)


def test_a_server_that_lost_its_data_is_filled_again(stand_in):
    shelf = new_shelf()
    with weaviate(stand_in.url, stand_in.grpc_url) as store:
        positions(store, shelf)
        stand_in.collections.clear()
        assert positions(store, shelf) == [249, 248, 247]


@pytest.mark.parametrize(
    "reply", [Response(401, {}), Response(404, {}), Response(200, "<html>"), Response(200, {})]
)
def test_a_server_that_is_not_ours_is_an_outage(stand_in, reply):
    with (
        serving(lambda _: reply) as url,
        weaviate(url, stand_in.grpc_url) as store,
        pytest.raises(UnavailableError, match="SQLCHORD_WEAVIATE_URL"),
    ):
        positions(store, new_shelf())


def test_a_question_uses_weaviate_and_goes_on_when_it_is_down(ask, stand_in, monkeypatch):
    monkeypatch.setenv("SQLCHORD_WEAVIATE_URL", stand_in.url)
    monkeypatch.setenv("SQLCHORD_WEAVIATE_GRPC_URL", stand_in.grpc_url)
    text = "Which farms are in the Uplands?"
    assert ask(text).trace["retrieval"]["examples"][0]["question"] == text
    [objects] = stand_in.collections.values()
    assert len({properties["shelf"] for properties, _ in objects.values()}) == 2

    stand_in.grpc.stop(None).wait()
    answer = ask(text)
    assert answer.rows == [["O'Dell Orchards"]]
    [warning] = [reading.meaning for reading in answer.readings if reading.kind == "warning"]
    assert "without examples" in warning
    assert "SQLCHORD_WEAVIATE_URL" in warning
