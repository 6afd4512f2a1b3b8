import json
from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from sqlchord.core.settings import load_settings
from sqlchord.server.app import make_app
from sqlchord.server.service import Service
from tests.queue.conftest import model, model_server, shop  # noqa: F401
from tests.queue.shop import write_database, write_pack

KEYS = {
    "clerk": {"datasets": ["shop"], "role": "clerk"},
    "colleague": {"datasets": ["shop"], "role": "clerk"},
    "owner": {"datasets": ["shop", "vault"]},
    "prometheus": {"metrics": True},
}


def key(name):
    return {"Authorization": f"Bearer {name}-0123456789abcdef"}


@pytest.fixture
def serve(tmp_path):
    """`serve(keys, **settings)` is a client of a new embedded server. All share one audit store."""
    pack = str(write_pack(tmp_path / "pack"))
    fruit = {"shop": [("plum", 3), ("fig", 5), ("quince", 9)], "vault": [("durian", 70)]}
    datasets = {
        name: {"pack": pack, "database_url": write_database(tmp_path / f"{name}.db", rows)}
        for name, rows in fruit.items()
    }

    def start(keys=None, **settings):
        api_keys = {
            name: {"secret": key(name)["Authorization"].split()[1], **terms}
            for name, terms in (keys or {}).items()
        }
        loaded = load_settings(datasets=datasets, dataset="shop", api_keys=api_keys, **settings)
        service = stack.enter_context(closing(Service(loaded)))
        return stack.enter_context(TestClient(make_app(service), "http://127.0.0.1"))

    with ExitStack() as stack:
        yield start


def ask(api, question, headers=None, wait=30, **fields):
    body = json.dumps({"question": question, **fields})
    headers = {"Content-Type": "application/json", **(headers or {})}
    return api.post(f"/v1/questions?wait={wait}", content=body, headers=headers)


def metric_values(text):
    from prometheus_client.parser import text_string_to_metric_families

    return {
        (sample.name.removeprefix("sqlchord_"), *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
