import json
import logging
import os
import re
from contextlib import closing
from datetime import timedelta

import httpx
import pytest

from sqlchord.core.audit.records import now
from sqlchord.core.audit.store import AuditStore
from sqlchord.core.audit.tables import batches, questions
from sqlchord.core.settings import load_settings
from sqlchord.workers.logs import Lines
from tests.queue.fleet import eventually
from tests.queue.shop import CHEAPEST, FOR_THE_MODEL
from tests.service.conftest import ask, metric_values
from tests.service.forked import Forked


def test_metrics_count_reflections_tokens_and_cost_once(serve, model, monkeypatch):
    monkeypatch.setenv("SQLCHORD_PRICE_INPUT", "1000")
    monkeypatch.setenv("SQLCHORD_PRICE_OUTPUT", "2000")
    model.queries = ["SELECT colour FROM fruit"]
    api = serve()
    usage = ask(api, FOR_THE_MODEL).json()["usage"]
    assert usage["cost"] > 0

    recent = metric_values(api.get("/metrics").text)
    assert recent["questions_total", "answered", "model", "shop"] == 1
    assert recent["questions_total", "answered", "model", "vault"] == 0
    assert recent["reflections_total", "shop"] == 1
    assert recent["model_calls_total", "shop"] == len(model.asked)
    assert recent["tokens_total", "input", "shop"] == usage["input_tokens"]
    assert recent["tokens_total", "output", "shop"] == usage["output_tokens"]
    assert recent["cost_total", "shop"] == pytest.approx(usage["cost"])
    assert recent["stage_seconds_bucket", "+Inf", "generation"] == 3
    assert 0 < recent["stage_seconds_sum", "generation"] < recent[("question_seconds_sum",)]

    monkeypatch.setattr("sqlchord.server.metrics.SETTLING", timedelta(0))
    for _ in range(2):
        assert metric_values(api.get("/metrics").text) == pytest.approx(recent)


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_pruning_takes_old_questions_and_whole_batches_and_nothing_open(
    engine, new_database, serve, model, cli, monkeypatch
):
    monkeypatch.setenv("SQLCHORD_AUDIT_URL", new_database(engine))
    model.may_write.clear()
    api = serve()

    def batch(*asked):
        place = api.post("/v1/batches", json={"questions": asked}).headers["Location"]
        eventually(lambda: api.get(place).json()["counts"] == {"answered": 1})
        return place

    old = [ask(api, CHEAPEST).headers["Location"], batch(CHEAPEST)]
    still_open = [ask(api, FOR_THE_MODEL, wait=0).headers["Location"]]
    still_open.append(batch(CHEAPEST, FOR_THE_MODEL))
    with closing(AuditStore(load_settings())) as store:
        long_ago = now() - timedelta(days=31)
        ended = questions.update().where(questions.c.status.is_not(None))
        store.database.write(ended.values(finished_at=long_ago))
        store.database.write(batches.update().values(created_at=long_ago))
        recent = ask(api, CHEAPEST).headers["Location"]

        assert cli("prune").exit_code == cli("prune", "--days", -1).exit_code == 2
        assert cli("prune", "--days", 32).stdout == "Deleted 0 questions and 0 batches.\n"
        monkeypatch.setenv("SQLCHORD_RETENTION_DAYS", "30")
        assert cli("prune", "--dry-run").stdout == "Would delete 2 questions and 1 batch.\n"
        assert cli("prune").stdout == "Deleted 2 questions and 1 batch.\n"
        assert store.steps(old[0].rpartition("/")[2]) == []

    assert [api.get(place).status_code for place in old] == [404, 404]
    assert [api.get(place).status_code for place in (*still_open, recent)] == [202, 200, 200]
    (first,) = api.get(f"{still_open[1]}/answers").json()["answers"]
    assert api.get(f"/v1/questions/{first['id']}/trace").json()["trace"]["execution"]


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_log_record_hides_every_credential(log_format, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "model-secret")
    settings = load_settings(
        log_format=log_format,
        audit_url="postgresql://ann:audit%40secret@db/audit",
        datasets={"a": {"pack": "a", "database_url": "snowflake://org/db?token=store-secret"}},
        api_keys={"one": {"secret": "key-secret-0123456789"}},
    )
    said = "audit@secret store-secret model-secret key-secret-0123456789 redis://:p@ss@queue/0"
    fault = (ValueError, ValueError(said), None)
    record = logging.LogRecord("sqlchord", logging.ERROR, "", 0, "%s", (said,), fault)
    record.question_id = "q1"
    line = Lines(settings).format(record)
    assert line.count("*** *** *** *** redis://:***@queue/0") == 2
    assert json.loads(line)["question_id"] == "q1" if log_format == "json" else '="q1"' in line


@pytest.mark.slow
def test_an_embedded_server_stops_cleanly_and_the_next_resumes_and_prunes(
    shop, model, cli, tmp_path
):
    def start(name, **environment):
        log = tmp_path / name
        log.touch()
        server = Forked(
            ["sqlchord", "serve", "--port", "0"], os.environ | environment, tmp_path, log
        )
        servers.append(server)
        url = eventually(lambda: re.search(r"Ready: (http://127.0.0.1:\d+)", log.read_text()))
        return httpx.Client(base_url=url[1], timeout=60)

    servers = []
    try:
        with start("first") as api:
            model.may_write.clear()
            single = ask(api, FOR_THE_MODEL, wait=0).headers["Location"]
            sent = api.post("/v1/batches", json={"questions": [FOR_THE_MODEL] * 2})
        servers[0].terminate()
        eventually(lambda: "stopped before" in cli("show", single.rpartition("/")[2]).stdout)
        model.may_write.set()
        assert servers[0].wait(60) == 0
        model.may_write.clear()
        with start("second", SQLCHORD_RETENTION_DAYS="1e-9") as api:
            assert eventually(lambda: api.get(single).status_code == 404)
            model.may_write.set()
            place = sent.headers["Location"]
            assert eventually(lambda: api.get(place).json()["counts"] == {"answered": 2})
    finally:
        for server in servers:
            server.kill()
