"""Embedders, chosen by their settings."""

import json
import os
import subprocess
import sys

import pytest

from sqlchord.core.errors import UnavailableError
from sqlchord.core.vectors.search import Corpus
from tests.pipeline.scripted import Response, error, serving
from tests.pipeline.world import PACK

TEXTS = ["rainfall by month", "wages paid to pickers", "orchard acreage"]


def best(dataset, text, texts=TEXTS):
    return texts[Corpus(dataset, texts).nearest(text, 1)[0].position]


@pytest.fixture
def endpoint(monkeypatch):
    """Embeds a text by its length, and replies out of order. Yields the requests."""
    requests = []

    def respond(request):
        body = json.loads(request.body)
        requests.append(body | {"key": request.headers["authorization"]})
        if body["model"] == "missing" or "" in body["input"]:
            return error(400, "bad request")
        data = [
            {"index": at, "embedding": [len(text), 20]} for at, text in enumerate(body["input"])
        ]
        return Response(200, {"data": data[::-1]})

    with serving(respond) as url:
        monkeypatch.setenv("SQLCHORD_EMBEDDER", "openai")
        monkeypatch.setenv("SQLCHORD_EMBEDDING_BASE_URL", url)
        yield requests


def test_the_local_model_knows_meaning(orchard, monkeypatch):
    monkeypatch.setenv("SQLCHORD_EMBEDDER", "local")
    try:
        found = [best(orchard, text) for text in ("staff salaries", "how wet was June")]
    except UnavailableError as problem:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(problem))
    assert found == ["wages paid to pickers", "rainfall by month"]


def test_an_endpoint_gets_batches_no_empty_text_and_not_the_chat_key(
    orchard, endpoint, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "chat-key")
    assert best(orchard, "y" * 150, ["x" * size for size in range(200)]) == "x" * 150
    assert [len(request["input"]) for request in endpoint] == [1, 96, 96, 8]
    assert "chat-key" not in json.dumps(endpoint)


def test_a_changed_embedder_never_meets_old_vectors(orchard, endpoint, monkeypatch):
    for name in ("one", "other", "one"):
        monkeypatch.setenv("SQLCHORD_EMBEDDING_MODEL", name)
        assert best(orchard, "the wages") == "orchard acreage"
    assert [request["model"] for request in endpoint if request["input"] == TEXTS] == [
        "one",
        "other",
    ]
    monkeypatch.setenv("SQLCHORD_EMBEDDER", "lexical")
    assert best(orchard, "the wages") == "wages paid to pickers"


def test_lookup_and_retrieval_embed_a_question_once(ask, endpoint):
    ask("heaviest crop of all")
    assert len([request for request in endpoint if len(request["input"]) == 1]) == 1


def test_an_endpoint_s_failure_is_said_and_the_question_goes_on(ask, endpoint, monkeypatch):
    monkeypatch.setenv("SQLCHORD_EMBEDDING_MODEL", "missing")
    answer = ask("How many harvests were over 100 kilos?")
    assert answer.rows == [[2]]
    assert answer.trace["lookup"]["candidates"]
    assert "HTTP 400" in answer.readings[-1].meaning


def test_a_failed_download_names_the_setting_that_works_offline(orchard_url, tmp_path):
    command = [sys.executable, "-c", "from sqlchord.cli import main; main()", "ask", "--json"]
    with serving(lambda _: Response(403, "Blocked")) as hub:
        settings = {
            "HF_ENDPOINT": hub,
            "HF_HUB_CACHE": str(tmp_path),
            "SQLCHORD_EMBEDDER": "local",
            "SQLCHORD_DATASET": str(PACK),
            "SQLCHORD_DATABASE_URL": orchard_url,
        }
        done = subprocess.run(
            [*command, "How many harvests were over 100 kilos?"],
            env=os.environ | settings,
            capture_output=True,
            check=True,
        )
    answer = json.loads(done.stdout)
    assert answer["rows"] == [[2]]
    assert "SQLCHORD_EMBEDDER=lexical" in answer["readings"][-1]["meaning"]
