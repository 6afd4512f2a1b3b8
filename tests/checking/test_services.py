"""The broker, the audit store, the model, the embedder and the vector store."""

import json
import uuid

import pytest

from sqlchord.configs.settings import Settings
from sqlchord.core.audit.database import Database
from tests.checking.conftest import said
from tests.pipeline.scripted import Response, completion, error, serving
from tests.pipeline.weaviate_stand_in import weaviate_stand_in
from tests.queue.fleet import PASSWORD, Redis
from tests.servers import execute

pytestmark = pytest.mark.slow


@pytest.fixture
def check(cli, pack, monkeypatch):
    def check(service, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name if name.startswith("OPENAI") else f"SQLCHORD_{name}", value)
        result = cli("check", "--dataset", pack(), "--skip", "warehouse", "--json")
        report = json.loads(result.stdout)
        assert service in report["checked"]
        return " ".join(f"{f['severity']} {f['path']}: {said(f)}" for f in report["findings"])

    return check


def test_the_broker(check, tmp_path):
    redis = Redis(tmp_path)
    try:
        idle = check("broker", BROKER_URL=redis.url)
        refused = check("broker", BROKER_URL=redis.url.replace(PASSWORD, "another-secret"))
    finally:
        redis.stop()
    assert idle.startswith("warning SQLCHORD_BROKER_URL: No worker is running.")
    assert refused.startswith("error SQLCHORD_BROKER_URL")
    assert "another-secret" not in refused
    assert check("broker", BROKER_URL=redis.url).startswith("error SQLCHORD_BROKER_URL")


def test_the_audit_store_is_tried_and_not_migrated(check, new_database):
    clerk = f"clerk_{uuid.uuid4().hex[:8]}"
    owner = new_database("postgres", f"CREATE ROLE {clerk} LOGIN PASSWORD 'clerk-password'")
    url = owner.replace("owner:owner-password", f"{clerk}:clerk-password")
    assert check("audit store", AUDIT_URL=owner) == ""
    assert execute(owner, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []
    execute(owner, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "lacks CREATE" in check("audit store", AUDIT_URL=url)

    Database(Settings(audit_url=owner)).engine.dispose()
    execute(owner, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {clerk}")
    assert "lacks INSERT" in check("audit store", AUDIT_URL=url)
    assert "cannot be used" in check("audit store", AUDIT_URL=f"{owner}_other")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (completion('{"ready": true}'), ""),
        (error(401, "no"), "error SQLCHORD_MODEL: The model endpoint"),
        (completion("Hello!"), "error SQLCHORD_MODEL: The model's check reply was unusable"),
    ],
)
def test_the_model(check, reply, expected):
    with serving(lambda _: reply) as url:
        found = check("model", MODEL="any", OPENAI_BASE_URL=url)
    assert found.startswith(expected)
    assert bool(found) == bool(expected)


def test_the_embedder(check):
    replies = [Response(200, {"data": [{"index": 0, "embedding": [1, 0]}]}), error(404, "no model")]
    with serving(lambda _: replies.pop(0)) as url:
        assert check("embedder", EMBEDDER="openai", EMBEDDING_BASE_URL=url) == ""
        assert "no model" in check("embedder")


def test_the_vector_store(check):
    with weaviate_stand_in() as server:
        urls = {"WEAVIATE_URL": server.url, "WEAVIATE_GRPC_URL": server.grpc_url}
        assert check("vector store", **urls) == ""
        assert server.collections == {}
        with serving(lambda _: error(500, "down")) as url:
            found = check("vector store", WEAVIATE_URL=url)
    assert found.startswith("error SQLCHORD_WEAVIATE_URL: Weaviate at")
